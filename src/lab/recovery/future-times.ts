import { sql } from "kysely";
import type { Database } from "../../platform/database/database.ts";

/** Servers' clocks may differ by this much. */
const SLACK_MINUTES = 5;
const HOUR = 60;

/** A time that something waits for, and the most minutes that it is ever set ahead. */
const WAITS: [table: string, column: string, minutes: number][] = [
  ["deliveries", "due_at", 24 * HOUR],
  ["publications", "coa_due_at", 6 * HOUR],
  ["metrc_settings", "paused_until", 24 * HOUR],
  ["people", "codes_locked_until", 15],
  ["sessions", "created_at", 0],
  ["sessions", "last_seen_at", 0],
];

/** A time that lies further ahead was stored while a clock was wrong, and becomes the present. */
export async function mendFutureTimes(database: Database): Promise<void> {
  const now = new Date().toISOString();
  const beyond = (minutes: number) => new Date(Date.now() + (minutes + SLACK_MINUTES) * 60_000).toISOString();
  const repairs = WAITS.map(([table, column, minutes]) => ({
    table,
    set: sql`${sql.id(column)} = ${now}`,
    where: sql`${sql.id(column)} > ${beyond(minutes)}`,
  }));
  // A message's own date shows a smaller error too.
  repairs.unshift({
    table: "deliveries",
    set: sql`due_at = ${now}, queued_at = ${now}`,
    where: sql`due_at > ${now} and queued_at > ${beyond(0)}`,
  });
  for (const { table, set, where } of repairs) {
    const { rows } = await sql`select 1 from ${sql.id(table)} where ${where} limit 1`.execute(database.read);
    if (rows.length > 0)
      await database.transaction((db) => sql`update ${sql.id(table)} set ${set} where ${where}`.execute(db));
  }
}
