import { z } from "zod";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { jsonList } from "../../platform/forms/json-list.ts";
import { refuseErrors } from "../../platform/forms/read-fields.ts";
import { filled, shortText } from "../../platform/forms/text.ts";
import { defineRecord } from "../../platform/records/define-record.ts";
import type { Catalog, SumPart } from "../../rules/catalog/compound.ts";
import { type Sum, sumAsTotal } from "../../rules/catalog/sums.ts";
import { formulaOf, isPartOf } from "../../rules/results/totals/formulas.ts";
import { noteRulesChanged } from "../accounts/labs.ts";
import { assayCategory, compoundKey, couldBeConfused } from "../reference/add-compound.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { entryChecker } from "./analytical/entry-checker.ts";
import { aboveZero } from "./analytical/schemas.ts";

const MAX_SUMS = 200;
const MAX_PARTS = 100;

const partSchema = z
  .strictObject({
    name: shortText.describe("A compound or group of the category, or a total such as `total_thcs`"),
    factor: aboveZero.describe("What it is multiplied by"),
  })
  .meta({ id: "SumPart" });

/** The totals that a lab defines for itself. */
export const sums = defineRecord({
  table: "sums",
  noun: "sum",
  tag: "Limit sets",
  permission: "settings.manage",
  routes: ["list", "create", "get", "edit"],
  notes: {
    create:
      "It is a total like any other, and appears where a limit set, a report format or a submission names it.",
    edit: "Stored results keep the parts that they were worked out from.",
  },
  fields: {
    name: compoundKey.describe("What limit sets, formats and mappings call it"),
    display_name: filled(shortText).describe("What the certificate calls it"),
    category: assayCategory,
    parts: jsonList(partSchema, MAX_PARTS, "What it adds up, as a JSON array"),
  },
  fixed: ["name", "category"],
  nameOf: ({ display_name }) => display_name,
  unique: "name",
  most: MAX_SUMS,
  fromRow: (row) => ({ ...row, parts: fromJson(row.parts) }),
  toRow: (sum) => ({ ...sum, parts: toJson(sum.parts) }),
  check: async (sum, { change, id }) => ({
    ...sum,
    parts: checkSum(sum, id === 0, await readCatalog(change.db, change.labId)),
  }),
  added: noteRulesChanged,
  edited: noteRulesChanged,
});

/** Refuses a sum that could be taken for something else or that counts something twice. Gives its parts by their canonical names. */
function checkSum(sum: Sum, isNew: boolean, catalog: Catalog): SumPart[] {
  const checker = entryChecker(sum.category, catalog);
  const others = catalog.compounds.filter(({ name }) => isNew || name !== sum.name);
  for (const field of ["name", "display_name"] as const) {
    const spelled = sumAsTotal({ ...sum, name: sum[field], display_name: sum[field] });
    const twin = others.find((listed) => couldBeConfused(spelled, listed));
    if (twin) checker.errors[field] = [`This could be taken for ${twin.displayName}. Choose another.`];
  }
  if (sum.parts.length === 0) checker.errors.parts = ["List at least one part."];

  const parts = sum.parts.map(({ name, factor }, index) => ({
    name: checker.compound("parts", index, name),
    factor,
  }));
  // Δ8-THC is taken as a part of total THC, since a setting or a format can make it one.
  const context = { catalog, settings: { total_thc_includes_d8: true } };
  const members = catalog.inCategory(sum.category);
  const counted = new Map<string, string>();
  for (const [index, { name }] of parts.entries()) {
    const part = catalog.find(name);
    if (!part) continue;
    if (part.total && (part.parts || formulaOf(part, context)?.kind !== "parts")) {
      checker.refuse(
        "parts",
        index,
        "name",
        `${part.displayName} cannot be a part. List what it is made of.`,
      );
      continue;
    }
    const within = members.filter((member) => member === part || isPartOf(part, member, context));
    const [other] = within.flatMap((member) => counted.get(member.name) ?? []);
    if (other && other !== part.displayName)
      checker.refuse(
        "parts",
        index,
        "name",
        `${part.displayName} overlaps ${other}, so something would count twice.`,
      );
    for (const member of within) counted.set(member.name, part.displayName);
  }
  refuseErrors(checker.errors);
  return parts;
}
