import { LRUCache } from "lru-cache";
import type { Caller } from "../../platform/actor.ts";
import { fromJson } from "../../platform/database/json.ts";
import { acrossLabs } from "../../platform/database/scoped.ts";
import type { Store } from "../../platform/store.ts";
import { KEY_PERMISSIONS, READ_ONLY_KEY_PERMISSIONS } from "../../rules/access/permissions.ts";
import { hashToken } from "./people/tokens.ts";

/** A revocation reaches every server within this time. */
const FRESH_MS = 500;
const USE_NOTED_EVERY_MS = 60_000;

interface KnownKey {
  id: number;
  caller: Caller;
  secret: string;
  signing: boolean;
  allowFrom: string[];
  labEnabled: boolean;
}

export interface KeyRing {
  find(apiKey: string): Promise<KnownKey | null>;
  noteUse(keyId: number): void;
  /** Stores when each key was last used, outside the requests that used them. */
  saveUses(): Promise<void>;
}

export function createKeyRing({ database, vault }: Store): KeyRing {
  const known = new LRUCache<string, Promise<KnownKey | null>>({
    max: 10_000,
    ttl: FRESH_MS,
    ttlResolution: 0,
  });
  const lastNoted = new Map<number, number>();
  const unsaved = new Map<number, string>();

  async function load(apiKey: string): Promise<KnownKey | null> {
    const row = await acrossLabs(database.read)
      .selectFrom("api_keys")
      .innerJoin("labs", "labs.id", "api_keys.lab_id")
      .selectAll("api_keys")
      .select("labs.enabled")
      .where("key_hash", "=", hashToken(apiKey))
      .where("revoked_at", "is", null)
      .executeTakeFirst();
    if (!row) return null;
    const permissions = row.read_only ? READ_ONLY_KEY_PERMISSIONS : KEY_PERMISSIONS;
    const actor = {
      type: "key",
      id: String(row.id),
      name: row.name ?? `API key ${row.id}`,
      permissions,
    } as const;
    return {
      id: row.id,
      caller: { labId: row.lab_id, clientId: row.client_id, actor },
      secret: vault.unseal(row.sealed_secret),
      signing: row.signing === 1,
      allowFrom: fromJson(row.allow_from),
      labEnabled: row.enabled === 1,
    };
  }

  return {
    find(apiKey) {
      let key = known.get(apiKey);
      if (!key) {
        key = load(apiKey);
        known.set(apiKey, key);
        key.then((found) => found ?? Promise.reject()).catch(() => known.delete(apiKey));
      }
      return key;
    },
    noteUse(keyId) {
      const now = Date.now();
      if (now - (lastNoted.get(keyId) ?? 0) < USE_NOTED_EVERY_MS) return;
      lastNoted.set(keyId, now);
      unsaved.set(keyId, new Date(now).toISOString());
    },
    async saveUses() {
      for (const [id, last_used_at] of unsaved) {
        await database.transaction((db) =>
          acrossLabs(db).updateTable("api_keys").set({ last_used_at }).where("id", "=", id).execute(),
        );
        unsaved.delete(id);
      }
    },
  };
}
