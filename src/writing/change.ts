import type { Caller } from "../accounts/actor.ts";
import type { AuditNote } from "../audit/entry.ts";
import type { LabEvent } from "../delivery/events.ts";
import type { Db } from "../storage/database.ts";
import type { LabRow } from "../storage/tables/accounts.ts";

/** What a use case is handed while it holds its lab's lock. Nothing slow belongs here. */
export interface Change extends Caller {
  readonly db: Db;
  /** The lab's row as it stood when the lock was taken. */
  readonly lab: LabRow;
  readonly now: string;
  audit(note: AuditNote): void;
  emit(event: LabEvent): void;
}

export type Work<T> = (change: Change) => Promise<T>;
