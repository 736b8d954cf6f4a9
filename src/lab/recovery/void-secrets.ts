import { fromJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Vault } from "../../platform/secrets/vault.ts";
import type { Change } from "../../platform/writer/change.ts";
import { revokeKey } from "../accounts/keys.ts";
import { clearSecondFactor } from "../accounts/people/second-factor.ts";
import type { Voided } from "../accounts/restore-notice.ts";
import { editSettings, getSettings } from "../filing/metrc/settings.ts";
import { editWebhook, rotateSecret } from "../outbox/webhooks/manage.ts";

/** Revokes every secret that a lost master key had encrypted, and says how each is renewed. */
export async function voidSecrets(change: Change, vault: Vault): Promise<Voided[]> {
  const rows = ofLab(change.db, change.labId);
  const voided: Voided[] = [];
  const owners = await ownerNames(change);
  const note = (what: string, client_id: number | null, renew: string) =>
    voided.push(
      client_id === null
        ? { what, renew }
        : { what: `${what} (${owners.get(client_id)})`, renew: `Tell the client. ${renew}` },
    );
  const asOwner = (clientId: number | null): Change => ({ ...change, clientId });

  for (const key of await rows.selectFrom("api_keys").selectAll().where("revoked_at", "is", null).execute()) {
    await revokeKey(asOwner(key.client_id), key.id);
    const renew = "Make a new key under Settings → API keys, and give it to the program that used this one.";
    note(`API key ${key.name ?? `${key.key_hint}…`}`, key.client_id, renew);
  }
  for (const hook of await rows.selectFrom("webhooks").selectAll().where("deleted", "=", 0).execute()) {
    await rotateSecret(asOwner(hook.client_id), vault, hook.id, 0);
    await editWebhook(asOwner(hook.client_id), hook.id, { enabled: false });
    const renew = "Rotate its secret under Settings → Webhooks, give that to its receiver, and switch it on.";
    note(`Webhook to ${new URL(hook.url).origin}`, hook.client_id, renew);
  }
  const people = rows.selectFrom("people").selectAll().where("sealed_code_secret", "is not", null);
  for (const person of await people.execute()) {
    await clearSecondFactor(change, person);
    const renew = "They sign in with their password, and set it up again under Settings → Your account.";
    note(`Second factor of ${person.name}`, person.client_id, renew);
  }
  const { sealed_vendor_key, sealed_user_key } = await getSettings(change.db, change.labId);
  if (sealed_vendor_key ?? sealed_user_key) {
    await editSettings(change, vault, { vendor_key: null, user_key: null });
    note("Metrc's keys", null, "Enter both again under Settings → Metrc, and turn automatic filing back on.");
  }
  await rows.updateTable("people").set({ sealed_next_code_secret: null }).execute();
  await rows.deleteFrom("idempotency_records").execute();
  return voided;
}

async function ownerNames({ db, labId }: Change): Promise<Map<number, string>> {
  const clients = await ofLab(db, labId).selectFrom("clients").select(["id", "profile"]).execute();
  return new Map(clients.map(({ id, profile }) => [id, fromJson(profile).name ?? `client ${id}`]));
}
