import { rm } from "node:fs/promises";
import { sql } from "kysely";
import type { Database, Db, Dialect } from "../database/database.ts";
import { applyMigrations, migrationsNamed } from "../database/migrate.ts";
import { MIGRATIONS } from "../database/migrations/index.ts";
import type { Migration } from "../database/migrations/migration.ts";
import { openDatabase } from "../database/open-database.ts";
import { appliedMigrations } from "../database/schema-check.ts";
import { readSetting, writeSetting } from "../database/store-settings.ts";
import { adoptFiles, storeId } from "../files/bind-files.ts";
import type { FileStore } from "../files/file-store.ts";
import { openFileStore } from "../files/open-file-store.ts";
import { readIntact } from "../files/read-intact.ts";
import {
  findMasterKey,
  keyPath,
  MASTER_KEY_CHECK,
  masterKeyCheck,
  newMasterKey,
  saveMasterKey,
} from "../secrets/master-key.ts";
import { createVault, type Vault } from "../secrets/vault.ts";
import { filesLocation } from "../store.ts";
import { demandWhole, type Manifest, readParts } from "./archive.ts";
import { type Backup, openBackup, withFilesApart } from "./open-backup.ts";
import { forgetBackupState } from "./place.ts";
import { hasRows, insertRows, setLastId } from "./rows.ts";
import { tablesAfter } from "./schema.ts";
import type { BackupOptions, BackupSummary } from "./source.ts";

export interface RestoreSummary extends BackupSummary {
  /** The backup's master key was not there, so the store has a new one. */
  key_lost: boolean;
}

/** Work that commits with the restore. The store is migrated, and its transactions are the restore's own. */
type Finish = (store: { database: Database; vault: Vault }, summary: RestoreSummary) => Promise<void>;

/** Tables that a first start fills, before the store has any records. */
const BOOKKEEPING = ["migrations", "store_settings"];

/** Nothing is touched until the backup has been read to its end and found whole. */
export async function restoreStore(
  location: string,
  options: BackupOptions,
  known = MIGRATIONS,
  finish?: Finish,
): Promise<RestoreSummary> {
  const backup = await openBackup(location, options.backupPassphrase);
  const ownVault = await vaultOf(backup, options);
  await demandWhole(backup, ownVault);
  const migrations = migrationsNamed(backup.manifest.migrations, known, "The backup");
  const newKey = newMasterKey();
  const vault = ownVault ?? createVault(newKey);

  const files = await openFileStore(filesLocation(options));
  const database = await openDatabase(options);
  const { dialect } = database;
  let isKeySaved = false;
  try {
    // One transaction, so a failure leaves the database unchanged. The files are durable before it commits.
    return await database.transaction(async (db) => {
      if (dialect === "postgres") await sql`set local idle_in_transaction_session_timeout = 0`.execute(db);
      await clearUnused(db, dialect, backup.manifest, known);
      await applyMigrations(db, dialect, migrations);
      const summary = await load(db, dialect, files, { backup, vault: ownVault, migrations });
      await applyMigrations(db, dialect, known);
      await adoptFiles(db, files, await storeId(db));
      await forgetBackupState(db);
      await writeSetting(db, MASTER_KEY_CHECK, masterKeyCheck(vault));
      await finish?.(
        { database: { ...database, read: db, transaction: (work) => work(db) }, vault },
        summary,
      );
      // Last, since a second try would refuse this key as a wrong one.
      if (!ownVault) isKeySaved = Boolean(await saveMasterKey(options, newKey));
      return summary;
    });
  } catch (error) {
    if (isKeySaved) await rm(keyPath(options));
    throw error;
  } finally {
    await database.close();
  }
}

/** Null if there is no master key at all. Another one is more likely a slip than a loss. */
async function vaultOf({ manifest }: Backup, options: BackupOptions): Promise<Vault | null> {
  const key = await findMasterKey(options);
  const vault = key === null ? null : createVault(key);
  if (!vault || masterKeyCheck(vault) === manifest.master_key_check) return vault;
  throw new Error(
    `This backup was made with another master key. Copy that master.key into ${options.data}, or set ASSAY_MASTER_KEY. If it is lost, restore into a new --data folder, with no key.`,
  );
}

/** The tables are still those that the backup was made in, so that later migrations treat its rows as any others. */
async function load(
  db: Db,
  dialect: Dialect,
  files: FileStore,
  { backup, vault, migrations }: { backup: Backup; vault: Vault | null; migrations: Migration[] },
): Promise<RestoreSummary> {
  const { created_at, last_ids } = backup.manifest;
  const tables = await tablesAfter(migrations);
  // Rows that the migrations put there are in the backup too.
  for (const { name } of tables.toReversed()) await sql`delete from ${sql.id(name)}`.execute(db);

  const summary: RestoreSummary = {
    path: backup.name,
    created_at,
    rows: 0,
    files: 0,
    lost_files: [],
    key_lost: !vault,
  };
  for await (const part of withFilesApart(backup, readParts(backup, vault))) {
    if (part.kind === "rows") {
      const rows = part.rows();
      await insertRows(db, part.table, rows);
      summary.rows += rows.length;
    } else if (part.kind === "file") {
      await files.put(part.bytes);
      summary.files += 1;
    } else {
      const found = await readIntact(files, part.sha256);
      if (typeof found === "string") summary.lost_files.push({ sha256: part.sha256, problem: found });
    }
  }
  for (const table of tables) {
    const id = last_ids[table.name];
    if (id) await setLastId(db, dialect, table, id);
    // PostgreSQL plans its queries badly until it has looked at the new rows.
    if (dialect === "postgres") await sql`analyze ${sql.id(table.name)}`.execute(db);
  }
  return summary;
}

/** A database that a server has only been started on counts as empty. */
async function clearUnused(
  db: Db,
  dialect: Dialect,
  manifest: Manifest,
  known: readonly Migration[],
): Promise<void> {
  const applied = await appliedMigrations(db, dialect);
  if (applied.length === 0) return;
  const tables = await tablesAfter(migrationsNamed(applied, known, "The database"));
  const advice = "Restore into a new --data folder, or a new PostgreSQL database.";
  for (const table of tables.toReversed()) {
    // Lock the tables, so that nobody adds a record between the check and the drop.
    if (dialect === "postgres") await sql`lock table ${sql.id(table.name)}`.execute(db);
    if (!BOOKKEEPING.includes(table.name) && (await hasRows(db, table))) {
      throw new Error(`The database is not empty. ${advice}`);
    }
  }
  // A server that is running on it would go on sealing records with its own key.
  const check = await readSetting(db, MASTER_KEY_CHECK);
  if (check !== undefined && check !== manifest.master_key_check) {
    throw new Error(`The database was set up with another master key than the backup's. ${advice}`);
  }
  for (const { name } of tables.toReversed()) await sql`drop table ${sql.id(name)}`.execute(db);
}
