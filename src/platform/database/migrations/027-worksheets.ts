import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const worksheets: Migration = {
  name: "027-worksheets",
  up: (db) =>
    runStatements(
      db,
      `create table worksheets (
        batch_id integer not null primary key references batches (id),
        lab_id integer not null,
        entered text not null
      );

      alter table controls add column readings text`,
    ),
};
