import { createReadStream } from "node:fs";
import { createRequire } from "node:module";
import type { FastifyInstance } from "fastify";
import { JSON_TYPE } from "../envelope.ts";
import type { Route } from "../route.ts";
import { openApiDocument } from "./openapi.ts";

const own = (name: string): URL => new URL(`../../../../assets/api-docs/${name}`, import.meta.url);
const swagger = (name: string): string => createRequire(import.meta.url).resolve(`swagger-ui-dist/${name}`);

const POLICY =
  "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

export function serveApiDocs(app: FastifyInstance, routes: readonly Route[], publicUrl: () => string): void {
  let document: string | undefined;
  app.get("/openapi.json", (_request, reply) => {
    document ??= JSON.stringify(openApiDocument(routes, publicUrl()));
    return reply.type(JSON_TYPE).send(document);
  });

  const pages = [
    ["/docs", own("index.html"), "text/html"],
    ["/docs/start.js", own("start.js"), "text/javascript"],
    ["/docs/swagger-ui-bundle.js", swagger("swagger-ui-bundle.js"), "text/javascript"],
    ["/docs/swagger-ui.css", swagger("swagger-ui.css"), "text/css"],
  ] as const;
  for (const [url, file, type] of pages) {
    app.get(url, (_request, reply) =>
      reply
        .type(`${type}; charset=utf-8`)
        .headers({ "content-security-policy": POLICY, "cache-control": "max-age=3600" })
        .send(createReadStream(file)),
    );
  }
}
