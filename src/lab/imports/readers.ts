import { tooLarge, unavailable } from "../../platform/api-error.ts";
import { createFairQueue } from "../../platform/jobs/fair-queue.ts";
import { createSandbox, OverLimit } from "../../platform/jobs/sandbox.ts";
import type { ReaderAnswer, ReaderJob, ReaderKind, work } from "./reader-process.ts";

/** Less than the two minutes after which a silent connection is closed. */
export const MAX_IMPORT_MS = 100_000;

const MIB = 1024 * 1024;
/** The cap of the container or service that the server runs in. */
const CAP_MIB = (process.constrainedMemory() || Infinity) / MIB;
const READER_MIB = Math.min(1280, CAP_MIB / 2);

// The concurrency limit is for the whole process, since all labs share the machine's memory.
const inTurn = createFairQueue(CAP_MIB < 3072 ? 1 : 2);

const sandbox = createSandbox<typeof work>(import.meta.url, "reader-process", {
  maxMemoryBytes: READER_MIB * MIB,
  // Starting a reader takes longer than reading most files.
  keep: { idleMs: 60_000, maxMemoryBytes: 256 * MIB },
  // A smaller heap makes V8 collect garbage before the process is killed.
  nodeOptions: [`--max-old-space-size=${Math.floor(READER_MIB * 0.8)}`, "--max-semi-space-size=8"],
});

/** Runs a job in a reader process, in the lab's turn. It ends by `deadline`, so that the caller gets an answer. */
export function runReader<Kind extends ReaderKind>(
  job: ReaderJob & { kind: Kind },
  labId?: number,
  deadline = Date.now() + MAX_IMPORT_MS,
): Promise<ReaderAnswer<Kind>> {
  const allowedMs = deadline - Date.now();
  return inTurn(async () => {
    const leftMs = deadline - Date.now();
    if (leftMs < allowedMs / 2) throw unavailable("Other files are being read. Send this one again shortly.");
    return (await sandbox.run(job, leftMs).catch((error: unknown) => {
      if (!(error instanceof OverLimit)) throw error;
      throw tooLarge("The file takes too much time or memory to read. Split it into smaller files.");
    })) as ReaderAnswer<Kind>;
  }, labId);
}
