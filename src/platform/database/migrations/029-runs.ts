import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

/** A duplicate above the range used to pass, so it waits to be judged again, as does one whose parent was lost. */
export const runs: Migration = {
  name: "029-runs",
  up: (db, id) =>
    runStatements(
      db,
      `create table run_sequences (
        id ${id},
        lab_id integer not null references labs (id),
        batch_id integer not null references batches (id),
        injections text not null
      );
      create index run_sequences_by_batch on run_sequences (lab_id, batch_id, id);
      create index batches_by_day on batches (lab_id, coalesce(date_tested, date_prepared));

      update controls set status = 'waiting', outcomes = '[]'
        where kind = 'duplicate' and status = 'passed'
          and batch_id in (select id from batches where status <> 'invalidated')
          and (results like '%above_uloq%' or results like '%too_numerous%' or (batch_id, sample_id) in (
            select batch_id, sample_id from batch_samples
              where readings like '%above_uloq%' or readings like '%too_numerous%'));
      update samples set awaits_upgrade = 1
        where (lab_id, id) in (select lab_id, sample_id from controls where status = 'waiting');

      alter table controls add column exclusion text;
      alter table methods add column authorized_analysts text not null default '[]';
      alter table batches add column authorized_analysts text not null default '[]'`,
    ),
};
