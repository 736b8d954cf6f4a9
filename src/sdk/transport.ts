import { bodyOf, type Call, isRead, queryString } from "./call.ts";
import { AssayError, ConnectionError } from "./errors.ts";
import type { CallOptions } from "./operation.ts";
import type { ErrorBody } from "./operations.generated.ts";
import { type Pair, randomToken, sha256Of, signRequest } from "./signing.ts";

export interface ClientOptions {
  /** The server, such as `https://lab.example`. In a page that Assay serves, `""`. */
  url: string;
  /** Without a key, the browser's session cookie says who is calling. */
  apiKey?: string | undefined;
  /** With a secret, every request is signed. */
  apiSecret?: string | undefined;
  /** Further tries after a lost connection, 429, 502, 503 or 504. Default 4. */
  retries?: number | undefined;
  /** For each try. A download has this long to begin. Default two minutes. */
  timeoutMs?: number | undefined;
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
}

const PASSING_STATUSES = [429, 502, 503, 504];
const LONGEST_WAIT_MS = 60_000;

/** Sends a call until it is answered. `read` is part of each try, since an answer can break off. */
export async function send<Result>(
  client: ClientOptions,
  call: Call,
  options: CallOptions,
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  const idempotencyKey = isRead(call) ? null : (options.idempotencyKey ?? randomToken());
  const sent = client.apiSecret ? await withFileDigest(call) : call;
  const query = queryString(sent.query);
  const url = client.url.replace(/\/+$/, "") + sent.path + (query && `?${query}`);
  const body = bodyOf(sent);

  for (let tries = 0; ; tries++) {
    const headers = await headersFor(client, sent, options, idempotencyKey);
    if (body) headers.set("content-type", body.type);
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(new Error("timed out")), client.timeoutMs ?? 120_000);
    const signal = options.signal ? AbortSignal.any([options.signal, timeout.signal]) : timeout.signal;
    let failure: AssayError | ConnectionError;
    try {
      // Following a redirect would hand the key to wherever it leads.
      const init = { method: sent.method, headers, body: body?.content ?? null, signal };
      const response = await (client.fetch ?? fetch)(url, { ...init, redirect: "manual" });
      if (response.ok) return await read(response);
      failure = new AssayError(response, errorBody(response, await response.text()));
    } catch (error) {
      options.signal?.throwIfAborted();
      failure = error instanceof AssayError ? error : new ConnectionError(client.url, error, idempotencyKey);
    } finally {
      clearTimeout(timer);
    }
    const wait = tries < (client.retries ?? 4) ? waitAfter(failure, tries) : null;
    if (wait === null) throw failure;
    await sleep(wait, options.signal);
  }
}

export async function readJson(response: Response): Promise<Record<string, unknown>> {
  const body = parsedObject(await response.text());
  if (!body) throw new AssayError(response, unexpected(response));
  const etag = response.headers.get("etag");
  return etag ? { ...body, etag } : body;
}

/** A file's bytes are not signed, but a field that holds their digest is. */
async function withFileDigest(call: Call): Promise<Call> {
  const field = call.files.some(([name]) => name === "file") ? "file" : call.files[0]?.[0];
  if (!field || call.form.some(([name]) => name === "sha256")) return call;
  const files = call.files.filter(([name]) => name === field);
  const digests = await Promise.all(files.map(([, file]) => sha256Of(file)));
  const digest = digests.length > 1 ? await sha256Of(new Blob(digests)) : digests.join();
  return { ...call, form: [...call.form, ["sha256", digest]] };
}

async function headersFor(
  { apiKey, apiSecret }: ClientOptions,
  { method, path, query, form }: Call,
  { ifMatch, unless }: CallOptions,
  idempotencyKey: string | null,
): Promise<Headers> {
  const headers = new Headers();
  if (ifMatch !== undefined) headers.set("if-match", ifMatch);
  if (unless !== undefined) headers.set("x-service-unless", unless);
  if (idempotencyKey !== null) headers.set("idempotency-key", idempotencyKey);
  if (apiKey && apiSecret) {
    headers.set("x-service-timestamp", String(Math.floor(Date.now() / 1000)));
    const signed: Pair[] = [];
    headers.forEach((value, name) => void signed.push([name, value]));
    const request = { method, path, headers: signed, fields: [...query, ...form], apiKey };
    headers.set("x-service-signature", await signRequest(request, apiSecret));
  }
  if (apiKey) headers.set("x-service-apikey", apiKey);
  else headers.set("x-requested-with", "assay");
  return headers;
}

/** Null if a retry cannot help, or if the wait would be too long. */
function waitAfter(failure: AssayError | ConnectionError, tries: number): number | null {
  const backOff = Math.min(250 * 2 ** tries, 8000) * (0.5 + Math.random() / 2);
  if (failure instanceof ConnectionError) return backOff;
  const wait = failure.retryAfterMs ?? backOff;
  return PASSING_STATUSES.includes(failure.status) && wait <= LONGEST_WAIT_MS ? wait : null;
}

function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const stop = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", stop);
      resolve();
    }, ms);
    signal?.addEventListener("abort", stop, { once: true });
  });
}

function errorBody(response: Response, text: string): ErrorBody {
  const body = parsedObject(text);
  return typeof body?.error_code === "string" ? (body as ErrorBody) : unexpected(response);
}

function unexpected({ status, headers }: Response): ErrorBody {
  const location = headers.get("location");
  const advice = location ? `It redirects to ${location}; correct the URL.` : "Check the URL and any proxy.";
  const error_message = `The answer (HTTP ${status}) is not one of Assay's. ${advice}`;
  return { success: false, error_code: "unexpected_answer", error_message };
}

function parsedObject(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" ? (value as Record<string, unknown> | null) : null;
  } catch {
    return null;
  }
}
