import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import { invalidFields, invalidRequest, notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, type Json, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { ReadOptions } from "../../rules/spreadsheets/options.ts";
import { type ProfileSettings, profileSettingsSchema } from "../../rules/spreadsheets/profile.ts";
import { spellingOf } from "./aliases.ts";

const MAX_PROFILES = 100;
const MAX_SETTINGS_LENGTH = 50_000;

export const profileSchema = z
  .object({ id: z.int(), name: z.string(), settings: profileSettingsSchema })
  .meta({ id: "ImportProfile" });

type SavedProfile = z.infer<typeof profileSchema>;

const COLUMNS = ["id", "name", "settings"] as const;

function viewOf(row: { id: number; name: string; settings: Json<ProfileSettings> }): SavedProfile {
  return { ...row, settings: fromJson(row.settings) };
}

/** Newest first, which is also the order in which two that fit a file equally well are tried. */
export async function listProfiles(db: Db, { labId }: Scope): Promise<SavedProfile[]> {
  const rows = await ofLab(db, labId)
    .selectFrom("import_profiles")
    .select(COLUMNS)
    .orderBy("id", "desc")
    .execute();
  return rows.map(viewOf);
}

/** The profile that a request names or brings, or else all of the lab's, to be found by their headings. */
export async function profilesFor(
  db: Db,
  scope: Scope,
  {
    profile: name,
    profile_settings: settings,
  }: { profile?: string | undefined; profile_settings?: ProfileSettings | undefined },
): Promise<Pick<ReadOptions, "profile" | "profiles">> {
  if (name && settings) throw invalidFields({ profile: ["Send either this or profile_settings."] });
  if (settings) return { profile: { settings } };
  const profiles = await listProfiles(db, scope);
  if (!name) return { profiles };
  const profile = profiles.find((saved) => spellingOf(saved.name) === spellingOf(name));
  if (!profile) throw invalidFields({ profile: ["The lab has no profile of this name."] });
  return { profile };
}

/** Saving a name again replaces its settings. */
export async function saveProfile(
  change: Change,
  { name, settings }: Omit<SavedProfile, "id">,
): Promise<SavedProfile> {
  const spelling = spellingOf(name);
  if (!spelling) throw invalidFields({ name: ["This cannot be empty."] });
  const values = { name: name.trim(), settings: toJson(settings) };
  if (values.settings.length > MAX_SETTINGS_LENGTH) {
    throw invalidFields({ settings: ["A profile's settings take at most 50,000 characters."] });
  }
  const all = await listProfiles(change.db, change);
  const before = all.find((saved) => spellingOf(saved.name) === spelling);
  if (!before && all.length >= MAX_PROFILES) {
    throw invalidRequest(`A lab keeps at most ${MAX_PROFILES} import profiles. Remove one first.`);
  }
  const saved = await change.db
    .insertInto("import_profiles")
    .values({ lab_id: change.labId, spelling, ...values })
    .onConflict((conflict) => conflict.columns(["lab_id", "spelling"]).doUpdateSet(values))
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();
  change.audit({
    action: "import_profile.saved",
    id: saved.id,
    subject: { name },
    changes: changesBetween(before ?? {}, { name, settings }),
  });
  return viewOf(saved);
}

export async function removeProfile(change: Change, id: number): Promise<SavedProfile> {
  const row = await ofLab(change.db, change.labId)
    .deleteFrom("import_profiles")
    .where("id", "=", id)
    .returning(COLUMNS)
    .executeTakeFirst();
  if (!row) throw notFound("import profile");
  const removed = viewOf(row);
  change.audit({
    action: "import_profile.removed",
    id,
    subject: removed,
    changes: changesBetween(removed, { name: null, settings: null }),
  });
  return removed;
}
