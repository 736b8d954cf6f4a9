import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { changesBetween } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { Warning } from "../../../rules/results/lab-data.ts";
import { dateWarnings, entryWarning } from "../../../rules/samples/entry-warnings.ts";
import { PLACED, statusName } from "../../../rules/samples/order-statuses.ts";
import type { CustodyFacts } from "../custody/entries.ts";
import { recordCustody, whyGone } from "../custody/record.ts";
import { dateReceived, today } from "../details/dates.ts";
import { startOrder } from "../orders/change-order.ts";
import { saveOrder } from "../orders/order-queries.ts";
import { invalidSampleStatus, requireEditable, requireNotRejected } from "../orders/status-guards.ts";
import { awaitsReceipt, fieldColumns, getSampleRow, samplesOfOrder, saveSample } from "../sample-rows.ts";
import type { OrderRow, SampleRow } from "../tables.ts";
import { noteReceipt } from "./note-receipt.ts";

export type Receipt = Omit<CustodyFacts, "event" | "note" | "occurred_at"> & {
  date_received?: string | null | undefined;
};

export async function whyNotReceivable(db: Db, sample: SampleRow): Promise<string | null> {
  if (awaitsReceipt(sample)) return whyGone(db, sample);
  if (sample.rejection !== null) return `Sample ${sample.id} was rejected.`;
  if (sample.verified_on !== null)
    return `Sample ${sample.id} was received on ${dateReceived(sample)} already.`;
  return `The order of sample ${sample.id} is ${statusName(sample.order_status_id)}.`;
}

/** Says why each sample that still waits was not received with its order. */
export async function skippedAtReceipt(db: Db, order: OrderRow): Promise<Warning[]> {
  const waiting = (await samplesOfOrder(db, order)).filter(awaitsReceipt);
  const reasons = await Promise.all(waiting.map((sample) => whyGone(db, sample)));
  return reasons.flatMap((reason) => (reason ? entryWarning("sample_skipped", "samples", reason) : []));
}

/** Takes one sample in. For one that is in already, it only records the weight, condition and so on. */
export async function receiveSample(change: Change, id: string, receipt: Receipt): Promise<Warning[]> {
  let sample = await getSampleRow(change.db, change, id);
  requireEditable(sample.order_status_id);
  requireNotRejected(sample);
  const isNew = sample.verified_on === null;
  const refusal = isNew && (await whyGone(change.db, sample));
  if (refusal) throw invalidSampleStatus(refusal);
  if (sample.order_status_id === PLACED) {
    await startOrder(change, sample.order_id);
    sample = await getSampleRow(change.db, change, id);
  }

  const { date_received: sent, ...facts } = receipt;
  const known = dateReceived(sample);
  const day = known ?? sent ?? today(change);
  if (isNew) {
    const changes = changesBetween({ date_received: known }, { date_received: day });
    change.audit({ action: "sample.received", id, changes, details: facts });
    const columns = { verified_on: day, ...(!known && sent && ownDate(sample, sent)) };
    await noteReceipt(change, [await saveSample(change, sample, columns, "both")], facts);
    await saveOrder(change, sample.order_id, {}, "both");
  } else if (Object.values(facts).some(Boolean)) {
    await recordCustody(change, sample, { event: "checked", ...facts });
  }

  const kept = `Sample ${id} was received on ${day} already. To correct that, edit the sample.`;
  return [
    ...(sent && sent !== day ? [entryWarning("date_received_kept", "date_received", kept)] : []),
    ...dateWarnings({ ...fromJson(sample.fields), date_received: day }, today(change)),
  ];
}

/** A date that a person gave is kept as the sample's own field, which `unverify` leaves alone. */
function ownDate(sample: SampleRow, date_received: string): Partial<SampleRow> {
  return {
    ...fieldColumns(sample, { ...fromJson(sample.fields), date_received }),
    client_stated: toJson(fromJson(sample.client_stated).filter((name) => name !== "date_received")),
  };
}
