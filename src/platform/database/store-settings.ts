import { randomUUID } from "node:crypto";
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

/** False, and nothing changes, if the setting is there already. */
export async function addSetting(db: Db, name: string, value: string): Promise<boolean> {
  const added = await db
    .insertInto("store_settings")
    .values({ name, value })
    .onConflict((conflict) => conflict.doNothing())
    .returning("name")
    .executeTakeFirst();
  return added !== undefined;
}

const HISTORY = "history_id";

/** Tells a restored store from the one that was backed up, which went on, and may still be running. */
export async function historyId(db: Db): Promise<string> {
  return (await readSetting(db, HISTORY)) ?? "";
}

/** No link that was signed so far works any more, and no backup that was made so far counts as the store's own. */
export function beginHistory(db: Db): Promise<void> {
  return writeSetting(db, HISTORY, randomUUID());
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
