import { fromJson, toJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import { FACTOR_NAMES, type Unit } from "../../rules/catalog/units.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import type { SampleReading } from "../../rules/qc/reading.ts";
import type { CompoundResult, Results } from "../../rules/results/lab-data.ts";
import { type RevisionText, resultsIn } from "../samples/revisions.ts";
import type { SampleRow } from "../samples/tables.ts";
import { batchesOf, getBatch, isStarted, saveBatch } from "./batch-rows.ts";
import { sequencesIn, unplacedIn } from "./controls/sequences.ts";
import { reevaluate, startBatch } from "./reevaluate.ts";
import type { BatchRow } from "./tables.ts";

const selectReadings = prepared((db, key: { labId: number; batchId: number; sampleId: string }) =>
  ofLab(db, key.labId)
    .selectFrom("batch_samples")
    .select("readings")
    .where("batch_id", "=", key.batchId)
    .where("sample_id", "=", key.sampleId),
);

/** Updates the sample's batches with its new revision. */
export async function noteResults(change: Change, sample: SampleRow, revision: RevisionText): Promise<void> {
  const batches = await batchesOf(change.db, sample);
  if (batches.length === 0) return;
  const results = resultsIn(revision);
  for (const batch of batches) {
    if (!(await keepReadings(change, batch, sample, results))) continue;
    const current = await getBatch(change.db, change, batch.id);
    const unplaced = await unplacedIn(change.db, current, await sequencesIn(change.db, current));
    if (!isStarted(batch) || unplaced.includes(sample.id) || (await isParent(change, batch, sample)))
      await reevaluate(change, await startBatch(change, current));
    // A new result may be one that no control covers, which a reviewer must see before accepting.
    else await saveBatch(change, current, {});
  }
}

/**
 * Stores the sample's readings on the batch, and returns whether they changed. A result that was rerun in
 * another batch stays, since this batch's controls depend on it.
 */
async function keepReadings(
  { db }: Change,
  batch: BatchRow,
  sample: SampleRow,
  results: Results,
): Promise<boolean> {
  const assay = results.categories[categoryOfTest(batch.test_type_id)];
  const [row] = await selectReadings(db, { labId: batch.lab_id, batchId: batch.id, sampleId: sample.id });
  const kept = row ? fromJson(row.readings) : [];
  const earlier = new Map(kept.map((reading) => [reading.name, reading]));
  const scale = scaleOf({ ...results.sample_counts, ...assay?.info_fields });
  const readings = (assay?.compounds ?? []).flatMap((row) =>
    row.batch_id === batch.id ? { ...readingOf(row), ...scale } : (earlier.get(row.name) ?? []),
  );
  if (toJson(readings) === toJson(kept)) return false;
  await ofLab(db, batch.lab_id)
    .updateTable("batch_samples")
    .set({ readings: toJson(readings) })
    .where("batch_id", "=", batch.id)
    .where("sample_id", "=", sample.id)
    .execute();
  return true;
}

function readingOf({ name, value, finding, lod, loq, max }: CompoundResult) {
  return { name, value, finding, lod, loq, ...(finding && { max }) };
}

function scaleOf(info: Record<string, unknown>): Pick<SampleReading, "units" | "factors"> {
  const factors = FACTOR_NAMES.flatMap((name) => (info[name] ? [[name, String(info[name])]] : []));
  return {
    units: info.input_units as Unit,
    ...(factors.length > 0 && { factors: Object.fromEntries(factors) }),
  };
}

async function isParent({ db }: Change, batch: BatchRow, sample: SampleRow): Promise<boolean> {
  const controls = ofLab(db, batch.lab_id)
    .selectFrom("controls")
    .select("id")
    .where("batch_id", "=", batch.id);
  return (await controls.where("sample_id", "=", sample.id).executeTakeFirst()) !== undefined;
}
