import { toJson } from "../../../platform/database/json.ts";
import { refuseErrors } from "../../../platform/forms/read-fields.ts";
import { changesBetween } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { IN_PROGRESS, PLACED } from "../../../rules/samples/order-statuses.ts";
import { industryOf } from "../../../rules/samples/taxonomy-names.ts";
import { addSamples } from "../add-samples.ts";
import { noteReceipt } from "../desk/note-receipt.ts";
import { today } from "../details/dates.ts";
import { priorityFaults } from "../details/priority.ts";
import type { OrderRow } from "../tables.ts";
import { checkSamples, clientFaults, licenseFaults } from "./order-faults.ts";
import type { NewOrder } from "./order-schema.ts";

export async function createOrder(change: Change, sent: NewOrder): Promise<OrderRow> {
  const { db, lab, now } = change;
  const industry_id = industryOf(sent.samples[0]?.type_id).id;
  const {
    client_id,
    lims_id = null,
    comments = null,
    po_number = null,
    license_id = null,
    priority_id = null,
  } = sent;
  const details = { lims_id, comments, po_number, license_id, priority_id };
  const { packages, faults } = await checkSamples(
    change,
    { client_id, industry_id, priority_id },
    sent.samples,
  );
  refuseErrors({
    ...(await clientFaults(change, client_id)),
    ...(await licenseFaults(change, client_id, license_id)),
    ...(await priorityFaults(change, priority_id)),
    ...faults,
  });

  const day = today(change);
  const seq = lab.order_count + 1;
  const status_id = sent.status_id === IN_PROGRESS ? IN_PROGRESS : PLACED;
  const id = `${day.slice(2, 4)}${day.slice(5, 7)}${lab.code}${String(seq).padStart(4, "0")}`;
  const order: OrderRow = {
    ...newOrder(change, { id, seq, client_id, status_id, industry_id }),
    sample_count: sent.samples.length,
    ...details,
    verified_at: status_id === IN_PROGRESS ? now : null,
  };
  await db.insertInto("orders").values(order).execute();
  await change.updateLab({ order_count: seq });

  change.audit({
    action: "order.created",
    id: order.id,
    changes: changesBetween({}, { client_id, status_id, ...details }),
  });
  change.emit({
    type: "order.created",
    clientId: client_id,
    data: { order_id: order.id, status: status_id },
  });
  const received = status_id === IN_PROGRESS;
  const samples = await addSamples(change, order, sent.samples, packages, received ? day : null);
  if (received) await noteReceipt(change, samples, "with_order");
  return order;
}

export function newOrder(
  { lab, now }: Change,
  columns: Pick<OrderRow, "id" | "seq" | "client_id" | "status_id" | "industry_id">,
): OrderRow {
  return {
    lab_id: lab.id,
    ...columns,
    sample_count: 0,
    lims_id: null,
    created_at: now,
    verified_at: null,
    completed_at: null,
    last_modified: now,
    client_modified: now,
    status_message: null,
    comments: null,
    po_number: null,
    license_id: null,
    priority_id: null,
    hold: null,
    paid: 0,
    released_unpaid: 0,
    files: toJson([]),
  };
}
