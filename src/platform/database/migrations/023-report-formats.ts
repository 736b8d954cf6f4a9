import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const reportFormats: Migration = {
  name: "023-report-formats",
  up: (db, id) =>
    runStatements(
      db,
      `create table report_formats (
        id ${id},
        lab_id integer not null references labs (id),
        name text not null,
        version integer not null,
        archived integer not null,
        heading text,
        statement text,
        assays text not null,
        headline text not null
      );

      alter table test_packages add column report_format_id integer`,
    ),
};
