import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const auditSubjects: Migration = {
  name: "019-audit-subjects",
  up: (db) => runStatements(db, "alter table audit_entries add column subject text"),
};
