import { sql } from "kysely";
import type { Db } from "../database/database.ts";
import { applyMigrations } from "../database/migrate.ts";
import type { Migration } from "../database/migrations/migration.ts";

export interface Table {
  name: string;
  columns: string[];
  textColumns: string[];
  key: string[];
  /** Whether the database hands out its key. */
  generatesIds: boolean;
}

/** What both databases, and JSON, hold without loss. */
const PORTABLE_TYPE = /^(text|integer|bigint|double precision)$/i;

/**
 * The tables that these migrations create, in foreign key order. They are found by running the migrations in
 * memory, so new tables are included automatically and other programs' tables are left alone.
 */
export async function tablesAfter(migrations: readonly Migration[]): Promise<Table[]> {
  const { openSqlite } = await import("../database/sqlite.ts");
  const scratch = await openSqlite(":memory:");
  try {
    return await scratch.transaction(async (db) => {
      await applyMigrations(db, "sqlite", migrations);
      const tables = [];
      for (const name of await parentsFirst(db)) tables.push(await describe(db, name));
      return tables;
    });
  } finally {
    await scratch.close();
  }
}

/** Without the text index's own tables, which triggers fill. */
async function parentsFirst(db: Db): Promise<string[]> {
  const { rows } = await sql<{ name: string; parent: string | null }>`
    select name, "table" as parent from sqlite_schema left join pragma_foreign_key_list(name) on "table" <> name
    where name in (select name from pragma_table_list where type = 'table') and name not like 'sqlite%'`.execute(
    db,
  );
  const waiting = new Set(rows.map(({ name }) => name));
  const ordered: string[] = [];
  while (waiting.size > 0) {
    const next = [...waiting].find(
      (table) => !rows.some(({ name, parent }) => name === table && waiting.has(parent ?? "")),
    );
    if (!next)
      throw new Error(`Tables cannot be backed up if they refer to each other: ${[...waiting].join(", ")}.`);
    waiting.delete(next);
    ordered.push(next);
  }
  return ordered;
}

async function describe(db: Db, table: string): Promise<Table> {
  const { rows: columns } = await sql<{ name: string; type: string; pk: number }>`
    select name, type, pk from pragma_table_info(${table}) order by pk, cid`.execute(db);
  const { rows: generated } = await sql`
    select 1 from sqlite_schema where name = ${table} and sql like '%autoincrement%'`.execute(db);

  const key = columns.filter(({ pk }) => pk > 0).map(({ name }) => name);
  if (key.length === 0) throw new Error(`The table ${table} needs a primary key to be backed up.`);
  const odd = columns.find(({ type }) => !PORTABLE_TYPE.test(type));
  if (odd)
    throw new Error(`The column ${table}.${odd.name} cannot be backed up as ${odd.type}. Make it text.`);
  return {
    name: table,
    columns: columns.map(({ name }) => name),
    textColumns: columns.filter(({ type }) => /^text$/i.test(type)).map(({ name }) => name),
    key,
    generatesIds: generated.length > 0,
  };
}
