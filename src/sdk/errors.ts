import type { ErrorBody } from "./operations.generated.ts";
import { retryAfterMs } from "./retry-after.ts";

/** One thing that is wrong with submitted results. */
export type Fault = NonNullable<ErrorBody["errors"]>[number];

/** The server may add codes, so any string is allowed; an editor suggests these. */
export type ErrorCode =
  | `missing_${"api_key" | "signature" | "timestamp" | "required_field"}`
  | `invalid_${"request" | "api_key" | "credentials_type" | "timestamp" | "signature"}`
  | `invalid_${"credentials" | "link"}`
  | `invalid_${"sample_id" | "order_status" | "field" | "date" | "status" | "unit" | "data"}`
  | `api_access_${"denied" | "restricted"}`
  | `request_too_${"old" | "large"}`
  | `${"unknown" | "duplicate"}_compound`
  | "conversion_error"
  | "suspicious_date"
  | "permission_denied"
  | "session_changed"
  | "review_required"
  | "second_factor_required"
  | "publication_held"
  | "event_refused"
  | "filing_blocked"
  | "too_many_rows"
  | "not_found"
  | "method_not_allowed"
  | "request_timeout"
  | "precondition_failed"
  | "idempotency_key_reused"
  | "rate_limited"
  | "unavailable"
  | "internal_error"
  | "unexpected_answer"
  | (string & {});

/** The server answered, and refused. `unexpected_answer` is the client's code for what Assay did not write. */
export class AssayError extends Error {
  override readonly name = "AssayError";
  readonly status: number;
  readonly code: ErrorCode;
  /** The messages for each bad field of an `invalid_request`. */
  readonly details: Record<string, string[]>;
  /** Every fault of a refused submission. */
  readonly errors: Fault[];
  /** Finds the request in the server's log. */
  readonly requestId: string | null;
  /** How long the server asked the caller to wait. */
  readonly retryAfterMs: number | null;
  readonly body: ErrorBody;

  constructor({ status, headers }: Pick<Response, "status" | "headers">, body: ErrorBody) {
    super(body.error_message);
    this.status = status;
    this.code = body.error_code;
    this.details = body.error_details ?? {};
    this.errors = body.errors ?? [];
    this.requestId = headers.get("x-request-id");
    this.retryAfterMs = retryAfterMs(headers.get("retry-after"), Date.now());
    this.body = body;
  }
}

/** No whole answer came, so a write may or may not have happened. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  /** Repeat the write with this key, and it takes effect once at most. Null for a read. */
  readonly idempotencyKey: string | null;

  constructor(url: string, cause: unknown, idempotencyKey: string | null) {
    super(`No answer from ${url || "the server"}: ${innermostMessage(cause)}.`, { cause });
    this.idempotencyKey = idempotencyKey;
  }
}

function innermostMessage(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return (error.cause !== undefined && innermostMessage(error.cause)) || error.message;
}
