import { dirname } from "node:path";
import type { Command } from "commander";
import { backupPlace, type PlaceOptions } from "../platform/backup/place.ts";
import type { BackupSummary } from "../platform/backup/source.ts";
import { removeAbandoned } from "../platform/files/scratch.ts";
import type { RestoreOptions } from "../restore.ts";
import { RESTORE_CHECKS } from "../rules/restore-checks.ts";
import { print, storeOptions, withBackupPlace, withStoreOptions } from "./options.ts";

type Printing = { json?: boolean };

export function registerBackupCommands(program: Command): void {
  withBackupPlace(withStoreOptions(program.command("backup")))
    .description("copy the database and files, also while serving")
    .argument("[file]", "one file to write, such as assay.tar (default: join the nightly backups)")
    .option("--json", "print JSON")
    .action((path: string | undefined, options: PlaceOptions & Printing) =>
      path === undefined ? joinNightly(options) : backUpToFile(path, options),
    );

  withStoreOptions(program.command("restore"))
    .description("load a backup into an empty SQLite or PostgreSQL store")
    .argument("<backup>", "a backup's file, or the folder or s3://bucket whose newest is meant")
    .option("--nothing-lost", "for a planned move: nothing was written after the backup")
    .option("--json", "print JSON")
    .action(restore);
}

async function joinNightly(options: PlaceOptions & Printing): Promise<void> {
  const { backUpToPlace } = await import("../platform/backup/back-up-to-place.ts");
  const place = backupPlace(storeOptions(options));
  if (place === null) throw new Error("Nightly backups are off. Name a file to write.");
  const summary = await backUpToPlace(place, storeOptions(options));
  print(options.json, summary, [
    `Backed up ${summary.rows} rows and ${summary.files} new files to ${summary.path}.`,
    ...lostLines(summary),
  ]);
  if (summary.lost_files.length > 0) throw lacksFiles("`assay audit verify` names them");
}

async function backUpToFile(path: string, options: PlaceOptions & Printing): Promise<void> {
  const { backUpStore } = await import("../platform/backup/back-up.ts");
  // Clean up on interruption, since the partial file holds clients' results.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () =>
      removeAbandoned(dirname(path), { stopping: true }).finally(() => process.kill(process.pid, signal)),
    );
  }
  const summary = await backUpStore(path, storeOptions(options));
  print(options.json, summary, [
    `Backed up ${summary.rows} rows and ${summary.files} files to ${summary.path}.`,
    "The master key is not in it. Keep a copy elsewhere, or a restore voids API keys and other secrets.",
    ...lostLines(summary),
  ]);
  if (summary.lost_files.length === 0) return;
  throw lacksFiles(
    summary.path === path
      ? "`assay audit verify` names them"
      : `${path} has some, so it was left as it is. \`assay files restore ${path}\` puts them back`,
  );
}

function lostLines({ lost_files }: BackupSummary): string[] {
  return lost_files.map(({ sha256, problem }) => `Left out, ${problem} in the file store: ${sha256}`);
}

function lacksFiles(advice: string): Error {
  return new Error(`The backup lacks files that the store has lost. Check --files; ${advice}.`);
}

async function restore(location: string, options: RestoreOptions & Printing): Promise<void> {
  const summary = await (await import("../restore.ts")).restore(location, storeOptions(options));
  const keyLost = [
    `The master key was not there, so a new one is in ${options.data}. If you still have the old one, restore again with it, into a new store.`,
    ...summary.labs.flatMap(({ code, voided }) =>
      voided.map(({ what, renew }) => `  Void in lab ${code}: ${what}. ${renew}`),
    ),
  ];
  const notice = [
    "Whatever happened after that is lost. Nothing is sent, and no public page calls a certificate current, until",
    "each lab has gone through this:",
    ...RESTORE_CHECKS.map((check) => `  ${check}`),
    "Then an admin confirms it in the console, or you run:",
    ...summary.labs.map(({ id }) => `  assay lab confirm-restore ${id}`),
  ];
  print(options.json, summary, [
    `Restored ${summary.rows} rows and ${summary.files} files, as of ${summary.created_at}.`,
    ...(options.nothingLost ? [] : notice),
    ...(summary.key_lost ? keyLost : ["Serve it with the same master key."]),
    ...summary.lost_files.map(({ sha256 }) => `Missing or damaged beside the backup: ${sha256}`),
  ]);
  if (summary.lost_files.length > 0)
    throw new Error(
      "All but those files was restored. `assay files restore` takes them from another backup.",
    );
}
