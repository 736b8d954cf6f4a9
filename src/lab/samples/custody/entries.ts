import type { Db } from "../../../platform/database/database.ts";
import { toFlag } from "../../../platform/database/json.ts";
import { perInsert } from "../../../platform/database/per-insert.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { whereabouts } from "../../../rules/samples/custody.ts";
import { getSampleRow, saveSample } from "../sample-rows.ts";
import type { CustodyRow, SampleRow } from "../tables.ts";

export type CustodyFacts = Pick<CustodyRow, "event"> &
  Partial<Pick<CustodyRow, "occurred_at" | "location" | "weight" | "temperature" | "condition" | "note">>;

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

/** Brings the sample's own row into line with its entries, so that lists can filter on where it is. */
export async function noteWhereabouts(change: Change, id: string): Promise<void> {
  const sample = await getSampleRow(change.db, change, id);
  const { gone, location } = whereabouts(await custodyRows(change.db, change.labId, id));
  if (toFlag(gone) !== sample.gone || location !== sample.location)
    await saveSample(change, sample, { gone: toFlag(gone), location }, "lab");
}

/** Copies the entries to the record that takes the sample's place, without the rejections, which were the old record's. */
export async function takeOverCustody(change: Change, old: SampleRow, added: SampleRow): Promise<void> {
  const entries = (await custodyRows(change.db, change.labId, old.id))
    .filter(({ event }) => event !== "rejected" && event !== "restored")
    .map(({ id: _own, ...entry }) => ({ ...entry, sample_id: added.id }));
  for (const some of perInsert(entries)) await change.db.insertInto("custody_entries").values(some).execute();
  await appendCustody(change, [added], { event: "logged_again", note: `In place of ${old.id}.` });
  // The jar is the new record's now, and must not be disposed of under the old one.
  await saveSample(change, await getSampleRow(change.db, change, old.id), { gone: 1, location: null }, "lab");
}
