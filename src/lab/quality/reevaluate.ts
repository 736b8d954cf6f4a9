import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import { evaluateBatch } from "../../rules/qc/evaluate-batch.ts";
import type { RunOutcome } from "../../rules/qc/judge-reading.ts";
import { toRatio } from "../../rules/results/fraction.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { methods } from "../methods/analytical/methods.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { today } from "../samples/details/dates.ts";
import { controlsOf, getBatch, hasFallen, isStarted, methodOf, readingsOf, saveBatch } from "./batch-rows.ts";
import { sequencesIn, unplacedIn } from "./controls/sequences.ts";
import { touchAffected } from "./inquiries/affected.ts";
import { restampSamples } from "./membership.ts";
import { qualifierOf } from "./stamps.ts";
import type { BatchRow, ControlRow } from "./tables.ts";
import { choiceOf, chooseEquipment } from "./used-equipment.ts";

/** On a batch's first QC or results: fixes the method's version, the day of the test, and the dates of equipment and analysts. */
export async function startBatch(change: Change, batch: BatchRow): Promise<BatchRow> {
  if (isStarted(batch)) return batch;
  const { definition, version, authorized_analysts } = await methods.get(
    change.db,
    change.labId,
    batch.method_id,
  );
  const used = fromJson(batch.equipment);
  const { equipment } = await chooseEquipment(change, used, choiceOf(used));
  const date_tested = batch.date_tested ?? today(change);
  change.audit({ action: "batch.started", id: batch.id, details: { method_version: version, date_tested } });
  return saveBatch(change, batch, {
    method: definition,
    method_version: version,
    date_tested,
    equipment,
    authorized_analysts,
  });
}

/**
 * Judges the batch's controls and stores the outcome. Every change to a batch ends here, so that its samples
 * are updated: qualifiers are refreshed, and published samples are settled if the batch now fails, or no longer does. `before`
 * is the batch before the change.
 */
export async function reevaluate(change: Change, before: BatchRow): Promise<BatchRow> {
  const { db } = change;
  const batch = await getBatch(db, change, before.id);
  if (batch.status === "invalidated") return batch;
  const controls = await controlsOf(db, batch);
  const parentIds = controls.flatMap(({ sample_id }) => sample_id ?? []);
  const parents = await readingsOf(db, batch, parentIds);
  const sequences = await sequencesIn(db, batch);
  const input = {
    rules: (await methodOf(db, batch)).rules,
    sampleCount: fromJson(batch.sample_ids).length,
    runs: controls.map((control) => ({ ...control, results: fromJson(control.results) })),
    parents,
    lostParents: await lostAmong(
      change,
      parentIds.filter((id) => !parents.get(id)?.length),
    ),
    sequences,
    unplaced: await unplacedIn(db, batch, sequences),
    accepted: batch.acceptance && fromJson(batch.acceptance),
  };
  const {
    outcomes,
    status: verdict,
    ...evaluation
  } = evaluateBatch(input, await readCatalog(db, batch.lab_id));
  for (const [index, control] of controls.entries())
    await storeOutcomes(change, control, outcomes[index] ?? []);

  // Until it starts, the method may still gain a rule.
  const status = isStarted(batch) ? verdict : "open";
  const saved = await saveBatch(change, batch, { status, evaluation: toJson(evaluation) });
  if (status !== batch.status) {
    const details = { findings: evaluation.findings.map(({ message }) => message) };
    change.audit({
      action: "batch.evaluated",
      id: batch.id,
      changes: { status: { from: batch.status, to: status } },
      details,
    });
  }
  if (hasFallen(saved) !== hasFallen(batch)) await touchAffected(change, saved);
  const qualifiers = (row: BatchRow) => toJson(fromJson(saved.sample_ids).map((id) => qualifierOf(row, id)));
  if (qualifiers(saved) !== qualifiers(before)) await restampSamples(change, saved);
  return saved;
}

async function lostAmong({ db, labId }: Change, sampleIds: readonly string[]): Promise<string[]> {
  if (sampleIds.length === 0) return [];
  const samples = await ofLab(db, labId)
    .selectFrom("samples")
    .select(["id", "rejection", "order_status_id"])
    .where("id", "in", sampleIds)
    .execute();
  return samples.flatMap(({ id, rejection, order_status_id }) =>
    rejection || order_status_id === CANCELED ? id : [],
  );
}

async function storeOutcomes(
  { db, labId }: Change,
  control: ControlRow,
  judged: RunOutcome[],
): Promise<void> {
  const outcomes = toJson(
    judged.map(({ name, exact, ...outcome }) => ({ name, exact: exact && toRatio(exact), ...outcome })),
  );
  if (outcomes === control.outcomes) return;
  await ofLab(db, labId)
    .updateTable("controls")
    .set({ outcomes, status: statusOf(judged) })
    .where("id", "=", control.id)
    .execute();
}

function statusOf(outcomes: readonly RunOutcome[]): ControlRow["status"] {
  const standing = outcomes.filter(({ stands }) => stands).map(({ status }) => status);
  if (standing.includes("failed")) return "failed";
  if (standing.length === 0 || outcomes.some(({ status }) => status === "failed")) return "rerun";
  return standing.every((status) => status === "waiting") ? "waiting" : "passed";
}
