import type { PostgresPool, PostgresPoolClient } from "kysely";
import pg from "pg";
import { planNameOf } from "./prepared.ts";

const CONNECTIONS = 10;
const PATIENCE_MS = 5_000;
/** A prepared plan that a migration by a newer server has outdated. */
const STALE_PLAN = "0A000";
/** A list that the planner thinks costly would be compiled for 40 ms, and then run in less than one. */
const NO_JIT = { text: "set jit = off", query_timeout: PATIENCE_MS };

/** What is found out about the server at start. */
export interface ServerTraits {
  /**
   * False behind a connection pooler, where the next statement may reach a backend that has not prepared it.
   */
  keepsPlans: boolean;
  hasLz4: boolean;
}

export async function askTraits(url: string): Promise<ServerTraits> {
  const client = new pg.Client(settingsFor(url)).on("error", () => {});
  try {
    await client.connect();
    const { rows } = await client.query(`select pg_backend_pid() as pid, exists (
      select from pg_settings where name = 'default_toast_compression' and 'lz4' = any(enumvals)) as lz4`);
    // A pooler reports a made-up process id when a client connects.
    const direct = "processID" in client && client.processID === rows[0].pid;
    return { keepsPlans: direct || /[?&]keep_plans=true(&|$)/.test(url), hasLz4: rows[0].lz4 };
  } finally {
    void client.end();
  }
}

/**
 * Settings are made per transaction, since a pooler may not keep a session's. Whatever the server's defaults,
 * a writer that waited for a lock must see what was committed meanwhile, a commit must be durable, and a
 * frozen process must release its locks. LZ4 compresses a revision several times faster than the default.
 */
function beginning({ hasLz4 }: ServerTraits): string {
  return `begin isolation level read committed;
    select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off';
    set local idle_in_transaction_session_timeout = '30s';
    set local lock_timeout = '15s';
    ${hasLz4 ? "set local default_toast_compression = lz4" : ""}`;
}

/** A `pg` pool for Kysely that adds prepared statements, and drops connections to an unresponsive server. */
export function createPool(url: string, traits: ServerTraits): PostgresPool {
  const types = new pg.TypeOverrides();
  // Only counts are 64 bits wide, and SQLite gives those as numbers.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const onConnect = traits.keepsPlans ? (client: pg.ClientBase) => client.query(NO_JIT) : undefined;
  const pool = new pg.Pool({ ...settingsFor(url), max: CONNECTIONS, types, onConnect });
  // A lost connection also fails the query that meets it, which is where it is reported.
  pool.on("error", () => {});
  pool.on("connect", (client) => client.on("error", () => {}));
  return { connect: async () => lend(await pool.connect(), url, traits), end: () => pool.end() };
}

function lend(client: pg.PoolClient, url: string, traits: ServerTraits): PostgresPoolClient {
  let lent = true;
  let stale = false;
  // A slow statement may be a migration, so the connection is given up only if a new one gets no answer either.
  const watchdog = setInterval(async () => {
    if (!(await answers(url)) && lent) void client.end();
  }, PATIENCE_MS);

  function query(sql: string, values: unknown[]): Promise<unknown> {
    const name = traits.keepsPlans ? planNameOf(sql) : undefined;
    return client.query({ name, text: sql === "begin" ? beginning(traits) : sql, values }).catch((error) => {
      stale ||= error.code === STALE_PLAN;
      throw error;
    });
  }

  return {
    query: query as PostgresPoolClient["query"],
    release(discard) {
      lent = false;
      clearInterval(watchdog);
      client.release(discard || stale);
    },
  };
}

/**
 * A refusal, such as "too many clients", still shows that the server is up. No query is sent, since a full
 * pooler would queue it.
 */
async function answers(url: string): Promise<boolean> {
  const client = new pg.Client(settingsFor(url)).on("error", () => {});
  try {
    await client.connect();
    return true;
  } catch (error) {
    return error instanceof pg.DatabaseError;
  } finally {
    void client.end();
  }
}

function settingsFor(connectionString: string): pg.ClientConfig {
  return {
    connectionString,
    application_name: "assay",
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    connectionTimeoutMillis: PATIENCE_MS,
  };
}
