import type { z } from "zod";
import { type Outbound, OutboundError } from "../../../../platform/outbound/outbound.ts";
import { retryAfterMs } from "../../../../sdk/retry-after.ts";
import { errorMessages, pageOf, rowRefusals } from "./answers.ts";

const TIMEOUT_MS = 30_000;
const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
const MAX_MESSAGE_LENGTH = 2000;
const PAGE_SIZE = 20;
const MAX_PAGES = 500;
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
  /** The `Retry-After` pause is stored in the database, so that every server honours it. */
  pausedUntil(): Promise<string | null>;
  pause(until: string): Promise<void>;
}

type Query = Record<string, string>;

export async function read<T>(
  connection: MetrcConnection,
  path: string,
  query: Query,
  answer: z.ZodType<T>,
): Promise<T> {
  const parsed = answer.safeParse(parsedOrText(await call(connection, "GET", path, query)));
  if (parsed.success) return parsed.data;
  throw new MetrcError("unknown", `Metrc's answer to ${path} is not in the form that its API documents.`);
}

export async function readAll<T>(
  connection: MetrcConnection,
  path: string,
  query: Query,
  row: z.ZodType<T>,
): Promise<T[]> {
  const rows: T[] = [];
  for (let page = 1; page <= MAX_PAGES; page++) {
    const paging = { pageNumber: String(page), pageSize: String(PAGE_SIZE) };
    const { Data, TotalPages } = await read(connection, path, { ...query, ...paging }, pageOf(row));
    rows.push(...Data);
    if (page >= TotalPages) return rows;
  }
  throw new MetrcError("unknown", `Metrc's list at ${path} is longer than ${MAX_PAGES * PAGE_SIZE} rows.`);
}

/** Sends one object a request, which keeps a refusal to one sample. */
export async function call(
  connection: MetrcConnection,
  method: "GET" | "POST" | "PUT",
  path: string,
  query: Query,
  object?: object,
) {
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
      maxBytes: MAX_ANSWER_BYTES,
      signal: connection.signal,
    })
    .catch((error: unknown) => {
      if (!(error instanceof OutboundError)) throw error;
      throw new MetrcError(
        error.code === "refused" ? "refused" : "unknown",
        `Metrc gave no answer. ${error.message}`,
      );
    });
  if (status >= 200 && status < 300) return body.toString();

  const pauseMs = retryAfterMs(headers["retry-after"], Date.now()) ?? (status === 429 ? DEFAULT_PAUSE_MS : 0);
  if (pauseMs > 0)
    await connection.pause(new Date(Date.now() + Math.min(pauseMs, LONGEST_PAUSE_MS)).toISOString());
  throw errorOf(status, parsedOrText(body.toString()), connection);
}

function errorOf(status: number, body: unknown, { vendorKey, userKey }: MetrcConnection): MetrcError {
  if (status === 429) return busy();
  const byRow = rowRefusals.safeParse(body).data?.map(({ message }) => message);
  const sentences = (byRow ?? errorMessages.safeParse(body).data ?? []).join(" ");
  const said = sentences.replaceAll(vendorKey, "…").replaceAll(userKey, "…");
  if (status === 400 && byRow) return new MetrcError("refused", `Metrc refused it: ${said}`);
  if (status === 413) return new MetrcError("refused", "Metrc refused it as too large.");
  if (status === 401 || status === 403 || status === 404) {
    const advice =
      "Check the address, both keys, the lab's license number and the user's permissions in Metrc.";
    return new MetrcError("denied", `Metrc denied access (${status}). ${advice} ${said}`.trim());
  }
  // Metrc's own faults also come as 400, so only a refusal by row proves that nothing was stored.
  return new MetrcError("unknown", `Metrc answered with an error (${status}). ${said}`.trim());
}

function busy(): MetrcError {
  return new MetrcError("busy", "Metrc has asked Assay to wait before it calls again.");
}

function parsedOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
