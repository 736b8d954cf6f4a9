/** What the client must know to call one route. The table of these is generated. */
export interface Operation {
  method: string;
  /** With `{name}` for each path parameter. */
  path: string;
  /** The inputs that go in the query string; the rest make the form. */
  query?: readonly string[];
  /** The fields that hold JSON. */
  json?: readonly string[];
  /** For a paged list, the key of the answer that holds its records. */
  records?: string;
  /** The route answers with a file, not with JSON. */
  download?: true;
}

export interface CallOptions {
  /** A record's `etag`. The write is refused with `precondition_failed` if the record has changed since. */
  ifMatch?: string | undefined;
  /** Made afresh for each write unless given. Give your own to repeat a write safely after a restart. */
  idempotencyKey?: string | undefined;
  /** An event, such as `sample.suspended`. A lab's write that would set it off is refused with `event_refused`. */
  unless?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** An answer's JSON, with its `ETag` header where it has one. */
export type Answer<Body> = Body & { etag?: string };

/**
 * `undefined` is left out, `null` clears a field, an array is joined with commas, a `Blob` or `File` is
 * uploaded, a `Date` becomes a timestamp, and any other object is sent as JSON.
 */
export type Fields = Readonly<Record<string, unknown>>;
