import { type Kysely, PostgresAdapter } from "kysely";
import type { Tables, TableWith } from "./tables.ts";

/**
 * A connection or transaction. It cannot read, update or delete in a table that has a `lab_id`: such a query
 * starts from `ofLab`, `inScope` or `ownedBy` (scoped.ts), so one that forgets its lab does not compile.
 */
export type Db = Pick<Kysely<Tables>, "insertInto" | "executeQuery" | "getExecutor" | "fn"> &
  Pick<Kysely<Omit<Tables, TableWith<"lab_id">>>, "selectFrom" | "deleteFrom"> &
  Pick<Kysely<Omit<Tables, TableWith<"lab_id"> | "labs">>, "updateTable">;

export type Dialect = "sqlite" | "postgres";

export function dialectOf(db: Pick<Db, "getExecutor">): Dialect {
  return db.getExecutor().adapter instanceof PostgresAdapter ? "postgres" : "sqlite";
}

export interface Database {
  readonly dialect: Dialect;
  /** Sees committed data only, and never waits for a writer. */
  readonly read: Db;
  /**
   * Resolves once the work is durable. A change to a lab's records goes through the writer instead;
   * this is for bookkeeping that leaves no audit entry.
   */
  transaction<T>(work: (db: Db) => Promise<T>): Promise<T>;
  /** Reads the database as it stood at one moment, however long the work takes. */
  snapshot<T>(work: (db: Db) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}
