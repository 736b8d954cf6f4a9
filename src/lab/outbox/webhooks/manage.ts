import { randomBytes } from "node:crypto";
import { audienceOf, type Scope } from "../../../platform/actor.ts";
import { invalidRequest, notFound } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { ofLab, ownedBy } from "../../../platform/database/scoped.ts";
import { type Page, type PageQuery, readPage } from "../../../platform/forms/paging.ts";
import type { Vault } from "../../../platform/secrets/vault.ts";
import { changesBetween, isEmpty } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { EVENT_TYPES, type EventType } from "../../../rules/event-types.ts";
import { destinationOf, endPending } from "../queue/queue.ts";
import type { WebhookRow } from "../tables.ts";

const MAX_WEBHOOKS = 20;
const DEFAULT_OVERLAP_SECONDS = 24 * 60 * 60;

interface WebhookEdit {
  url?: string | undefined;
  events?: EventType[] | undefined;
  enabled?: boolean | undefined;
}

/** The plaintext secret is returned only to the caller who asked for it. */
export type WithSecret = [webhook: WebhookRow, secret: string];

function newSecret(): string {
  return `whsec_${randomBytes(32).toString("base64")}`;
}

function webhooksOf(db: Db, scope: Scope) {
  return ownedBy(db, scope).selectFrom("webhooks").selectAll().where("deleted", "=", 0);
}

export function listWebhooks(db: Db, scope: Scope, page: PageQuery): Promise<Page<WebhookRow>> {
  return readPage(webhooksOf(db, scope), "id", (webhook) => webhook.id, page);
}

export function getWebhook(db: Db, scope: Scope, id: number): Promise<WebhookRow> {
  return webhooksOf(db, scope)
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("webhook"));
}

export async function getEnabledWebhook(db: Db, scope: Scope, id: number): Promise<WebhookRow> {
  const webhook = await getWebhook(db, scope, id);
  if (webhook.disabled_reason === null) return webhook;
  throw invalidRequest(`${webhook.disabled_reason} Switch it on first.`);
}

export async function createWebhook(
  change: Change,
  vault: Vault,
  { url, events = [...EVENT_TYPES[audienceOf(change)]] }: WebhookEdit & { url: string },
): Promise<WithSecret> {
  if ((await webhooksOf(change.db, change).execute()).length >= MAX_WEBHOOKS) {
    throw invalidRequest(`You can have at most ${MAX_WEBHOOKS} webhooks. Delete one first.`);
  }
  const secret = newSecret();
  const webhook = await change.db
    .insertInto("webhooks")
    .values({
      lab_id: change.labId,
      client_id: change.clientId,
      created_at: change.now,
      deleted: 0,
      sealed_secret: vault.seal(secret),
      events: toJson(events),
      url,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  change.audit({ action: "webhook.created", id: webhook.id, changes: changesBetween({}, audited(webhook)) });
  return [webhook, secret];
}

export async function editWebhook(change: Change, id: number, edit: WebhookEdit): Promise<WebhookRow> {
  const webhook = await getWebhook(change.db, change, id);
  const disabled = webhook.disabled_reason ?? "The webhook was switched off.";
  return update(change, webhook, {
    ...(edit.url !== undefined && { url: edit.url }),
    ...(edit.events !== undefined && { events: toJson(edit.events) }),
    ...(edit.enabled !== undefined && { disabled_reason: edit.enabled ? null : disabled }),
  });
}

/** Disables a webhook that answered 410 Gone, unless its URL has been changed since the attempt began. */
export async function disableGoneWebhook(change: Change, { id, url }: WebhookRow): Promise<void> {
  const query = ofLab(change.db, change.labId).selectFrom("webhooks").selectAll();
  const webhook = await query.where((eb) => eb.and({ id, url, deleted: 0 })).executeTakeFirst();
  if (!webhook || webhook.disabled_reason !== null) return;
  await update(change, webhook, {
    disabled_reason: "The webhook was disabled when its receiver answered 410.",
  });
}

export async function rotateSecret(
  change: Change,
  vault: Vault,
  id: number,
  overlapSeconds = DEFAULT_OVERLAP_SECONDS,
): Promise<WithSecret> {
  const webhook = await getWebhook(change.db, change, id);
  const secret = newSecret();
  const until = new Date(Date.parse(change.now) + overlapSeconds * 1000).toISOString();
  const columns = {
    sealed_secret: vault.seal(secret),
    sealed_old_secret: overlapSeconds > 0 ? webhook.sealed_secret : null,
    old_secret_until: overlapSeconds > 0 ? until : null,
  };
  await ofLab(change.db, change.labId).updateTable("webhooks").set(columns).where("id", "=", id).execute();
  change.audit({ action: "webhook.rotated", id, details: { overlap_seconds: overlapSeconds } });
  return [{ ...webhook, ...columns }, secret];
}

export async function deleteWebhook(change: Change, id: number): Promise<void> {
  await getWebhook(change.db, change, id);
  const erased = { sealed_secret: "", sealed_old_secret: null };
  await endPending(change, destinationOf("webhook", id), "canceled", "The webhook was deleted.");
  await ofLab(change.db, change.labId)
    .updateTable("webhooks")
    .set({ deleted: 1, ...erased })
    .where("id", "=", id)
    .execute();
  change.audit({ action: "webhook.deleted", id });
}

async function update(
  change: Change,
  webhook: WebhookRow,
  columns: Partial<WebhookRow>,
): Promise<WebhookRow> {
  if (isEmpty(changesBetween(webhook, columns))) return webhook;
  const edited = { ...webhook, ...columns };
  const reason = columns.disabled_reason;
  if (reason) await endPending(change, destinationOf("webhook", webhook.id), "failed", reason);
  await ofLab(change.db, change.labId)
    .updateTable("webhooks")
    .set(columns)
    .where("id", "=", webhook.id)
    .execute();
  const changes = changesBetween(audited(webhook), audited(edited));
  const details = { url_changed: edited.url !== webhook.url };
  change.audit({ action: "webhook.edited", id: webhook.id, changes, reason, details });
  return edited;
}

/** Receivers often keep a token in their path or query, so the trail holds the origin alone. */
function audited({ url, events, disabled_reason }: WebhookRow): object {
  return { origin: new URL(url).origin, events: fromJson(events), enabled: disabled_reason === null };
}
