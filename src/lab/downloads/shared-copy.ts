import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { FileStore } from "../../platform/files/file-store.ts";
import { withoutMetadata } from "../attachments/without-metadata.ts";

/** The SHA-256 of a stored picture's copy without metadata. */
export type SharedCopies = (sha256: string) => Promise<string>;

/** A copy is made when it is first asked for, and put in the store, so that a slow download holds no memory. */
export function createSharedCopies(store: FileStore): SharedCopies {
  const oneAtATime = pLimit(1);
  const copies = new LRUCache<string, string>({
    max: 10_000,
    ignoreFetchAbort: true,
    fetchMethod: (sha256) =>
      oneAtATime(async () => {
        const original = await store.read(sha256);
        const copy = withoutMetadata(original);
        return copy.equals(original) ? sha256 : store.put(copy);
      }),
  });
  return (sha256) => copies.forceFetch(sha256);
}
