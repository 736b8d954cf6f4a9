import { z } from "zod";
import type { Database } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import { boolean, commaSeparated } from "../../platform/forms/scalars.ts";
import { filled, shortText } from "../../platform/forms/text.ts";
import { isCasNumber } from "../../rules/catalog/cas-number.ts";
import { createCatalog } from "../../rules/catalog/catalog.ts";
import { ASSAY_CATEGORIES } from "../../rules/catalog/category-names.ts";
import type { Compound } from "../../rules/catalog/compound.ts";
import { spellingsOf } from "../../rules/catalog/nearest-compounds.ts";
import { readAdded } from "./live-catalog.ts";

export const compoundKey = shortText.regex(
  /^[a-z0-9]+(_[a-z0-9]+)*$/,
  "Use lower snake case, such as alpha_guaiene.",
);
export const assayCategory = z.enum(ASSAY_CATEGORIES, `Use one of: ${ASSAY_CATEGORIES.join(", ")}.`);

export const newCompoundSchema = z.object({
  name: compoundKey,
  display_name: filled(shortText).trim().optional(),
  category: assayCategory,
  other_category: commaSeparated(assayCategory).optional(),
  synonym: commaSeparated(compoundKey).optional(),
  cas: shortText.refine(isCasNumber, "This is no CAS number. Check each digit.").optional(),
  acid: boolean.optional(),
});

type NewCompound = z.output<typeof newCompoundSchema>;

/** Adds a compound for every lab of the store. It can never be removed, since results will refer to it. */
export async function addCompound(database: Database, sent: NewCompound): Promise<Compound> {
  const compound = compoundFrom(sent);
  await database.transaction(async (db) => {
    for (const listed of createCatalog(await readAdded(db)).compounds) {
      if (!couldBeConfused(compound, listed)) continue;
      throw new Error(
        `${listed.displayName} is already listed under ${listed.category} with such a name, synonym or CAS number. ` +
          `Submit it as ${listed.name}, or tell the new compound apart from it.`,
      );
    }
    await db
      .insertInto("added_compounds")
      .values({ name: compound.name, created_at: new Date().toISOString(), definition: toJson(compound) })
      .execute();
  });
  return compound;
}

function compoundFrom(sent: NewCompound): Compound {
  const { name, category, cas, acid, other_category = [], synonym = [] } = sent;
  if (acid && category !== "cannabinoids") throw new Error("Only a cannabinoid can be marked as an acid.");
  return {
    name,
    displayName: sent.display_name ?? name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()),
    category,
    otherCategories: other_category.filter((other) => other !== category),
    synonyms: synonym.filter((other) => other !== name),
    ...(cas && { cas }),
    ...(acid && { acid }),
    // Summed as a substance, a total would count its parts twice.
    ...(/^(total|sum_of)_/.test(name) && { total: true }),
  };
}

/** Spellings are compared as imports compare them, so `delta_8_thcv` is taken by `d8_thcv`. */
export function couldBeConfused(added: Compound, listed: Compound): boolean {
  const numbers = [listed.cas, ...(listed.otherCas ?? [])];
  return (
    spellingsOf(added).some((spelling) => spellingsOf(listed).includes(spelling)) ||
    (added.cas !== undefined && numbers.includes(added.cas))
  );
}
