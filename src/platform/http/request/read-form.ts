import type { FastifyRequest } from "fastify";
import { invalidRequest } from "../../api-error.ts";
import { readChunks } from "./body-chunks.ts";
import { formTooLarge, MAX_FORM_BYTES } from "./form-limits.ts";
import { type Form, type FormRules, readMultipart } from "./multipart.ts";
import { parseUrlencoded } from "./urlencoded.ts";

const URLENCODED = "application/x-www-form-urlencoded";
const MULTIPART = "multipart/form-data";

export async function readForm(request: FastifyRequest, rules: FormRules): Promise<Form> {
  const {
    "content-type": contentType = "",
    "content-length": length,
    "transfer-encoding": chunked,
  } = request.headers;
  if (request.method === "GET" || (!chunked && !Number(length))) return { fields: [], uploads: [] };

  const mediaType = contentType.split(";", 1)[0]?.trim().toLowerCase();
  if (mediaType === MULTIPART) return readMultipart(request, contentType, rules);
  if (Number(length) > MAX_FORM_BYTES) throw formTooLarge();

  const chunks: Buffer[] = [];
  let size = 0;
  await readChunks(request.raw, rules.stallMs, (chunk) => {
    if (mediaType !== URLENCODED) {
      throw invalidRequest(
        `Send a form (${URLENCODED} or ${MULTIPART}), not JSON or other content: the signature covers form fields only.`,
      );
    }
    size += chunk.length;
    if (size > MAX_FORM_BYTES) throw formTooLarge();
    rules.ticket.hold(chunk.length);
    chunks.push(chunk);
  });
  return { fields: parseUrlencoded(Buffer.concat(chunks, size).toString("latin1")), uploads: [] };
}
