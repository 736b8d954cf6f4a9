import { setImmediate as nextTurn } from "node:timers/promises";
import { type SelectQueryBuilder, sql } from "kysely";
import { addDays, type Period } from "../../rules/dashboard/period.ts";
import { startOfDay } from "../../rules/dates.ts";

const PAGE_SIZE = 200;

/** The `order` in which versions were issued. */
export const BY_PUBLICATION = [
  "publications.created_at",
  "publications.sample_id",
  "publications.version",
] as const;

/** From the first value up to, but not including, the second. */
export type Range = readonly [from: string, until: string];

export function daysOf({ from, to }: Period): Range {
  return [from, addDays(to, 1)];
}

export function timesOf(period: Period, zone: string): Range {
  const [from, until] = daysOf(period);
  return [startOfDay(zone, from), startOfDay(zone, until)];
}

/**
 * Reads a range of an index in pages, and lets other requests run between them: SQLite's queries hold the event
 * loop. `order` is the indexed column and then whatever makes a row unique, all of them selected.
 */
export async function* scan<Db, Table extends keyof Db, Row extends object>(
  query: SelectQueryBuilder<Db, Table, Row>,
  order: readonly [string, ...string[]],
  [from, until]: Range,
): AsyncGenerator<Row[]> {
  const [indexed, columns] = [sql.ref(order[0]), sql.join(order.map((column) => sql.ref(column)))];
  const sorted = query.where(indexed, "<", until).orderBy(columns).limit(PAGE_SIZE);
  // One lower bound at a time, or SQLite may start every page from the beginning.
  let rest = sql<boolean>`${indexed} >= ${from}`;
  for (;;) {
    const page = await sorted.where(rest).execute();
    yield page;
    await nextTurn();
    const last = page[PAGE_SIZE - 1];
    if (!last) return;
    rest = sql`(${columns}) > (${sql.join(order.map((column) => last[column.replace(/.*\./, "") as keyof Row]))})`;
  }
}
