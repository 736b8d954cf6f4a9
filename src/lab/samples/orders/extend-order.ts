import { invalidFields } from "../../../platform/api-error.ts";
import { refuseErrors } from "../../../platform/forms/read-fields.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { addSamples } from "../add-samples.ts";
import { eventAbout } from "../events.ts";
import type { OrderRow, SampleRow } from "../tables.ts";
import { checkSamples, clientFaults } from "./order-faults.ts";
import { getOrder, saveOrder } from "./order-queries.ts";
import { MAX_SAMPLES, type NewSample } from "./order-schema.ts";
import { requireEditable } from "./status-guards.ts";

/** Adds late samples to an order. They wait to be received, whatever the order's status. */
export async function extendOrder(
  change: Change,
  id: string,
  sent: readonly NewSample[],
): Promise<{ order: OrderRow; added: SampleRow[] }> {
  const order = await makeRoom(change, id, sent.length);
  const { packages, faults } = await checkSamples(change, order, sent);
  refuseErrors({ ...(await clientFaults(change, order.client_id)), ...faults });
  const added = await addSamples(change, order, sent, packages, null);
  for (const sample of added) change.emit({ type: "sample.added", ...eventAbout(sample) });
  return { order, added };
}

/** Adds the new samples to the order's count before they are inserted. */
export async function makeRoom(change: Change, id: string, count: number): Promise<OrderRow> {
  const before = await getOrder(change.db, change, id);
  requireEditable(before.status_id);
  const sample_count = before.sample_count + count;
  if (sample_count > MAX_SAMPLES)
    throw invalidFields({ samples: [`An order holds at most ${MAX_SAMPLES} samples. Make another order.`] });
  const changes = { sample_count: { from: before.sample_count, to: sample_count } };
  change.audit({ action: "order.samples_added", id, changes });
  return saveOrder(change, id, { sample_count }, "both");
}
