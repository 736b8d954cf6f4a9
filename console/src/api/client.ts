import { AssayClient, AssayError, type CallOptions } from "../../../src/sdk/index.ts";
import { OPERATIONS } from "../../../src/sdk/operations.generated.ts";
import { forDisplay } from "./error-wording.ts";
import { idempotencyKeyFor } from "./idempotency.ts";

export type * from "../../../src/sdk/index.ts";
export { AssayError, ConnectionError } from "../../../src/sdk/index.ts";

/**
 * The person this tab was opened for. Tabs share one cookie, so the server refuses this tab once someone else
 * signs in.
 */
export const tab: { personId?: number; lostBecause?: string } = {};

/** Asks whether a write may suspend the certificates of these samples. The dialog that asks puts itself here. */
export const consent = { toSuspend: async (_sampleIds: string[]): Promise<boolean> => false };

/** The same typed client as any integration's, signed in by the browser's cookie. */
export const api = new AssayClient({
  url: "",
  retries: 1,
  fetch(url, init) {
    const headers = new Headers(init.headers);
    if (tab.personId) headers.set("x-assay-person", String(tab.personId));
    return fetch(url, { ...init, headers });
  },
});

type Send = (input: unknown, options: CallOptions) => Promise<unknown>;

/** Has the server refuse a write that would suspend a certificate, and sends it again if the person agrees. */
function askingFirst(send: Send): Send {
  return async (input, options) => {
    try {
      return await send(input, { ...options, unless: "sample.suspended" });
    } catch (error) {
      if (!(error instanceof AssayError) || error.code !== "event_refused") throw error;
      const ids = (error.body.events ?? []).map(({ data }) => String(data?.sample_id));
      if (!(await consent.toSuspend([...new Set(ids)]))) throw error;
      return send(input, options);
    }
  };
}

// Wraps every operation: a write gets an idempotency key and asks before it suspends, and errors
// name fields by their labels.
for (const name of Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[]) {
  const isWrite = OPERATIONS[name].method !== "GET";
  const send = isWrite ? askingFirst(api[name] as Send) : (api[name] as Send);
  const call = (input: unknown, options?: CallOptions) => {
    const idempotencyKey = isWrite ? idempotencyKeyFor(name, input) : undefined;
    return send(input, { idempotencyKey, ...options }).catch((error) => Promise.reject(forDisplay(error)));
  };
  Object.assign(api, { [name]: call });
}

/**
 * Links use the server's public URL, but the console may be open at another address, so only the path is
 * kept.
 */
export function pathOf(url: string): string {
  const { pathname, search } = new URL(url, location.origin);
  return pathname + search;
}
