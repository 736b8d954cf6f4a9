import type { Caller } from "../actor.ts";
import { invalidRequest } from "../api-error.ts";
import type { Field } from "../forms/read-fields.ts";
import type { Store } from "../store.ts";
import type { Work } from "../writer/change.ts";
import { type Attempt, findAnswer, type KeptAnswer, keepAnswer } from "../writer/idempotency.ts";
import { envelope } from "./envelope.ts";
import type { Upload } from "./request/multipart.ts";

export type Write = (work: Work<object>) => Promise<object>;

interface SentRequest {
  method: string;
  path: string;
  fields: readonly Field[];
  uploads: readonly Upload[];
}

export function readAttempt({ vault }: Store, key: string, sent: SentRequest): Attempt {
  if (!/^[\x20-\x7e]{1,255}$/.test(key)) {
    const message = "Send an Idempotency-Key of 1 to 255 printable ASCII characters, such as a UUID.";
    throw invalidRequest(message, { "Idempotency-Key": [message] });
  }
  const parts = [
    ...sent.fields,
    ...sent.uploads.map(({ field, filename, sha256 }) => [field, filename, sha256]),
  ];
  const request = JSON.stringify([sent.method, sent.path, parts.map((part) => JSON.stringify(part)).sort()]);
  // An HMAC, not a plain hash, since a form may hold a password.
  return { key, fingerprint: vault.hash("idempotency", request) };
}

/** Runs a handler idempotently: its write happens once, however often the request is sent to any server. */
export async function handleOnce(
  { database, vault, writer }: Store,
  caller: Caller,
  attempt: Attempt,
  handle: (write: Write) => Promise<object> | object,
): Promise<KeptAnswer & { replayed: boolean }> {
  const before = await findAnswer(database.read, vault, caller, attempt);
  if (before) return { replayed: true, ...before };
  const write: Write = (work) =>
    writer.write(caller, async (change) => {
      const answer = await work(change);
      await keepAnswer(change, vault, attempt, envelope(answer));
      return answer;
    });
  try {
    return { replayed: false, ...envelope(await handle(write)) };
  } catch (error) {
    // The failure may be because a concurrent request with the same key has committed. If so, return its
    // response.
    const twin = await findAnswer(database.read, vault, caller, attempt);
    if (twin) return { replayed: true, ...twin };
    throw error;
  }
}
