import { type Kysely, sql } from "kysely";
import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

const ofVersion = (column: string, version: string): string =>
  `(select p.${column} from publications p
    where p.lab_id = samples.lab_id and p.sample_id = samples.id and p.version = samples.${version})`;

export const portal: Migration = {
  name: "033-portal",
  async up(db) {
    await runStatements(
      db,
      `alter table samples add column type_id integer;
      alter table samples add column received_day text;
      alter table samples add column published_at text;
      alter table samples add column released_at text;
      alter table samples add column released_status integer;
      update samples set
          published_at = ${ofVersion("date_published", "published_version")},
          released_at = ${ofVersion("date_published", "last_released")},
          released_status = ${ofVersion("status", "last_released")}
        where publication_count > 0`,
    );
    await copyFields(db);
    await runStatements(
      db,
      `create index samples_by_type on samples (lab_id, type_id, seq);
      create index samples_by_client_and_type on samples (lab_id, client_id, type_id, seq);
      create index samples_by_day on samples (lab_id, received_day, seq) where received_day is not null;
      create index samples_by_client_and_day on samples (lab_id, client_id, received_day, seq)
        where received_day is not null;
      create index samples_by_verdict on samples (lab_id, published_status, seq) where published_status is not null;
      create index samples_by_publication on samples (lab_id, published_at, seq) where published_at is not null;
      create index samples_by_released_verdict on samples (lab_id, client_id, released_status, seq)
        where released_status is not null;
      create index samples_by_release on samples (lab_id, client_id, released_at, seq) where released_at is not null;
      create index samples_by_client_and_order on samples (lab_id, client_id, order_id, seq);
      create index deliveries_by_order on deliveries (lab_id, order_id, channel, id);
      create index tests_by_client on sample_tests (lab_id, client_id, test_type_id, seq)`,
    );
  },
};

interface Row {
  lab_id: number;
  seq: number;
  fields: string;
  client_stated: string;
  verified_on: string | null;
}

/** The two databases read JSON differently, so it is read here. */
async function copyFields(db: Kysely<unknown>): Promise<void> {
  let last = { lab_id: 0, seq: 0 };
  for (;;) {
    const { rows } = await sql<Row>`select lab_id, seq, fields, client_stated, verified_on from samples
      where (lab_id, seq) > (${last.lab_id}, ${last.seq}) order by lab_id, seq limit 500`.execute(db);
    if (rows.length === 0) return;
    const copies = rows.map((row) => {
      last = row;
      const { type_id = null, date_received } = JSON.parse(row.fields);
      const day = (row.client_stated.includes('"date_received"') ? null : date_received) ?? row.verified_on;
      return sql`(${sql.lit(row.lab_id)}, ${sql.lit(row.seq)}, cast(${type_id} as integer), cast(${day} as text))`;
    });
    await sql`with copies (lab, place, kind, received) as (values ${sql.join(copies)})
      update samples set type_id = kind, received_day = received from copies where lab_id = lab and seq = place`.execute(
      db,
    );
  }
}
