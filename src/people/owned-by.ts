import { type Expression, type SqlBool, sql } from "kysely";
import type { Scope } from "../accounts/actor.ts";
import { inScope } from "../accounts/in-scope.ts";

/** Narrower than `inScope`: a lab's own people or keys, without those of its clients. */
export function ownedBy(table: "people" | "api_keys", owner: Scope): Expression<SqlBool> {
  const scoped = inScope(table, owner);
  return owner.clientId === null ? sql`${scoped} and ${sql.ref(`${table}.client_id`)} is null` : scoped;
}
