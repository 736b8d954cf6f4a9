import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const history: Migration = {
  name: "030-history",
  up: (db) =>
    runStatements(
      db,
      `alter table samples add column former_id text;
      create index samples_by_former_id on samples (lab_id, upper(former_id), seq) where former_id is not null`,
    ),
};
