import type { Command } from "commander";
import type { FileStore } from "../platform/files/file-store.ts";
import { filesLocation } from "../platform/store.ts";
import { type Options, print, storeCommand, storeOptions, usingStore } from "./options.ts";

export function registerFileCommands(program: Command): void {
  const files = program.command("files").description("mend the file store");

  storeCommand(files, "restore", "put back lost or damaged files from a backup, also while serving")
    .argument("<backup>", "a backup's file, or the folder or s3://bucket whose newest is meant")
    .action(restore);

  storeCommand(files, "adopt", "make this file store the database's own; stop the servers first").action(
    adopt,
  );
}

async function openFiles(options: Options): Promise<FileStore> {
  const { openFileStore } = await import("../platform/files/open-file-store.ts");
  return openFileStore(filesLocation(options));
}

async function restore(path: string, options: Options): Promise<void> {
  const { restoreFiles } = await import("../platform/backup/restore-files.ts");
  const files = await openFiles(options);
  const restored = await restoreFiles(path, files, storeOptions(options).backupPassphrase);
  print(options.json, { restored }, [`Put ${restored.length} files back into ${files.name}.`]);
}

async function adopt(options: Options): Promise<void> {
  const { adoptFiles } = await import("../platform/files/bind-files.ts");
  const files = await openFiles(options);
  await usingStore(options, ({ database }) => database.transaction((db) => adoptFiles(db, files)));
  print(options.json, { files: files.name }, [
    `The database now keeps its files in ${files.name}. \`assay audit verify\` names any certificate that is not there.`,
  ]);
}
