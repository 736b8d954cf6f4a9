import { type Kysely, sql } from "kysely";
import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const custody: Migration = {
  name: "031-custody",
  async up(db) {
    await runStatements(
      db,
      `alter table batches add column files text not null default '[]';
      alter table equipment add column files text not null default '[]';

      alter table custody_entries add column occurred_at text;
      update custody_entries set occurred_at = (
          select s.received_on from samples s
            where s.lab_id = custody_entries.lab_id and s.id = custody_entries.sample_id
              and s.received_on < substr(custody_entries.at, 1, 10))
        where id in (select min(id) from custody_entries where event = 'received' group by lab_id, sample_id);

      update samples set queue = 'in_progress' where queue = 'to_receive' and verified_on is not null;

      alter table samples add column location text;
      alter table samples add column gone integer not null default 0;
      alter table samples add column retained_since text`,
    );
    await markGone(db);
    await runStatements(
      db,
      `update samples set gone = 1 where (lab_id, id) in (
        select lab_id, in_place_of from samples where in_place_of is not null);
      update samples set location = (
          select c.location from custody_entries c
            where c.lab_id = samples.lab_id and c.sample_id = samples.id
              and c.event in ('received', 'moved') and c.location is not null
            order by c.id desc limit 1)
        where gone = 0 and (lab_id, id) in (select lab_id, sample_id from custody_entries where location is not null);
      update samples set retained_since = client_modified
        where gone = 0 and verified_on is not null and queue is null and holds is null and suspended = 0;
      create index samples_by_location on samples (lab_id, upper(location), seq) where location is not null;
      create index samples_retained on samples (lab_id, retained_since, seq) where retained_since is not null;
      create index samples_retained_by_client on samples (lab_id, client_id, retained_since)
        where retained_since is not null;
      create index samples_failed_by_client on samples (lab_id, client_id, seq) where failed = 1`,
    );
  },
};

interface Entry {
  event: string;
  weight: string | null;
}

async function markGone(db: Kysely<unknown>): Promise<void> {
  const taken = await sql<{ lab_id: number; sample_id: string }>`
    select distinct lab_id, sample_id from custody_entries where event in ('returned', 'disposed')`.execute(
    db,
  );
  for (const { lab_id, sample_id } of taken.rows) {
    const entries = await sql<Entry>`
      select event, weight from custody_entries where lab_id = ${lab_id} and sample_id = ${sample_id} order by id`.execute(
      db,
    );
    if (leftWhole(entries.rows))
      await sql`update samples set gone = 1 where lab_id = ${lab_id} and id = ${sample_id}`.execute(db);
  }
}

/** Less than any balance shows, and more than floating point loses. */
const NOTHING_G = 1e-9;

// This repeats rules/samples/custody, since a migration must not change when that does.
function leftWhole(entries: readonly Entry[]): boolean {
  let left = Number.NaN;
  for (const { event, weight } of entries) {
    const leaves = event === "returned" || event === "disposed";
    if (leaves || event === "aliquot") left = weight === null ? 0 : left - Number(weight);
    else if (weight !== null && (event !== "collected" || Number.isNaN(left))) left = Number(weight);
    if (leaves && Math.abs(left) < NOTHING_G) return true;
  }
  return false;
}
