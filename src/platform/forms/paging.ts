import { z } from "zod";
import { integer, integerIn } from "./scalars.ts";

const PAGE_SIZE = 100;

export const pageFields = {
  start: integer.describe("How many entries to skip").optional(),
  limit: integerIn(1, PAGE_SIZE).describe(`Entries in a page; ${PAGE_SIZE} by default`).optional(),
  cursor: z
    .string()
    .regex(/^c(?:-[1-7]?)?[0-9a-f]{1,7}$/, "Send the next_cursor of an earlier page.")
    .describe("The `next_cursor` of the page before")
    .optional(),
};

export const pageAnswer = { more_results: z.boolean(), next_cursor: z.string().nullable() };

export type PageQuery = z.output<z.ZodObject<typeof pageFields>>;

export interface Page<T> {
  items: T[];
  paging: { more_results: boolean; next_cursor: string | null };
}

/** The part of a query builder that paging uses. */
interface Pageable<Column, Row> {
  where(column: Column, operator: "<" | ">", position: number): Pageable<Column, Row>;
  orderBy(column: Column, direction: "asc" | "desc"): Pageable<Column, Row>;
  limit(count: number): Pageable<Column, Row>;
  offset(count: number): Pageable<Column, Row>;
  execute(): Promise<Row[]>;
}

/** The position that a page must lie below. */
export function cursorPosition(cursor: string | undefined): number | undefined {
  return cursor === undefined ? undefined : Number.parseInt(cursor.slice(1), 16);
}

/** Newest first by default, by a column that only grows. A cursor is a place in that column, so depth costs nothing. */
export async function readPage<Row>(
  query: { execute(): Promise<Row[]> },
  column: string,
  positionOf: (row: Row) => number,
  { start = 0, limit = PAGE_SIZE, cursor }: PageQuery,
  direction: "asc" | "desc" = "desc",
): Promise<Page<Row>> {
  let page = (query as Pageable<string, Row>).orderBy(column, direction).limit(limit + 1);
  const past = cursorPosition(cursor);
  // A cursor already lies past `start`, so a caller may go on sending its first query with each cursor.
  if (past !== undefined) page = page.where(column, direction === "desc" ? "<" : ">", past);
  else if (start > 0) page = page.offset(start);

  const rows = await page.execute();
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  const next_cursor = last === undefined ? null : `c${positionOf(last).toString(16)}`;
  return { items, paging: { more_results: next_cursor !== null, next_cursor } };
}
