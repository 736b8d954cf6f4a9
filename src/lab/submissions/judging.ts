import { availableParallelism } from "node:os";
import { LRUCache } from "lru-cache";
import { Tinypool } from "tinypool";
import type { Db } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import type { Sum } from "../../rules/catalog/sums.ts";
import { readSums } from "../reference/live-catalog.ts";
import type { SampleRow } from "../samples/tables.ts";
import { type LabRules, packageRulesOf } from "./context.ts";
import { type JudgingJob, type JudgingOutcome, judgePayload } from "./judge-payload.ts";

/** Where submissions get their limit sets, report formats and sums, and where they are judged. */
export interface Judging {
  rules(lab: LabRules, sample: SampleRow): Promise<JudgingJob["rules"]>;
  sums(lab: LabRules): Promise<Sum[]>;
  run(job: JudgingJob): Promise<JudgingOutcome> | JudgingOutcome;
}

export interface JudgingThread {
  /** The URL of a module that exports `judgePayload`. */
  module: string;
  /** A thread costs tens of MB, so it starts only past this many submissions a second, and ends when idle. */
  busyRate: number;
}

const IDLE_MS = 30_000;
/** One core is left for the server. With more than two threads, storing becomes the bottleneck. */
const THREADS = availableParallelism() > 2 ? 2 : 1;

/** None with one core, or in a server that runs from the source, since a thread cannot load TypeScript. */
const DEFAULT_THREAD =
  availableParallelism() > 1 && import.meta.url.endsWith(".js")
    ? { module: new URL("./judge-payload.js", import.meta.url).href, busyRate: 50 }
    : null;

/** No cache and no thread: for work inside a transaction. */
export function judgingOn(db: Db): Judging {
  return {
    rules: async (_lab, sample) => toJson(await packageRulesOf(db, sample)),
    sums: (lab) => readSums(db, lab.id),
    run: judgePayload,
  };
}

export function createJudging(
  db: Db,
  thread: JudgingThread | null = DEFAULT_THREAD,
): Judging & { close(): Promise<void> } {
  const uncached = judgingOn(db);
  const rules = new LRUCache<string, JudgingJob["rules"]>({
    maxSize: 4_000_000,
    sizeCalculation: (text) => text.length + 200,
  });
  const sums = new LRUCache<string, Sum[]>({ max: 200 });
  const pool =
    thread &&
    new Tinypool({
      filename: thread.module,
      name: judgePayload.name,
      minThreads: 0,
      maxThreads: THREADS,
      concurrentTasksPerWorker: 16,
      idleTimeout: IDLE_MS,
      // Nothing outlives one job. With less room than several need, the collector keeps copying the one in hand.
      resourceLimits: { maxYoungGenerationSizeMb: 12 },
    });
  let second = { since: 0, jobs: 0, busy: false };

  function isBusy({ busyRate }: JudgingThread): boolean {
    const now = performance.now();
    if (now - second.since > 1000) second = { since: now, jobs: 0, busy: second.jobs >= busyRate };
    return ++second.jobs > busyRate || second.busy;
  }

  return {
    async rules(lab, sample) {
      // Every change to a limit set, a report format, a package or a sum moves `rules_version`.
      const key = `${lab.id} ${lab.rules_version} ${sample.test_packages}`;
      const found = rules.get(key) ?? (await uncached.rules(lab, sample));
      rules.set(key, found);
      return found;
    },
    async sums(lab) {
      const key = `${lab.id} ${lab.rules_version}`;
      const own = sums.get(key) ?? (await uncached.sums(lab));
      sums.set(key, own);
      return own;
    },
    run: (job) => (pool && isBusy(thread) ? pool.run(job) : judgePayload(job)),
    close: async () => pool?.destroy(),
  };
}
