import { type SelectQueryBuilder, sql } from "kysely";
import { z } from "zod";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import { type Page, type PageQuery, readPage } from "../../../platform/forms/paging.ts";
import { date } from "../../../platform/forms/scalars.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { BatchRow } from "../tables.ts";

export const affectedSchema = z
  .object({
    sample_id: z.string(),
    name: z.string().nullable(),
    order_id: z.string(),
    client_id: z.int(),
    version: z.int().describe("The published version that rests on the batch"),
  })
  .meta({ id: "AffectedSample" });

export type Affected = z.output<typeof affectedSchema>;

const COLUMNS = [
  "samples.seq",
  "samples.id",
  "samples.order_id",
  "samples.client_id",
  "samples.fields",
  "samples.published_version",
] as const;

/**
 * The samples whose current version rests on one of these batches. The cross join makes SQLite start at the batches;
 * left to choose, it reads every sample of the lab to spare itself a sort.
 */
function publishedOn(
  db: Db,
  labId: number,
  batches: number[] | SelectQueryBuilder<Tables, "batch_equipment" | "batches", { id: number }>,
) {
  return ofLab(db, labId)
    .selectFrom("publication_batches")
    .crossJoin("samples")
    .whereRef("samples.lab_id", "=", "publication_batches.lab_id")
    .whereRef("samples.id", "=", "publication_batches.sample_id")
    .whereRef("samples.published_version", "=", "publication_batches.version")
    .where("publication_batches.batch_id", "in", batches)
    .select(COLUMNS)
    .distinct();
}

/** The samples whose current version rests on an instrument or a lot, which its index gives in order. */
function publishedWith(db: Db, labId: number, equipmentId: number) {
  const batch = ofLab(db, labId)
    .selectFrom("publication_batches")
    .crossJoin("batch_equipment")
    .where("publication_batches.sample_id", "=", sql.ref<string>("samples.id"))
    .where("publication_batches.version", "=", sql.ref<number>("samples.published_version"))
    .where("batch_equipment.lab_id", "=", labId)
    .where("batch_equipment.equipment_id", "=", equipmentId)
    .whereRef("batch_equipment.batch_id", "=", "publication_batches.batch_id")
    .select("batch_equipment.batch_id")
    .limit(1);
  return (
    ofLab(db, labId)
      .selectFrom("equipment_samples")
      .crossJoin("samples")
      .where("equipment_samples.equipment_id", "=", equipmentId)
      .where("samples.lab_id", "=", labId)
      .whereRef("samples.seq", "=", "equipment_samples.seq")
      // Not `exists`, which PostgreSQL may turn into a join that starts at the batches.
      .where(batch, "is not", null)
      .select(COLUMNS)
  );
}

type Row = Awaited<ReturnType<ReturnType<typeof publishedOn>["execute"]>>[number];

function view({ id, order_id, client_id, fields, published_version }: Row): Affected {
  return {
    sample_id: id,
    name: fromJson(fields).name ?? null,
    order_id,
    client_id,
    version: published_version ?? 0,
  };
}

export async function affectedByBatch(db: Db, batch: BatchRow): Promise<Affected[]> {
  return (await publishedOn(db, batch.lab_id, [batch.id]).orderBy("samples.seq").execute()).map(view);
}

export const dayFields = {
  from: date.describe("Only batches tested on this day or later").optional(),
  to: date.describe("Only batches tested on this day or earlier").optional(),
};

export type Days = z.output<z.ZodObject<typeof dayFields>>;

/** A batch that has not been tested yet goes by the day of its preparation. `batches_by_day` indexes this. */
const DAY_OF_BATCH = sql<string>`coalesce(batches.date_tested, batches.date_prepared)`;

export function batchesOn(db: Db, labId: number, { from, to }: Days) {
  let batches = ofLab(db, labId).selectFrom("batches").select("batches.id");
  if (from) batches = batches.where(DAY_OF_BATCH, ">=", from);
  if (to) batches = batches.where(DAY_OF_BATCH, "<=", to);
  return batches;
}

export function batchesUsing(db: Db, labId: number, equipmentId: number, days: Days) {
  return batchesOn(db, labId, days)
    .innerJoin("batch_equipment", "batch_equipment.batch_id", "batches.id")
    .where("batch_equipment.lab_id", "=", labId)
    .where("equipment_id", "=", equipmentId);
}

export async function affectedByEquipment(
  db: Db,
  labId: number,
  equipmentId: number,
  { from, to, ...page }: PageQuery & Days,
): Promise<Page<Affected>> {
  const [query, order] =
    from || to
      ? [publishedOn(db, labId, batchesUsing(db, labId, equipmentId, { from, to })), "samples.seq"]
      : [publishedWith(db, labId, equipmentId), "equipment_samples.seq"];
  const { items, paging } = await readPage(query, order, ({ seq }) => seq, page);
  return { items: items.map(view), paging };
}

/** After a change to whether the batch's QC holds. */
export async function touchAffected(change: Change, batch: BatchRow): Promise<Affected[]> {
  const affected = await affectedByBatch(change.db, batch);
  for (const { sample_id } of affected) change.touch(sample_id);
  return affected;
}
