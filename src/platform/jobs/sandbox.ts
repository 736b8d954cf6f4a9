import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { constants, getPriority, setPriority } from "node:os";
import { extname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Reply } from "./sandbox-process.ts";

interface SandboxOptions {
  /** Past this much resident memory a process is killed. */
  maxMemoryBytes: number;
  /** Keeps one process for the next job, unless it has grown: memory that a large file took is not released. */
  keep?: { idleMs: number; maxMemoryBytes: number };
  lowPriority?: boolean;
  nodeOptions?: readonly string[];
  env?: NodeJS.ProcessEnv;
}

interface Sandbox<Job, Answer> {
  /** Rejects with what the job threw, or with `OverLimit`. */
  run(job: Job, timeLimitMs: number): Promise<Answer>;
  /** Ends every process, which fails the jobs that are running. */
  stop(): void;
}

export class OverLimit extends Error {
  readonly limit: "time" | "memory";
  constructor(limit: OverLimit["limit"]) {
    super(`The job took too much ${limit}.`);
    this.limit = limit;
  }
}

/** How a process ends when it is killed at its memory limit, or runs out of memory. */
const OUT_OF_MEMORY: readonly unknown[] = ["SIGKILL", "SIGABRT", "SIGSEGV"];

/**
 * Runs jobs on untrusted input in child processes, which get none of the server's secrets and never outlive it.
 * The module `name`, next to `parent` (an `import.meta.url`), exports the function `work`.
 */
export function createSandbox<Work extends (job: never) => unknown>(
  parent: string,
  name: string,
  { maxMemoryBytes, keep, lowPriority, nodeOptions = [], env }: SandboxOptions,
): Sandbox<Parameters<Work>[0], Awaited<ReturnType<Work>>> {
  type Answer = Awaited<ReturnType<Work>>;
  const ending = extname(import.meta.url);
  const children = new Set<ChildProcess>();
  let idle: { child: ChildProcess; timer: NodeJS.Timeout } | undefined;

  function start(): ChildProcess {
    const loader =
      ending === ".ts" ? ["--import", pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href] : [];
    const args = [new URL(name + ending, parent), process.pid, maxMemoryBytes].map(String);
    const child = fork(new URL(`sandbox-process${ending}`, import.meta.url), args, {
      execArgv: [...loader, ...nodeOptions],
      env: { SystemRoot: process.env.SystemRoot, TMPDIR: process.env.TMPDIR, ...env },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
    });
    children.add(child);
    // An error between jobs would otherwise crash the server.
    child.on("error", () => {}).on("close", () => children.delete(child));
    child.unref();
    child.channel?.unref();
    if (lowPriority && child.pid)
      setPriority(child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    return child;
  }

  /** Also the way to kill it, so that no job can be given to a process that is dying. */
  function takeIdle(): ChildProcess | undefined {
    const child = idle?.child;
    clearTimeout(idle?.timer);
    idle = undefined;
    return child?.connected ? child : undefined;
  }

  return {
    async run(job, timeLimitMs): Promise<Answer> {
      const child = takeIdle() ?? start();
      const reply = await exchange<Answer>(child, job, timeLimitMs).catch((error: unknown) => {
        child.kill("SIGKILL");
        throw error;
      });
      if (keep && !idle && !child.killed && reply.memoryBytes <= keep.maxMemoryBytes)
        idle = { child, timer: setTimeout(() => takeIdle()?.kill("SIGKILL"), keep.idleMs).unref() };
      else child.kill("SIGKILL");
      if ("failure" in reply) throw Object.assign(new Error(), reply.failure);
      return reply.answer;
    },
    stop() {
      takeIdle();
      for (const child of children) child.kill("SIGKILL");
    },
  };
}

async function exchange<Answer>(
  child: ChildProcess,
  job: unknown,
  timeLimitMs: number,
): Promise<Reply<Answer>> {
  const done = new AbortController();
  try {
    child.send({ job });
    return await Promise.race([
      once(child, "message", done).then(([reply]) => reply as Reply<Answer>),
      once(child, "exit", done).then(([code, signal]) => {
        if (OUT_OF_MEMORY.includes(signal)) throw new OverLimit("memory");
        throw new Error(`The process ended without an answer (${signal ?? `exit code ${code}`}).`);
      }),
      sleep(timeLimitMs, null, done).then(() => Promise.reject(new OverLimit("time"))),
    ]);
  } finally {
    done.abort();
  }
}
