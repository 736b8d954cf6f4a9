import { hash } from "node:crypto";
import { z } from "zod";
import { ApiError } from "../api-error.ts";

export const etagField = z.string().describe("For `If-Match`");

/** An opaque ETag that changes whenever one of its parts does. */
export function etagFrom(...parts: (string | number)[]): string {
  return `"${hash("sha256", parts.join(" ")).slice(0, 20)}"`;
}

/** To be called under the lab's lock. `what` names the record in the refusal. */
export function requireMatch(etag: string, ifMatch: string | undefined, what: string): void {
  if (ifMatch === undefined || ifMatch.trim() === "*") return;
  // A proxy that compresses answers marks their tags as weak, and people drop the quotes.
  const tags = ifMatch.split(",").map((tag) => `"${tag.trim().replace(/^W\/|"/g, "")}"`);
  if (tags.includes(etag)) return;
  const message = `Someone changed this ${what} meanwhile, so nothing was done. Look it over, then try again.`;
  throw new ApiError(412, "precondition_failed", message);
}
