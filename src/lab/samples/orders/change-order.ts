import { requirePermission } from "../../../platform/actor.ts";
import { ApiError } from "../../../platform/api-error.ts";
import { toFlag } from "../../../platform/database/json.ts";
import { refuseErrors } from "../../../platform/forms/read-fields.ts";
import { clearable, longText } from "../../../platform/forms/text.ts";
import { changesBetween, isEmpty } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { listed } from "../../../rules/results/remarks.ts";
import {
  actionsFrom,
  COMPLETED,
  IN_PROGRESS,
  type OrderAction,
  TRANSITIONS,
} from "../../../rules/samples/order-statuses.ts";
import { noteCorrectedReceipt, noteReceipt } from "../desk/note-receipt.ts";
import { today } from "../details/dates.ts";
import { frozenPriority, priorityFaults, priorityIdOf } from "../details/priority.ts";
import { touchHeld } from "../holds.ts";
import { editedBy } from "../review-columns.ts";
import { awaitsReceipt, samplesOfOrder, saveSample } from "../sample-rows.ts";
import type { OrderRow, SampleRow } from "../tables.ts";
import { licenseFaults } from "./order-faults.ts";
import { getOrder, saveOrder } from "./order-queries.ts";
import { ownOrderFields } from "./order-schema.ts";
import { invalidOrderStatus, requireEditable, requireNotHistoric } from "./status-guards.ts";

export const previousComments = {
  previous_comments: clearable(longText)
    .describe("The comments as you read them. If they have changed since, the edit gets 412")
    .optional(),
};

type OrderEdit = Partial<
  Pick<OrderRow, "lims_id" | "comments" | "po_number" | "license_id" | "priority_id"> & {
    previous_comments: string | null;
    paid: boolean;
  }
>;

export async function editOrder(
  change: Change,
  id: string,
  { previous_comments, ...edit }: OrderEdit,
): Promise<OrderRow> {
  const order = await getOrder(change.db, change, id);
  const changes = changesBetween({ ...order, paid: order.paid === 1 }, edit);
  if (isEmpty(changes)) return order;
  if (changes.comments && previous_comments !== undefined && previous_comments !== order.comments) {
    throw new ApiError(412, "precondition_failed", "The comments have changed since you read them.");
  }
  refuseErrors({
    ...(changes.license_id && (await licenseFaults(change, order.client_id, edit.license_id))),
    ...(await priorityFaults(change, edit.priority_id, order.priority_id)),
  });
  change.audit({ action: "order.edited", id, changes });
  if (changes.paid) await touchHeld(change, { order_id: id });
  const seenBy = Object.keys(changes).some((name) => name in ownOrderFields) ? "both" : "lab";
  const saved = await saveOrder(change, id, { ...edit, paid: toFlag(edit.paid ?? order.paid === 1) }, seenBy);
  if (changes.license_id || changes.priority_id) await passOnToSamples(change, order, saved);
  return saved;
}

/** Another license leaves a certificate outdated. Work that is finished is not made a rush afterwards. */
async function passOnToSamples(change: Change, before: OrderRow, order: OrderRow): Promise<void> {
  const samples = await samplesOfOrder(change.db, order);
  samples.forEach(requireNotHistoric);
  requireEditable(order.status_id);
  const priority = await frozenPriority(change, order.priority_id);
  const changes = changesBetween(before, { priority_id: order.priority_id });
  for (const sample of samples) {
    const follows =
      !isEmpty(changes) && priorityIdOf(sample) === before.priority_id && !(priority && sample.finished_at);
    if (follows) change.audit({ action: "sample.edited", id: sample.id, changes });
    else if (order.license_id === before.license_id) continue;
    await saveSample(change, sample, { ...(follows && { priority }), ...editedBy(change, sample) }, "both");
  }
}

/** Changes the status alone. `completeOrder` also publishes. */
export async function moveOrder(
  change: Change,
  id: string,
  action: OrderAction,
  message: string | null,
): Promise<OrderRow> {
  const before = await getOrder(change.db, change, id);
  // Reopening a completed order needs the same permission as completing it.
  if (before.status_id === COMPLETED && (action === "revise" || action === "cancel"))
    requirePermission(change.actor, "results.publish");
  if (action === "verify" && before.status_id === IN_PROGRESS) {
    const waiting = (await samplesOfOrder(change.db, before)).filter(awaitsReceipt);
    if (waiting.length > 0) return receiveRest(change, before, waiting, message);
  }
  const possible = actionsFrom(before.status_id);
  if (!possible.includes(action))
    throw invalidOrderStatus(
      before.status_id,
      `Someone may have moved it meanwhile. From there you can ${possible.join(" or ")} it.`,
    );
  if (action === "cancel") requireNoCertificate(await samplesOfOrder(change.db, before));
  return setStatus(change, before, action, message, (sample) => dayTakenIn(change, sample, action));
}

/** Canceling takes nothing from the client, so it would leave a certificate out that nobody looks after. */
function requireNoCertificate(samples: readonly SampleRow[]): void {
  const current = samples.flatMap(({ id, published_version }) => (published_version === null ? [] : id));
  if (current.length === 0) return;
  const message = `An order cannot be canceled while it has a current certificate. The lab must first withdraw ${listed(current)}.`;
  throw new ApiError(400, "invalid_order_status", message);
}

/** Moves a Placed order to In Progress for its first sample, and receives none. */
export async function startOrder(change: Change, id: string): Promise<void> {
  await setStatus(
    change,
    await getOrder(change.db, change, id),
    "verify",
    null,
    (sample) => sample.verified_on,
  );
}

async function receiveRest(
  change: Change,
  order: OrderRow,
  waiting: readonly SampleRow[],
  message: string | null,
): Promise<OrderRow> {
  const late = waiting.filter(({ gone }) => !gone);
  for (const sample of late) {
    await saveSample(change, sample, { verified_on: today(change) }, "both");
    change.audit({ action: "sample.received", id: sample.id, reason: message });
  }
  await noteReceipt(change, late, {});
  return saveOrder(change, order.id, message === null ? {} : { status_message: message }, "both");
}

async function setStatus(
  change: Change,
  before: OrderRow,
  action: OrderAction,
  message: string | null,
  dayOf: (sample: SampleRow) => string | null,
): Promise<OrderRow> {
  const { id } = before;
  const status_id = TRANSITIONS[action].to;
  const columns: Partial<OrderRow> = {
    status_id,
    status_message: message,
    completed_at: action === "complete" ? change.now : null,
  };
  if (action === "verify") columns.verified_at = before.verified_at ?? change.now;
  if (action === "unverify") columns.verified_at = null;
  const order = await saveOrder(change, id, columns, "both");
  change.audit({
    action: "order.status_changed",
    id,
    changes: changesBetween(before, { status_id }),
    reason: message,
    details: { action },
  });
  change.emit({
    type: "order.status_changed",
    clientId: order.client_id,
    data: { order_id: id, status: status_id },
  });

  const arrived: SampleRow[] = [];
  for (const sample of await samplesOfOrder(change.db, order)) {
    const verified_on = dayOf(sample);
    const saved = await saveSample(change, sample, { order_status_id: status_id, verified_on }, "both");
    if (verified_on !== null && sample.verified_on === null) arrived.push(saved);
    await noteCorrectedReceipt(change, sample, saved);
  }
  await noteReceipt(change, arrived, "with_order");
  return order;
}

/** A day of receipt is never overwritten. Only `unverify` clears it, and not once it has been published. */
function dayTakenIn(change: Change, sample: SampleRow, action: OrderAction): string | null {
  if (action === "verify" && sample.rejection === null && !sample.gone)
    return sample.verified_on ?? today(change);
  return action === "unverify" && sample.publication_count === 0 ? null : sample.verified_on;
}
