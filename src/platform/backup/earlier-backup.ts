import { stat } from "node:fs/promises";
import { dirname } from "node:path";
import type { Db } from "../database/database.ts";
import { ofLab } from "../database/scoped.ts";
import { masterKeyCheck } from "../secrets/master-key.ts";
import type { Vault } from "../secrets/vault.ts";
import { readManifest, salvage } from "./archive.ts";
import { archiveAt, type Backup } from "./open-backup.ts";

// A backup may take the place of an earlier one only if it holds all that the earlier one does.

/**
 * The backup already at `path`, if any. Refuses other files, so that a typo cannot overwrite the database or
 * its key.
 */
export async function findEarlier(path: string, passphrase: string | undefined): Promise<Backup | null> {
  const [folder, existing] = await Promise.all([dirname(path), path].map((at) => stat(at).catch(() => null)));
  if (!folder?.isDirectory()) throw new Error(`There is no folder ${dirname(path)}. Make it first.`);
  if (!existing || (existing.isFile() && existing.size === 0)) return null;
  const archive = archiveAt(path, passphrase);
  const manifest = existing.isFile() ? await readManifest(archive) : null;
  if (!manifest) throw new Error(`${path} exists and is not a backup. Give the name of a new file.`);
  return { ...archive, manifest };
}

/** Every change is in a lab's audit trail, so a store that has the backup's last entries has its whole history. */
export async function demandContinuation(earlier: Backup, db: Db, vault: Vault): Promise<void> {
  const refusal = (why: string) =>
    new Error(
      `${earlier.name} was left as it is: ${why}. Check --data or --database-url, or give the name of a new file.`,
    );
  if (earlier.manifest.master_key_check !== masterKeyCheck(vault))
    throw refusal("it was made with another master key");

  let pastLabs = false;
  for await (const part of salvage(earlier)) {
    if (part.kind !== "rows" || part.table !== "labs") {
      if (pastLabs) return;
      continue;
    }
    pastLabs = true;
    for (const { id, code, audit_count, audit_head } of part.rows()) {
      const entry = await ofLab(db, Number(id))
        .selectFrom("audit_entries")
        .select("hash")
        .where("seq", "=", Number(audit_count))
        .executeTakeFirst();
      if (entry?.hash !== audit_head) throw refusal(`it holds records of lab ${code} that this store lacks`);
    }
  }
}

export async function holdsAny(earlier: Backup, files: readonly string[]): Promise<boolean> {
  if (files.length === 0) return false;
  const wanted = new Set(files);
  for await (const part of salvage(earlier)) {
    if (part.kind === "file" && wanted.has(part.sha256)) return true;
  }
  return false;
}
