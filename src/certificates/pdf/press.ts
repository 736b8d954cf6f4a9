import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { constants, setPriority } from "node:os";
import { extname } from "node:path";
import { pathToFileURL } from "node:url";
import { type Drawing, DrawingFailure, type Job, type Reply } from "./job.ts";

export interface PressOptions {
  fontDirs?: readonly string[];
  timeLimitMs?: number;
  /** How long the process is kept with nothing to draw. */
  idleMs?: number;
  /** How many jobs may be drawing or waiting. */
  capacity?: number;
}

/** Draws certificates one at a time in a child process, since only a process can be stopped in native code. */
export interface Press {
  /** `prepare` is called when the job's turn comes, so that a waiting job holds no files in memory. */
  draw(prepare: () => Job | Promise<Job>): Promise<Drawing>;
  close(): Promise<void>;
}

/** The job was not tried, or not to its end, through no fault of its own. */
export class PressUnavailable extends Error {}

/** Past this the process is replaced: an allocator keeps what one large image made it take. */
const MOST_MEMORY_BYTES = 200 * 2 ** 20;

/** The environment variables by which system fonts and scratch space are found. */
const FONT_SETTINGS = /^(HOME|XDG_.*|FONTCONFIG_.*|TMPDIR|SystemRoot|USERPROFILE)$/i;

export function createPress(options: PressOptions = {}): Press {
  const { fontDirs = [], timeLimitMs = 60_000, idleMs = 10_000, capacity = 64 } = options;
  const absent = fontDirs.find((folder) => !existsSync(folder));
  if (absent !== undefined) throw new Error(`The font folder ${absent} does not exist. Check --font-dir.`);
  let child: ChildProcess | null = null;
  let idleTimer: NodeJS.Timeout | undefined;
  let line: Promise<unknown> = Promise.resolve();
  let jobs = 0;
  let closed = false;

  function stop(): void {
    child?.kill("SIGKILL");
    child = null;
  }

  function refuseIfClosed(): void {
    if (closed) throw new PressUnavailable("The server is stopping.");
  }

  async function run(prepare: () => Job | Promise<Job>): Promise<Drawing> {
    refuseIfClosed();
    const job = await prepare();
    refuseIfClosed();
    if (!child?.connected) child = start(fontDirs);
    const reply = await exchange(child, job, timeLimitMs).catch((error: Error) => {
      stop();
      refuseIfClosed();
      throw new DrawingFailure(error.message, { cause: error });
    });
    if (reply.memoryBytes > MOST_MEMORY_BYTES) stop();
    if ("failure" in reply) throw new DrawingFailure(reply.failure);
    return reply.drawing;
  }

  return {
    async draw(prepare) {
      if (jobs >= capacity) throw new PressUnavailable(`${capacity} certificates are waiting to be drawn.`);
      jobs++;
      clearTimeout(idleTimer);
      const drawing = line.then(() => run(prepare));
      line = Promise.allSettled([drawing]).then(() => {
        if (--jobs === 0) idleTimer = setTimeout(stop, idleMs).unref();
      });
      return drawing;
    },
    async close() {
      closed = true;
      stop();
      await line;
    },
  };
}

function start(fontDirs: readonly string[]): ChildProcess {
  const extension = extname(new URL(import.meta.url).pathname);
  const fromSource = () => ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href];
  const forFonts = Object.entries(process.env).filter(([name]) => FONT_SETTINGS.test(name));
  const child = fork(new URL(`./press-process${extension}`, import.meta.url), fontDirs, {
    execArgv: ["--max-semi-space-size=2", ...(extension === ".ts" ? fromSource() : [])],
    // One core and one heap, since requests come first. Of the server's own settings it gets no secret.
    env: { ...Object.fromEntries(forFonts), RAYON_NUM_THREADS: "1", MALLOC_ARENA_MAX: "1" },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  // A failure reaches the job in hand through `exchange`; without a listener a later one would end the server.
  child.on("error", () => {});
  try {
    if (child.pid !== undefined) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // A server that itself runs lower may not raise its child to this.
  }
  return child;
}

async function exchange(child: ChildProcess, job: Job, timeLimitMs: number): Promise<Reply> {
  const done = new AbortController();
  const { signal } = done;
  let timer: NodeJS.Timeout | undefined;
  try {
    child.send(job);
    return await Promise.race([
      once(child, "message", { signal }).then(([reply]) => reply as Reply),
      once(child, "exit", { signal }).then(([code, cause]) => {
        throw new Error(`The drawing process ended (${cause ?? `exit code ${code}`}).`);
      }),
      new Promise<never>((_, reject) => {
        timer = setTimeout(
          () => reject(new Error(`Drawing took over ${timeLimitMs / 1000} s.`)),
          timeLimitMs,
        );
      }),
    ]);
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}
