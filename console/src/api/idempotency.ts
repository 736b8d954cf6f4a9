import { randomToken } from "../../../src/sdk/signing.ts";

/** The idempotency key of each write that a form or button has sent since it last succeeded. */
export type IdempotencyKeys = Map<string, string>;

/** The presses (form submissions and button clicks) still in progress, newest last. */
const underWay: IdempotencyKeys[] = [];

/**
 * Runs a form's or button's action. A write that repeats one from an earlier, failed press reuses its
 * idempotency key, so pressing again after a lost response has no second effect.
 */
export async function withIdempotencyKeys<Result>(
  keys: IdempotencyKeys,
  action: () => Promise<Result>,
): Promise<Result> {
  underWay.push(keys);
  try {
    const result = await action();
    keys.clear();
    return result;
  } finally {
    underWay.splice(underWay.indexOf(keys), 1);
  }
}

export function idempotencyKeyFor(operation: string, input: unknown): string {
  const request = JSON.stringify([operation, input], (_, value) =>
    value instanceof File ? [value.name, value.size, value.lastModified] : value,
  );
  const key = underWay.find((keys) => keys.has(request))?.get(request) ?? randomToken();
  // We cannot tell which press sent this write, so every press in progress remembers the key. They seldom
  // overlap.
  for (const keys of underWay) keys.set(request, key);
  return key;
}
