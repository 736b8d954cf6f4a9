import { afterRestore, type RestoredLab } from "./lab/recovery/after-restore.ts";
import { type RestoreSummary, restoreStore } from "./platform/backup/restore.ts";
import type { BackupOptions } from "./platform/backup/source.ts";
import { MIGRATIONS } from "./platform/database/migrations/index.ts";
import { storeOn } from "./store.ts";

export interface RestoreOptions extends BackupOptions {
  /** A planned move: nothing was written after the backup. */
  nothingLost?: boolean | undefined;
}

export async function restore(
  location: string,
  options: RestoreOptions,
): Promise<RestoreSummary & { labs: RestoredLab[] }> {
  let labs: RestoredLab[] = [];
  const summary = await restoreStore(location, options, MIGRATIONS, async ({ database, vault }, summary) => {
    labs = await afterRestore(storeOn(database, vault), summary, options.nothingLost === true);
  });
  return { ...summary, labs };
}
