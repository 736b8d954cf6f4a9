import { prepared } from "../../../platform/database/prepared.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";

type Key = { batch_id: number } | { sample_id: string };

const insertPairs = prepared((db, { labId, ...key }: Key & { labId: number }) => {
  const published = ofLab(db, labId).selectFrom("publication_batches");
  const pairs = (
    "batch_id" in key
      ? published.where("publication_batches.batch_id", "=", key.batch_id)
      : published.where("publication_batches.sample_id", "=", key.sample_id)
  )
    .crossJoin("batch_equipment")
    .crossJoin("samples")
    .where("batch_equipment.lab_id", "=", labId)
    .whereRef("batch_equipment.batch_id", "=", "publication_batches.batch_id")
    .where("samples.lab_id", "=", labId)
    .whereRef("samples.id", "=", "publication_batches.sample_id")
    .select(["samples.lab_id", "batch_equipment.equipment_id", "samples.seq"]);
  return db
    .insertInto("equipment_samples")
    .columns(["lab_id", "equipment_id", "seq"])
    .expression(pairs)
    .onConflict((conflict) => conflict.doNothing());
});

/**
 * Adds to `equipment_samples`, from which a recall takes its candidates. It must follow every insert into
 * `publication_batches` or `batch_equipment`, or a recall would miss a sample.
 */
export async function indexForRecall({ db, labId }: Change, key: Key): Promise<void> {
  await insertPairs(db, { labId, ...key });
}
