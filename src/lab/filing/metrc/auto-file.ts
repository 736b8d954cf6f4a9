import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { type EventType, REPORT_READY } from "../../../rules/event-types.ts";
import { getPublication } from "../../samples/publications.ts";
import type { SampleRow } from "../../samples/tables.ts";
import type { FilingFacts } from "./filing-rows.ts";
import type { SettingsRow } from "./tables.ts";

/**
 * Why `auto_file` leaves a published sample alone, blockers aside, or null if it does not. It leaves whatever a
 * person or a bridge may have filed.
 */
export async function whyNotAutoFiled(
  db: Db,
  sample: SampleRow,
  { csv_version }: FilingFacts,
  { auto_file_since }: SettingsRow,
): Promise<string | null> {
  if (csv_version !== null)
    return "Its CSV was downloaded. Mark it as filed once Metrc has taken the upload.";
  if (auto_file_since === null) return "It waits for a person to file it, since automatic filing is off.";
  if ((await getPublication(db, sample, 1, ["created_at"])).created_at < auto_file_since)
    return "It waits for a person to file it, since it was first published before automatic filing was turned on.";
  const receivers = await ofLab(db, sample.lab_id)
    .selectFrom("deliveries")
    .innerJoin("webhooks", "webhooks.id", "deliveries.webhook_id")
    .select(["webhooks.id", "webhooks.events"])
    .where("deliveries.sample_id", "=", sample.id)
    .where("deliveries.type", "=", REPORT_READY)
    .execute();
  const bridge = receivers.find(({ events }) => isBridge(fromJson(events)));
  return bridge
    ? `It was not filed automatically, since its report goes to webhook ${bridge.id}, which may be a bridge to Metrc. If it is none, take ${REPORT_READY} off its events.`
    : null;
}

/** A webhook with the default events gets the report too, but follows the orders and files nothing. */
function isBridge(events: readonly EventType[]): boolean {
  return !(events.includes("order.created") && events.includes("order.status_changed"));
}
