import { createSandbox } from "../jobs/sandbox.ts";
import type { work } from "./backup-process.ts";
import type { PlaceOptions } from "./place.ts";

const TIME_LIMIT_MS = 20 * 3_600_000;

/** Backs up in a process of its own, so that requests do not wait for it and its memory is given back. */
export async function backUpApart(
  place: string,
  { data, databaseUrl, files, masterKey, backupPassphrase }: PlaceOptions,
  { beforeUpgrade = false, signal }: { beforeUpgrade?: boolean; signal?: AbortSignal },
): Promise<void> {
  const sandbox = createSandbox<typeof work>(import.meta.url, "backup-process", {
    maxMemoryBytes: 2 ** 31,
    lowPriority: true,
    // It parses nothing that a user sent, and needs the variables that open the database and the buckets.
    env: process.env,
  });
  signal?.addEventListener("abort", sandbox.stop);
  const options = { data, databaseUrl, files, masterKey, backupPassphrase };
  await sandbox
    .run([place, options, beforeUpgrade], TIME_LIMIT_MS)
    .finally(() => signal?.removeEventListener("abort", sandbox.stop));
}
