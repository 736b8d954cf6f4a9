import { z } from "zod";
import { pageAnswer, pageFields } from "../../../../platform/forms/paging.ts";
import { integer } from "../../../../platform/forms/scalars.ts";
import { shortText } from "../../../../platform/forms/text.ts";
import { type Route, route } from "../../../../platform/http/route.ts";
import { getLab } from "../../../accounts/labs.ts";
import { ORDER_SCHEMAS, settledOrder } from "../../../samples/orders/order-view.ts";
import { connect, refuseOnMetrcError } from "../connection.ts";
import { manifestSchema, settingsSchema } from "../schemas.ts";
import { getSettings, settingsView } from "../settings.ts";
import {
  getManifest,
  listManifests,
  liveOrderId,
  manifestView,
  orderManifest,
  saveManifest,
} from "./manifests.ts";
import { pollManifests, readPackages } from "./poll.ts";

const tag = "Metrc";

export const manifestRoutes: Route[] = [
  route({
    name: "listManifests",
    method: "GET",
    path: "/v0/labs/metrc/manifests",
    tag,
    summary: "List incoming manifests",
    permission: "read",
    query: { order_id: shortText.optional(), ...pageFields },
    answer: { manifests: z.array(manifestSchema), ...pageAnswer },
    async handle({ db, caller, query }) {
      const { items, paging } = await listManifests(db, caller.labId, query);
      return { manifests: items.map(manifestView), ...paging };
    },
  }),
  route({
    name: "pollManifests",
    method: "POST",
    path: "/v0/labs/metrc/manifests/poll",
    tag,
    summary: "Read manifests from Metrc now",
    description: "`poll_error` says why if that failed.",
    permission: "orders.write",
    answer: { metrc: settingsSchema },
    async handle({ db, caller, services }) {
      await connect(services, caller.labId).catch(refuseOnMetrcError);
      await pollManifests(services, caller.labId, { retryAfterMs: 0 });
      return { metrc: settingsView(await getSettings(db, caller.labId), await getLab(db, caller)) };
    },
  }),
  route({
    name: "orderManifest",
    method: "POST",
    path: "/v0/labs/metrc/manifest/{id}/order",
    tag,
    summary: "Make a manifest's order",
    description: "A second call answers with the same order, unless that was canceled.",
    permission: "orders.write",
    params: { id: integer },
    form: { client_id: integer.describe("By default, the client that has the sender's license").optional() },
    answer: {
      order: ORDER_SCHEMAS.lab.whole,
      warnings: z.array(z.object({ code: z.string(), message: z.string() })),
    },
    async handle({ db, caller, write, params, form, services }) {
      const manifest = await getManifest(db, caller.labId, params.id);
      const { problem, delivery_id, base_url } = manifest;
      // Metrc may show the packages by now: once the transfer is accepted, or the user has the permission.
      const reread =
        problem && !liveOrderId(manifest)
          ? await connect(services, caller.labId)
              .then((metrc) => (metrc.baseUrl === base_url ? readPackages(metrc, delivery_id) : null))
              .catch(refuseOnMetrcError)
          : null;
      return write(async (change) => {
        if (reread) await saveManifest(change, params.id, reread);
        const { order, warnings } = await orderManifest(change, params.id, form.client_id);
        return { order: await settledOrder(change, order, services.links), warnings };
      });
    },
  }),
];
