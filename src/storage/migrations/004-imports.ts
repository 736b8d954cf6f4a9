import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const imports: Migration = {
  name: "004-imports",
  up: (db) => runStatements(db, ""),
};
