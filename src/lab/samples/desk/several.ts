import { z } from "zod";
import type { Change } from "../../../platform/writer/change.ts";
import type { Warning } from "../../../rules/results/lab-data.ts";
import { entryWarning } from "../../../rules/samples/entry-warnings.ts";
import { getSampleRow } from "../sample-rows.ts";
import type { SampleRow } from "../tables.ts";
import { warningsAnswer } from "./warnings.ts";

export const severalAnswer = {
  sample_ids: z.array(z.string()).describe("Those that were not skipped"),
  ...warningsAnswer,
};

interface Task {
  /** A sentence that names the sample, if the work does not apply to it. */
  whyNot(sample: SampleRow): string | null | Promise<string | null>;
  work(sample: SampleRow): Promise<Warning[]>;
}

/** People select whole lists, so a sample that the work does not apply to must not stop the others. */
export async function forEachSample(
  change: Change,
  ids: readonly string[],
  { whyNot, work }: Task,
): Promise<{ sample_ids: string[]; warnings: Warning[] }> {
  const sample_ids: string[] = [];
  const warnings: Warning[] = [];
  for (const id of ids) {
    const sample = await getSampleRow(change.db, change, id);
    const refusal = await whyNot(sample);
    if (refusal) {
      warnings.push(entryWarning("sample_skipped", "sample_ids", refusal));
      continue;
    }
    for (const warning of await work(sample))
      warnings.push({ ...warning, message: `${id}: ${warning.message}` });
    sample_ids.push(id);
  }
  return { sample_ids, warnings };
}
