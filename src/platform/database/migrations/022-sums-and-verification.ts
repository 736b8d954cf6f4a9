import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const sumsAndVerification: Migration = {
  name: "022-sums-and-verification",
  up: (db, id) =>
    runStatements(
      db,
      `create index publications_by_file on publications (coa_sha256);

      create table sums (
        id ${id},
        lab_id integer not null references labs (id),
        name text not null,
        display_name text not null,
        category text not null,
        parts text not null,
        unique (lab_id, name)
      )`,
    ),
};
