import { dirname } from "node:path";
import { MIGRATIONS } from "../database/migrations/index.ts";
import { removeAbandoned } from "../files/scratch.ts";
import { writeArchive } from "./archive.ts";
import { demandContinuation, findEarlier, holdsAny } from "./earlier-backup.ts";
import { type BackupOptions, type BackupSummary, copyFile, copyRows, usingSource } from "./source.ts";

/** Copies the whole store into one file, in the schema that it has. */
export async function backUpStore(
  path: string,
  options: BackupOptions,
  known = MIGRATIONS,
): Promise<BackupSummary> {
  const earlier = await findEarlier(path, options.backupPassphrase);
  await removeAbandoned(dirname(path));
  return usingSource(options, known, async (source) => {
    if (earlier) await demandContinuation(earlier, source.database.read, source.vault);
    const created_at = new Date().toISOString();
    const summary: BackupSummary = { path, created_at, rows: 0, files: 0, lost_files: [] };

    await writeArchive(path, source, async (archive) => {
      const { rows, files } = await copyRows(source, archive, { created_at });
      summary.rows = rows;
      for await (const sha256 of files) await copyFile(source, sha256, archive.file, summary);
      const lost = summary.lost_files.map(({ sha256 }) => sha256);
      if (earlier && (await holdsAny(earlier, lost))) summary.path = `${path}.incomplete`;
      return summary.path;
    });
    return summary;
  });
}
