import type { Expression, ExpressionBuilder, SqlBool } from "kysely";
import type { Scope } from "../../../platform/actor.ts";
import { invalidRequest, notFound } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { ofLab, ownedBy } from "../../../platform/database/scoped.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import { type Page, type PageQuery, readPage } from "../../../platform/forms/paging.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { type MessageType, TEST_MESSAGE } from "../../../rules/event-types.ts";
import { enqueue, type Handling, queuedAt } from "../queue/queue.ts";
import type { DeliveryRow, WebhookRow } from "../tables.ts";
import { getEnabledWebhook } from "./manage.ts";

const FILTERS = ["webhook_id", "state", "type", "sample_id"] as const;

type Filters = { [Name in (typeof FILTERS)[number]]?: NonNullable<DeliveryRow[Name]> | undefined };

export type WebhookDelivery = DeliveryRow & { webhook_id: number; type: MessageType };

interface Message {
  type: MessageType;
  data: { order_id?: string; sample_id?: string; version?: number; [key: string]: unknown };
}

function deliveriesOf(db: Db, scope: Scope) {
  const query = ownedBy(db, scope).selectFrom("deliveries").selectAll();
  return query.where("channel", "=", "webhook").$castTo<WebhookDelivery>();
}

export function listDeliveries(
  db: Db,
  scope: Scope,
  filters: Filters & PageQuery,
): Promise<Page<WebhookDelivery>> {
  let query = deliveriesOf(db, scope);
  for (const name of FILTERS) {
    const value = filters[name];
    if (value !== undefined) query = query.where(name, "=", value);
  }
  return readPage(query, "id", (delivery) => delivery.id, filters);
}

export function getDelivery(db: Db, scope: Scope, id: number): Promise<WebhookDelivery> {
  return deliveriesOf(db, scope)
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("delivery"));
}

/** A disabled webhook's messages are stored as failed, so that they can be sent once it is back. */
export async function queueMessage(
  change: Change,
  webhook: Pick<WebhookRow, "id" | "client_id" | "disabled_reason">,
  { type, data }: Message,
  handling: Handling = {},
): Promise<WebhookDelivery> {
  const delivery = await enqueue(change, {
    ...handling,
    channel: "webhook",
    to: webhook.id,
    webhook_id: webhook.id,
    client_id: webhook.client_id,
    type,
    order_id: data.order_id ?? null,
    sample_id: data.sample_id ?? null,
    version: data.version ?? null,
    body: JSON.stringify({ type, timestamp: change.now, data }),
    refusal: webhook.disabled_reason,
  });
  return { ...delivery, webhook_id: webhook.id, type };
}

export async function sendTestMessage(change: Change, webhookId: number): Promise<WebhookDelivery> {
  const webhook = await getEnabledWebhook(change.db, change, webhookId);
  const delivery = await queueMessage(change, webhook, {
    type: TEST_MESSAGE,
    data: { webhook_id: webhookId },
  });
  change.audit({ action: "webhook.tested", id: webhookId, details: { delivery_id: delivery.id } });
  return delivery;
}

/** Queues a delivery for now, under the same `webhook-id`, with its three days of retries afresh. */
export async function resendDelivery(change: Change, id: number): Promise<WebhookDelivery> {
  const { webhook_id } = await getDelivery(change.db, change, id);
  await getEnabledWebhook(change.db, change, webhook_id);
  const delivery = await ofLab(change.db, change.labId)
    .updateTable("deliveries")
    .set(queuedAt(change.now))
    .where("id", "=", id)
    .where(maySendAgain)
    .returningAll()
    .$castTo<WebhookDelivery>()
    .executeTakeFirst();
  if (!delivery) {
    throw invalidRequest(
      "This report's version was withdrawn or replaced, or needs a reissue. Send the current version's instead.",
    );
  }
  change.audit({ action: "webhook.resent", id: webhook_id, details: { delivery_id: id } });
  return delivery;
}

export async function resendFailed(change: Change, webhookId: number): Promise<number> {
  await getEnabledWebhook(change.db, change, webhookId);
  const { numUpdatedRows } = await ofLab(change.db, change.labId)
    .updateTable("deliveries")
    .set(queuedAt(change.now))
    .where("webhook_id", "=", webhookId)
    .where("state", "=", "failed")
    .where(maySendAgain)
    .executeTakeFirstOrThrow();
  const count = Number(numUpdatedRows);
  if (count > 0) change.audit({ action: "webhook.resent", id: webhookId, details: { count } });
  return count;
}

/** A message that must arrive in order may go out again only while its version is the published one, and stands. */
function maySendAgain(eb: ExpressionBuilder<Tables, "deliveries">): Expression<SqlBool> {
  const published = eb
    .selectFrom("samples")
    .select("samples.id")
    .whereRef("samples.lab_id", "=", "deliveries.lab_id")
    .whereRef("samples.id", "=", "deliveries.sample_id")
    .whereRef("samples.published_version", "=", "deliveries.version")
    .where("samples.needs_reissue", "=", 0);
  return eb.or([eb("deliveries.in_order", "=", 0), eb.exists(published)]);
}
