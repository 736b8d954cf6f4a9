import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { constants, setPriority } from "node:os";
import { unavailable } from "../../../platform/api-error.ts";
import { createFairQueue } from "../../../platform/jobs/fair-queue.ts";
import { forkSibling } from "../../../platform/jobs/fork-sibling.ts";
import { unpack } from "./parcel.ts";
import {
  type PackedRenderJob,
  type Proof,
  type RenderedPdf,
  RenderFailure,
  type Reply,
} from "./render-job.ts";

export interface RendererOptions {
  fontDirs?: readonly string[];
  timeLimitMs?: number;
  /** How long an idle process is kept. */
  idleMs?: number;
  maxMemoryBytes?: number;
  /** How many of one lab's jobs may be rendering or queued. */
  capacity?: number;
}

/**
 * Renders certificates one at a time, with labs taking turns. It uses a child process, since nothing else can
 * be interrupted inside native code.
 */
export interface Renderer {
  /** `prepare` is called when the job's turn comes, so that a waiting job holds no files in memory. */
  render(prepare: () => PackedRenderJob | Promise<PackedRenderJob>, labId?: number): Promise<RenderedPdf>;
  /** The warnings that rendering this text would give. */
  proofread(text: string, labId?: number): Promise<string[]>;
  close(): Promise<void>;
}

/**
 * Past this the process is replaced, since the allocator does not release the memory that a large image took.
 */
const KEPT_MEMORY_BYTES = 200 * 2 ** 20;
/** Past this the process is killed. */
const MAX_MEMORY_BYTES = 470 * 2 ** 20;

/** The environment variables by which system fonts are found. */
const FONT_SETTINGS = /^(HOME|XDG_.*|FONTCONFIG_.*|USERPROFILE)$/i;

export function createRenderer(options: RendererOptions = {}): Renderer {
  const {
    fontDirs = [],
    timeLimitMs = 60_000,
    idleMs = 10_000,
    capacity = 64,
    maxMemoryBytes = MAX_MEMORY_BYTES,
  } = options;
  const absent = fontDirs.find((folder) => !existsSync(folder));
  if (absent !== undefined) throw new Error(`The font folder ${absent} does not exist. Check --font-dir.`);
  let child: ChildProcess | null = null;
  let idleTimer: NodeJS.Timeout | undefined;
  const inTurn = createFairQueue(1, { most: capacity, what: "certificates" });
  let jobs = 0;
  let closed = false;

  function stop(): void {
    child?.kill("SIGKILL");
    child = null;
  }

  function refuseIfClosed(): void {
    if (closed) throw unavailable("The server is stopping. Try again shortly.");
  }

  async function run(
    prepare: () => PackedRenderJob | Proof | Promise<PackedRenderJob>,
  ): Promise<RenderedPdf> {
    refuseIfClosed();
    const job = await prepare();
    refuseIfClosed();
    if (!child?.connected) child = start(fontDirs, maxMemoryBytes);
    const reply = await exchange(child, job, timeLimitMs).catch((error: Error) => {
      stop();
      refuseIfClosed();
      throw new RenderFailure(error.message, { cause: error });
    });
    if (reply.memoryBytes > KEPT_MEMORY_BYTES) stop();
    if ("failure" in reply) throw new RenderFailure(reply.failure);
    return { pdf: await unpack(reply.pdf), warnings: reply.warnings };
  }

  async function render(
    prepare: () => PackedRenderJob | Proof | Promise<PackedRenderJob>,
    labId?: number,
  ): Promise<RenderedPdf> {
    jobs++;
    clearTimeout(idleTimer);
    try {
      return await inTurn(() => run(prepare), labId);
    } finally {
      if (--jobs === 0) idleTimer = setTimeout(stop, idleMs).unref();
    }
  }

  return {
    render,
    proofread: async (text, labId) => (await render(() => ({ text }), labId)).warnings,
    async close() {
      closed = true;
      stop();
      // In a queue of its own, which cannot be full.
      await inTurn(async () => {}, -1);
    },
  };
}

function start(fontDirs: readonly string[], maxMemoryBytes: number): ChildProcess {
  const forFonts = Object.entries(process.env).filter(([name]) => FONT_SETTINGS.test(name));
  const child = forkSibling(import.meta.url, "renderer-process", {
    args: fontDirs,
    maxMemoryBytes,
    nodeOptions: ["--max-semi-space-size=2"],
    // One core and one heap, since requests come first.
    env: { ...Object.fromEntries(forFonts), RAYON_NUM_THREADS: "1", MALLOC_ARENA_MAX: "1" },
  });
  // `exchange` reports errors to the current job. Without this listener, a later error would crash the
  // server.
  child.on("error", () => {});
  try {
    if (child.pid !== undefined) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // Ignored: a server running at a lower priority may not raise its child to this one.
  }
  return child;
}

async function exchange(
  child: ChildProcess,
  job: PackedRenderJob | Proof,
  timeLimitMs: number,
): Promise<Reply> {
  const done = new AbortController();
  const { signal } = done;
  let timer: NodeJS.Timeout | undefined;
  try {
    child.send(job);
    return await Promise.race([
      once(child, "message", { signal }).then(([reply]) => reply as Reply),
      once(child, "exit", { signal }).then(([code, cause]) => {
        if (cause === "SIGKILL")
          throw new Error("Rendering took too much memory. Use fewer or smaller pictures and additions.");
        throw new Error(`The rendering process ended (${cause ?? `exit code ${code}`}).`);
      }),
      new Promise<never>((_, reject) => {
        timer = setTimeout(
          () => reject(new Error(`Rendering took over ${timeLimitMs / 1000} s.`)),
          timeLimitMs,
        );
      }),
    ]);
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}
