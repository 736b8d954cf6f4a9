import { checkAnswer } from "./documented.ts";
import { type Key, signedHeaders } from "./sign.ts";

/** An object or array is sent as JSON; a list of pairs as it is, repeats and all. */
type Fields = Record<string, unknown> | [string, string][];

interface Extras {
  headers?: Record<string, string>;
  files?: Record<string, { filename: string; bytes: Uint8Array | string }>;
  multipart?: boolean;
}

export interface Reply {
  status: number;
  headers: Headers;
  /** Parsed, if the answer is JSON. */
  body: any;
  text: string;
  bytes: Buffer;
}

type Verbs<T> = Record<
  "get" | "post" | "patch" | "delete",
  (path: string, fields?: Fields, extras?: Extras) => Promise<T>
>;

export interface Api extends Verbs<Reply> {
  send(method: string, path: string, fields?: Fields, extras?: Extras): Promise<Reply>;
  /** The same calls, giving the body and throwing unless they succeed. */
  ok: Verbs<any>;
}

/** Calls a server over HTTP, signed with a key or else with the given headers. Every answer is checked against OpenAPI. */
export function createApi(url: () => string, key: Key | null, always: Record<string, string> = {}): Api {
  async function send(
    method: string,
    path: string,
    fields: Fields = {},
    extras: Extras = {},
  ): Promise<Reply> {
    const pairs = toPairs(fields);
    const inQuery = method === "GET";
    const response = await fetch(
      `${url()}${path}${inQuery && pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : ""}`,
      {
        method,
        headers: { ...always, ...(key && signedHeaders(key, method, path, pairs)), ...extras.headers },
        body: inQuery ? undefined : toBody(pairs, extras),
      },
    );
    return readReply(method, path, response);
  }

  async function succeed(method: string, path: string, fields?: Fields, extras?: Extras) {
    const reply = await send(method, path, fields, extras);
    if (reply.status !== 200)
      throw new Error(`${method} ${path} gave ${reply.status}: ${reply.text.slice(0, 2000)}`);
    return reply.body ?? reply.text;
  }

  return { ...verbs(send), send, ok: verbs(succeed) };
}

export async function readReply(method: string, path: string, response: Response): Promise<Reply> {
  const bytes = Buffer.from(await response.arrayBuffer());
  const text = new TextDecoder().decode(bytes);
  const body = response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : undefined;
  if (body || !response.ok) checkAnswer(method, path, response.status, body);
  return { status: response.status, headers: response.headers, body, text, bytes };
}

function verbs<T>(
  send: (method: string, path: string, fields?: Fields, extras?: Extras) => Promise<T>,
): Verbs<T> {
  const verb = (method: string) => (path: string, fields?: Fields, extras?: Extras) =>
    send(method, path, fields, extras);
  return { get: verb("GET"), post: verb("POST"), patch: verb("PATCH"), delete: verb("DELETE") };
}

function toPairs(fields: Fields): [string, string][] {
  if (Array.isArray(fields)) return fields;
  return Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name, typeof value === "object" ? JSON.stringify(value) : String(value)]);
}

function toBody(pairs: [string, string][], { files, multipart }: Extras): URLSearchParams | FormData {
  if (!files && !multipart) return new URLSearchParams(pairs);
  const form = new FormData();
  for (const [name, value] of pairs) form.append(name, value);
  for (const [name, file] of Object.entries(files ?? {}))
    form.append(name, new Blob([file.bytes]), file.filename);
  return form;
}
