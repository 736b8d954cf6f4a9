import { type Expression, type SqlBool, sql } from "kysely";
import type { Scope } from "../../../platform/actor.ts";
import { fromJson } from "../../../platform/database/json.ts";
import type { Purpose } from "../../../rules/samples/fields.ts";
import type { SampleRow } from "../tables.ts";

export const LAB_ONLY_PURPOSE = "Only the lab can make a sample a proficiency test.";

/** It tests the lab and no product, so it is never billed or filed. */
export function isProficiency({ fields }: Pick<SampleRow, "fields">): boolean {
  return fromJson(fields).purpose === "proficiency";
}

/** The samples that are billed and filed: neither historic ones nor proficiency tests. `table` may be an alias. */
export function isClientWork(table: "samples" | "s"): Expression<SqlBool> {
  const [formerId, fields] = [sql.ref(`${table}.former_id`), sql.ref(`${table}.fields`)];
  return sql`(${formerId} is null and ${fields} not like '%"purpose":"proficiency"%')`;
}

/** A client could otherwise take its own sample off the bill. */
export function claimsProficiency({ clientId }: Scope, purpose: Purpose | null | undefined): boolean {
  return clientId !== null && purpose === "proficiency";
}
