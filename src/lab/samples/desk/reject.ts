import { toJson } from "../../../platform/database/json.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { appendCustody } from "../custody/entries.ts";
import { today } from "../details/dates.ts";
import { eventAbout } from "../events.ts";
import { saveOrder } from "../orders/order-queries.ts";
import { invalidSampleStatus } from "../orders/status-guards.ts";
import { saveSample } from "../sample-rows.ts";
import type { SampleRow } from "../tables.ts";

export async function rejectSample(change: Change, sample: SampleRow, reason: string): Promise<void> {
  if (sample.rejection !== null) throw invalidSampleStatus(`Sample ${sample.id} is rejected already.`);
  if (sample.published_version !== null)
    throw invalidSampleStatus(`Sample ${sample.id} is published. Withdraw its results before rejecting it.`);
  await setRejection(change, sample, "rejected", reason);
  const { clientId, data } = eventAbout(sample);
  change.emit({ type: "sample.rejected", clientId, data: { ...data, reason } });
}

export async function restoreSample(change: Change, sample: SampleRow, reason: string): Promise<SampleRow> {
  if (sample.rejection === null) throw invalidSampleStatus(`Sample ${sample.id} is not rejected.`);
  change.emit({ type: "sample.restored", ...eventAbout(sample) });
  return setRejection(change, sample, "restored", reason);
}

async function setRejection(
  change: Change,
  sample: SampleRow,
  event: "rejected" | "restored",
  reason: string,
): Promise<SampleRow> {
  change.audit({ action: `sample.${event}`, id: sample.id, reason });
  await appendCustody(change, [sample], { event, note: reason });
  await saveOrder(change, sample.order_id, {}, "both");
  const rejection = event === "rejected" ? toJson({ reason, date: today(change) }) : null;
  return saveSample(change, sample, { rejection }, "both");
}
