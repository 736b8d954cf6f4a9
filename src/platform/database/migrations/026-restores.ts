import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const restores: Migration = {
  name: "026-restores",
  up: (db) => runStatements(db, "alter table labs add column restore_notice text"),
};
