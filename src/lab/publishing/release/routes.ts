import { clearable, filled, longText, recordId } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { ORDER_SCHEMAS, settledOrder } from "../../samples/orders/order-view.ts";
import { optionalReason } from "../publish-fields.ts";
import { holdOrder, releaseOrder } from "./release-order.ts";

const common = {
  method: "POST",
  tag: "Orders",
  conditional: true,
  permission: "results.publish",
  params: { id: recordId },
  answer: { order: ORDER_SCHEMAS.lab.whole },
} as const;

export const releaseRoutes: Route[] = [
  route({
    ...common,
    name: "holdOrder",
    path: "/v0/labs/order/{id}/hold",
    summary: "Keep an order's results from its client",
    description: "It holds what is published from now on, and takes back nothing that was released.",
    form: {
      reason: filled(longText).describe("For the lab alone"),
      message: clearable(longText).describe("Shown to the client on each sample that is held").optional(),
    },
    handle: ({ write, params, form: { reason, message = null }, ifMatch, services }) =>
      write(async (change) => {
        const order = await holdOrder(change, params.id, reason, message, ifMatch);
        return { order: await settledOrder(change, order, services.links) };
      }),
  }),
  route({
    ...common,
    name: "releaseOrder",
    path: "/v0/labs/order/{id}/release",
    summary: "Release an order's results to its client",
    description:
      "Ends a person's hold, and the order's wait for payment. To release exactly the versions that you saw, send the order's `ETag`.",
    form: {
      reason: optionalReason
        .describe("Also releases the versions that now wait to be filed with the state")
        .optional(),
    },
    handle: ({ write, params, form, ifMatch, services }) =>
      write(async (change) => {
        const order = await releaseOrder(change, params.id, form.reason || null, ifMatch);
        return { order: await settledOrder(change, order, services.links) };
      }),
  }),
];
