import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Database, Db } from "../database/database.ts";
import { readSetting, writeSetting } from "../database/store-settings.ts";
import { isBucket } from "../files/open-file-store.ts";
import { filesLocation } from "../store.ts";
import type { BackupOptions, BackupSummary } from "./source.ts";

export interface PlaceOptions extends BackupOptions {
  /** A folder, `s3://bucket` or `off`; by default `backups` in the data folder. */
  backupTo?: string | undefined;
}

/** How backups have gone, as every server of the store sees it. */
export interface BackupState {
  last_good: { at: string; place: string; on_same_disk: boolean; lost_files: number } | null;
  /** Since the last good one. */
  failure: { at: string; message: string } | null;
}

const STATE = "backup_state";

/** Where nightly backups go. Null if they are off. */
export function backupPlace({ backupTo, backupPassphrase, data }: PlaceOptions): string | null {
  if (backupTo === "off") return null;
  const place = backupTo || join(data, "backups");
  if (!place.includes("://")) return resolve(place);
  if (!isBucket(place)) throw new Error("Give --backup-to as a folder, s3://bucket[/prefix] or off.");
  if (backupPassphrase) return place.replace(/\/+$/, "");
  throw new Error(
    "Backups in a bucket must be encrypted. Set ASSAY_BACKUP_PASSPHRASE, and keep a copy of it.",
  );
}

export async function backupState(db: Db): Promise<BackupState> {
  const stored = await readSetting(db, STATE);
  return stored ? JSON.parse(stored) : { last_good: null, failure: null };
}

export async function recordGoodBackup(
  database: Database,
  options: PlaceOptions,
  place: string,
  { created_at: at, lost_files }: BackupSummary,
): Promise<void> {
  const originals = [filesLocation(options), ...(options.databaseUrl ? [] : [options.data])];
  const [own = null, ...others] = await Promise.all([place, ...originals].map(diskOf));
  const last_good = {
    at,
    place,
    on_same_disk: own !== null && others.includes(own),
    lost_files: lost_files.length,
  };
  await save(database, { last_good, failure: null });
}

export async function recordFailedBackup(database: Database, message: string): Promise<void> {
  const failure = { at: new Date().toISOString(), message };
  await save(database, { ...(await backupState(database.read)), failure });
}

/** What a backup says of the backups before it is no longer known to be true. */
export async function forgetBackupState(db: Db): Promise<void> {
  await db.deleteFrom("store_settings").where("name", "like", "backup%").execute();
}

function save(database: Database, state: BackupState): Promise<void> {
  return database.transaction((db) => writeSetting(db, STATE, JSON.stringify(state)));
}

async function diskOf(location: string): Promise<number | null> {
  return isBucket(location) ? null : (await stat(location)).dev;
}
