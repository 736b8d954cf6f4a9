import { type SqlBool, sql } from "kysely";
import { z } from "zod";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { type Page, pageFields } from "../../../platform/forms/paging.ts";
import { boolean, idFrom } from "../../../platform/forms/scalars.ts";
import { TEST_TYPES } from "../../../rules/catalog/test-types.ts";
import { TEST_STATES } from "../../../rules/samples/test-progress.ts";
import { testShape } from "../views/sample-schemas.ts";

const PAGE_SIZE = 100;
/** Sorts after every date. The index `tests_backlog` is on this very expression. */
const DUE = sql<string>`coalesce(sample_tests.due_date, 'none')`;
const CURSOR = /^(none|\d{4}-\d\d-\d\d)_(\d{1,9})_(\d{1,3})$/;

export const testFilters = {
  test_type_id: idFrom(TEST_TYPES, "/v0/testtypes").optional(),
  state: z.enum(TEST_STATES, `Use one of ${TEST_STATES.join(", ")}.`).optional(),
  backlog: boolean
    .describe("Only the unpublished tests of open orders and those to rerun, with the first due at the top")
    .optional(),
  ...pageFields,
  cursor: z
    .string()
    .regex(CURSOR, "Send the next_cursor of an earlier page.")
    .describe("The `next_cursor` of the page before")
    .optional(),
};

export const listedTestSchema = z
  .object({
    sample_id: z.string(),
    sample_name: z.string(),
    order_id: z.string(),
    client_id: z.int(),
    ...testShape,
    date_received: z.string().nullable(),
    priority_name: z.string().nullable(),
  })
  .meta({ id: "Test" });

export async function listTests(
  db: Db,
  labId: number,
  {
    test_type_id,
    state,
    backlog,
    start = 0,
    limit = PAGE_SIZE,
    cursor,
  }: z.output<z.ZodObject<typeof testFilters>>,
): Promise<Page<z.output<typeof listedTestSchema>>> {
  let query = ofLab(db, labId)
    .selectFrom("sample_tests")
    .select(["seq", "sample_id", "client_id", "test_type_id", "state", "due_date", "received_on"])
    // Historic samples are no work of this lab's. `+ 0` leaves the choice of index to the other conditions.
    .where(sql<SqlBool>`seq + 0 > 0`)
    .limit(limit + 1);
  if (test_type_id !== undefined) query = query.where("test_type_id", "=", test_type_id);
  if (state !== undefined) query = query.where("state", "=", state);
  query = backlog
    ? query.where("backlog", "=", sql.lit(1)).orderBy(DUE).orderBy("seq").orderBy("test_type_id")
    : query.orderBy("seq", "desc").orderBy("test_type_id", "desc");

  const [, due, seq, type] = CURSOR.exec(cursor ?? "") ?? [];
  const place = sql`${Number(seq)}, ${Number(type)}`;
  if (!cursor) query = query.offset(start);
  else if (backlog) query = query.where(sql<SqlBool>`(${DUE}, seq, test_type_id) > (${due}, ${place})`);
  else query = query.where("seq", "<=", Number(seq)).where(sql<SqlBool>`(seq, test_type_id) < (${place})`);

  const rows = await query.execute();
  const page = rows.slice(0, limit);
  const last = rows.length > limit ? page.at(-1) : undefined;
  const next_cursor = last ? `${last.due_date ?? "none"}_${last.seq}_${last.test_type_id}` : null;
  const samples = await describeSamples(db, labId, [...new Set(page.map((row) => row.seq))]);
  return {
    items: page.flatMap(({ seq, received_on, ...test }) => {
      const sample = samples.get(seq);
      return sample ? { ...test, ...sample, date_received: received_on } : [];
    }),
    paging: { more_results: next_cursor !== null, next_cursor },
  };
}

async function describeSamples(db: Db, labId: number, seqs: number[]) {
  const query = ofLab(db, labId).selectFrom("samples").select(["seq", "order_id", "fields", "priority"]);
  const rows = seqs.length === 0 ? [] : await query.where("seq", "in", seqs).execute();
  return new Map(
    rows.map(({ seq, order_id, fields, priority }) => [
      seq,
      {
        order_id,
        sample_name: fromJson(fields).name ?? "",
        priority_name: priority && fromJson(priority).name,
      },
    ]),
  );
}

export const backlogSchema = z.object({ test_type_id: z.int(), count: z.int(), overdue: z.int() });

/** Reads an index of the open tests alone, so that finished work costs nothing. */
export function countBacklog(
  db: Db,
  labId: number,
  today: string,
): Promise<z.output<typeof backlogSchema>[]> {
  return ofLab(db, labId)
    .selectFrom("sample_tests")
    .select(({ fn }) => [
      "test_type_id",
      fn.countAll<number>().as("count"),
      fn.countAll<number>().filterWhere(DUE, "<", today).as("overdue"),
    ])
    .where("backlog", "=", sql.lit(1))
    .groupBy("test_type_id")
    .orderBy("test_type_id")
    .execute();
}
