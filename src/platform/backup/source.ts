import type { Database, Db } from "../database/database.ts";
import { migrationsNamed } from "../database/migrate.ts";
import type { Migration } from "../database/migrations/migration.ts";
import { openDatabase } from "../database/open-database.ts";
import { appliedMigrations } from "../database/schema-check.ts";
import { refuseForeignFiles } from "../files/bind-files.ts";
import type { FileStore } from "../files/file-store.ts";
import { openFileStore } from "../files/open-file-store.ts";
import { readIntact } from "../files/read-intact.ts";
import { unlockVault } from "../secrets/master-key.ts";
import type { Vault } from "../secrets/vault.ts";
import { filesLocation, type StoreOptions } from "../store.ts";
import type { ArchiveWriter, Manifest } from "./archive.ts";
import { lastId, pagesOf } from "./rows.ts";
import { type Table, tablesAfter } from "./schema.ts";

export interface BackupOptions extends StoreOptions {
  /** With it, backups are encrypted. */
  backupPassphrase?: string | undefined;
}

export interface BackupSummary {
  /** Where it was written: beside the path asked for, if the backup there has a file that this one lacks. */
  path: string;
  created_at: string;
  rows: number;
  files: number;
  /** Files that a record names but the store could not give. The rest is backed up all the same. */
  lost_files: { sha256: string; problem: "missing" | "altered" }[];
}

/** A store that is being backed up. */
export interface Source {
  database: Database;
  files: FileStore;
  vault: Vault;
  passphrase: string | undefined;
  known: readonly Migration[];
}

/** The store is not migrated, so that a backup taken before an upgrade can be used to go back. */
export async function usingSource<T>(
  options: BackupOptions,
  known: readonly Migration[],
  work: (source: Source) => Promise<T>,
): Promise<T> {
  const database = await openDatabase(options);
  try {
    if ((await appliedMigrations(database.read, database.dialect)).length === 0) throw nothingToBackUp();
    const vault = await unlockVault(database, options);
    const files = await openFileStore(filesLocation(options));
    await refuseForeignFiles(database.read, files);
    return await work({ database, files, vault, passphrase: options.backupPassphrase, known });
  } finally {
    await database.close();
  }
}

export function nothingToBackUp(): Error {
  return new Error("There is nothing to back up here. Check --data or --database-url.");
}

/**
 * Copies the rows as they stand at one moment, without holding up writers. Gives their number, and the files that
 * they name. Files are never changed or deleted, so that slow part needs no snapshot: a later list covers it.
 */
export async function copyRows(
  { database, known }: Source,
  archive: Omit<ArchiveWriter, "file">,
  facts: Pick<Manifest, "created_at" | "files_apart">,
): Promise<{ rows: number; files: AsyncIterable<string> }> {
  const { dialect } = database;
  return database.snapshot(async (db) => {
    const migrations = migrationsNamed(await appliedMigrations(db, dialect), known, "The database");
    const tables = await tablesAfter(migrations);
    const last_ids: Record<string, number> = {};
    for (const table of tables) {
      if (table.generatesIds) last_ids[table.name] = await lastId(db, dialect, table);
    }
    await archive.manifest({ ...facts, migrations: migrations.map(({ name }) => name), last_ids });

    let rows = 0;
    for (const table of tables) {
      for await (const page of pagesOf(db, table)) {
        await archive.rows(table.name, page);
        rows += page.length;
      }
    }
    return { rows, files: storedFiles(database.read, tables) };
  });
}

/** Hands one of the store's files to `write`, or else notes it as lost. */
export async function copyFile(
  { files }: Source,
  sha256: string,
  write: ArchiveWriter["file"],
  summary: BackupSummary,
): Promise<void> {
  const found = await readIntact(files, sha256);
  if (typeof found === "string") {
    summary.lost_files.push({ sha256, problem: found });
  } else {
    await write(sha256, found);
    summary.files += 1;
  }
}

async function* storedFiles(db: Db, tables: readonly Table[]): AsyncGenerator<string> {
  const table = tables.find(({ name }) => name === "stored_files");
  if (!table) throw new Error("The database has no list of its files.");
  for await (const rows of pagesOf(db, table)) yield* rows.map(({ sha256 }) => String(sha256));
}
