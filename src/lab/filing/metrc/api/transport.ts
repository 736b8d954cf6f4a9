import type { z } from "zod";
import { type Outbound, OutboundError } from "../../../../platform/outbound/outbound.ts";
import { retryAfterMs } from "../../../../sdk/retry-after.ts";
import { errorMessages, PAGE_SIZE, pageOf, rowRefusals } from "./answers.ts";

const TIMEOUT_MS = 30_000;
/** Ten times a full page of the longest rows that Metrc documents. */
const ANSWER_BYTES = 512 * 1024;
/** For all the pages of a list together. */
const LIST_BYTES = 32 * 1024 * 1024;
const MAX_MESSAGE_LENGTH = 2000;
/** For a 429 that does not say how long to wait. */
const DEFAULT_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 24 * 60 * 60_000;

/** Its message is fit to show to the lab. */
export class MetrcError extends Error {
  override readonly name = "MetrcError";
  /** After `refused`, `denied` and `busy` Metrc did nothing. After `unknown` it may have done what was asked. */
  readonly kind: "refused" | "denied" | "busy" | "unknown";

  constructor(kind: MetrcError["kind"], message: string) {
    super(message.slice(0, MAX_MESSAGE_LENGTH));
    this.kind = kind;
  }
}

export interface MetrcConnection {
  outbound: Outbound;
  baseUrl: string;
  vendorKey: string;
  userKey: string;
  signal: AbortSignal | undefined;
  /** The `Retry-After` pause is stored in the database, so that every server honors it. */
  pausedUntil(): Promise<string | null>;
  pause(until: string): Promise<void>;
}

interface Request {
  path: string;
  query?: Record<string, string>;
  /** For one answer, where the usual bound is too low. */
  maxBytes?: number;
}

export async function read<T>(
  connection: MetrcConnection,
  request: Request,
  answer: z.ZodType<T>,
): Promise<T> {
  return documented(await call(connection, "GET", request), answer, request);
}

export async function readAll<T>(
  connection: MetrcConnection,
  request: Request & { maxRows: number },
  row: z.ZodType<T>,
): Promise<T[]> {
  const rows: T[] = [];
  const answer = pageOf(row);
  let bytes = 0;
  for (let page = 1; ; page++) {
    const query = { ...request.query, pageNumber: String(page), pageSize: String(PAGE_SIZE) };
    const body = await call(connection, "GET", { ...request, query });
    const { Data, TotalPages } = documented(body, answer, request);
    bytes += body.length;
    if (TotalPages * PAGE_SIZE > request.maxRows || bytes > LIST_BYTES) {
      const most = `${request.maxRows} rows or ${LIST_BYTES / 2 ** 20} MiB`;
      throw new MetrcError("unknown", `Metrc's list at ${request.path} is longer than ${most}.`);
    }
    rows.push(...Data);
    if (page >= TotalPages) return rows;
  }
}

/** Sends one object a request, which keeps a refusal to one sample. Gives the answer unchecked. */
export async function write(
  connection: MetrcConnection,
  method: "POST" | "PUT",
  request: Request,
  object: object,
): Promise<unknown> {
  return parsedOrText(await call(connection, method, request, object));
}

/** Metrc's own words, fit to store and show. */
export function quoted(sentence: string, { vendorKey, userKey }: MetrcConnection): string {
  return sentence.replaceAll(vendorKey, "…").replaceAll(userKey, "…").slice(0, MAX_MESSAGE_LENGTH);
}

function documented<T>(body: Buffer, answer: z.ZodType<T>, { path }: Request): T {
  const parsed = answer.safeParse(parsedOrText(body));
  if (parsed.success) return parsed.data;
  throw new MetrcError("unknown", `Metrc's answer to ${path} is not in the form that its API documents.`);
}

async function call(
  connection: MetrcConnection,
  method: "GET" | "POST" | "PUT",
  { path, query, maxBytes = ANSWER_BYTES }: Request,
  object?: object,
): Promise<Buffer> {
  const pausedUntil = await connection.pausedUntil();
  if (pausedUntil && pausedUntil > new Date().toISOString()) throw busy();

  const search = new URLSearchParams(query).toString();
  const { status, headers, body } = await connection.outbound
    .request({
      url: `${connection.baseUrl}${path}${search && `?${search}`}`,
      method,
      headers: {
        authorization: `Basic ${Buffer.from(`${connection.vendorKey}:${connection.userKey}`).toString("base64")}`,
        accept: "application/json",
        ...(object && { "content-type": "application/json" }),
      },
      body: object && JSON.stringify([object]),
      timeoutMs: TIMEOUT_MS,
      maxBytes,
      signal: connection.signal,
    })
    .catch((error: unknown) => {
      if (!(error instanceof OutboundError)) throw error;
      throw new MetrcError(
        error.code === "refused" ? "refused" : "unknown",
        `Metrc gave no answer. ${error.message}`,
      );
    });
  if (status >= 200 && status < 300) return body;

  const pauseMs = retryAfterMs(headers["retry-after"], Date.now()) ?? (status === 429 ? DEFAULT_PAUSE_MS : 0);
  if (pauseMs > 0)
    await connection.pause(new Date(Date.now() + Math.min(pauseMs, LONGEST_PAUSE_MS)).toISOString());
  throw errorOf(status, parsedOrText(body), connection);
}

function errorOf(status: number, body: unknown, connection: MetrcConnection): MetrcError {
  if (status === 429) return busy();
  const byRow = rowRefusals.safeParse(body).data;
  const said = quoted((byRow ?? errorMessages.safeParse(body).data ?? []).join(" "), connection);
  if (status === 400 && byRow) return new MetrcError("refused", `Metrc refused it: ${said}`);
  if (status === 413) return new MetrcError("refused", "Metrc refused it as too large.");
  if (status === 401 || status === 403 || status === 404) {
    const advice = "Check the address, both keys, the license number and the user's permissions in Metrc.";
    return new MetrcError("denied", `Metrc denied access (${status}). ${advice} ${said}`.trim());
  }
  // Metrc's own faults also come as 400, so only a refusal by row proves that nothing was stored.
  return new MetrcError("unknown", `Metrc answered with an error (${status}). ${said}`.trim());
}

function busy(): MetrcError {
  return new MetrcError("busy", "Metrc has asked Assay to wait before it calls again.");
}

function parsedOrText(body: Buffer): unknown {
  const text = body.toString();
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
