import { AssayClient } from "../../../src/sdk/index.ts";

export type * from "../../../src/sdk/index.ts";
export { AssayError, ConnectionError } from "../../../src/sdk/index.ts";

/** The same typed client as any integration's, signed in by the browser's cookie. */
export const api = new AssayClient({ url: "", retries: 1 });

/** Links name the server's public address; the console may have been opened under another. */
export function pathOf(url: string): string {
  const { pathname, search } = new URL(url, location.origin);
  return pathname + search;
}
