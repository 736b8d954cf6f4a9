import { type RawBuilder, sql } from "kysely";
import type { Db, Dialect } from "../database/database.ts";
import { MIGRATIONS } from "../database/migrations/index.ts";
import { perInsert } from "../database/per-insert.ts";
import { type Table, tablesAfter } from "./schema.ts";

export type Row = Record<string, string | number | null>;

const PAGE = { rows: 2_000, bytes: 4 * 1024 * 1024 };

/** Every row, in pages whose size in bytes is bounded however long the rows are. */
export async function* pagesOf(db: Db, table: Table): AsyncGenerator<Row[]> {
  const key = list(table.key);
  const lengths = table.textColumns.map((column) => sql`coalesce(octet_length(${sql.id(column)}), 0)`);
  const size = sql.join([sql`0`, ...lengths], sql` + `);
  let where = sql``;
  let lookAhead = PAGE.rows;
  for (;;) {
    const rest = sql`from ${sql.id(table.name)} ${where} order by ${key}`;
    const ahead = await sql<{ size: number }>`select ${size} as size ${rest} limit ${lookAhead}`.execute(db);
    const count = howManyFit(ahead.rows);
    const { rows } = await sql<Row>`select ${list(table.columns)} ${rest} limit ${count}`.execute(db);
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    where = sql`where (${key}) > (${sql.join(table.key.map((column) => last[column]))})`;
    lookAhead = Math.min(2 * count, PAGE.rows);
  }
}

function howManyFit(rows: readonly { size: number }[]): number {
  let bytes = 0;
  for (const [index, { size }] of rows.entries()) {
    bytes += size;
    if (bytes >= PAGE.bytes) return index + 1;
  }
  return rows.length;
}

export async function insertRows(db: Db, table: string, rows: readonly Row[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  for (const some of perInsert(rows)) {
    const values = some.map((row) => sql`(${sql.join(columns.map((name) => row[name]))})`);
    await sql`insert into ${sql.id(table)} (${list(columns)}) values ${sql.join(values)}`.execute(db);
  }
}

export async function hasRows(db: Db, table: Table): Promise<boolean> {
  return (await sql`select 1 from ${sql.id(table.name)} limit 1`.execute(db)).rows.length > 0;
}

/** 0 if the table has not given out an id yet. */
export async function lastId(db: Db, dialect: Dialect, table: Table): Promise<number> {
  const query = {
    sqlite: sql<{ id: number }>`select seq as id from sqlite_sequence where name = ${table.name}`,
    postgres: sql<{ id: number | null }>`select pg_sequence_last_value(${sequenceOf(table)}) as id`,
  };
  return (await query[dialect].execute(db)).rows[0]?.id ?? 0;
}

export async function setLastId(db: Db, dialect: Dialect, table: Table, id: number): Promise<void> {
  if (dialect === "postgres") {
    await sql`select setval(${sequenceOf(table)}, ${id})`.execute(db);
    return;
  }
  await sql`delete from sqlite_sequence where name = ${table.name}`.execute(db);
  await sql`insert into sqlite_sequence (name, seq) values (${table.name}, cast(${id} as integer))`.execute(
    db,
  );
}

/** Leaves out ids that records which were lost may have had. */
export async function skipIds(db: Db, dialect: Dialect, count: number): Promise<void> {
  for (const table of await tablesAfter(MIGRATIONS)) {
    if (table.generatesIds) await setLastId(db, dialect, table, (await lastId(db, dialect, table)) + count);
  }
}

function sequenceOf(table: Table): RawBuilder<unknown> {
  return sql`pg_get_serial_sequence(${table.name}, ${table.key[0]})::regclass`;
}

function list(columns: readonly string[]): RawBuilder<unknown> {
  return sql.join(columns.map((column) => sql.id(column)));
}
