import { backUpApart } from "../../platform/backup/back-up-apart.ts";
import { backupState, type PlaceOptions, recordFailedBackup } from "../../platform/backup/place.ts";
import type { Db } from "../../platform/database/database.ts";
import { takeTurn, writeSetting } from "../../platform/database/store-settings.ts";
import { type BackgroundJob, repeat } from "../../platform/jobs/repeat.ts";
import type { Services } from "../../platform/services.ts";
import { dayIn } from "../../rules/dates.ts";
import { labProfile } from "../accounts/profile.ts";
import { tellAdmins } from "./tell-admins.ts";

const MINUTE_MS = 60_000;
/** A day's backup falls due this long after midnight, by the clock of the store's first lab. */
const NIGHT_MS = 120 * MINUTE_MS;
const RETRY_MS = 60 * MINUTE_MS;
/** The server whose turn it is keeps renewing it. If it dies, another takes over after this long. */
const TURN = { name: "backup_turn", ms: 2 * MINUTE_MS };

export function startBackups(services: Services, options: PlaceOptions): BackgroundJob {
  const { database, log, backupPlace: place } = services;
  // Not stored, so that an operator who mends the cause and restarts need not wait.
  let retryAt = 0;
  // Servers may each have a folder of their own, so a new place counts only for this server's first backup.
  let isPlaceTried = false;

  async function backUp(place: string, signal: AbortSignal): Promise<void> {
    const renew = () => database.transaction((db) => writeSetting(db, TURN.name, new Date().toISOString()));
    const renewal = repeat(log, "backup turn", TURN.ms / 4, renew);
    try {
      await backUpApart(place, options, { signal });
      isPlaceTried = true;
      log.info({ place }, "backed up");
    } catch (error) {
      if (signal.aborted) return;
      retryAt = performance.now() + RETRY_MS;
      log.error({ err: error, place }, "the backup failed");
      await recordFailedBackup(database, (error as Error).message);
    } finally {
      await renewal.stop();
      await database.transaction((db) => writeSetting(db, TURN.name, ""));
    }
  }

  return repeat(log, "backups", MINUTE_MS, async (stopping) => {
    if (place === null) return;
    const isWanted =
      performance.now() >= retryAt && (await isDue(database.read, isPlaceTried ? null : place));
    if (isWanted && (await takeTurn(database, TURN.name, TURN.ms)) && !stopping.aborted)
      await backUp(place, stopping);
    await tellAdmins(services);
  });
}

/** A night that was missed is made up for at once, as is a `place` that the last backup did not go to. */
async function isDue(db: Db, place: string | null): Promise<boolean> {
  const lab = await db.selectFrom("labs").select("profile").orderBy("id").limit(1).executeTakeFirst();
  if (!lab) return false;
  const { last_good } = await backupState(db);
  if (!last_good || (place !== null && last_good.place !== place)) return true;
  const nightOf = (ms: number) => dayIn(labProfile(lab).time_zone, new Date(ms - NIGHT_MS).toISOString());
  return nightOf(Date.parse(last_good.at)) !== nightOf(Date.now());
}
