import type { ExpressionBuilder, UpdateObject } from "kysely";
import type { Caller } from "../actor.ts";
import type { Db } from "../database/database.ts";
import type { Tables } from "../database/tables.ts";
import type { AuditNote } from "./audit-note.ts";
import type { LabRow } from "./tables.ts";

/**
 * What each type of event carries. A feature adds the events that it emits to this interface.
 * @public
 */
// biome-ignore lint/suspicious/noEmptyInterface: features fill it
export interface Events {}

export type LabEvent = { [Type in keyof Events]: { type: Type } & Events[Type] }[keyof Events];

type LabEdit = UpdateObject<Tables, "labs">;

/** What a use case receives while it holds its lab's lock. Do nothing slow while holding it. */
export interface Change extends Caller {
  readonly db: Db;
  /** The lab's row as it stood when the lock was taken. */
  readonly lab: LabRow;
  readonly now: string;
  audit(note: AuditNote): void;
  /** Subscribers get the event before the commit, in the same transaction. */
  emit(event: LabEvent): void;
  /** `check` gets all the events before the commit, also the subscribers' own. It throws to roll the change back. */
  guard(check: Guard): void;
  /** Says that a record has changed in a way that others may depend on. It sets nothing off. */
  touch(id: string): void;
  /**
   * Settles all that has been touched. That happens before the commit anyway, so this is for work that goes on to
   * read the outcome. Any row that was read before it may be out of date, unless it gives false: nothing was touched.
   */
  settle(): Promise<boolean>;
  /** The one way to change the lab's row, which later changes in the transaction do not read again. */
  updateLab(columns: LabEdit | ((row: ExpressionBuilder<Tables, "labs">) => LabEdit)): Promise<LabRow>;
}

export type Guard = (events: readonly LabEvent[]) => void;

export type Work<T> = (change: Change) => Promise<T>;

/** Gets the events that were emitted together. If it throws, the whole change is rolled back. */
export type Subscriber = (change: Change, events: readonly LabEvent[]) => Promise<void>;

/** Works out what follows from a change. `touched` grows if it touches further records, and it must empty that. */
export type Settler = (change: Change, touched: Set<string>) => Promise<void>;
