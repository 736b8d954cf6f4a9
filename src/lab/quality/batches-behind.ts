import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import { union } from "../../rules/results/figures/figure-set.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { keepsUploadedCoa, standingRevision } from "../samples/publications.ts";
import { readResults } from "../samples/revisions.ts";
import { draftFiles, getSampleRow } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { batchesOf, isBatched } from "./batch-rows.ts";
import { indexForRecall } from "./inquiries/equipment-samples.ts";
import type { BatchRow } from "./tables.ts";

/** A batch that a publication would depend on. */
export interface BatchBehind {
  batch: BatchRow;
  /** The results that came from it. With none, an uploaded file may hold some. */
  compounds: string[];
}

/** The batches that these results came from. */
export async function batchesBehindResults(
  db: Db,
  sample: SampleRow,
  results: Results | null,
): Promise<BatchBehind[]> {
  return (await withCompounds(db, sample, results)).filter(({ compounds }) => compounds.length > 0);
}

/** The batches behind all that publishing would now issue: these results, and the sample's uploaded files. */
export async function batchesBehind(
  db: Db,
  sample: SampleRow,
  results: Results | null,
): Promise<BatchBehind[]> {
  const all = await withCompounds(db, sample, results);
  if (all.length === 0) return [];
  const behindFiles = new Set([
    ...draftFiles(sample).flatMap(({ date_created }) => batchesWhenUploaded(sample, all, date_created)),
    ...((await keepsUploadedCoa(db, sample)) ? (await batchesPublished(db, sample)).map(({ id }) => id) : []),
  ]);
  return all.filter(({ batch, compounds }) => compounds.length > 0 || behindFiles.has(batch.id));
}

const insertLinks = prepared((db, { rows }: { rows: Tables["publication_batches"][] }) =>
  db.insertInto("publication_batches").values(rows),
);

/** Records which batches the sample's next version rests on, in case a batch or an instrument is questioned later. */
export async function notePublication(
  change: Change,
  sample: SampleRow,
  results: Results | null,
  own: readonly BatchBehind[],
): Promise<void> {
  const { db, labId } = change;
  const behind = [...own];
  for (const id of union((results?.replicates ?? []).flatMap(({ sample_ids }) => sample_ids)))
    behind.push(...(await batchesBehindReplicate(db, labId, id, results)));
  const version = sample.publication_count + 1;
  const rows = union(behind.map(({ batch }) => batch.id)).map((batch_id) => ({
    lab_id: labId,
    batch_id,
    sample_id: sample.id,
    version,
  }));
  if (rows.length === 0) return;
  await insertLinks(db, { rows });
  await indexForRecall(change, { sample_id: sample.id });
}

/** The batches of a field replicate's assays that these results were compared with. */
export async function batchesBehindReplicate(
  db: Db,
  labId: number,
  replicateId: string,
  results: Results | null,
): Promise<BatchBehind[]> {
  const replicate = await getSampleRow(db, wholeLab(labId), replicateId);
  const revision = isBatched(replicate) ? await standingRevision(db, replicate) : null;
  if (revision === null) return [];
  const compared: AssayCategory[] = (results?.replicates ?? []).flatMap(({ category, sample_ids }) =>
    sample_ids.includes(replicateId) ? category : [],
  );
  const behind = await batchesBehindResults(db, replicate, await readResults(db, replicate, revision));
  return behind.filter(({ batch }) => compared.includes(categoryOfTest(batch.test_type_id)));
}

/** The batches that the current version rests on. */
export function batchesPublished(db: Db, sample: SampleRow): Promise<BatchRow[]> {
  const ids = ofLab(db, sample.lab_id)
    .selectFrom("publication_batches")
    .select("batch_id")
    .where("sample_id", "=", sample.id)
    .where("version", "=", sample.published_version);
  return ofLab(db, sample.lab_id)
    .selectFrom("batches")
    .selectAll()
    .where("id", "in", ids)
    .orderBy("id")
    .execute();
}

async function withCompounds(db: Db, sample: SampleRow, results: Results | null): Promise<BatchBehind[]> {
  return (await batchesOf(db, sample)).map((batch) => {
    const rows = results?.categories[categoryOfTest(batch.test_type_id)]?.compounds ?? [];
    return { batch, compounds: rows.flatMap(({ name, batch_id }) => (batch_id === batch.id ? name : [])) };
  });
}

/**
 * Assay cannot read an uploaded file, so it assumes that the file has results from each batch that the sample
 * had joined by then, unless a rerun had begun. A file uploaded before any batch of a test belongs to the
 * first, as results do.
 */
function batchesWhenUploaded(sample: SampleRow, all: readonly BatchBehind[], uploaded: string): number[] {
  const joinedBefore = new Set(
    fromJson(sample.batches).flatMap(({ id, joined_at }) => (joined_at <= uploaded ? id : [])),
  );
  const kept = all.filter(({ batch }, index) => {
    const ofSameTest = (other: BatchBehind) => other.batch.test_type_id === batch.test_type_id;
    if (!joinedBefore.has(batch.id)) return !all.slice(0, index).some(ofSameTest);
    const later = all
      .slice(index + 1)
      .filter((other) => ofSameTest(other) && joinedBefore.has(other.batch.id));
    return !later.some((other) => other.batch.method_id === batch.method_id || other.compounds.length > 0);
  });
  return kept.map(({ batch }) => batch.id);
}
