import type { FastifyInstance } from "fastify";
import { contentDisposition } from "../../platform/http/content-disposition.ts";
import type { Services } from "../../platform/services.ts";
import { refuseCertificate, refuseLink } from "../certificates/public-page/send-page.ts";
import { fateOf, followLink, type Linked } from "./follow-link.ts";
import { createSharedCopies } from "./shared-copy.ts";

/** The last part of the address is there for download tools. The record says what the file is called. */
export async function serveDownloads(app: FastifyInstance, services: Services): Promise<void> {
  const sharedCopies = createSharedCopies(services.files);
  app.get<{ Params: { token: string } }>("/files/:token/:filename", async (request, reply) => {
    const target = services.links.readToken(request.params.token);
    const file = target && (await followLink(services, sharedCopies, target));
    if (!file) {
      const fate = target && (await fateOf(services, target));
      if (fate) return refuseCertificate(reply, fate);
      const advice =
        "It has expired, or its file was replaced, withdrawn or removed. Open the record again for a new link.";
      return refuseLink(reply, "This link no longer works", advice);
    }
    return reply.headers(headersFor(file)).send(file.body);
  });
}

/** Uploads share the console's origin, so a browser must never run one as a page. */
function headersFor({ filename, content_type }: Linked): Record<string, string> {
  const isPdf = content_type === "application/pdf";
  const isShown = isPdf || content_type.startsWith("image/");
  return {
    "content-type": content_type,
    "content-disposition": contentDisposition(isShown ? "inline" : "attachment", filename),
    // Some browsers' PDF viewers do not start in a sandbox.
    "content-security-policy": `${isPdf ? "" : "default-src 'none'; sandbox; "}frame-ancestors 'self'`,
    "referrer-policy": "no-referrer",
    "x-robots-tag": "noindex",
  };
}
