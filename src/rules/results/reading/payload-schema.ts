import { z } from "zod";
import type { Category } from "../../catalog/categories.ts";
import { CATEGORIES } from "../../catalog/categories.ts";
import type { CategoryName } from "../../catalog/category-names.ts";
import { CATEGORY_NAMES } from "../../catalog/category-names.ts";
import type { InfoField, InfoFieldKind } from "../../catalog/info-fields.ts";
import { MAX_DIGITS } from "../../catalog/info-fields.ts";
import { MAX_NAME_LENGTH, MAX_TEXT_LENGTH } from "../caps.ts";
import { COMPOUND_KEYS } from "../compound-keys.ts";
import { FINDINGS } from "../statuses.ts";
import { MAX_COMPOUNDS } from "./read-submission.ts";

const decimalText = z
  .string()
  .meta({ id: "DecimalText", description: 'Zero or more: "1.5", ".5" or "3e-05"' });
const number = z.union([decimalText, z.number().min(0)]).meta({ id: "InfoNumber" });
const flag = z
  .union([z.boolean(), z.literal([0, 1]), z.enum(["true", "false", "0", "1"])])
  .meta({ id: "Flag" });
const status = z
  .union([z.literal([1, 2, 3]), z.enum(["1", "2", "3"])])
  .meta({ id: "SubmittedStatus", description: "1 passed, 2 failed, 3 completed" });
const text = z.string().max(MAX_TEXT_LENGTH);
const name = z.string().max(MAX_NAME_LENGTH);

const KEY_SCHEMAS = { decimal: decimalText, text, flag, finding: z.enum(FINDINGS) };

const FIELD_SCHEMAS: Record<InfoFieldKind, (field: InfoField, category: Category) => z.ZodType> = {
  text: () => text,
  name: () => z.union([name, z.int()]),
  date: () => z.iso.date(),
  number: () => number,
  value: () => z.union([name, z.number().min(0)]),
  flag: () => flag,
  status: () => status,
  unit: (_, category) => z.enum(category.units),
  digits: () => z.union([z.int().min(0).max(MAX_DIGITS), z.string()]),
  choice: (field) => z.enum(field.choices ?? []),
};

const compoundSchema = z
  .strictObject({
    name: name.describe("A name or synonym from the compounds list, of this category"),
    ...Object.fromEntries(
      [...COMPOUND_KEYS].map(([key, { kind, description, inInputUnits, atMost }]) => {
        const notes = [description, inInputUnits && "In input units", atMost && `At most ${atMost}`];
        return [key, KEY_SCHEMAS[kind].optional().describe(notes.filter(Boolean).join(". "))];
      }),
    ),
  })
  .meta({
    id: "SubmittedCompound",
    description: "Holds either value or finding. A total or group may hold neither, to be worked out",
  });

function categorySchema(categoryName: CategoryName): z.ZodType {
  const category = CATEGORIES[categoryName];
  const fields = [...category.fields].map(([key, field]) => {
    const schema = FIELD_SCHEMAS[field.kind](field, category);
    const meta = { description: field.description, ...(field.deprecated && { deprecated: true }) };
    return [key, (key === "input_units" ? schema : schema.optional()).meta(meta)];
  });
  const compounds = z.array(compoundSchema);
  const id = categoryName.replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase());
  return z
    .strictObject({
      info_fields: z.strictObject(Object.fromEntries(fields)),
      compounds: categoryName === "general" ? compounds.max(0).optional() : compounds.max(MAX_COMPOUNDS),
    })
    .meta({ id: `${id}Submission`, description: category.title });
}

/** Describes `test_results` from the tables that `evaluate` checks it against. */
export const testResultsSchema = z
  .strictObject({
    categories: z.strictObject(
      Object.fromEntries(CATEGORY_NAMES.map((category) => [category, categorySchema(category).optional()])),
    ),
    skip_coa: flag.optional().describe("Store the results without generating a certificate"),
  })
  .meta({ id: "TestResults" });
