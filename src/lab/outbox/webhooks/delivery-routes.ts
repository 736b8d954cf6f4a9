import { z } from "zod";
import { pageAnswer, pageFields } from "../../../platform/forms/paging.ts";
import { integer } from "../../../platform/forms/scalars.ts";
import { shortText } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import type { Side } from "../../../platform/http/sides.ts";
import { MESSAGE_TYPES } from "../../../rules/event-types.ts";
import { attemptsOf } from "../queue/attempts.ts";
import { DELIVERY_STATES } from "../queue/states.ts";
import { getDelivery, listDeliveries, resendDelivery, resendFailed, sendTestMessage } from "./deliveries.ts";
import { deliveryDetailSchema, deliveryDetailView, deliverySchema, deliveryView } from "./delivery-views.ts";
import { seesWholeUrls } from "./views.ts";

const params = { id: integer };

export function deliveryRoutes({ root, own, tagFor }: Side): Route[] {
  const tag = tagFor("Webhooks");
  return [
    route({
      name: `test${own}Webhook`,
      method: "POST",
      path: `${root}/webhook/{id}/test`,
      tag,
      summary: "Queue a test message for a webhook",
      permission: "settings.manage",
      params,
      answer: { delivery: deliverySchema },
      handle: ({ write, params }) =>
        write(async (change) => ({ delivery: deliveryView(await sendTestMessage(change, params.id)) })),
    }),
    route({
      name: `resend${own}FailedDeliveries`,
      method: "POST",
      path: `${root}/webhook/{id}/resend`,
      tag,
      summary: "Send all of a webhook's failed deliveries again",
      permission: "settings.manage",
      params,
      answer: { resent: z.int() },
      handle: ({ write, params }) =>
        write(async (change) => ({ resent: await resendFailed(change, params.id) })),
    }),
    route({
      name: `list${own}Deliveries`,
      method: "GET",
      path: `${root}/deliveries`,
      tag,
      summary: "List deliveries",
      permission: "read",
      query: {
        webhook_id: integer.optional(),
        state: z.enum(DELIVERY_STATES).optional(),
        type: z.enum(MESSAGE_TYPES).optional(),
        sample_id: shortText.optional(),
        ...pageFields,
      },
      answer: { deliveries: z.array(deliverySchema), ...pageAnswer },
      async handle({ db, caller, query }) {
        const { items, paging } = await listDeliveries(db, caller, query);
        return { deliveries: items.map(deliveryView), ...paging };
      },
    }),
    route({
      name: `get${own}Delivery`,
      method: "GET",
      path: `${root}/delivery/{id}`,
      tag,
      summary: "Read a delivery, with its body and every attempt",
      permission: "read",
      params,
      answer: { delivery: deliveryDetailSchema },
      async handle({ db, caller, params }) {
        const delivery = await getDelivery(db, caller, params.id);
        const attempts = await attemptsOf(db, delivery);
        // A receiver's error page often repeats its URL, secret parts and all.
        const shown = seesWholeUrls(caller.actor)
          ? attempts
          : attempts.map((each) => ({ ...each, response: null }));
        return { delivery: deliveryDetailView(delivery, shown) };
      },
    }),
    route({
      name: `resend${own}Delivery`,
      method: "POST",
      path: `${root}/delivery/{id}/resend`,
      tag,
      summary: "Send a delivery again now",
      permission: "settings.manage",
      params,
      answer: { delivery: deliverySchema },
      handle: ({ write, params }) =>
        write(async (change) => ({ delivery: deliveryView(await resendDelivery(change, params.id)) })),
    }),
  ];
}
