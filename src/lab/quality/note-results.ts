import { sql } from "kysely";
import { fromJson, type Json, toJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import { FACTOR_NAMES, type Unit } from "../../rules/catalog/units.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import type { SampleReading } from "../../rules/qc/reading.ts";
import type { CompoundResult, Results } from "../../rules/results/lab-data.ts";
import { type RevisionText, resultsIn } from "../samples/revision-text.ts";
import type { SampleRow } from "../samples/tables.ts";
import { inJoiningOrder, isStarted, saveBatch } from "./batch-rows.ts";
import { sequencesIn, unplacedIn } from "./controls/sequences.ts";
import { reevaluate, startBatch } from "./reevaluate.ts";
import type { BatchRow } from "./tables.ts";

interface Member {
  labId: number;
  sampleId: string;
}

/** Each batch with the sample's readings in it, and whether the sample is the parent of one of its controls. */
const selectBatches = prepared((db, { labId, sampleId, ids }: Member & { ids: number[] }) => {
  const own = (table: "batch_samples" | "controls") =>
    ofLab(db, labId)
      .selectFrom(table)
      .where("batch_id", "=", sql.ref<number>("batches.id"))
      .where("sample_id", "=", sampleId);
  return ofLab(db, labId)
    .selectFrom("batches")
    .selectAll()
    .select((eb) => [
      own("batch_samples").select("readings").$castTo<{ readings: Json<SampleReading[]> }>().as("kept"),
      eb.exists(own("controls").select("id")).as("isParent"),
    ])
    .where("id", "in", ids);
});

const updateReadings = prepared(
  (
    db,
    { labId, batchId, sampleId, readings }: Member & { batchId: number; readings: Json<SampleReading[]> },
  ) =>
    ofLab(db, labId)
      .updateTable("batch_samples")
      .set({ readings })
      .where("batch_id", "=", batchId)
      .where("sample_id", "=", sampleId),
);

/** Updates the sample's batches with its new revision. */
export async function noteResults(change: Change, sample: SampleRow, revision: RevisionText): Promise<void> {
  const { db, labId } = change;
  const batches = await inJoiningOrder(sample, (ids) =>
    selectBatches(db, { labId, sampleId: sample.id, ids }),
  );
  if (batches.length === 0) return;
  const results = resultsIn(revision);
  for (const { kept, isParent, ...batch } of batches) {
    const earlier = kept ? fromJson(kept) : [];
    const readings = toJson(readingsIn(results, batch, earlier));
    if (readings === toJson(earlier)) continue;
    await updateReadings(db, { labId, batchId: batch.id, sampleId: sample.id, readings });
    const unplaced = await unplacedIn(db, batch, await sequencesIn(db, batch));
    if (!isStarted(batch) || unplaced.includes(sample.id) || isParent)
      await reevaluate(change, await startBatch(change, batch));
    // A new result may be one that no control covers, which a reviewer must see before accepting.
    else if (batch.last_modified !== change.now) await saveBatch(change, batch, {});
  }
}

/** A result that was rerun in another batch stays, since this batch's controls depend on it. */
function readingsIn(results: Results, batch: BatchRow, kept: readonly SampleReading[]): SampleReading[] {
  const assay = results.categories[categoryOfTest(batch.test_type_id)];
  const earlier = new Map(kept.map((reading) => [reading.name, reading]));
  const scale = scaleOf({ ...results.sample_counts, ...assay?.info_fields });
  return (assay?.compounds ?? []).flatMap((row) =>
    row.batch_id === batch.id ? Object.assign(readingOf(row), scale) : (earlier.get(row.name) ?? []),
  );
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
