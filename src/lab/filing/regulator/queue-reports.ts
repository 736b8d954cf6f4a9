import type { Change, LabEvent } from "../../../platform/writer/change.ts";
import { REPORT_READY } from "../../../rules/event-types.ts";
import { cancelUnsent } from "../../outbox/queue/queue.ts";
import { queueMessage } from "../../outbox/webhooks/deliveries.ts";
import { findListeners, listensTo } from "../../outbox/webhooks/queue-events.ts";
import { publishedReport } from "./published-report.ts";

const WHY_CANCELED = {
  "sample.withdrawn": "The sample was withdrawn.",
  "sample.suspended": "The certificate was suspended.",
};

/** Queues each publication's report for the lab's bridges, and cancels an unsent one that no longer holds. */
export async function queueRegulatorReports(change: Change, events: readonly LabEvent[]): Promise<void> {
  const webhooks = events.some(({ type }) => type === "sample.published")
    ? await findListeners(change, [])
    : [];
  const bridges = webhooks.filter((webhook) => listensTo(webhook, REPORT_READY));

  for (const event of events) {
    if (event.type === "sample.withdrawn" || event.type === "sample.suspended") {
      const reports = { sample_id: event.data.sample_id, type: REPORT_READY };
      await cancelUnsent(change, reports, WHY_CANCELED[event.type]);
    }
    if (event.type !== "sample.published" || bridges.length === 0) continue;
    const report = await publishedReport(change.db, change.lab, event.data.sample_id, event.data.version);
    const data = { ...event.data, report };
    for (const bridge of bridges) {
      await queueMessage(change, bridge, { type: REPORT_READY, data }, { in_order: true, kept: true });
    }
  }
}
