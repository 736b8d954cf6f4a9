import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { LimitSet } from "../../../rules/results/limits/limit-set.ts";

/** The lab's sets among `ids` that are in use, oldest first. */
export async function findLimitSets(db: Db, labId: number, ids: readonly number[]): Promise<LimitSet[]> {
  if (ids.length === 0) return [];
  const rows = await ofLab(db, labId)
    .selectFrom("limit_sets")
    .select(["id", "name", "version", "limits"])
    .where("id", "in", ids)
    .where("archived", "=", 0)
    .orderBy("id")
    .execute();
  return rows.map((row) => ({ ...row, limits: fromJson(row.limits) }));
}
