import type { Db } from "../platform/database/database.ts";
import { readSetting, writeSetting } from "../platform/database/store-settings.ts";
import type { Vault } from "../platform/secrets/vault.ts";

export interface DemoKey {
  id: number;
  api_key: string;
  api_secret: string;
}

/** Marks a store as the demo's, and keeps its keys, encrypted, so that every start can print the same ones. */
export interface DemoRecord {
  labId: number;
  clientId: number;
  labKey?: DemoKey;
  clientKey?: DemoKey;
}

const NAME = "demo";

export async function findDemoRecord(db: Db, vault: Vault): Promise<DemoRecord | undefined> {
  const sealed = await readSetting(db, NAME);
  return sealed && JSON.parse(vault.unseal(sealed));
}

export async function saveDemoRecord(db: Db, vault: Vault, record: DemoRecord): Promise<void> {
  await writeSetting(db, NAME, vault.seal(JSON.stringify(record)));
}
