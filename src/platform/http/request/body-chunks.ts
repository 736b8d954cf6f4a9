import type { Readable } from "node:stream";
import { ApiError, invalidRequest } from "../../api-error.ts";

/**
 * Hands over a request's body piece by piece. After a refusal the
 * rest is discarded unread, so that a caller who is still sending gets the answer and not a broken pipe.
 */
export function readChunks(body: Readable, stallMs: number, take: (chunk: Buffer) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const stall = setTimeout(() => {
      const message = `Nothing arrived for ${stallMs / 1000} seconds. Send the request again.`;
      finish(new ApiError(408, "request_timeout", message, { headers: { connection: "close" } }));
    }, stallMs);

    function finish(error?: unknown): void {
      clearTimeout(stall);
      body.off("data", onData).off("end", finish).off("close", onClose);
      if (error) {
        body.unpipe().resume();
        reject(error);
      } else {
        resolve();
      }
    }

    function onClose(): void {
      finish(invalidRequest("The request ended before its body was complete. Send it again."));
    }

    function onData(chunk: Buffer): void {
      stall.refresh();
      try {
        take(chunk);
      } catch (error) {
        finish(error);
      }
    }

    if (body.destroyed) onClose();
    else body.on("data", onData).on("end", finish).on("close", onClose);
  });
}
