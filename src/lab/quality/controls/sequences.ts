import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { hasPlace, type Injection } from "../../../rules/qc/brackets.ts";
import { intervalOf } from "../../../rules/qc/method.ts";
import type { BatchRow } from "../tables.ts";

/** A control that the batch has, or the index of one among those being added. */
export type PlacedControl = { control_id: number } | { added: number };

export type NewSequence = Injection<PlacedControl>[];

function rowsOf(db: Db, batch: BatchRow) {
  return ofLab(db, batch.lab_id)
    .selectFrom("run_sequences")
    .select(["id", "injections"])
    .where("batch_id", "=", batch.id)
    .orderBy("id")
    .execute();
}

/** The batch's sequences, oldest first, if its method has an interval for CCVs. */
export async function sequencesIn(db: Db, batch: BatchRow): Promise<Injection[][]> {
  if (!batch.method || intervalOf(fromJson(batch.method).rules, "ccv") === Infinity) return [];
  return (await rowsOf(db, batch)).map(({ injections }) => fromJson(injections));
}

/** The samples that have results from the batch and no place in its sequences. None, if it has no sequence. */
export async function unplacedIn(
  db: Db,
  batch: BatchRow,
  sequences: readonly Injection[][],
): Promise<string[]> {
  if (sequences.length === 0) return [];
  const rows = await ofLab(db, batch.lab_id)
    .selectFrom("batch_samples")
    .select("sample_id")
    .where("batch_id", "=", batch.id)
    .where("readings", "!=", toJson([]))
    .execute();
  return fromJson(batch.sample_ids).filter(
    (id) => rows.some((row) => row.sample_id === id) && !hasPlace(sequences, id),
  );
}

/** A file that is imported again gives the same sequence, which becomes the latest. */
export async function recordSequence(
  change: Change,
  batch: BatchRow,
  sequence: NewSequence,
  addedIds: readonly number[],
): Promise<void> {
  const { db, labId } = change;
  const run = sequence.map((entry) =>
    "added" in entry ? { control_id: addedIds[entry.added] as number } : entry,
  );
  const injections = toJson<Injection[]>(run);
  await ofLab(db, labId)
    .deleteFrom("run_sequences")
    .where("batch_id", "=", batch.id)
    .where("injections", "=", injections)
    .execute();
  await db.insertInto("run_sequences").values({ lab_id: labId, batch_id: batch.id, injections }).execute();
  const order = run.map((entry) => ("sample_id" in entry ? entry.sample_id : `Control ${entry.control_id}`));
  change.audit({ action: "batch.sequence_recorded", id: batch.id, details: { order } });
}

/** Gives a sample's places to the record that it was logged again as. */
export async function takeOverPlaces(
  { db, labId }: Change,
  batch: BatchRow,
  oldId: string,
  id: string,
): Promise<void> {
  for (const row of await rowsOf(db, batch)) {
    const injections = toJson(renamed(fromJson(row.injections), oldId, id));
    await ofLab(db, labId)
      .updateTable("run_sequences")
      .set({ injections })
      .where("id", "=", row.id)
      .execute();
  }
}

export function renamed<Entry extends object>(entries: readonly Entry[], oldId: string, id: string): Entry[] {
  return entries.map((entry) =>
    "sample_id" in entry && entry.sample_id === oldId ? { ...entry, sample_id: id } : entry,
  );
}
