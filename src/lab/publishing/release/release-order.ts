import { invalidFields } from "../../../platform/api-error.ts";
import { fromJson, toFlag, toJson } from "../../../platform/database/json.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { getClient } from "../../accounts/clients.ts";
import { requireUnchangedOrder } from "../../samples/etag.ts";
import { type Holds, touchHeld } from "../../samples/holds.ts";
import { getOrder, saveOrder } from "../../samples/orders/order-queries.ts";
import { samplesOfOrder, saveSample } from "../../samples/sample-rows.ts";
import type { OrderRow } from "../../samples/tables.ts";
import { isHeldBy } from "./release.ts";

export async function holdOrder(
  change: Change,
  id: string,
  reason: string,
  message: string | null,
  ifMatch?: string,
): Promise<OrderRow> {
  await requireUnchangedOrder(change.db, await getOrder(change.db, change, id), ifMatch);
  change.audit({ action: "order.held", id, reason, details: { message } });
  await touchHeld(change, { order_id: id });
  return saveOrder(change, id, { hold: toJson({ reason, message }) }, "lab");
}

/** A person's hold and the wait for payment end for the order. A reason lets the present versions go unfiled. */
export async function releaseOrder(
  change: Change,
  id: string,
  reason: string | null,
  ifMatch?: string,
): Promise<OrderRow> {
  const order = await getOrder(change.db, change, id);
  await requireUnchangedOrder(change.db, order, ifMatch);
  const { hold_until_paid } = await getClient(change.db, change, order.client_id);
  const isUnpaid = hold_until_paid === 1 && !order.paid && !order.released_unpaid;
  const unfiled = (await samplesOfOrder(change.db, order)).filter(
    (sample) => isHeldBy(sample, "filing") && !sample.suspended,
  );
  if (!order.hold && !isUnpaid) {
    if (unfiled.length === 0) return order;
    if (!reason)
      throw invalidFields({ reason: ["Say why the client may have these results before the state."] });
  }

  const before_filing = reason ? unfiled : [];
  const details = { unpaid: isUnpaid, before_filing: before_filing.map((sample) => sample.id) };
  change.audit({ action: "order.released", id, reason, details });
  for (const sample of before_filing) {
    const holds = sample.holds && toJson<Holds>({ ...fromJson(sample.holds), before_filing: true });
    await saveSample(change, sample, { holds }, "lab");
  }
  await touchHeld(change, { order_id: id });
  return saveOrder(
    change,
    id,
    { hold: null, released_unpaid: order.released_unpaid || toFlag(isUnpaid) },
    "lab",
  );
}
