import { Webhook } from "standardwebhooks";
import { systemOf } from "../../../platform/actor.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { OutboundError } from "../../../platform/outbound/outbound.ts";
import type { Vault } from "../../../platform/secrets/vault.ts";
import type { Services } from "../../../platform/services.ts";
import { retryAfterMs } from "../../../sdk/retry-after.ts";
import type { Attempt, Channel, Sent } from "../queue/channel.ts";
import type { DeliveryRow, WebhookRow } from "../tables.ts";
import { disableGoneWebhook } from "./manage.ts";

const LIMITS = { timeoutMs: 15_000, maxBytes: 1024, truncate: true };
const GONE = 410;

export function webhookChannel(services: Services): Channel {
  return { atOnce: 8, send: (attempt) => post(services, attempt) };
}

async function post(
  { database, outbound, vault, writer }: Services,
  { delivery, signal }: Attempt,
): Promise<Sent> {
  const webhook = await ofLab(database.read, delivery.lab_id)
    .selectFrom("webhooks")
    .selectAll()
    .where("id", "=", delivery.webhook_id)
    .executeTakeFirstOrThrow();
  if (webhook.deleted) return { outcome: "failed", error: "The webhook was deleted.", retry: "never" };

  const request = { url: webhook.url, headers: signedHeaders(vault, webhook, delivery), body: delivery.body };
  try {
    const { status, headers, body } = await outbound.request({
      method: "POST",
      ...request,
      ...LIMITS,
      signal,
    });
    if (status === GONE) {
      await writer.write(systemOf(webhook.lab_id), (change) => disableGoneWebhook(change, webhook));
    }
    const error = errorForStatus(status);
    return {
      outcome: error ? "failed" : "delivered",
      http_status: status,
      error,
      // A client must not be able to read pages in a range that the operator opened for the lab.
      response: webhook.client_id === null ? body.toString().replaceAll("\0", "") || null : null,
      retry: { afterMs: retryAfterMs(headers["retry-after"], Date.now()) },
    };
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    const mayHaveArrived = error.code === "timeout" || error.code === "interrupted";
    return { outcome: mayHaveArrived ? "unknown" : "failed", error: error.message };
  }
}

/** The headers of Standard Webhooks. While an old secret overlaps the new one, both sign. */
function signedHeaders(vault: Vault, webhook: WebhookRow, delivery: DeliveryRow): Record<string, string> {
  const { sealed_secret, sealed_old_secret, old_secret_until } = webhook;
  const now = new Date();
  const overlaps = sealed_old_secret && old_secret_until && old_secret_until > now.toISOString();
  const signatures = (overlaps ? [sealed_secret, sealed_old_secret] : [sealed_secret]).map((sealed) =>
    new Webhook(vault.unseal(sealed)).sign(delivery.message_id, now, delivery.body),
  );
  return {
    "content-type": "application/json",
    "webhook-id": delivery.message_id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": signatures.join(" "),
  };
}

function errorForStatus(status: number): string | null {
  if (status >= 200 && status < 300) return null;
  const isRedirect = status >= 300 && status < 400;
  return `The receiver answered ${status}.${isRedirect ? " Redirects are not followed; give the final URL." : ""}`;
}
