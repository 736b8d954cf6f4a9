import { type Command, InvalidArgumentError, Option } from "commander";
import type { BackupOptions } from "../platform/backup/source.ts";
import type { Store, StoreOptions } from "../platform/store.ts";

/** Adds the options that say where the data is kept. */
export function withStoreOptions(command: Command): Command {
  return command
    .option("--data <dir>", "the data folder", "data")
    .option("--database-url <url>", "use PostgreSQL in place of SQLite in the data folder")
    .option("--files <place>", "a folder or s3://bucket for files (default: in the data folder)");
}

export type Options = StoreOptions & { json?: boolean };

/** Adds a command that works on the store, and can print its result as JSON. */
export function storeCommand(parent: Command, name: string, description: string): Command {
  return withStoreOptions(parent.command(name).description(description)).option("--json", "print JSON");
}

export function withBackupPlace(command: Command): Command {
  return command.option(
    "--backup-to <place>",
    "a folder or s3://bucket for nightly backups, or off (default: in the data folder)",
  );
}

/** The master key and the passphrase have no option, since other users of a machine can read a command line. */
export function storeOptions<T extends StoreOptions>(options: T): T & BackupOptions {
  const { ASSAY_MASTER_KEY, ASSAY_BACKUP_PASSPHRASE } = process.env;
  return { ...options, masterKey: ASSAY_MASTER_KEY, backupPassphrase: ASSAY_BACKUP_PASSPHRASE };
}

export async function usingStore<T>(options: StoreOptions, work: (store: Store) => Promise<T>): Promise<T> {
  const { openStore } = await import("../store.ts");
  const store = await openStore(storeOptions(options));
  try {
    return await work(store);
  } finally {
    await store.database.close();
  }
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

export const id = wholeNumber(1, 2 ** 31 - 1);

/** An option that may be repeated, or hold a comma-separated list. */
export function listOption(flags: string, description: string): Option {
  const collect = (text: string, earlier: string[]): string[] => [
    ...earlier,
    ...text.split(",").flatMap((part) => part.trim() || []),
  ];
  return new Option(flags, description).argParser(collect).default([], "none");
}

export function publicUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError("Give an address without a path, such as https://lims.example.com.");
}

/** Prints a command's result: as JSON for a script, else as lines for a person. */
export function print(asJson: boolean | undefined, value: object, lines: string[]): void {
  console.log(asJson ? JSON.stringify(value) : lines.join("\n"));
}
