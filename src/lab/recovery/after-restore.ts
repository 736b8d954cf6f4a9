import { operatorOf } from "../../platform/actor.ts";
import { invalidRequest } from "../../platform/api-error.ts";
import type { RestoreSummary } from "../../platform/backup/restore.ts";
import { skipIds } from "../../platform/backup/rows.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { beginHistory } from "../../platform/database/store-settings.ts";
import type { Store } from "../../platform/store.ts";
import type { Change } from "../../platform/writer/change.ts";
import { NO_LINK } from "../accounts/people/links.ts";
import type { Voided } from "../accounts/restore-notice.ts";
import type { RestoreDetails } from "../accounts/restores.ts";
import { anchorTrail } from "../audit/anchor.ts";
import { voidSecrets } from "./void-secrets.ts";

export interface RestoredLab {
  id: number;
  code: string;
  voided: Voided[];
}

/** Warns each lab of what may be lost, ends sign-ins and skips ids. A planned move with its master key needs none of it. */
export async function afterRestore(
  store: Store,
  { created_at, key_lost }: RestoreSummary,
  nothingLost: boolean,
): Promise<RestoredLab[]> {
  const { database, vault, writer } = store;
  // More than a lab can have used meanwhile. It grows, so that a second restore of one backup skips the first one's.
  const gap = 1000 + Math.max(0, Math.ceil((Date.now() - Date.parse(created_at)) / 60_000));
  const restored: RestoredLab[] = [];
  for (const lab of await database.read.selectFrom("labs").selectAll().orderBy("id").execute()) {
    if (key_lost) await anchorTrail(store, lab);
    const voided = await writer.write(operatorOf(lab.id), async (change) => {
      const voided = key_lost ? await voidSecrets(change, vault) : [];
      if (key_lost || !nothingLost) await voidSignIns(change);
      if (!nothingLost) await openNotice(change, created_at, gap, voided);
      return voided;
    });
    restored.push({ id: lab.id, code: lab.code, voided });
  }
  if (!nothingLost) {
    await database.transaction(beginHistory);
    await database.transaction((db) => skipIds(db, database.dialect, gap));
  }
  return restored;
}

/** Invitations and resets go too, since one that was used after the backup would work again. */
async function voidSignIns({ db, labId }: Change): Promise<void> {
  const people = ofLab(db, labId).selectFrom("people").select("id");
  await db.deleteFrom("sessions").where("person_id", "in", people).execute();
  await ofLab(db, labId).updateTable("people").set(NO_LINK).execute();
}

async function openNotice(change: Change, backedUp: string, gap: number, voided: Voided[]): Promise<void> {
  const { lab, now } = change;
  const unread = lab.restore_notice && fromJson(lab.restore_notice);
  const notice = {
    date_backed_up: unread ? unread.date_backed_up : backedUp,
    date_restored: now,
    voided: [...(unread ? unread.voided : []), ...voided],
  };
  await change.updateLab({ restore_notice: toJson(notice), order_count: lab.order_count + gap });
  const details: RestoreDetails = { date_backed_up: backedUp, order_numbers_skipped: gap };
  change.audit({ action: "lab.restored", id: lab.id, details });
}

/** Lets the outbox go on, and public pages call certificates current again. */
export async function confirmRestore(change: Change): Promise<void> {
  if (change.lab.restore_notice === null) throw invalidRequest("No restore is waiting to be confirmed.");
  await change.updateLab({ restore_notice: null });
  // The wait does not count toward the days after which a message is given up.
  await ofLab(change.db, change.labId)
    .updateTable("deliveries")
    .set({ queued_at: change.now })
    .where("due_at", "is not", null)
    .execute();
  change.audit({ action: "lab.restore_confirmed", id: change.labId });
}
