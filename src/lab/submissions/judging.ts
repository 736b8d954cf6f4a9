import { availableParallelism } from "node:os";
import { LRUCache } from "lru-cache";
import { Tinypool } from "tinypool";
import type { Db } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import type { SampleRow } from "../samples/tables.ts";
import { type LabRules, limitSetsOf } from "./context.ts";
import { type JudgingJob, type JudgingOutcome, judgePayload } from "./judge-payload.ts";

/** Where submissions get their limit sets, and where they are judged. */
export interface Judging {
  limitSets(lab: LabRules, sample: SampleRow): Promise<JudgingJob["limitSets"]>;
  run(job: JudgingJob): Promise<JudgingOutcome> | JudgingOutcome;
}

/**
 * A worker thread costs about 40 MB, so it starts only at this many submissions a second, and ends when idle.
 */
const BUSY_RATE = 50;
const IDLE_MS = 30_000;
/** One core is left for the server. With more than two threads, storing becomes the bottleneck. */
const THREADS = Math.min(availableParallelism() - 1, 2);

/** No cache and no thread: for work inside a transaction. */
export function judgingOn(db: Db): Judging {
  return { limitSets: async (_lab, sample) => toJson(await limitSetsOf(db, sample)), run: judgePayload };
}

export function createJudging(db: Db): Judging & { close(): Promise<void> } {
  const uncached = judgingOn(db);
  const limitSets = new LRUCache<string, JudgingJob["limitSets"]>({
    maxSize: 4_000_000,
    sizeCalculation: (text) => text.length + 200,
  });
  const module = new URL("./judge-payload.js", import.meta.url);
  // A thread cannot load TypeScript, so a server that runs from the source does without.
  const pool =
    THREADS > 0 && import.meta.url.endsWith(".js")
      ? new Tinypool({
          filename: module.href,
          name: judgePayload.name,
          minThreads: 0,
          maxThreads: THREADS,
          concurrentTasksPerWorker: 16,
          idleTimeout: IDLE_MS,
          // Nothing outlives one job, so a small space for new objects is enough.
          resourceLimits: { maxYoungGenerationSizeMb: 6 },
        })
      : null;
  let second = { since: 0, jobs: 0, busy: false };

  function isBusy(): boolean {
    const now = performance.now();
    if (now - second.since > 1000) second = { since: now, jobs: 0, busy: second.jobs >= BUSY_RATE };
    return ++second.jobs > BUSY_RATE || second.busy;
  }

  return {
    async limitSets(lab, sample) {
      // Every change to a limit set or a package moves `rules_version`.
      const key = `${lab.id} ${lab.rules_version} ${sample.test_packages}`;
      const sets = limitSets.get(key) ?? (await uncached.limitSets(lab, sample));
      limitSets.set(key, sets);
      return sets;
    },
    run: (job) => (pool && isBusy() ? pool.run(job) : judgePayload(job)),
    close: async () => pool?.destroy(),
  };
}
