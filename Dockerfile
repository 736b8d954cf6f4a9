FROM node:24-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/assets assets
RUN install -d -o node -g node -m 700 /data && chmod +x dist/cli/main.js && ln -s /app/dist/cli/main.js /usr/local/bin/assay
USER node
ENV ASSAY_DATA=/data ASSAY_HOST=0.0.0.0
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["assay"]
CMD ["serve"]
