import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";

/** The details of the audit entry `lab.restored`. */
export type RestoreDetails = { date_backed_up: string; order_numbers_skipped: number };

const readRestores = prepared((db, { labId, id, since }: { labId: number; id: string; since: string }) =>
  ofLab(db, labId)
    .selectFrom("audit_entries")
    .select(["at", "details"])
    .where("subject_id", "=", id)
    .where("subject_type", "=", "lab")
    .where("action", "=", "lab.restored")
    .where("at", ">=", since)
    .orderBy("seq"),
);

/** The restores that a record has been through, oldest first. Each may have lost what was added to it. */
export async function restoresOf(
  db: Db,
  { lab_id: labId, created_at: since }: { lab_id: number; created_at: string },
): Promise<(RestoreDetails & { date_restored: string })[]> {
  const entries = await readRestores(db, { labId, id: String(labId), since });
  return entries.map(({ at, details }) => ({ date_restored: at, ...(fromJson(details) as RestoreDetails) }));
}
