import type { Db } from "../../../platform/database/database.ts";
import { fromJson, type Json } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { Change } from "../../../platform/writer/change.ts";
import type { LimitEntry, LimitSet } from "../../../rules/results/limits/limit-set.ts";
import type { LimitSetRow } from "../tables.ts";

declare module "../../../platform/database/tables.ts" {
  interface Tables {
    /** The versions that an edit has superseded. The current one is in `limit_sets`. */
    limit_set_versions: {
      lab_id: number;
      limit_set_id: number;
      version: number;
      name: string;
      limits: Json<LimitEntry[]>;
    };
  }
}

/** Call before the row gets a new version: results that cite this one may be judged by it again. */
export async function keepLimitSetVersion({ db }: Change, row: LimitSetRow): Promise<void> {
  const { lab_id, id: limit_set_id, version, name, limits } = row;
  await db.insertInto("limit_set_versions").values({ lab_id, limit_set_id, version, name, limits }).execute();
}

/** A set as it was in a version that results cite, even if it has been archived since. */
export async function getLimitSetVersion(
  db: Db,
  labId: number,
  { id, version }: Pick<LimitSet, "id" | "version">,
): Promise<LimitSet> {
  const current = ofLab(db, labId).selectFrom("limit_sets").where("id", "=", id);
  const superseded = ofLab(db, labId).selectFrom("limit_set_versions").where("limit_set_id", "=", id);
  const { name, limits } =
    (await current.select(["name", "limits"]).where("version", "=", version).executeTakeFirst()) ??
    (await superseded.select(["name", "limits"]).where("version", "=", version).executeTakeFirstOrThrow());
  return { id, name, version, limits: fromJson(limits) };
}
