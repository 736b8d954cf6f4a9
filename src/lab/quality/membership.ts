import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { CategoryName } from "../../rules/catalog/category-names.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import { awaitsBatch } from "../../rules/results/figures/batches.ts";
import { listAssays } from "../../rules/results/figures/figure-set.ts";
import { readFigures } from "../samples/figures.ts";
import { lastPublishedRevision } from "../samples/publications.ts";
import { getSampleRow, saveSample } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { markInBatch } from "../samples/tests/sample-tests.ts";
import { batchesOf, readingsOf, saveBatch } from "./batch-rows.ts";
import { renamed, takeOverPlaces } from "./controls/sequences.ts";
import type { BatchRow } from "./tables.ts";
import { takeOverRows } from "./worksheet-rows.ts";

// `samples.batches` is an input of the sample's verdict, so each save here judges its draft again.

export async function joinBatch(change: Change, batch: BatchRow, sampleId: string): Promise<void> {
  const sample = await getSampleRow(change.db, change, sampleId);
  // A record that was logged again gave up its place in the list, but still rests on the batch.
  if (fromJson(sample.batches).some(({ id }) => id === batch.id)) return;
  await change.db
    .insertInto("batch_samples")
    .values({ lab_id: change.labId, batch_id: batch.id, sample_id: sampleId, readings: toJson([]) })
    .execute();
  const loose = await unbatchedAssays(change.db, sample, await lastPublishedRevision(change.db, sample));
  const adopts = loose.includes(categoryOfTest(batch.test_type_id));
  const link = { id: batch.id, method_id: batch.method_id, joined_at: change.now, edition: 1 };
  change.audit({ action: "sample.joined_batch", id: sampleId, details: { batch_id: batch.id } });
  await saveSample(
    change,
    sample,
    {
      batches: toJson([...fromJson(sample.batches), link]),
      ...(!adopts && { progress: markInBatch(sample.progress, batch.test_type_id, true) }),
    },
    "lab",
  );
}

export async function leaveBatch(change: Change, batch: BatchRow, sampleId: string): Promise<void> {
  await ofLab(change.db, change.labId)
    .deleteFrom("batch_samples")
    .where("batch_id", "=", batch.id)
    .where("sample_id", "=", sampleId)
    .execute();
  const sample = await returnToBacklog(change, batch, sampleId);
  const batches = toJson(fromJson(sample.batches).filter(({ id }) => id !== batch.id));
  change.audit({ action: "sample.left_batch", id: sampleId, details: { batch_id: batch.id } });
  await saveSample(change, sample, { batches }, "lab");
}

/** The test no longer waits for this batch, though it may for a later one. */
export async function returnToBacklog(change: Change, batch: BatchRow, sampleId: string): Promise<SampleRow> {
  const sample = await getSampleRow(change.db, change, sampleId);
  const ids = fromJson(sample.batches).map(({ id }) => id);
  const awaited = await ofLab(change.db, change.labId)
    .selectFrom("batch_samples")
    .innerJoin("batches", "batches.id", "batch_samples.batch_id")
    .select("batches.id")
    .where("batch_id", "in", ids)
    .where("batch_id", "!=", batch.id)
    .where("sample_id", "=", sampleId)
    .where("readings", "=", toJson([]))
    .where("test_type_id", "=", batch.test_type_id)
    .where("status", "!=", "invalidated")
    .executeTakeFirst();
  if (awaited) return sample;
  const progress = markInBatch(sample.progress, batch.test_type_id, false);
  return saveSample(change, sample, { progress }, "lab");
}

/** After a change to what the batch fills in on results: its name, its dates or its qualifier. */
export async function restampSamples(change: Change, batch: BatchRow): Promise<void> {
  for (const id of fromJson(batch.sample_ids)) {
    const sample = await getSampleRow(change.db, change, id);
    const links = fromJson(sample.batches).map((link) =>
      link.id === batch.id ? { ...link, method_id: batch.method_id, edition: link.edition + 1 } : link,
    );
    await saveSample(change, sample, { batches: toJson(links) }, "lab");
  }
}

/** The draft's assays that have a result from no batch, entered after revision `published`. */
export async function unbatchedAssays(db: Db, sample: SampleRow, published: number): Promise<CategoryName[]> {
  if (sample.draft_revision === null) return [];
  const { assays } = await readFigures(db, sample, sample.draft_revision);
  return listAssays(assays).flatMap(([category, { figures }]) =>
    figures.some((figure) => awaitsBatch(figure, published)) ? category : [],
  );
}

/** A sample that is logged again is the same material, so it takes the old record's place in each of its batches. */
export async function takeOverBatches(change: Change, old: SampleRow, id: string): Promise<void> {
  const { db, labId } = change;
  for (const batch of await batchesOf(db, old)) {
    const readings = toJson((await readingsOf(db, batch, [old.id])).get(old.id) ?? []);
    await db
      .insertInto("batch_samples")
      .values({ lab_id: labId, batch_id: batch.id, sample_id: id, readings })
      .execute();
    await ofLab(db, labId)
      .updateTable("controls")
      .set({ sample_id: id })
      .where("batch_id", "=", batch.id)
      .where("sample_id", "=", old.id)
      .execute();
    await takeOverRows(change, batch, old.id, id);
    const from = fromJson(batch.sample_ids);
    const to = from.includes(old.id)
      ? from.map((member) => (member === old.id ? id : member))
      : [...from, id];
    await takeOverPlaces(change, batch, old.id, id);
    const accepted = batch.acceptance && fromJson(batch.acceptance);
    const acceptance =
      accepted && toJson({ ...accepted, unbracketed: renamed(accepted.unbracketed ?? [], old.id, id) });
    await saveBatch(change, batch, { sample_ids: toJson(to), acceptance });
    change.audit({ action: "batch.edited", id: batch.id, changes: { sample_ids: { from, to } } });
    change.audit({ action: "sample.joined_batch", id, details: { batch_id: batch.id } });
  }
}
