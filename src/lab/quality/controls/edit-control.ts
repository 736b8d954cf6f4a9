import { invalidFields, notFound } from "../../../platform/api-error.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { changesBetween, isEmpty } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { controlsOf, requireNotInvalidated } from "../batch-rows.ts";
import { decisionOf } from "../decisions.ts";
import { reevaluate } from "../reevaluate.ts";
import type { BatchRow, ControlRow } from "../tables.ts";
import { firstRunOf, isAlike, NOT_ALIKE } from "./reruns.ts";

interface ControlEdit {
  reason: string;
  charted?: boolean | undefined;
  rerun_of?: number | undefined;
}

/** Leaves a recorded run out of the charts or puts it back, or makes it the rerun of an earlier one. */
export async function editControl(
  change: Change,
  batch: BatchRow,
  id: number,
  { reason, charted, rerun_of }: ControlEdit,
): Promise<BatchRow> {
  const runs = await controlsOf(change.db, batch);
  const control = runs.find((run) => run.id === id);
  if (!control) throw notFound("control");
  if (rerun_of !== undefined) requireNotInvalidated(batch);
  const columns = {
    ...(charted !== undefined && { exclusion: charted ? null : toJson(decisionOf(change, reason)) }),
    ...(rerun_of !== undefined && { rerun_of: replacedBy(control, rerun_of, runs), reason }),
  };
  const audited = (run: ControlRow) => ({ charted: run.exclusion === null, rerun_of: run.rerun_of });
  const changes = changesBetween(audited(control), audited({ ...control, ...columns }));
  if (isEmpty(changes)) return batch;
  await ofLab(change.db, change.labId).updateTable("controls").set(columns).where("id", "=", id).execute();
  change.audit({
    action: "batch.control_edited",
    id: batch.id,
    reason,
    changes,
    details: { control_id: id },
  });
  return reevaluate(change, batch);
}

function replacedBy(control: ControlRow, id: number, runs: readonly ControlRow[]): number {
  if (control.rerun_of !== null || runs.some(({ rerun_of }) => rerun_of === control.id))
    throw invalidFields({ rerun_of: ["This control is a rerun already, or has one."] });
  const earlier = runs.find((run) => run.id === id && id < control.id);
  if (!earlier || !isAlike(earlier, { ...control, results: fromJson(control.results) }))
    throw invalidFields({ rerun_of: [NOT_ALIKE] });
  return firstRunOf(earlier);
}
