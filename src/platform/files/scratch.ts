import { hash, randomUUID } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";

const MACHINE = hash("sha256", hostname()).slice(0, 8);
const SCRATCH = /\.([0-9a-f]{8})-(\d+)\.[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.partial$/;
const STALE_AFTER_MS = 60 * 60 * 1000;

/** A name for a temporary file that says which process owns it, so that `removeAbandoned` can clear it. */
export function scratchPath(folder: string, label: string): string {
  return join(folder, `${label}.${MACHINE}-${process.pid}.${randomUUID()}.partial`);
}

/**
 * Removes the temporary files of killed processes. Another machine's are removed once they stop growing. A
 * process that is `stopping` removes its own too.
 */
export async function removeAbandoned(folder: string, { stopping = false } = {}): Promise<void> {
  for (const name of await readdir(folder)) {
    const [isScratch, machine, pid] = SCRATCH.exec(name) ?? [];
    const path = join(folder, name);
    const found = isScratch && (await stat(path).catch(() => null));
    if (!found) continue;
    const orphaned = machine === MACHINE && hasEnded(Number(pid), stopping ? 0 : found.mtimeMs);
    // In a shared folder it may be another user's.
    if (orphaned || Date.now() - found.mtimeMs > STALE_AFTER_MS) await rm(path).catch(() => {});
  }
}

function hasEnded(pid: number, writtenAt: number): boolean {
  // In a container every start has the same process id.
  if (pid === process.pid) return writtenAt < performance.timeOrigin;
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
