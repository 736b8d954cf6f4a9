import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { tooLarge, unavailable } from "../../platform/api-error.ts";
import { createFairQueue } from "../../platform/jobs/fair-queue.ts";
import { forkSibling } from "../../platform/jobs/fork-sibling.ts";
import type { ReaderAnswer, ReaderJob, ReaderReply } from "./reader-process.ts";

const MIB = 1024 * 1024;
/** The cap of the container or service that the server runs in, or 0 without one. */
const CAP_MIB = (process.constrainedMemory() || 0) / MIB;
const IS_TIGHT = CAP_MIB > 0 && CAP_MIB < 2560;
/** Leaves room under the cap for the server, and for what a reader holds outside its heap. */
const HEAP_MIB = IS_TIGHT ? Math.min(1024, Math.floor((CAP_MIB * 3) / 8)) : 1024;
/** A reader process whose memory has grown beyond this is not reused. */
const MOST_KEPT_BYTES = 256 * MIB;
const IDLE_MS = 60_000;

// The concurrency limit is for the whole process, since all labs share the machine's memory.
const inTurn = createFairQueue(IS_TIGHT ? 1 : 2);

/** Starting a reader takes longer than reading most files, so one is kept for a while after its job. */
let idle: { child: ChildProcess; timer: NodeJS.Timeout } | undefined;

/** Runs a job in a reader process, in the lab's turn. It ends by `deadline`, so that the caller gets an answer. */
export function runReader(job: ReaderJob, labId: number, deadline: number): Promise<ReaderAnswer> {
  const allowedMs = deadline - Date.now();
  return inTurn(async () => {
    const leftMs = deadline - Date.now();
    if (leftMs < allowedMs / 2) throw unavailable("Other files are being read. Send this one again shortly.");
    const child = takeReader();
    const reply = await exchange(child, job, leftMs);
    if (reply && reply.memoryBytes <= MOST_KEPT_BYTES && !idle) keep(child);
    else child.kill("SIGKILL");
    if (reply) return reply.answer;
    throw tooLarge("The file takes too much time or memory to read. Split it into smaller files.");
  }, labId);
}

function takeReader(): ChildProcess {
  const kept = idle?.child;
  clearTimeout(idle?.timer);
  idle = undefined;
  if (kept?.connected) return kept;
  const child = forkSibling(import.meta.url, "reader-process", {
    args: [String(process.pid)],
    nodeOptions: [`--max-old-space-size=${HEAP_MIB}`, "--max-semi-space-size=8"],
  });
  // `exchange` reports errors to the current job. Without this listener, a later error would crash the
  // server.
  child.on("error", () => {});
  child.unref();
  child.channel?.unref();
  return child;
}

function keep(child: ChildProcess): void {
  idle = { child, timer: setTimeout(() => child.kill(), IDLE_MS).unref() };
}

/** Null if the reader was stopped for its time or its memory. */
async function exchange(child: ChildProcess, job: ReaderJob, limitMs: number): Promise<ReaderReply | null> {
  const done = new AbortController();
  const timer = setTimeout(() => child.kill("SIGKILL"), limitMs);
  try {
    child.send(job);
    return await Promise.race([
      once(child, "message", done).then(([reply]) => reply as ReaderReply),
      once(child, "exit", done).then(([code, signal]) => {
        if (signal) return null;
        throw new Error(`The file reader ended without an answer (exit code ${code}).`);
      }),
    ]);
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}
