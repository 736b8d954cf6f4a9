import type { Change } from "../../../platform/writer/change.ts";
import { appendCustody, type CustodyFacts, noteWhereabouts } from "../custody/entries.ts";
import { dateReceived, today } from "../details/dates.ts";
import { eventAbout } from "../events.ts";
import type { SampleRow } from "../tables.ts";

/** Records that the lab has taken these samples in, and tells their client. */
export async function noteReceipt(
  change: Change,
  samples: readonly SampleRow[],
  how: Omit<CustodyFacts, "event"> | "with_order",
): Promise<void> {
  const withOrder = how === "with_order";
  const facts = withOrder ? {} : how;
  const days = samples.map(dateReceived);
  for (const day of new Set(days)) {
    const ofDay = samples.filter((_sample, index) => days[index] === day);
    await appendCustody(change, ofDay, {
      event: "received",
      ...facts,
      occurred_at: day === today(change) ? null : day,
    });
  }
  for (const sample of samples) {
    if (facts.location) await noteWhereabouts(change, sample.id);
    change.emit({ type: "sample.received", ...eventAbout(sample), withOrder });
  }
}

/** An entry never changes, so a receipt that is taken back or redated gets another that says so. */
export async function noteCorrectedReceipt(
  change: Change,
  before: SampleRow,
  after: SampleRow,
): Promise<void> {
  const [from, to] = [before, after].map((sample) => sample.verified_on && dateReceived(sample));
  if (from === null || from === to) return;
  const note = to === null ? "It was marked as not received." : `It was received on ${to}, not on ${from}.`;
  await appendCustody(change, [after], { event: "receipt_corrected", note });
}
