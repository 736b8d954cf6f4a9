import { type Expression, type SqlBool, sql } from "kysely";
import { audienceOf, type Scope } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";

/** A little over a page: fewer rows than this are cheap to read whole. */
const FEW_ROWS = 128;

type Listed = "orders" | "samples";

/** The column that says when a record last changed, as far as the caller may know. */
export function modifiedColumn(scope: Scope): "last_modified" | "client_modified" {
  return audienceOf(scope) === "lab" ? "last_modified" : "client_modified";
}

/** What filtering orders and samples has in common. `equal` holds the wanted value of indexed columns. */
export async function commonFilters(
  db: Db,
  scope: Scope,
  table: Listed,
  since: string | undefined,
  equal: Record<string, string | number | undefined>,
): Promise<Expression<SqlBool>[]> {
  const conditions = Object.entries(equal).flatMap(([column, value]) =>
    value === undefined ? [] : sql<SqlBool>`${sql.ref(`${table}.${column}`)} = ${value}`,
  );
  if (since === undefined) return conditions;

  // The last-modified index is best for a recent time and worst for an old one, and the planner cannot tell
  // which it has. So `|| ''` hides the index from it, and we query the index ourselves. A change that the
  // client sees updates both timestamps, so the lab's timestamp finds them all.
  conditions.push(sql`${sql.ref(`${table}.${modifiedColumn(scope)}`)} || '' >= ${since}`);
  const changed = await ofLab(db, scope.labId)
    .selectFrom(table as "orders")
    .select("seq")
    .where("last_modified", ">=", since)
    .orderBy("last_modified")
    .limit(FEW_ROWS)
    .execute();
  return changed.length < FEW_ROWS
    ? [
        ...conditions,
        amongSeqs(
          table,
          changed.map(({ seq }) => seq),
        ),
      ]
    : conditions;
}

export function amongSeqs(table: Listed, seqs: readonly number[]): Expression<SqlBool> {
  return sql`${sql.ref(`${table}.seq`)} in (${sql.raw(seqs.map(Number).join() || "0")})`;
}
