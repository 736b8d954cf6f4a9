import { mkdir, rm, statfs } from "node:fs/promises";
import { join } from "node:path";
import type { Db } from "../database/database.ts";
import { MIGRATIONS } from "../database/migrations/index.ts";
import { historyId } from "../database/store-settings.ts";
import { sha256Of } from "../files/digest.ts";
import { contentAt, type Objects } from "../files/objects.ts";
import { isBucket, openObjects } from "../files/open-file-store.ts";
import { removeAbandoned, scratchPath } from "../files/scratch.ts";
import { type ArchiveWriter, demandWhole, writeArchive } from "./archive.ts";
import { type FileCopies, fileCopiesIn, identityOf } from "./file-copies.ts";
import { archiveAt } from "./open-backup.ts";
import { type PlaceOptions, recordGoodBackup } from "./place.ts";
import { nameOf, prunable } from "./retention.ts";
import { type BackupSummary, copyFile, copyRows, nothingToBackUp, usingSource } from "./source.ts";

/** Each day reads back one in this many of the earlier copies, so that a damaged one is mended within as many days. */
const RECHECK_DAYS = 32;
/** A backup stops before the disk has less than this free, or a twentieth of a small one. */
const RESERVE_BYTES = 2e9;

/**
 * Adds a backup to a folder or bucket, checks it, and only then prunes older ones. Its `files` counts those that
 * the place did not have yet.
 */
export function backUpToPlace(
  location: string,
  options: PlaceOptions,
  beforeUpgrade = false,
): Promise<BackupSummary> {
  return usingSource(options, MIGRATIONS, async (source) => {
    const { database, passphrase } = source;
    const made = { at: new Date().toISOString(), store: await storeTag(database.read), beforeUpgrade };
    const name = nameOf(made, Boolean(passphrase));
    const place = await openObjects(location);
    const identity = passphrase ? await identityOf(place, passphrase) : null;
    const copies = await fileCopiesIn(place, identity);
    const path = `${location}/${name}`;
    const summary: BackupSummary = { path, created_at: made.at, rows: 0, files: 0, lost_files: [] };

    await writeInto(place, name, options.data, (file, demandRoom) =>
      writeArchive(file, source, async (archive) => {
        const rows: ArchiveWriter["rows"] = (...page) => demandRoom().then(() => archive.rows(...page));
        const facts = { created_at: made.at, files_apart: { identity } };
        const copied = await copyRows(source, { ...archive, rows }, facts);
        summary.rows = copied.rows;
        for await (const sha256 of copied.files) {
          if (await isKept(copies, sha256)) continue;
          await demandRoom();
          await copyFile(source, sha256, copies.write, summary);
        }
      }),
    );
    await demandWhole(archiveAt(path, passphrase), source.vault).catch(async (error: unknown) => {
      await place.remove(name);
      throw error;
    });
    await recordGoodBackup(database, options, location, summary);
    for (const old of prunable(await place.list(""), made)) await place.remove(old);
    return summary;
  });
}

/** A restored store gets a new one, so that a trial restore neither prunes the real backups nor passes for them. */
async function storeTag(db: Db): Promise<string> {
  const lab = await db.selectFrom("labs").select("created_at").orderBy("id").limit(1).executeTakeFirst();
  if (!lab) throw nothingToBackUp();
  return sha256Of(lab.created_at + (await historyId(db))).slice(0, 8);
}

/** A bucket must be told a file's size first, so the file is made in the data folder. */
async function writeInto(
  place: Objects,
  name: string,
  data: string,
  write: (file: string, demandRoom: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const folder = isBucket(place.name) ? data : place.name;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await removeAbandoned(folder);
  if (folder === place.name) return write(join(folder, name), () => demandRoom(folder));
  const file = scratchPath(folder, "backup");
  try {
    await write(file, () => demandRoom(folder));
    await place.write(name, await contentAt(file));
  } finally {
    await rm(file, { force: true });
  }
}

async function demandRoom(folder: string): Promise<void> {
  const { bavail, blocks, bsize } = await statfs(folder);
  if (bavail * bsize >= Math.min(RESERVE_BYTES, (blocks * bsize) / 20)) return;
  throw new Error(
    `The disk that holds ${folder} is nearly full, so the backup was stopped. Make room on it.`,
  );
}

async function isKept(copies: FileCopies, sha256: string): Promise<boolean> {
  const day = Math.floor(Date.now() / 86_400_000);
  const isRechecked = (Number.parseInt(sha256.slice(0, 2), 16) - day) % RECHECK_DAYS === 0;
  return isRechecked ? (await copies.read(sha256)) !== null : copies.has(sha256);
}
