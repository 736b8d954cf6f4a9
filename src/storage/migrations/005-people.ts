import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const people: Migration = {
  name: "005-people",
  up: (db) => runStatements(db, ""),
};
