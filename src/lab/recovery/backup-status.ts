import { z } from "zod";
import { type BackupState, backupState } from "../../platform/backup/place.ts";
import type { Services } from "../../platform/services.ts";

const OLD_MS = 36 * 3_600_000;

export const backupStatusSchema = z
  .object({
    place: z
      .string()
      .nullable()
      .describe("Where the next one goes. Null if the operator has turned them off"),
    last_good: z.object({ date_created: z.string(), place: z.string() }).nullable(),
    problems: z.array(
      z.object({ code: z.enum(["failed", "old", "lost_files", "same_disk"]), message: z.string() }),
    ),
  })
  .meta({ id: "BackupStatus" });

type BackupStatus = z.output<typeof backupStatusSchema>;

export async function backupStatus({ database, backupPlace: place }: Services): Promise<BackupStatus> {
  const state = await backupState(database.read);
  const { last_good } = state;
  return {
    place,
    last_good: last_good && { date_created: last_good.at, place: last_good.place },
    problems: place === null ? [] : [...problemsOf(state)],
  };
}

function* problemsOf({ last_good, failure }: BackupState): Generator<BackupStatus["problems"][number]> {
  if (failure) yield { code: "failed", message: `The last backup failed. ${failure.message}` };
  if (!last_good) return;
  const age = Date.now() - Date.parse(last_good.at);
  if (age > OLD_MS)
    yield { code: "old", message: `The last good backup is ${Math.floor(age / 3_600_000)} hours old.` };
  if (last_good.lost_files > 0) {
    const message = `The store has lost ${last_good.lost_files} of its files, and no backup has them. \`assay audit verify\` names them.`;
    yield { code: "lost_files", message };
  }
  if (last_good.on_same_disk) {
    const message =
      "Backups are on the same disk as the records, and would be lost with it. Ask whoever runs Assay to name another disk or a bucket in ASSAY_BACKUP_TO.";
    yield { code: "same_disk", message };
  }
}
