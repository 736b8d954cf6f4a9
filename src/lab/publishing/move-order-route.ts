import { z } from "zod";
import { clearable, longText, recordId } from "../../platform/forms/text.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { type OrderAction, TRANSITIONS } from "../../rules/samples/order-statuses.ts";
import { skippedAtReceipt } from "../samples/desk/receive.ts";
import { warningsAnswer } from "../samples/desk/warnings.ts";
import { requireUnchangedOrder } from "../samples/etag.ts";
import { moveOrder } from "../samples/orders/change-order.ts";
import { getOrder } from "../samples/orders/order-queries.ts";
import { ORDER_SCHEMAS, settledOrder } from "../samples/orders/order-view.ts";
import { completeOrder } from "./complete-order.ts";
import { sampleCheckSchema } from "./hold.ts";
import { reasonFields } from "./publish-fields.ts";

/** Here, and not with the other routes of orders, since `complete` publishes. */
export const moveOrderRoute: Route = route({
  name: "moveOrder",
  method: "POST",
  path: "/v0/labs/order/{id}/status/{action}",
  tag: "Orders",
  summary: "Change an order's status",
  description:
    "`complete` also publishes every sample's drafts, so it needs the right to publish. To publish exactly what you reviewed, send the order's `ETag`, which moves with each of its samples.",
  conditional: true,
  permission: "orders.write",
  params: { id: recordId, action: z.enum(Object.keys(TRANSITIONS) as OrderAction[]) },
  form: {
    message: clearable(longText).describe("Shown to the client, and kept in the audit trail").optional(),
    ...reasonFields,
  },
  answer: {
    order: ORDER_SCHEMAS.lab.whole,
    checks: z.array(sampleCheckSchema).optional().describe("After `complete`: the checks that were open"),
    warnings: warningsAnswer.warnings
      .optional()
      .describe("After `verify`: the samples that it did not receive"),
  },
  handle: ({ write, params, form, ifMatch, services: { links } }) =>
    write(async (change) => {
      await requireUnchangedOrder(change.db, await getOrder(change.db, change, params.id), ifMatch);
      const message = form.message ?? null;
      const { order, ...published } =
        params.action === "complete"
          ? await completeOrder(change, links, params.id, message, form)
          : { order: await moveOrder(change, params.id, params.action, message) };
      const skipped = params.action === "verify" && { warnings: await skippedAtReceipt(change.db, order) };
      return { order: await settledOrder(change, order, links), ...published, ...skipped };
    }),
});
