import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import { invalidFields, invalidRequest, notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toFlag, toJson } from "../../platform/database/json.ts";
import { inScope, ofLab, ownedBy } from "../../platform/database/scoped.ts";
import { boolean, commaSeparated } from "../../platform/forms/scalars.ts";
import { clearable, longText, shortText } from "../../platform/forms/text.ts";
import { etagFrom, requireMatch } from "../../platform/http/if-match.ts";
import type { Vault } from "../../platform/secrets/vault.ts";
import { changesBetween, isEmpty } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { isAddressRange } from "./address-ranges.ts";
import { hashToken } from "./people/tokens.ts";
import type { KeyRow } from "./tables.ts";

const MAX_KEYS = 1000;

export const keySettingsSchema = z.object({
  name: clearable(shortText).describe("What the key is for").optional(),
  signing: boolean.describe("Whether requests must be signed; true by default").optional(),
  read_only: boolean.optional(),
  allow_from: commaSeparated(shortText.refine(isAddressRange, "Write a range such as 203.0.113.0/24."))
    .describe("The address ranges that may use the key; any if empty")
    .optional(),
  signs_as: clearable(longText.overwrite(tidyLines))
    .describe(
      "For a lab's key: the signatory whose stored signature its results may print. Several go one a line",
    )
    .optional(),
});

function tidyLines(text: string): string {
  return text
    .split(/[\r\n]/)
    .flatMap((line) => line.trim() || [])
    .join("\n");
}

export type KeySettings = z.output<typeof keySettingsSchema>;

interface NewKey {
  row: KeyRow;
  api_key: string;
  api_secret: string;
}

/** `clientId` must be null, for a key of the lab's own, or a client of the lab. */
export async function createKey(
  change: Change,
  vault: Vault,
  clientId: number | null,
  settings: KeySettings,
): Promise<NewKey> {
  const keys = ownedBy(change.db, { labId: change.labId, clientId }).selectFrom("api_keys").select("id");
  if ((await keys.where("revoked_at", "is", null).execute()).length >= MAX_KEYS) {
    throw invalidRequest(`An organization can have at most ${MAX_KEYS} API keys. Revoke one first.`);
  }
  const { name = null, signing = true, read_only = false, allow_from = [] } = settings;
  const signs_as = signatoriesFor(clientId, settings.signs_as);
  const api_key = `ak_${randomBytes(20).toString("hex")}`;
  const api_secret = `as_${randomBytes(32).toString("hex")}`;
  const row = await change.db
    .insertInto("api_keys")
    .values({
      lab_id: change.labId,
      client_id: clientId,
      name,
      key_hash: hashToken(api_key),
      key_hint: api_key.slice(0, 9),
      sealed_secret: vault.seal(api_secret),
      signing: toFlag(signing),
      read_only: toFlag(read_only),
      allow_from: toJson(allow_from),
      signs_as,
      created_at: change.now,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  change.audit({
    action: "key.created",
    id: row.id,
    details: { client_id: clientId, name, signing, read_only, allow_from, signs_as },
  });
  return { row, api_key, api_secret };
}

export async function editKey(
  change: Change,
  id: number,
  edit: KeySettings,
  ifMatch?: string,
): Promise<KeyRow> {
  const key = await getKey(change.db, change, id);
  if (key.revoked_at) throw invalidRequest("This key is revoked. Make a new one.");
  requireMatch(keyTag(key), ifMatch, "key");
  const settings = { ...settingsOf(key), ...edit };
  settings.signs_as = signatoriesFor(key.client_id, settings.signs_as);
  const changes = changesBetween(settingsOf(key), settings);
  if (isEmpty(changes)) return key;

  const columns = {
    ...settings,
    signing: toFlag(settings.signing),
    read_only: toFlag(settings.read_only),
    allow_from: toJson(settings.allow_from),
  };
  await ofLab(change.db, change.labId).updateTable("api_keys").set(columns).where("id", "=", id).execute();
  change.audit({ action: "key.edited", id, changes });
  return { ...key, ...columns };
}

export function settingsOf({
  name,
  signing,
  read_only,
  allow_from,
  signs_as,
}: KeyRow): Required<KeySettings> {
  return {
    name,
    signing: signing === 1,
    read_only: read_only === 1,
    allow_from: fromJson(allow_from),
    signs_as,
  };
}

export function keyTag(key: KeyRow): string {
  return etagFrom("key", key.id, JSON.stringify(settingsOf(key)));
}

function signatoriesFor(clientId: number | null, signsAs: string | null | undefined): string | null {
  if (signsAs && clientId !== null)
    throw invalidFields({ signs_as: ["Only a lab's own key can sign results."] });
  return signsAs || null;
}

function getKey(db: Db, scope: Scope, id: number): Promise<KeyRow> {
  return inScope(db, scope)
    .selectFrom("api_keys")
    .selectAll()
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("key"));
}

/** A lab may revoke its own keys and its clients'; a client only its own. */
export async function revokeKey(change: Change, id: number): Promise<KeyRow> {
  const key = await getKey(change.db, change, id);
  if (key.revoked_at) return key;
  await ofLab(change.db, change.labId)
    .updateTable("api_keys")
    .set({ revoked_at: change.now })
    .where("id", "=", id)
    .execute();
  change.audit({ action: "key.revoked", id });
  return { ...key, revoked_at: change.now };
}
