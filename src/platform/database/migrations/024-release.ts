import { sql } from "kysely";
import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const release: Migration = {
  name: "024-release",
  async up(db) {
    await runStatements(
      db,
      `alter table clients add column hold_until_paid integer not null default 0;
      alter table orders add column hold text;
      alter table orders add column paid integer not null default 0;
      alter table orders add column released_unpaid integer not null default 0;

      alter table samples add column holds text;
      alter table samples add column last_released integer;
      alter table samples add column taken_back text;
      update samples set last_released = publication_count,
        taken_back = case when published_version is null then 'withdrawn' when suspended = 1 then 'suspended' end
        where publication_count > 0;
      create index samples_held on samples (lab_id, seq) where holds is not null;

      alter table publications add column preliminary integer not null default 0;
      alter table publications add column amends integer not null default 0;
      update publications set amends = 1 where version > 1;

      update samples set queue = 'in_progress'
        where queue is null and published_version is not null and order_status_id in (2, 3) and exists (
          select 1 from sample_tests t
            where t.lab_id = samples.lab_id and t.seq = samples.seq and t.first_published_at is null)`,
    );
    const mapped = await sql<{ id: number; profile: string; settings: string }>`
      select id, profile, settings from labs where id in (select lab_id from metrc_mappings)`.execute(db);
    for (const { id, profile, settings } of mapped.rows) {
      if (JSON.parse(profile).regulator !== "ca") continue;
      const changed = JSON.stringify({ ...JSON.parse(settings), release_after_filing: true });
      await sql`update labs set settings = ${changed} where id = ${id}`.execute(db);
    }
  },
};
