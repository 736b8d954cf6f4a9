import type { FileStore } from "../files/file-store.ts";
import { readIntact } from "../files/read-intact.ts";
import { salvage } from "./archive.ts";
import { openBackup, withFilesApart } from "./open-backup.ts";

/**
 * Puts back those of a backup's files that the store lacks or has damaged, and gives their SHA-256s. A file is
 * named for its content, so this is safe beside a running server and needs no master key.
 */
export async function restoreFiles(
  location: string,
  files: FileStore,
  passphrase?: string,
): Promise<string[]> {
  const backup = await openBackup(location, passphrase);
  const restored: string[] = [];
  for await (const part of withFilesApart(backup, salvage(backup))) {
    if (part.kind === "file" && typeof (await readIntact(files, part.sha256)) === "string")
      restored.push(await files.put(part.bytes));
  }
  return restored;
}
