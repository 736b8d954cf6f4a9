import type { Migration } from "./migration.ts";
import { runStatements } from "./statements.ts";

export const auditSubjects: Migration = {
  name: "019-audit-subjects",
  up: (db) =>
    runStatements(
      db,
      `alter table audit_entries add column subject text;
      drop index audit_entries_by_subject;
      create index audit_entries_by_subject on audit_entries (lab_id, subject_id, subject_type, seq);
      create index audit_entries_by_type on audit_entries (lab_id, subject_type, seq) where subject_type <> 'sample';
      create index audit_entries_by_action on audit_entries (lab_id, action, seq)
        where action <> 'sample.results_submitted';
      create index audit_entries_by_actor on audit_entries (lab_id, actor_id, seq);
      create index audit_entries_by_time on audit_entries (lab_id, at, seq)`,
    ),
};
