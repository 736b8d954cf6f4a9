import type { Database, Db } from "./database.ts";

// Facts about the whole store, which belong to no lab.

export async function readSetting(db: Db, name: string): Promise<string | undefined> {
  const query = db.selectFrom("store_settings").select("value").where("name", "=", name);
  return (await query.executeTakeFirst())?.value;
}

export async function writeSetting(db: Db, name: string, value: string): Promise<void> {
  await db
    .insertInto("store_settings")
    .values({ name, value })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value }))
    .execute();
}

/**
 * True for only one of the servers that ask within `spanMs`. The setting holds the time of the last turn; one
 * that lies as far in the future was taken while the clock was wrong.
 */
export async function takeTurn(database: Database, name: string, spanMs: number): Promise<boolean> {
  const after = (ms: number) => new Date(Date.now() + ms).toISOString();
  const taken = await database.transaction((db) =>
    db
      .insertInto("store_settings")
      .values({ name, value: after(0) })
      .onConflict((conflict) =>
        conflict
          .column("name")
          .doUpdateSet({ value: after(0) })
          .where((eb) => eb.not(eb.between("store_settings.value", after(-spanMs), after(spanMs)))),
      )
      .returning("name")
      .executeTakeFirst(),
  );
  return taken !== undefined;
}
