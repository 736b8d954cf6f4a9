import { existsSync } from "node:fs";
import { unavailable } from "../../../platform/api-error.ts";
import { createFairQueue } from "../../../platform/jobs/fair-queue.ts";
import { createSandbox, OverLimit } from "../../../platform/jobs/sandbox.ts";
import { unpack } from "./parcel.ts";
import {
  type Dossier,
  type PackedRenderJob,
  type Proof,
  type RenderedPdf,
  RenderFailure,
} from "./render-job.ts";
import type { work } from "./renderer-process.ts";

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
  typeset(dossier: Dossier, labId: number): Promise<Uint8Array>;
  close(): Promise<void>;
}

const MIB = 2 ** 20;

/** The environment variables by which system fonts are found. */
const FONT_SETTINGS = /^(HOME|XDG_.*|FONTCONFIG_.*|USERPROFILE)$/i;

export function createRenderer(options: RendererOptions = {}): Renderer {
  const {
    fontDirs = [],
    timeLimitMs = 60_000,
    idleMs = 10_000,
    capacity = 64,
    maxMemoryBytes = 470 * MIB,
  } = options;
  const absent = fontDirs.find((folder) => !existsSync(folder));
  if (absent !== undefined) throw new Error(`The font folder ${absent} does not exist. Check --font-dir.`);
  const forFonts = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => FONT_SETTINGS.test(name)),
  );
  const sandbox = createSandbox<typeof work>(import.meta.url, "renderer-process", {
    maxMemoryBytes,
    keep: { idleMs, maxMemoryBytes: 200 * MIB },
    // Requests come first, so it gets one core and one heap too.
    lowPriority: true,
    nodeOptions: ["--max-semi-space-size=2", "--expose-gc"],
    env: { ...forFonts, FONT_DIRS: JSON.stringify(fontDirs), RAYON_NUM_THREADS: "1", MALLOC_ARENA_MAX: "1" },
  });
  const inTurn = createFairQueue(1, { most: capacity, what: "certificates" });
  let closed = false;

  function refuseIfClosed(): void {
    if (closed) throw unavailable("The server is stopping. Try again shortly.");
  }

  function explain(error: Error): string {
    if (!(error instanceof OverLimit)) return error.message;
    return error.limit === "time"
      ? `Rendering took over ${timeLimitMs / 1000} s.`
      : "Rendering took too much memory. Use fewer or smaller pictures and additions.";
  }

  async function run(
    prepare: () => PackedRenderJob | Proof | Dossier | Promise<PackedRenderJob>,
  ): Promise<RenderedPdf> {
    refuseIfClosed();
    const job = await prepare();
    refuseIfClosed();
    const { pdf, warnings } = await sandbox.run(job, timeLimitMs).catch((error: Error) => {
      refuseIfClosed();
      throw new RenderFailure(explain(error), { cause: error });
    });
    return { pdf: await unpack(pdf), warnings };
  }

  return {
    render: (prepare, labId) => inTurn(() => run(prepare), labId),
    proofread: async (text, labId) => (await inTurn(() => run(() => ({ text })), labId)).warnings,
    typeset: async (dossier, labId) => (await inTurn(() => run(() => dossier), labId)).pdf,
    async close() {
      closed = true;
      sandbox.stop();
      // In a queue of its own, which cannot be full.
      await inTurn(async () => {}, -1);
    },
  };
}
