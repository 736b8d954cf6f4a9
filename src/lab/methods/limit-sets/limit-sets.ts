import type { Scope } from "../../../platform/actor.ts";
import { invalidFields, notFound } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toFlag, toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { type Page, type PageQuery, readPage } from "../../../platform/forms/paging.ts";
import { type Changes, changesBetween, isEmpty } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { entryKey } from "../../../rules/results/limits/dated-limits.ts";
import type { LimitEntry } from "../../../rules/results/limits/limit-set.ts";
import { listed } from "../../../rules/results/remarks.ts";
import { noteRulesChanged } from "../../accounts/labs.ts";
import type { LimitSetRow } from "../tables.ts";
import { keepLimitSetVersion } from "./versions.ts";

interface LimitSetFields {
  name: string;
  description: string | null;
  archived: boolean;
  /** As `checkLimits` gives them. */
  limits: LimitEntry[];
}

export function limitSetFields({ name, description, archived, limits }: LimitSetRow): LimitSetFields {
  return { name, description, archived: archived === 1, limits: fromJson(limits) };
}

export function listLimitSets(db: Db, { labId }: Scope, page: PageQuery): Promise<Page<LimitSetRow>> {
  return readPage(ofLab(db, labId).selectFrom("limit_sets").selectAll(), "id", (row) => row.id, page);
}

export function getLimitSet(db: Db, { labId }: Scope, id: number): Promise<LimitSetRow> {
  return ofLab(db, labId)
    .selectFrom("limit_sets")
    .selectAll()
    .where("id", "=", id)
    .executeTakeFirstOrThrow(() => notFound("limit set"));
}

export async function createLimitSet(
  change: Change,
  sent: Pick<LimitSetFields, "name" | "limits"> & Partial<Pick<LimitSetFields, "description">>,
): Promise<LimitSetRow> {
  const fields = { description: null, archived: false, ...sent };
  const row = await change.db
    .insertInto("limit_sets")
    .values({ lab_id: change.labId, version: 1, created_at: change.now, ...columnsOf(fields, change) })
    .returningAll()
    .executeTakeFirstOrThrow();
  change.audit({
    action: "limit_set.created",
    id: row.id,
    changes: changesOf({ limits: [] }, fields),
    details: { version: row.version },
  });
  return row;
}

/** Results name a set by its name and version, so a change to the name or the limits makes a new version. */
export async function editLimitSet(
  change: Change,
  id: number,
  edit: Partial<LimitSetFields>,
): Promise<LimitSetRow> {
  const row = await getLimitSet(change.db, change, id);
  const before = limitSetFields(row);
  const after = { ...before, ...edit };
  const changes = changesOf(before, after);
  if (isEmpty(changes)) return row;
  if (after.archived && !before.archived) await requireDetached(change, id);

  const isNewVersion = Object.keys(changes).some((field) => field !== "description" && field !== "archived");
  if (isNewVersion) await keepLimitSetVersion(change, row);
  const columns = { ...columnsOf(after, change), version: row.version + (isNewVersion ? 1 : 0) };
  await ofLab(change.db, change.labId).updateTable("limit_sets").set(columns).where("id", "=", id).execute();
  await noteRulesChanged(change);
  change.audit({ action: "limit_set.edited", id, changes, details: { version: columns.version } });
  return { ...row, ...columns };
}

/** Otherwise a package's samples would lose their limits without anyone having said so. */
async function requireDetached({ db, labId }: Change, id: number): Promise<void> {
  const packages = await ofLab(db, labId)
    .selectFrom("test_packages")
    .select(["name", "limit_set_ids"])
    .execute();
  const names = packages.filter((row) => fromJson(row.limit_set_ids).includes(id)).map((row) => row.name);
  if (names.length > 0) {
    throw invalidFields({
      archived: [`First take this set off the test packages that use it: ${listed(names)}.`],
    });
  }
}

/** Entry by entry, so that the trail shows which limit moved and any version can be rebuilt from it. */
function changesOf(
  before: Partial<LimitSetFields> & Pick<LimitSetFields, "limits">,
  after: LimitSetFields,
): Changes {
  const flat = ({ limits, ...fields }: typeof before) => ({
    ...fields,
    ...Object.fromEntries(
      limits.map((entry) => {
        const { category, name, ...figures } = entry;
        return [`limits.${entryKey(entry)}`, figures];
      }),
    ),
  });
  const old = flat(before);
  const removed = Object.fromEntries(Object.keys(old).map((field) => [field, null]));
  return changesBetween(old, { ...removed, ...flat(after) });
}

function columnsOf({ name, description, archived, limits }: LimitSetFields, { now }: Change) {
  return { name, description, archived: toFlag(archived), limits: toJson(limits), last_modified: now };
}
