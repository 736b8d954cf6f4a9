import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Database } from "../database/database.ts";
import { addSetting, readSetting, writeSetting } from "../database/store-settings.ts";
import { makeFolderDurably, writeDurably } from "../files/durable.ts";
import { createVault, type Vault } from "./vault.ts";

const MIN_KEY_LENGTH = 32;
export const MASTER_KEY_CHECK = "master_key_check";

export interface MasterKeyOptions {
  data: string;
  masterKey?: string | undefined;
}

/** Finds the master key, or makes one for a new database, and refuses any but the database's own. */
export async function unlockVault(database: Database, options: MasterKeyOptions): Promise<Vault> {
  const path = keyPath(options);
  return database.transaction(async (db) => {
    // The row is the lock: of two first starts, one makes the key while the other waits here.
    const isNew = await addSetting(db, MASTER_KEY_CHECK, "");
    const key =
      (await findMasterKey(options)) ?? (isNew ? await saveMasterKey(options, newMasterKey()) : null);
    if (key === null) {
      throw new Error(`This database needs its master key. Put it back at ${path}, or set ASSAY_MASTER_KEY.`);
    }
    const vault = createVault(key);
    const value = masterKeyCheck(vault);
    if (isNew) await writeSetting(db, MASTER_KEY_CHECK, value);
    if ((await readSetting(db, MASTER_KEY_CHECK)) !== value) {
      const source = options.masterKey ? "ASSAY_MASTER_KEY" : path;
      throw new Error(`The master key in ${source} is not the one that this database was made with.`);
    }
    return vault;
  });
}

/** Identifies a master key without giving it away. */
export function masterKeyCheck(vault: Vault): string {
  return vault.hash("master-key-check", "");
}

export async function findMasterKey(options: MasterKeyOptions): Promise<string | null> {
  const key = (options.masterKey || (await readIfPresent(keyPath(options))))?.trim() ?? null;
  if (key !== null && key.length < MIN_KEY_LENGTH) {
    throw new Error(`The master key needs at least ${MIN_KEY_LENGTH} characters. Try: openssl rand -hex 32`);
  }
  return key;
}

export function keyPath({ data }: MasterKeyOptions): string {
  return join(data, "master.key");
}

async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

export function newMasterKey(): string {
  return randomBytes(32).toString("hex");
}

/** The key must be durably on disk before anything that is encrypted with it. */
export async function saveMasterKey(options: MasterKeyOptions, key: string): Promise<string> {
  const path = keyPath(options);
  await makeFolderDurably(resolve(options.data));
  await writeDurably(path, (file) => file.writeFile(`${key}\n`));
  return key;
}
