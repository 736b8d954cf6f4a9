import { LRUCache } from "lru-cache";
import type { Db } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import type { Threads } from "../../platform/jobs/threads.ts";
import type { Sum } from "../../rules/catalog/sums.ts";
import { type BatchAndMethod, batchesAndMethods } from "../quality/stamps.ts";
import { readSums } from "../reference/live-catalog.ts";
import type { SampleRow } from "../samples/tables.ts";
import { type LabRules, packageRulesOf } from "./context.ts";
import { type JudgingJob, type JudgingOutcome, judgePayload } from "./judge-payload.ts";

/** Where submissions get their limit sets, report formats, sums and batches, and where they are judged. */
export interface Judging {
  rules(lab: LabRules, sample: SampleRow): Promise<JudgingJob["rules"]>;
  sums(lab: LabRules): Promise<Sum[]>;
  batches(sample: SampleRow): Promise<BatchAndMethod[]>;
  run(job: JudgingJob): Promise<JudgingOutcome> | JudgingOutcome;
}

/** No cache and no thread: for work inside a transaction. */
export function judgingOn(db: Db): Judging {
  return {
    rules: async (_lab, sample) => toJson(await packageRulesOf(db, sample)),
    sums: (lab) => readSums(db, lab.id),
    batches: (sample) => batchesAndMethods(db, sample),
    run: judgePayload,
  };
}

export function createJudging(db: Db, threads: Threads): Judging {
  const uncached = judgingOn(db);
  const rules = new LRUCache<string, JudgingJob["rules"]>({
    maxSize: 4_000_000,
    sizeCalculation: (text) => text.length + 200,
  });
  const sums = new LRUCache<string, Sum[]>({ max: 200 });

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
    batches: uncached.batches,
    run: (job) => threads.run(judgePayload, job),
  };
}
