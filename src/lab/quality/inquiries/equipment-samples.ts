import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";

/**
 * Adds to `equipment_samples`, from which a recall takes its candidates. It must follow every insert into
 * `publication_batches` or `batch_equipment`, or a recall would miss a sample.
 */
export async function indexForRecall(
  { db, labId }: Change,
  column: "batch_id" | "sample_id",
  id: number | string,
): Promise<void> {
  const pairs = ofLab(db, labId)
    .selectFrom("publication_batches")
    .crossJoin("batch_equipment")
    .crossJoin("samples")
    .where(`publication_batches.${column}`, "=", id)
    .where("batch_equipment.lab_id", "=", labId)
    .whereRef("batch_equipment.batch_id", "=", "publication_batches.batch_id")
    .where("samples.lab_id", "=", labId)
    .whereRef("samples.id", "=", "publication_batches.sample_id")
    .select(["samples.lab_id", "batch_equipment.equipment_id", "samples.seq"]);
  await db
    .insertInto("equipment_samples")
    .columns(["lab_id", "equipment_id", "seq"])
    .expression(pairs)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}
