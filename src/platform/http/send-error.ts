import type { FastifyReply, FastifyRequest } from "fastify";
import { ApiError, invalidRequest, unavailable } from "../api-error.ts";
import { LostFileError } from "../files/digest.ts";
import { isOutage } from "../outage.ts";
import { errorEnvelope, JSON_TYPE } from "./envelope.ts";

export function sendError(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const refusal = asRefusal(error, request);
  reply.removeHeader("content-disposition").header("cache-control", "no-store");
  reply.code(refusal.status).headers(refusal.headers).type(JSON_TYPE).send(errorEnvelope(refusal));
}

/** What the caller is told. A fault of ours is logged, and given without detail. */
export function asRefusal(error: unknown, request: FastifyRequest): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof LostFileError) {
    request.log.error({ err: error }, "a stored file is lost");
    return unavailable(
      "This file is missing from the service's storage, or damaged there. Ask the lab to restore it.",
    );
  }
  if (isOutage(error)) {
    request.log.warn({ err: error }, "storage is unavailable");
    return unavailable("The service cannot reach or write to its storage just now. Try again shortly.");
  }
  const status = error instanceof Error && "statusCode" in error ? Number(error.statusCode) : 500;
  if (status >= 400 && status < 500) {
    return invalidRequest(
      "The request is malformed. Check its URL and headers, and send its body as a form.",
    );
  }
  request.log.error({ err: error }, "request failed");
  const message = `Something went wrong on our side. Give the operator the request id ${request.id}.`;
  return new ApiError(500, "internal_error", message);
}
