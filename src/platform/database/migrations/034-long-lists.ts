import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

const BLOCK = "(case when seq < 0 then seq >> 20 else seq >> 11 end)";

const byBlock = (date: string): string =>
  `create index samples_${date}_blocks on samples (lab_id, ${BLOCK}, ('' || ${date}), seq, ${date})
    where ${date} is not null`;

export const longLists: Migration = {
  name: "034-long-lists",
  up: (db) =>
    runStatements(
      db,
      `create table equipment_samples (
        lab_id integer not null references labs (id),
        equipment_id integer not null references equipment (id),
        seq integer not null,
        primary key (lab_id, equipment_id, seq)
      );
      insert into equipment_samples (lab_id, equipment_id, seq)
        select distinct p.lab_id, e.equipment_id, s.seq from publication_batches p
          join batch_equipment e on e.lab_id = p.lab_id and e.batch_id = p.batch_id
          join samples s on s.lab_id = p.lab_id and s.id = p.sample_id;

      drop index publication_batches_by_sample;
      create index publication_batches_by_sample on publication_batches (lab_id, sample_id, version, batch_id);
      drop index batch_equipment_by_batch;
      create index batch_equipment_by_batch on batch_equipment (lab_id, batch_id, equipment_id);

      drop index publications_by_issue;
      create index publications_by_issue on publications (lab_id, created_at, sample_id, version);

      drop index audit_entries_by_time;
      create index audit_entries_at_blocks on audit_entries (lab_id, ${BLOCK}, at, seq);
      ${["received_day", "published_at", "released_at", "retained_since"].map(byBlock).join(";")};

      drop index samples_due;
      create index samples_open on samples (lab_id, seq) where queue is not null;
      create index samples_by_client_and_queue on samples (lab_id, client_id, queue, seq) where queue is not null`,
    ),
};
