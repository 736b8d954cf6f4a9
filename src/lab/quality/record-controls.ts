import { invalidFields } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import { KINDS } from "../../rules/qc/kinds.ts";
import { type QcRule, recurs } from "../../rules/qc/method.ts";
import { controlsOf, methodOf, requireNotInvalidated } from "./batch-rows.ts";
import type { NewControl } from "./check-control.ts";
import { reevaluate, startBatch } from "./reevaluate.ts";
import type { BatchRow, ControlRow } from "./tables.ts";

const MAX_RUNS = 200;

interface Rerun {
  /** Why controls that the batch has already were run again. */
  reason?: string | undefined;
  rerun_of?: number | undefined;
}

/** Records checked controls, which were run together, and evaluates the batch. Nothing is ever replaced. */
export async function recordControls(
  change: Change,
  before: BatchRow,
  controls: readonly NewControl[],
  rerun: Rerun,
): Promise<BatchRow> {
  requireNotInvalidated(before);
  const batch = await startBatch(change, before);
  const runs = await controlsOf(change.db, batch);
  if (runs.length + controls.length > MAX_RUNS) {
    throw invalidFields({ results: [`A batch holds at most ${MAX_RUNS} runs of controls.`] });
  }
  const firstRuns = matchReruns((await methodOf(change.db, batch)).rules, runs, controls, rerun);
  for (const [index, { results, readings, ...control }] of controls.entries()) {
    const rerun_of = firstRuns[index] ?? null;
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
  }
  return reevaluate(change, batch);
}

/** For each new control, the first run of the one that it runs again, or null if it is a further control. */
export function matchReruns(
  rules: readonly QcRule[],
  runs: readonly ControlRow[],
  controls: readonly NewControl[],
  { reason, rerun_of }: Rerun,
): (number | null)[] {
  const taken = new Set<number>();
  return controls.map((control) => {
    const { title } = KINDS[control.kind];
    const alike = runs.filter((run) => !taken.has(run.rerun_of ?? run.id) && isAlike(run, control));
    const earlier =
      rerun_of === undefined ? likeliest(alike, control) : alike.find(({ id }) => id === rerun_of);
    if (!earlier && rerun_of !== undefined) {
      throw invalidFields({
        rerun_of: ["Name a control of this batch with the same kind, parent and compounds."],
      });
    }
    if (!earlier || (recurs(rules, control.kind) && !reason && rerun_of === undefined)) return null;
    if (!reason)
      throw invalidFields({ reason: [`The batch has this ${title} already. Say why it was run again.`] });
    taken.add(earlier.rerun_of ?? earlier.id);
    return earlier.rerun_of ?? earlier.id;
  });
}

function isAlike(run: ControlRow, { kind, sample_id, results }: NewControl): boolean {
  if (run.kind !== kind || run.sample_id !== sample_id) return false;
  const names = new Set(results.map(({ name }) => name));
  return fromJson(run.results).some(({ name }) => names.has(name));
}

function likeliest(alike: readonly ControlRow[], { label }: NewControl): ControlRow | undefined {
  const sameLabel = alike.filter((run) => label !== null && run.label === label);
  const candidates = sameLabel.length > 0 ? sameLabel : alike;
  return candidates.find(({ status }) => status === "failed") ?? candidates[0];
}
