import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const tags: Migration = {
  name: "020-tags",
  up: (db) =>
    runStatements(
      db,
      `drop index samples_by_regulator_id;
      create index samples_by_tag on samples (lab_id, upper(regulator_sample_id), seq)
        where regulator_sample_id is not null`,
    ),
};
