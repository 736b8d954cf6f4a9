import { sql } from "kysely";
import type { Db, Dialect } from "./database.ts";
import { MIGRATIONS } from "./migrations/index.ts";

/** The names of the migrations that a database has had. Empty if Assay has never used it. */
export async function appliedMigrations(db: Db, dialect: Dialect): Promise<string[]> {
  const findTable = {
    sqlite: sql`select 1 from sqlite_schema where name = 'migrations'`,
    postgres: sql`select 1 where to_regclass('migrations') is not null`,
  };
  if ((await findTable[dialect].execute(db)).rows.length === 0) return [];
  return (await db.selectFrom("migrations").select("name").execute()).map(({ name }) => name);
}

/** Whether the database holds records in the schema of an earlier release. */
export async function awaitsUpgrade(db: Db, dialect: Dialect): Promise<boolean> {
  const applied = await appliedMigrations(db, dialect);
  if (applied.length === 0 || MIGRATIONS.every(({ name }) => applied.includes(name))) return false;
  return (await db.selectFrom("labs").select("id").limit(1).executeTakeFirst()) !== undefined;
}

/** False once another release has migrated or restored the database. */
export async function hasOwnSchema(db: Db): Promise<boolean> {
  const applied = await db.selectFrom("migrations").select("name").orderBy("name").execute();
  return String(applied.map(({ name }) => name)) === String(MIGRATIONS.map(({ name }) => name));
}
