import { type Expression, type SqlBool, sql } from "kysely";

/** The condition that a sample has one of these tags, in any letter case. It is written as its index is. */
export function hasTag(tags: readonly string[]): Expression<SqlBool> {
  const wanted = sql.join(tags.map((tag) => sql`upper(${tag})`));
  return sql`(samples.regulator_sample_id is not null and upper(samples.regulator_sample_id) in (${wanted}))`;
}

/** The same for a historic sample's former id. */
export function hasFormerId(ids: readonly string[]): Expression<SqlBool> {
  const wanted = sql.join(ids.map((id) => sql`upper(${id})`));
  return sql`(samples.former_id is not null and upper(samples.former_id) in (${wanted}))`;
}
