import type { Db } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { CustodyRow, SampleRow } from "../tables.ts";

export type CustodyFacts = Pick<CustodyRow, "event"> &
  Partial<Pick<CustodyRow, "location" | "weight" | "temperature" | "condition" | "note">>;

/** Adds the same entry to each sample's record of custody. Entries are never changed or removed. */
export async function appendCustody(
  { db, labId, actor, now }: Change,
  samples: readonly Pick<SampleRow, "id">[],
  facts: CustodyFacts,
): Promise<void> {
  if (samples.length === 0) return;
  const entry = { ...facts, lab_id: labId, at: now, actor_type: actor.type, actor_name: actor.name };
  await db
    .insertInto("custody_entries")
    .values(samples.map(({ id }) => ({ ...entry, sample_id: id })))
    .execute();
}

/** Oldest first. */
export function custodyRows(db: Db, labId: number, sampleId: string): Promise<CustodyRow[]> {
  return ofLab(db, labId)
    .selectFrom("custody_entries")
    .selectAll()
    .where("sample_id", "=", sampleId)
    .orderBy("id")
    .execute();
}

/** Copies the entries to the record that takes the sample's place, without the rejections, which were the old record's. */
export async function takeOverCustody(change: Change, old: SampleRow, added: SampleRow): Promise<void> {
  const entries = (await custodyRows(change.db, change.labId, old.id))
    .filter(({ event }) => event !== "rejected" && event !== "restored")
    .map(({ id: _own, ...entry }) => ({ ...entry, sample_id: added.id }));
  if (entries.length > 0) await change.db.insertInto("custody_entries").values(entries).execute();
  await appendCustody(change, [added], { event: "logged_again", note: `In place of ${old.id}.` });
}
