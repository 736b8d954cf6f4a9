export type Pair = readonly [name: string, value: string];

export interface Signable {
  method: string;
  /** As sent, without the query string. */
  path: string;
  /** The headers to sign. They must include `X-Service-Timestamp`. */
  headers: Iterable<Pair>;
  /** The query and form fields, not yet encoded, without files. */
  fields: Iterable<Pair>;
  apiKey: string;
}

const utf8 = new TextEncoder();

export function stringToSign({ method, path, headers, fields, apiKey }: Signable): string {
  const pairs: Pair[] = [
    ...signedHeaders(headers),
    ...[...fields].sort(byNameThenValue),
    ["api_key", apiKey],
  ];
  const encoded = pairs.map(([name, value]) => `${encode(name)}=${encode(value)}`);
  return [encode(method.toUpperCase() + path), ...encoded].join("&");
}

/** The value of the `X-Service-Signature` header. */
export async function signRequest(request: Signable, apiSecret: string): Promise<string> {
  const headers = signedHeaders(request.headers);
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", utf8.encode(apiSecret), algorithm, false, ["sign"]);
  const digest = await crypto.subtle.sign("HMAC", key, utf8.encode(stringToSign({ ...request, headers })));
  return `SVC0-HMAC-SHA256:${headers.map(([name]) => name).join(";")}:${hex(digest)}`;
}

export async function sha256Of(file: Blob): Promise<string> {
  return hex(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
}

/** Unlike `crypto.randomUUID`, this also works on a page served over plain http. */
export function randomToken(): string {
  return hex(crypto.getRandomValues(new Uint8Array(16)).buffer);
}

function signedHeaders(headers: Iterable<Pair>): Pair[] {
  return Array.from(headers, ([name, value]): Pair => [name.toLowerCase(), value]).sort(byNameThenValue);
}

function encode(text: string): string {
  return new URLSearchParams([["", text]]).toString().slice(1).replaceAll("*", "%2A");
}

function byNameThenValue(a: Pair, b: Pair): number {
  return byCodePoint(a[0], b[0]) || byCodePoint(a[1], b[1]);
}

/** JavaScript's own `<` compares UTF-16 units, which puts emoji before U+E000 to U+FFFF. */
function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

function hex(bytes: ArrayBuffer): string {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
