import { type Expression, type SqlBool, sql } from "kysely";

export function hasTag(tags: readonly string[]): Expression<SqlBool> {
  return isOneOf("regulator_sample_id", tags);
}

export function hasFormerId(ids: readonly string[]): Expression<SqlBool> {
  return isOneOf("former_id", ids);
}

/** In any letter case. The condition is written as the column's index is, so that the planner uses it. */
function isOneOf(name: "regulator_sample_id" | "former_id", values: readonly string[]): Expression<SqlBool> {
  const column = sql.ref(`samples.${name}`);
  const wanted = sql.join(values.map((value) => sql`upper(${value})`));
  return sql`(${column} is not null and upper(${column}) in (${wanted}))`;
}
