export type FieldErrors = Record<string, string[]>;

/** A refusal that the caller may read. Any other error is answered as a crash, with no detail. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  /** Further keys of the error envelope. */
  readonly details: Readonly<Record<string, unknown>>;
  readonly headers: Readonly<Record<string, string>>;

  constructor(
    status: number,
    code: string,
    message: string,
    extra: { details?: Record<string, unknown>; headers?: Record<string, string> } = {},
  ) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = extra.details ?? {};
    this.headers = extra.headers ?? {};
  }
}

/** Also the answer for another organization's record, which must look the same as none. */
export function notFound(what: string): ApiError {
  return new ApiError(404, "not_found", `There is no such ${what}.`);
}

export function invalidRequest(message: string, fields: FieldErrors = {}): ApiError {
  return new ApiError(400, "invalid_request", message, { details: { error_details: fields } });
}

export function invalidFields(fields: FieldErrors): ApiError {
  const [first, ...others] = Object.entries(fields).map(([name, [message]]) => `${name}: ${message}`);
  const more = others.length > 0 ? ` See error_details for ${others.length} more.` : "";
  return invalidRequest(`${first}${more}`, fields);
}

export function tooLarge(message: string): ApiError {
  return new ApiError(413, "request_too_large", message);
}

export function unavailable(message: string): ApiError {
  return new ApiError(503, "unavailable", message, { headers: { "retry-after": "2" } });
}
