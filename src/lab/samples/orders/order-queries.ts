import type { z } from "zod";
import type { Scope } from "../../../platform/actor.ts";
import { notFound } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { inScope, ofLab } from "../../../platform/database/scoped.ts";
import { type Page, type PageQuery, readPage } from "../../../platform/forms/paging.ts";
import { idFrom, integer, timestamp } from "../../../platform/forms/scalars.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { ORDER_STATUSES } from "../../../rules/samples/order-statuses.ts";
import { scannedId } from "../details/field-schemas.ts";
import type { OrderRow } from "../tables.ts";
import { commonFilters } from "./common-filters.ts";

export const clientOrderFilters = {
  status_id: idFrom(ORDER_STATUSES, "/v0/orderstatuses").optional(),
  client_id: integer.optional(),
  modified_since_time: timestamp.describe("Changed at or after this time").optional(),
};

export const labOrderFilters = { ...clientOrderFilters, lims_id: scannedId.optional() };

type OrderFilters = z.output<z.ZodObject<typeof labOrderFilters>>;

export function getOrder(db: Db, scope: Scope, id: string): Promise<OrderRow> {
  return inScope(db, scope)
    .selectFrom("orders")
    .selectAll()
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("order"));
}

export async function listOrders(
  db: Db,
  scope: Scope,
  filters: OrderFilters & PageQuery,
): Promise<Page<OrderRow>> {
  const { status_id, client_id, lims_id } = filters;
  const conditions = await commonFilters(db, scope, "orders", filters.modified_since_time, {
    lims_id,
    client_id,
    status_id,
  });
  const query = inScope(db, scope)
    .selectFrom("orders")
    .selectAll()
    .where((where) => where.and(conditions));
  return readPage(query, "seq", (order) => order.seq, filters);
}

/** Stores changed columns and moves the order's `last_modified`: the client's too, if it can see the change. */
export function saveOrder(
  change: Change,
  id: string,
  columns: Partial<OrderRow>,
  seenBy: "lab" | "both",
): Promise<OrderRow> {
  return ofLab(change.db, change.labId)
    .updateTable("orders")
    .set({ ...columns, last_modified: change.now, ...(seenBy === "both" && { client_modified: change.now }) })
    .where("id", "=", id)
    .returningAll()
    .executeTakeFirstOrThrow();
}
