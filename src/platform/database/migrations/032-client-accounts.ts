import { type Kysely, sql } from "kysely";
import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const clientAccounts: Migration = {
  name: "032-client-accounts",
  async up(db, id) {
    await runStatements(
      db,
      `alter table clients add column billing text not null default '{}';

      create table licenses (
        id ${id},
        lab_id integer not null references labs (id),
        client_id integer not null references clients (id),
        archived integer not null,
        search_text text not null,
        premises text not null
      );
      create index licenses_by_client on licenses (lab_id, client_id, id);

      create table priorities (
        id ${id},
        lab_id integer not null references labs (id),
        name text not null,
        turnaround_days integer not null,
        surcharge_percent text not null,
        archived integer not null
      );

      alter table test_packages add column category_ids text not null default '[]';
      alter table test_packages add column client_ids text not null default '[]';

      alter table orders add column po_number text;
      alter table orders add column license_id integer;
      alter table orders add column priority_id integer;

      alter table samples add column priority text;
      alter table samples add column holidays text not null default '[]'`,
    );
    await markWishedDueDates(db);
  },
};

/**
 * A due date that a client gave a sample which has yet to come becomes its wish. The audit trail says who gave it.
 * One that the lab has received it with stays.
 */
async function markWishedDueDates(db: Kysely<unknown>): Promise<void> {
  const waiting = await sql<{ lab_id: number; seq: number; client_stated: string }>`
    select lab_id, seq, client_stated from samples s
    where queue = 'to_receive' and received_on is null and due_date is not null and (
      select coalesce(k.client_id, p.client_id) from audit_entries a
        left join api_keys k on a.actor_type = 'key' and cast(k.id as text) = a.actor_id
        left join people p on a.actor_type = 'person' and cast(p.id as text) = a.actor_id
      where a.lab_id = s.lab_id and a.subject_type = 'sample' and a.subject_id = s.id and a.changes like '%"due_date":%'
      order by a.seq desc limit 1) is not null`.execute(db);
  for (const { lab_id, seq, client_stated } of waiting.rows) {
    const which = sql`lab_id = ${lab_id} and seq = ${seq}`;
    const stated = JSON.stringify([...JSON.parse(client_stated), "due_date"]);
    await sql`update samples set client_stated = ${stated}, due_date = null, next_due = null where ${which}`.execute(
      db,
    );
    await sql`update sample_tests set due_date = null where ${which}`.execute(db);
  }
}
