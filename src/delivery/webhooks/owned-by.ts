import { type Expression, type SqlBool, sql } from "kysely";
import type { Scope } from "../../accounts/actor.ts";

/** Narrower than `inScope`: a client's webhooks and deliveries are hidden from its lab too. */
export function ownedBy({ labId, clientId }: Scope): Expression<SqlBool> {
  return clientId === null
    ? sql`lab_id = ${labId} and client_id is null`
    : sql`lab_id = ${labId} and client_id = ${clientId}`;
}
