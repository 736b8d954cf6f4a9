import { type Expression, type SqlBool, sql } from "kysely";
import type { Db } from "../../../platform/database/database.ts";

/**
 * About 2,000 rows, or three weeks of historic samples, whose `seq` is negative and sparse. Each date that is searched
 * here has an index on this very expression.
 */
const BLOCK = sql`(case when seq < 0 then seq >> 20 else seq >> 11 end)`;

/**
 * The lowest and highest `seq` of a lab's rows in a period, which spare a page from passing over all that came before
 * and after. Dates need not follow `seq`: one may be corrected, or a clock put back. So each block of rows is asked
 * whether it has any, which takes one look in the index, and only the two outermost that do are read.
 */
export async function periodSpan(
  db: Db,
  labId: number,
  table: "samples" | "audit_entries",
  date: string,
  isDuring: Expression<SqlBool>,
): Promise<[first: number, last: number]> {
  const dated = sql`from ${sql.table(table)} where lab_id = ${labId} and ${sql.ref(date)} is not null`;
  const during = (block: string) => sql`${dated} and ${BLOCK} = ${sql.ref(block)} and ${isDuring}`;
  // `+ 0` keeps the planner on the blocks' index.
  const { rows } = await sql<{ first: number | null; last: number | null }>`
    with recursive blocks (block) as (
      select (select ${BLOCK} ${dated} order by 1 limit 1)
      union all
      select (select ${BLOCK} ${dated} and ${BLOCK} > block order by 1 limit 1) from blocks where block is not null
    )
    select (select min(seq + 0) ${during("low")}) as first, (select max(seq + 0) ${during("high")}) as last
    from (
      select min(block) as low, max(block) as high from blocks where (select 1 ${during("block")} limit 1) = 1
    ) as ends`.execute(db);
  return [rows[0]?.first ?? 0, rows[0]?.last ?? 0];
}
