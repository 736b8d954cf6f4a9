import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { BatchRow } from "../quality/tables.ts";
import type { SampleRow } from "../samples/tables.ts";

/** These samples of a batch, by id, in one query. */
export async function membersOf(
  db: Db,
  batch: BatchRow,
  ids: readonly string[],
): Promise<Map<string, SampleRow>> {
  if (ids.length === 0) return new Map();
  const samples = await ofLab(db, batch.lab_id)
    .selectFrom("samples")
    .selectAll()
    .where("id", "in", ids)
    .execute();
  return new Map(samples.map((sample) => [sample.id, sample]));
}
