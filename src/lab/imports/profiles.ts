import type { Scope } from "../../platform/actor.ts";
import { invalidFields } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { jsonField } from "../../platform/forms/json.ts";
import { filled, shortText } from "../../platform/forms/text.ts";
import { defineRecord } from "../../platform/records/define-record.ts";
import type { ReadOptions } from "../../rules/spreadsheets/options.ts";
import { type ProfileSettings, profileSettingsSchema } from "../../rules/spreadsheets/profile.ts";
import { isSameName, spellingOf } from "../../rules/spreadsheets/spelling.ts";

const MAX_SETTINGS_LENGTH = 50_000;

/** How one kind of file is read. Of two that fit a file equally well, the newer is tried first. */
export const importProfiles = defineRecord({
  table: "import_profiles",
  noun: "import profile",
  tag: "Import",
  permission: "results.submit",
  routes: ["list", "save", "remove"],
  notes: {
    save: "An import finds the profile by its `headings`. Saving a name again replaces its settings.",
  },
  fields: {
    name: filled(shortText).trim(),
    settings: jsonField(
      profileSettingsSchema,
      "The header, what its columns hold, and the options for such files",
    ),
  },
  unique: "name",
  most: 100,
  fromRow: ({ name, settings }) => ({ name, settings: fromJson(settings) }),
  toRow: ({ name, settings }) => ({ name, spelling: spellingOf(name), settings: toJson(settings) }),
  check(profile) {
    if (toJson(profile.settings).length <= MAX_SETTINGS_LENGTH) return profile;
    throw invalidFields({ settings: ["A profile's settings take at most 50,000 characters."] });
  },
});

/** The profile that a request names or brings, or else all of the lab's, to be found by their headings. */
export async function profilesFor(
  db: Db,
  scope: Scope,
  {
    profile: name,
    profile_settings: settings,
  }: { profile?: string | undefined; profile_settings?: ProfileSettings | undefined },
): Promise<Pick<ReadOptions, "profile" | "profiles">> {
  if (name && settings) throw invalidFields({ profile: ["Give either this or profile_settings."] });
  if (settings) return { profile: { settings } };
  const profiles = (await importProfiles.all(db, scope.labId)).map(importProfiles.view);
  if (!name) return { profiles };
  const profile = profiles.find((saved) => isSameName(saved.name, name));
  if (!profile) throw invalidFields({ profile: ["The lab has no profile of this name."] });
  return { profile };
}
