import { invalidFields } from "../../../platform/api-error.ts";
import { toJson } from "../../../platform/database/json.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { controlsOf, methodOf, requireNotInvalidated } from "../batch-rows.ts";
import { reevaluate, startBatch } from "../reevaluate.ts";
import type { BatchRow } from "../tables.ts";
import type { NewControl } from "./check-control.ts";
import { matchReruns, type Rerun } from "./reruns.ts";
import { type NewSequence, recordSequence } from "./sequences.ts";

const MAX_RUNS = 200;

/** Records checked controls, which were run together, and evaluates the batch. Nothing is ever replaced. */
export async function recordControls(
  change: Change,
  before: BatchRow,
  controls: readonly NewControl[],
  rerun: Rerun,
  sequences: readonly NewSequence[] = [],
): Promise<BatchRow> {
  requireNotInvalidated(before);
  const batch = await startBatch(change, before);
  const runs = await controlsOf(change.db, batch);
  if (runs.length + controls.length > MAX_RUNS) {
    throw invalidFields({ results: [`A batch holds at most ${MAX_RUNS} runs of controls.`] });
  }
  const firstRuns = matchReruns((await methodOf(change.db, batch)).rules, runs, controls, rerun);
  const ids: number[] = [];
  for (const [index, { results, readings, ...control }] of controls.entries()) {
    const rerun_of = firstRuns[index] ?? null;
    if (typeof rerun_of === "object" && rerun_of)
      throw invalidFields({ [rerun_of.field]: [rerun_of.message] });
    const reason = rerun.reason ?? null;
    const { id } = await change.db
      .insertInto("controls")
      .values({
        ...control,
        lab_id: change.labId,
        batch_id: batch.id,
        method_id: batch.method_id,
        status: "waiting",
        rerun_of,
        reason,
        created_at: change.now,
        recorded_by: change.actor.name,
        results: toJson(results),
        readings,
        outcomes: toJson([]),
      })
      .returning("id")
      .executeTakeFirstOrThrow();
    const details = { control_id: id, ...control, rerun_of, results };
    change.audit({ action: "batch.control_recorded", id: batch.id, reason, details });
    ids.push(id);
  }
  for (const sequence of sequences) await recordSequence(change, batch, sequence, ids);
  return reevaluate(change, batch);
}
