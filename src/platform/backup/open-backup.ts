import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { text } from "node:stream/consumers";
import type { Objects } from "../files/objects.ts";
import { isBucket, openObjects } from "../files/open-file-store.ts";
import { type Archive, type Manifest, type Part, readManifest } from "./archive.ts";
import { AGE_HEADER, decrypt } from "./encryption.ts";
import { fileCopiesIn } from "./file-copies.ts";
import { backupsAmong } from "./retention.ts";
import { readTar, readTarFile } from "./tar.ts";

export interface Backup extends Archive {
  readonly manifest: Manifest;
}

/** A file that the rows name, of which the backup's place has no intact copy. */
export interface LostCopy {
  kind: "lost";
  sha256: string;
}

/** `location` is a backup, or a folder or bucket of them, of which the newest is meant. */
export async function openBackup(location: string, passphrase: string | undefined): Promise<Backup> {
  const isOne = isBucket(location) ? location.endsWith(".tar.age") : (await stat(location)).isFile();
  const archive = archiveAt(isOne ? location : await newestIn(await openPlace(location)), passphrase);
  const manifest = await readManifest(archive);
  if (manifest) return { ...archive, manifest };
  throw new Error(`${archive.name} is not a backup made by Assay, or its start is damaged.`);
}

export function archiveAt(name: string, passphrase: string | undefined): Archive {
  return {
    name,
    async *entries() {
      if (!isBucket(name) && !(await isEncrypted(name))) return yield* readTarFile(name);
      const stored = await (await openPlace(dirname(name))).open(basename(name));
      if (!stored) throw new Error(`There is no backup ${name}.`);
      try {
        yield* readTar(await decrypt(name, stored, passphrase));
      } finally {
        stored.destroy();
      }
    },
  };
}

/** Adds to a backup's parts the files that lie beside it. */
export async function* withFilesApart(
  { name, manifest }: Backup,
  parts: AsyncIterable<Part>,
): AsyncGenerator<Part | LostCopy> {
  if (!manifest.files_apart) return yield* parts;
  const copies = await fileCopiesIn(await openPlace(dirname(name)), manifest.files_apart.identity);
  for await (const part of parts) {
    yield part;
    if (part.kind !== "rows" || part.table !== "stored_files") continue;
    for (const sha256 of part.rows().map((row) => String(row.sha256))) {
      const bytes = await copies.read(sha256);
      yield bytes ? { kind: "file", sha256, bytes } : { kind: "lost", sha256 };
    }
  }
}

function openPlace(location: string): Promise<Objects> {
  return openObjects(location, { readOnly: true });
}

async function isEncrypted(path: string): Promise<boolean> {
  return (await text(createReadStream(path, { end: AGE_HEADER.length - 1 }))) === AGE_HEADER;
}

async function newestIn(place: Objects): Promise<string> {
  const backups = backupsAmong(await place.list(""), new Date().toISOString());
  const newest = backups
    .filter(({ store }, index) => backups.findIndex((backup) => backup.store === store) === index)
    .map(({ name }) => `${place.name.replace(/\/$/, "")}/${name}`);
  if (newest.length > 1)
    throw new Error(
      `Several stores are backed up there, or one before and after a restore. Name the one that you mean: ${newest.join(", ")}`,
    );
  if (!newest[0]) throw new Error(`There is no nightly backup in ${place.name}. Name the file of a backup.`);
  return newest[0];
}
