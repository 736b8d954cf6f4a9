import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change, LabEvent } from "../../../platform/writer/change.ts";
import { EVENT_TYPES, type EventType } from "../../../rules/event-types.ts";
import { type ClientEvent, clientEvents } from "../client-events.ts";
import type { WebhookRow } from "../tables.ts";
import { queueMessage } from "./deliveries.ts";

type Listener = Pick<WebhookRow, "id" | "client_id" | "disabled_reason" | "events">;

/**
 * An event that can be sent to the webhooks of a lab and of the client concerned. All others are internal.
 */
type SharedEvent = Extract<LabEvent, { type: (typeof EVENT_TYPES.client)[number] }>;

/** Puts a change's events in the outbox, once for each webhook that wants them. */
export async function queueWebhookEvents(change: Change, events: readonly LabEvent[]): Promise<void> {
  const [forLab, forClients] = [events.filter(isShared), clientEvents(events).filter(isShared)];
  if (forLab.length + forClients.length === 0) return;
  for (const webhook of await findListeners(change, [
    ...new Set(forClients.map(({ clientId }) => clientId)),
  ])) {
    const own =
      webhook.client_id === null
        ? forLab
        : forClients.filter(({ clientId }) => clientId === webhook.client_id);
    for (const event of own) if (listensTo(webhook, event.type)) await queueMessage(change, webhook, event);
  }
}

function isShared<Event extends LabEvent | ClientEvent>(event: Event): event is Event & SharedEvent {
  return EVENT_TYPES.client.some((type) => type === event.type) && !("withOrder" in event && event.withOrder);
}

/** The lab's own webhooks, and those of these clients. */
export function findListeners({ db, labId }: Change, clientIds: readonly number[]): Promise<Listener[]> {
  return ofLab(db, labId)
    .selectFrom("webhooks")
    .select(["id", "client_id", "disabled_reason", "events"])
    .where((eb) => {
      const own = eb("client_id", "is", null);
      return clientIds.length > 0 ? own.or("client_id", "in", clientIds) : own;
    })
    .where("deleted", "=", 0)
    .execute();
}

export function listensTo(webhook: Listener, type: EventType): boolean {
  const events = fromJson(webhook.events);
  // Whoever wants to know of a withdrawal must not go on relying on a suspended certificate.
  const isImplied =
    (type === "sample.suspended" || type === "sample.reinstated") && events.includes("sample.withdrawn");
  return isImplied || events.includes(type);
}
