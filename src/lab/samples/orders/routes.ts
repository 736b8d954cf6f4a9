import { z } from "zod";
import { jsonField } from "../../../platform/forms/json.ts";
import { pageAnswer, pageFields } from "../../../platform/forms/paging.ts";
import { boolean, commaSeparated } from "../../../platform/forms/scalars.ts";
import { recordId } from "../../../platform/forms/text.ts";
import { ETAG } from "../../../platform/http/envelope.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { forBoth, type Side } from "../../../platform/http/sides.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { PLACED } from "../../../rules/samples/order-statuses.ts";
import type { Links } from "../../attachments/links.ts";
import { warningsAnswer, warningsOfList } from "../desk/warnings.ts";
import { etagOfOrder } from "../etag.ts";
import { samplesOfOrder } from "../sample-rows.ts";
import { editOrder, previousComments } from "./change-order.ts";
import { ownOrderRoutes } from "./client-routes.ts";
import { createOrder } from "./create-order.ts";
import { clientOrderFilters, getOrder, labOrderFilters, listOrders } from "./order-queries.ts";
import { clientOrderSchema, labOrderSchema, type NewOrder, orderEditFields } from "./order-schema.ts";
import { listedOrderView, ORDER_SCHEMAS, orderView, settledOrder } from "./order-view.ts";

const labAnswer = { order: ORDER_SCHEMAS.lab.whole };

async function placeOrder(change: Change, sent: NewOrder, links: Links) {
  const order = await createOrder(change, sent);
  const warnings = await warningsOfList(change, await samplesOfOrder(change.db, order));
  return { order: await settledOrder(change, order, links), warnings };
}

function readRoutes({ audience, root, own, tagFor }: Side): Route[] {
  const common = {
    method: "GET",
    tag: tagFor("Orders"),
    permission: "read",
  } as const;
  return [
    route({
      ...common,
      name: `list${own}Orders`,
      path: `${root}/orders`,
      summary: "List orders",
      query: { ...(audience === "lab" ? labOrderFilters : clientOrderFilters), ...pageFields },
      answer: { orders: z.array(ORDER_SCHEMAS[audience].listed), ...pageAnswer },
      async handle({ db, caller, query, services }) {
        const { items, paging } = await listOrders(db, caller, query);
        return { orders: items.map((order) => listedOrderView(order, caller, services.links)), ...paging };
      },
    }),
    route({
      ...common,
      name: `get${own}Order`,
      path: `${root}/order/{id}`,
      summary: "Read an order, with its samples",
      params: { id: recordId },
      answer: { order: ORDER_SCHEMAS[audience].whole },
      async handle({ db, caller, params, services }) {
        const order = await getOrder(db, caller, params.id);
        // Read before the samples, so that the ETag is never newer than they are.
        const tag = audience === "lab" && { [ETAG]: await etagOfOrder(db, order) };
        return { order: await orderView(db, order, caller, services.links), ...tag };
      },
    }),
  ];
}

export const orderRoutes: Route[] = [
  route({
    name: "createOrder",
    method: "POST",
    path: "/v0/labs/order",
    tag: "Orders",
    summary: "Create an order with its samples",
    permission: "orders.write",
    form: { order: jsonField(labOrderSchema, "The order, as JSON") },
    answer: { ...labAnswer, ...warningsAnswer },
    handle: ({ write, form, services }) => write((change) => placeOrder(change, form.order, services.links)),
  }),
  ...forBoth(readRoutes),
  route({
    name: "editOrder",
    method: "PATCH",
    path: "/v0/labs/order/{id}",
    tag: "Orders",
    summary: "Edit an order",
    permission: "orders.write",
    params: { id: recordId },
    form: {
      ...orderEditFields,
      ...previousComments,
      paid: boolean.describe("Ends the hold of a client who has `hold_until_paid`").optional(),
    },
    answer: labAnswer,
    handle: ({ write, params, form, services }) =>
      write(async (change) => ({
        order: await settledOrder(change, await editOrder(change, params.id, form), services.links),
      })),
  }),
  route({
    name: "markOrdersPaid",
    method: "POST",
    path: "/v0/labs/orders/paid",
    tag: "Orders",
    summary: "Mark several orders as paid",
    description: "Up to 100, all or none. Results that wait only for payment are released.",
    permission: "orders.write",
    form: { order_ids: commaSeparated(recordId), paid: boolean.describe("True by default").optional() },
    answer: { order_ids: z.array(z.string()).describe("Those that changed") },
    handle: ({ write, form: { order_ids, paid = true } }) =>
      write(async (change) => {
        const changed: string[] = [];
        for (const id of order_ids) {
          if (Boolean((await getOrder(change.db, change, id)).paid) === paid) continue;
          changed.push((await editOrder(change, id, { paid })).id);
        }
        return { order_ids: changed };
      }),
  }),
  route({
    name: "createOwnOrder",
    method: "POST",
    path: "/v0/clients/order",
    tag: "For clients",
    summary: "Place an order",
    permission: "orders.write",
    form: { order: jsonField(clientOrderSchema, "The order, as JSON") },
    answer: { order: ORDER_SCHEMAS.client.whole, ...warningsAnswer },
    handle: ({ write, form, services }) =>
      write(async (change) => {
        const client_id = form.order.client_id ?? change.clientId ?? 0;
        return placeOrder(change, { ...form.order, client_id, status_id: PLACED }, services.links);
      }),
  }),
  ...ownOrderRoutes,
];
