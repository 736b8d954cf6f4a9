import type { Generated, Selectable } from "kysely";
import type { ActorType } from "../actor.ts";
import type { Flag, Json } from "../database/json.ts";
import type { Tables } from "../database/tables.ts";
import type { Changes, NamedSubject } from "./audit-note.ts";

/**
 * The row that a write locks. Features add the columns that are theirs.
 * @public
 */
export interface LabsTable {
  id: Generated<number>;
  enabled: Flag;
  created_at: string;
  audit_count: number;
  audit_head: string;
  audit_seal: string;
}

declare module "../database/tables.ts" {
  interface Tables {
    labs: LabsTable;
    audit_entries: {
      lab_id: number;
      seq: number;
      at: string;
      actor_type: ActorType;
      actor_id: string;
      actor_name: string;
      action: string;
      subject_type: string;
      subject_id: string;
      /** Null up to release 0.17.0. */
      subject: Json<NamedSubject> | null;
      reason: string | null;
      changes: Json<Changes>;
      details: Json<Record<string, unknown>>;
      hash: string;
    };
    idempotency_records: {
      lab_id: number;
      actor: string;
      idempotency_key: string;
      fingerprint: string;
      created_at: string;
      sealed_answer: string;
    };
  }
}

export type LabRow = Selectable<LabsTable>;
export type AuditRow = Selectable<Tables["audit_entries"]>;
