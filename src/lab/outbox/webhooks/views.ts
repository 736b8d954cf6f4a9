import { z } from "zod";
import type { Actor } from "../../../platform/actor.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { EVENT_TYPES } from "../../../rules/event-types.ts";
import type { WebhookRow } from "../tables.ts";
import type { WithSecret } from "./manage.ts";

export const webhookSchema = z
  .object({
    id: z.int(),
    url: z.string().describe("Whoever may not edit it sees its origin alone"),
    events: z.array(z.enum(EVENT_TYPES.lab)),
    enabled: z.boolean(),
    disabled_reason: z.string().nullable(),
    old_secret_expires: z.string().nullable().describe("After a rotation, when the old secret stops signing"),
    date_created: z.string(),
  })
  .meta({ id: "Webhook" });

export const webhookWithSecretSchema = webhookSchema
  .extend({ secret: z.string().describe("Verifies the messages. It is never shown again") })
  .meta({ id: "WebhookWithSecret" });

/** Receivers often keep a token in their path or query, so a URL is shown only to those who may set it. */
export function seesWholeUrls(actor: Actor): boolean {
  return actor.permissions.includes("settings.manage");
}

export function webhookViewFor(actor: Actor, webhook: WebhookRow): z.output<typeof webhookSchema> {
  const view = webhookView(webhook);
  return seesWholeUrls(actor) ? view : { ...view, url: `${new URL(view.url).origin}/…` };
}

export function webhookView(webhook: WebhookRow): z.output<typeof webhookSchema> {
  return {
    id: webhook.id,
    url: webhook.url,
    events: fromJson(webhook.events),
    enabled: webhook.disabled_reason === null,
    disabled_reason: webhook.disabled_reason,
    old_secret_expires: webhook.old_secret_until,
    date_created: webhook.created_at,
  };
}

export function webhookWithSecretView([webhook, secret]: WithSecret): z.output<
  typeof webhookWithSecretSchema
> {
  return { ...webhookView(webhook), secret };
}
