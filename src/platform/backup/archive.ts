import { createHash, type Hash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { z } from "zod";
import { sha256Of } from "../files/digest.ts";
import { writeDurably } from "../files/durable.ts";
import { masterKeyCheck } from "../secrets/master-key.ts";
import type { Vault } from "../secrets/vault.ts";
import { encrypt } from "./encryption.ts";
import type { Row } from "./rows.ts";
import { DamagedArchiveError, type TarEntry, writeTar } from "./tar.ts";

// A backup is a tar file: the manifest, pages of rows (parent tables first), the files, a checksum, and a seal
// that authenticates them all. Every later release must be able to read this format.
const MANIFEST = "assay-backup.json";
const CHECKSUM = "checksum";
const SEAL = "seal";
const FORMAT = 1;

const manifestSchema = z.object({
  format: z.number(),
  created_at: z.string(),
  master_key_check: z.string(),
  migrations: z.array(z.string()),
  /** The last id that each table gave out, which a deleted row may have had. */
  last_ids: z.record(z.string(), z.number()),
  /** Set if the files lie beside the backup, not in it. They are encrypted to this age identity. */
  files_apart: z.object({ identity: z.string().nullable() }).optional(),
});

export type Manifest = z.infer<typeof manifestSchema>;

/** A backup, which can be read any number of times. */
export interface Archive {
  /** Its path or address. */
  readonly name: string;
  entries(): AsyncGenerator<TarEntry>;
}

export interface ArchiveWriter {
  manifest(facts: Omit<Manifest, "format" | "master_key_check">): Promise<void>;
  rows(table: string, rows: Row[]): Promise<void>;
  file(sha256: string, bytes: Buffer): Promise<void>;
}

export type Part =
  { kind: "rows"; table: string; rows(): Row[] } | { kind: "file"; sha256: string; bytes: Buffer };

/** Writes a backup atomically. `fill` may return another path for it; if it throws, no file is changed. */
export function writeArchive(
  path: string,
  { vault, passphrase }: { vault: Vault; passphrase: string | undefined },
  fill: (archive: ArchiveWriter) => Promise<unknown>,
): Promise<void> {
  return writeDurably(path, async (file) => {
    let target: unknown;
    const save = async (tar: AsyncIterable<Uint8Array>) =>
      writeFile(file, passphrase ? await encrypt(tar, passphrase) : tar);
    await writeTar(save, async (addEntry) => {
      const digest = createHash("sha256");
      let pages = 0;
      const add = (name: string, bytes: Buffer): Promise<void> => {
        absorb(digest, { name, bytes });
        return addEntry({ name, bytes });
      };
      target = await fill({
        manifest(facts) {
          const manifest: Manifest = { format: FORMAT, master_key_check: masterKeyCheck(vault), ...facts };
          return add(MANIFEST, Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`));
        },
        rows: (table, rows) => add(`tables/${table}/${++pages}.json.gz`, gzipSync(JSON.stringify(rows))),
        file: (sha256, bytes) => add(`files/${sha256}`, bytes),
      });
      await add(CHECKSUM, Buffer.from(checksumOf(digest)));
      await add(SEAL, Buffer.from(vault.hash("backup", checksumOf(digest))));
    });
    return target;
  });
}

/** Null if the file does not begin as a backup does. */
export async function readManifest(archive: Archive): Promise<Manifest | null> {
  try {
    for await (const { name, bytes } of archive.entries()) {
      if (name !== MANIFEST) break;
      const manifest = JSON.parse(String(bytes));
      if (manifest?.format > FORMAT)
        throw new Error(`${archive.name} was made by a newer Assay. Upgrade Assay.`);
      return manifestSchema.safeParse(manifest).data ?? null;
    }
  } catch (error) {
    if (!(error instanceof DamagedArchiveError || error instanceof SyntaxError)) throw error;
  }
  return null;
}

/**
 * Nothing that this yields can be trusted until it has ended without an error. Without the master key it finds
 * damage, but not a forgery.
 */
export async function* readParts(archive: Archive, vault: Vault | null): AsyncGenerator<Part> {
  const digest = createHash("sha256");
  let sealed = false;
  try {
    for await (const entry of archive.entries()) {
      const { name, bytes } = entry;
      if (name === CHECKSUM && String(bytes) !== checksumOf(digest)) throw new DamagedArchiveError();
      sealed = name === SEAL && (!vault || String(bytes) === vault.hash("backup", checksumOf(digest)));
      absorb(digest, entry);
      const parts = partsIn(entry);
      // Backups of 0.17 and earlier have no checksum.
      if (!vault && !parts.every(isIntact)) throw new DamagedArchiveError();
      yield* parts;
    }
  } catch (error) {
    if (!(error instanceof DamagedArchiveError)) throw error;
    sealed = false;
  }
  if (!sealed) throw new Error(`${archive.name} is incomplete or has been altered. Use another backup.`);
}

export async function demandWhole(archive: Archive, vault: Vault | null): Promise<void> {
  for await (const _part of readParts(archive, vault));
}

/** Reads the intact parts of a backup that may be damaged, without verifying the seal. */
export async function* salvage(archive: Archive): AsyncGenerator<Part> {
  try {
    for await (const entry of archive.entries()) yield* partsIn(entry).filter(isIntact);
  } catch (error) {
    if (!(error instanceof DamagedArchiveError)) throw error;
  }
}

function partsIn({ name, bytes }: TarEntry): Part[] {
  const [folder, item = ""] = name.split("/");
  if (folder === "files") return [{ kind: "file", sha256: item, bytes }];
  return folder === "tables"
    ? [{ kind: "rows", table: item, rows: () => JSON.parse(String(gunzipSync(bytes))) }]
    : [];
}

function isIntact(part: Part): boolean {
  try {
    return part.kind === "file" ? sha256Of(part.bytes) === part.sha256 : Array.isArray(part.rows());
  } catch {
    return false;
  }
}

function absorb(digest: Hash, { name, bytes }: TarEntry): void {
  digest.update(`${name}\n${bytes.length}\n`).update(bytes);
}

function checksumOf(digest: Hash): string {
  return digest.copy().digest("hex");
}
