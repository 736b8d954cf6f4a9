import { CompiledQuery, Kysely, PostgresDialect, sql } from "kysely";
import pg from "pg";
import type { Database, Db } from "./database.ts";

const CONNECT_TIMEOUT_MS = 5_000;

/** A commit must be durable whatever the server's default, and a frozen process must let go of its locks. */
const SESSION_SETUP = `
  select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';
  set idle_in_transaction_session_timeout = '30s';
  set lock_timeout = '15s'`;

export async function openPostgres(url: string): Promise<Database> {
  // Two pools, so that writers waiting for a lock cannot starve reads.
  const read = kyselyOver(url);
  const write = kyselyOver(url);
  const close = async (): Promise<void> => void (await Promise.all([read.destroy(), write.destroy()]));

  try {
    await sql`select 1`.execute(read);
  } catch (error) {
    await close();
    throw new Error(`Cannot use PostgreSQL at ${withoutCredentials(url)}: ${reasonOf(error)}`);
  }

  return {
    dialect: "postgres",
    read,
    transaction: (work) => write.transaction().execute(work),
    snapshot: (work) =>
      read
        .transaction()
        .setIsolationLevel("repeatable read")
        .setAccessMode("read only")
        .execute(async (db) => {
          await sql`set local idle_in_transaction_session_timeout = 0`.execute(db);
          return work(db);
        }),
    close,
  };
}

function kyselyOver(url: string): Db {
  const types = new pg.TypeOverrides();
  // Only counts are 64 bits wide, and SQLite gives those as numbers.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "assay",
    max: 10,
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    types,
  });
  // A lost connection also fails the query that meets it, which is where it is reported.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));

  return new Kysely({
    dialect: new PostgresDialect({
      pool,
      async onCreateConnection(connection) {
        await connection.executeQuery(CompiledQuery.raw(SESSION_SETUP));
      },
    }),
  });
}

function withoutCredentials(url: string): string {
  if (!URL.canParse(url)) return "the given URL";
  const { host, pathname } = new URL(url);
  return `${host}${pathname}`;
}

function reasonOf(error: unknown): string {
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
