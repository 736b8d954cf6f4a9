import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fastifyStatic from "@fastify/static";
import type { FastifyInstance } from "fastify";
import { ApiError } from "../api-error.ts";

const BUILT = fileURLToPath(new URL("../../../dist/console", import.meta.url));

const POLICY = [
  "default-src 'none'",
  ...["script", "style", "font", "img", "connect"].map((kind) => `${kind}-src 'self'`),
  // A report format's preview is a PDF that the console has fetched.
  "frame-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

const PAGE_HEADERS = {
  "content-type": "text/html; charset=utf-8",
  "content-security-policy": POLICY,
  "cross-origin-opener-policy": "same-origin",
  "referrer-policy": "same-origin",
  "cache-control": "no-cache",
};

export async function serveConsole(app: FastifyInstance): Promise<void> {
  // The build lists the console's pages. Any other address keeps the API's 404.
  const pages: string[] = JSON.parse(await readFile(join(BUILT, "addresses.json"), "utf8").catch(() => "[]"));

  for (const url of ["/", ...pages]) {
    // `/clients/samples` is no client's page but a call to the API that lacks its `/v0`.
    app.get(url.replace("/clients/:id", "/clients/:id(^\\d+$)"), async (_request, reply) => {
      const page = await readFile(join(BUILT, "index.html")).catch(() => null);
      if (!page) throw new ApiError(404, "not_found", "The console is not built. Run `npm run build`.");
      return reply.headers(PAGE_HEADERS).send(page);
    });
  }

  await app.register(fastifyStatic, { serve: false, preCompressed: true });
  // Each file's name holds a hash of its content.
  app.get<{ Params: { name: string } }>("/assets/:name(^\\w[\\w.-]{0,99}$)", (request, reply) =>
    reply
      .header("vary", "accept-encoding")
      .sendFile(request.params.name, join(BUILT, "assets"), { immutable: true, maxAge: "365d" }),
  );
}
