import type { Scope } from "../../platform/actor.ts";
import { invalidFields } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { filled, shortText } from "../../platform/forms/text.ts";
import { defineRecord } from "../../platform/records/define-record.ts";
import { tidy } from "../../rules/spreadsheets/files/sheet.ts";
import { spellingOf } from "../../rules/spreadsheets/spelling.ts";

export const MAX_ALIASES = 2000;

/** The lab's own names for compounds. */
export const aliases = defineRecord({
  table: "aliases",
  noun: "alias",
  plural: "aliases",
  tag: "Import",
  permission: "results.submit",
  routes: ["list", "save", "remove"],
  notes: { save: "An alias comes before every rule of matching. Saving a name again changes what it means." },
  fields: {
    printed: filled(shortText).describe("The name as the lab's files have it; letter case does not matter"),
    compound: shortText.describe("The compound that it means: a name from /v0/compounds"),
  },
  nameOf: ({ printed }) => printed,
  unique: "printed",
  most: MAX_ALIASES,
  fromRow: (row) => row,
  toRow: (alias) => ({ ...alias, spelling: spellingOf(alias.printed) }),
  context: ({ catalog }) => catalog.current(),
  check(alias, { context: catalog }) {
    const compound = catalog.find(alias.compound)?.name;
    if (!compound) throw invalidFields({ compound: ["Choose a name from the list of compounds."] });
    return { printed: tidy(alias.printed), compound };
  },
});

/** The lab's saved aliases, overridden by those given for this file. */
export async function aliasesFor(
  db: Db,
  { labId }: Scope,
  given: Record<string, string> = {},
): Promise<Map<string, string>> {
  const saved = (await aliases.all(db, labId)).map(({ printed, compound }) => [printed, compound] as const);
  return new Map(
    [...saved, ...Object.entries(given)].map(([printed, compound]) => [spellingOf(printed), compound]),
  );
}
