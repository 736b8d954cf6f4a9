import type { z } from "zod";
import { audienceOf, type Scope } from "../accounts/actor.ts";
import { inScope } from "../accounts/in-scope.ts";
import { notFound } from "../api-error.ts";
import { type Page, type PageQuery, readPage } from "../fields/paging.ts";
import { idFrom, integer, timestamp } from "../fields/scalars.ts";
import { shortText } from "../fields/text.ts";
import type { Db } from "../storage/database.ts";
import type { OrderRow } from "../storage/tables/orders.ts";
import type { Change } from "../writing/change.ts";
import { ORDER_STATUSES, type OrderStatusId } from "./statuses.ts";

export const clientOrderFilters = {
  status_id: idFrom(ORDER_STATUSES, "/v0/orderstatuses").optional(),
  client_id: integer.optional(),
  modified_since_time: timestamp.describe("Changed at or after this time").optional(),
};

export const labOrderFilters = { ...clientOrderFilters, lims_id: shortText.optional() };

type OrderFilters = z.output<z.ZodObject<typeof labOrderFilters>>;

/** The column that says when a record last changed, as far as the caller may know. */
export function modifiedColumn(scope: Scope): "last_modified" | "client_modified" {
  return audienceOf(scope) === "lab" ? "last_modified" : "client_modified";
}

export async function getOrder(db: Db, scope: Scope, id: string): Promise<OrderRow> {
  const order = await db
    .selectFrom("orders")
    .selectAll()
    .where(inScope("orders", scope))
    .where("id", "=", id)
    .executeTakeFirst();
  if (!order) throw notFound("order");
  return order;
}

export function listOrders(db: Db, scope: Scope, filters: OrderFilters & PageQuery): Promise<Page<OrderRow>> {
  const { status_id, client_id, lims_id, modified_since_time } = filters;
  let query = db.selectFrom("orders").selectAll().where(inScope("orders", scope));
  if (status_id !== undefined) query = query.where("status_id", "=", status_id as OrderStatusId);
  if (client_id !== undefined) query = query.where("client_id", "=", client_id);
  if (lims_id !== undefined) query = query.where("lims_id", "=", lims_id);
  if (modified_since_time !== undefined)
    query = query.where(modifiedColumn(scope), ">=", modified_since_time);
  return readPage(query, "seq", (order) => order.seq, filters);
}

/** Stores changed columns and moves the order's `last_modified`: the client's too, if it can see the change. */
export function saveOrder(
  change: Change,
  id: string,
  columns: Partial<OrderRow>,
  seenBy: "lab" | "both",
): Promise<OrderRow> {
  return change.db
    .updateTable("orders")
    .set({ ...columns, last_modified: change.now, ...(seenBy === "both" && { client_modified: change.now }) })
    .where("lab_id", "=", change.labId)
    .where("id", "=", id)
    .returningAll()
    .executeTakeFirstOrThrow();
}
