import { z } from "zod";
import { type FieldErrors, invalidFields } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { refuseErrors } from "../../../platform/forms/read-fields.ts";
import { boolean } from "../../../platform/forms/scalars.ts";
import { filled, shortText } from "../../../platform/forms/text.ts";
import { etagFrom, requireMatch } from "../../../platform/http/if-match.ts";
import { changesBetween } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { belongsTo } from "../../../rules/catalog/catalog.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import { ASSAY_CATEGORIES } from "../../../rules/catalog/category-names.ts";
import type { Catalog } from "../../../rules/catalog/compound.ts";
import { BASES } from "../../../rules/catalog/info-fields.ts";
import { UNSAVED_ETAG } from "../../../rules/records/words.ts";
import { canBeDried } from "../../../rules/results/report-format.ts";
import {
  FILING_UNITS,
  filingUnitsOf,
  type MappedTest,
  PASS_FAIL,
} from "../../../rules/states/metrc/mapping.ts";
import { unitConflict } from "../../../rules/states/metrc/suggest.ts";
import { testPackages } from "../../methods/test-packages/test-packages.ts";
import type { mappingSchema } from "./schemas.ts";
import { startUsingMetrc } from "./settings.ts";
import type { MappingRow } from "./tables.ts";

export const sentTestSchema = z.strictObject({
  name: filled(shortText).describe("Exactly as Metrc has it"),
  category: z.enum(ASSAY_CATEGORIES).nullish().describe("By default the compound's"),
  compound: shortText.nullish().describe("Null, with the units pass/fail, files the whole assay's verdict"),
  units: z.enum(FILING_UNITS).nullish().describe("The unit that Metrc's name asks for"),
  basis: z.enum(BASES).nullish().describe("By default that of the sample's report format"),
  required: boolean
    .optional()
    .describe("True by default. If false, the name is left out when it has no result"),
});

type SentTest = z.output<typeof sentTestSchema>;

export function mappingView(row: MappingRow): z.output<typeof mappingSchema> {
  const { test_package_id, batch, confirmed_at, confirmed_by, tests } = row;
  const etag = etagFrom("mapping", test_package_id, JSON.stringify(batch), tests);
  return { test_package_id, batch, date_confirmed: confirmed_at, confirmed_by, tests: fromJson(tests), etag };
}

export async function findMappings(
  db: Db,
  labId: number,
  packageIds?: readonly number[],
): Promise<MappingRow[]> {
  const all = ofLab(db, labId).selectFrom("metrc_mappings").selectAll();
  if (packageIds?.length === 0) return [];
  return (packageIds ? all.where("test_package_id", "in", packageIds) : all).execute();
}

export function checkTests(sent: readonly SentTest[], catalog: Catalog): MappedTest[] {
  const faults: FieldErrors = {};
  const names = new Set<string>();
  const tests = sent.flatMap(({ name, units = null, required = true, ...test }, index) => {
    const refuse = (key: keyof SentTest, message: string) => {
      faults[`tests.${index}.${key}`] = [`${name}: ${message}`];
      return [];
    };
    if (names.has(name.toLowerCase())) return refuse("name", "it is listed twice.");
    names.add(name.toLowerCase());

    const compound = test.compound ? catalog.find(test.compound) : null;
    const category = test.category ?? compound?.category;
    if (compound === undefined) return refuse("compound", `${test.compound} is not a known compound.`);
    if (!category || (!compound && units !== PASS_FAIL))
      return refuse("compound", "choose its compound, or leave the name out.");
    const { title } = CATEGORIES[category];
    if (compound && !belongsTo(compound, category))
      return refuse("category", `${compound.displayName} is not in ${title}.`);
    if (units && !filingUnitsOf(category).includes(units))
      return refuse("units", `${title} cannot be filed in ${units}.`);
    if (test.basis === "dry" && !canBeDried(category)) return refuse("basis", `${title} has no dry basis.`);
    const mapped = {
      name,
      category,
      compound: compound?.name ?? null,
      units,
      required,
      ...(test.basis && { basis: test.basis }),
    };
    const conflict = unitConflict(mapped);
    return conflict ? refuse("units", `it ${conflict}`) : mapped;
  });
  refuseErrors(faults);
  return tests;
}

/** Replaces the package's mapping. `batch` stays unless it is given. */
export async function confirmMapping(
  change: Change,
  packageId: number,
  tests: MappedTest[],
  batch: string | null | undefined,
  ifMatch?: string,
): Promise<MappingRow> {
  const { db, labId } = change;
  if ((await testPackages.all(db, labId, [packageId])).length === 0) {
    throw invalidFields({ test_package_id: ["Choose one of the lab's test packages."] });
  }
  await startUsingMetrc(change);
  const [before] = await findMappings(db, labId, [packageId]);
  requireMatch(before ? mappingView(before).etag : UNSAVED_ETAG, ifMatch, "mapping");
  const row: MappingRow = {
    lab_id: labId,
    test_package_id: packageId,
    batch: batch === undefined ? (before?.batch ?? null) : batch,
    confirmed_at: change.now,
    confirmed_by: change.actor.name,
    tests: toJson(tests),
  };
  await db
    .insertInto("metrc_mappings")
    .values(row)
    .onConflict((conflict) => conflict.columns(["lab_id", "test_package_id"]).doUpdateSet(row))
    .execute();

  const old = before ? byName(before) : {};
  const removed = Object.fromEntries(Object.keys(old).map((field) => [field, null]));
  const changes = changesBetween(old, { ...removed, ...byName(row) });
  change.audit({ action: "test_package.mapped_to_metrc", id: packageId, changes });
  return row;
}

/** So that the audit trail shows which name's meaning changed. */
function byName({ batch, tests }: MappingRow): Record<string, unknown> {
  return {
    batch,
    ...Object.fromEntries(fromJson(tests).map(({ name, ...test }) => [`tests.${name}`, test])),
  };
}
