import { z } from "zod";
import { ASSAY_CATEGORIES } from "../catalog/category-names.ts";
import { isNegative, isZero, parseDecimal } from "../results/fraction.ts";
import { DATE_ORDERS } from "./cells/date.ts";
import { DECIMAL_MARKS } from "./cells/number.ts";
import { findingOf, isUntested, looksLikeResult } from "./cells/result.ts";
import { findMeasure } from "./cells/unit.ts";

const MOST_HEADINGS = 1000;
const text = z.string().max(255);
const column = z.int().min(1).max(MOST_HEADINGS);

export const nominalDilutionSchema = z
  .string()
  .refine((given) => {
    const fold = parseDecimal(given);
    return fold !== null && !isNegative(fold) && !isZero(fold);
  }, "Give a number above zero, such as 10 for tenfold.")
  .describe("The dilution that the method's LODs allow for. By default, that of the sample's batch's method");

export const wordsSchema = z
  .record(text, text)
  .refine((words) => Object.keys(words).length <= 100, "Give at most 100 words.")
  .refine(
    (words) => Object.keys(words).every((word) => word !== "" && !looksLikeResult(word)),
    "A number, or a word such as ND, keeps its own meaning.",
  )
  .refine(
    (words) => Object.values(words).every((meaning) => findingOf(meaning) ?? isUntested(meaning)),
    "Give each word a meaning such as ND, <LOQ, >ULOQ, Detected or NT.",
  );

const columnsSchema = z
  .strictObject({
    sample: column
      .optional()
      .describe("Without it, a line above the table or the `sample` option names the sample"),
    compound: column
      .optional()
      .describe("Without it or `compound_from`, each result's heading is its compound"),
    compound_from: z
      .union([z.literal("sheet"), z.strictObject({ rows_above: z.int().min(1).max(50), column })])
      .optional()
      .describe("The sheet's name, or a cell above each header. Empty rows are not counted"),
    results: z.array(column).min(1).max(MOST_HEADINGS),
    unit: column.optional(),
  })
  .refine(
    ({ compound, compound_from, results }) => !(compound || compound_from) || results.length === 1,
    "With a place for the compound, give one column of results.",
  )
  .refine(({ compound, compound_from }) => !(compound && compound_from), "Give the compound one place.")
  .refine(({ sample, compound, unit, results }) => {
    const all = [sample, compound, unit, ...results].filter(Boolean);
    return new Set(all).size === all.length;
  }, "Give each column one meaning.");

export const profileSettingsSchema = z
  .strictObject({
    headings: z
      .array(text)
      .max(MOST_HEADINGS)
      .describe("The header's cells, by which a file is recognized. Empty for a file without one"),
    columns: columnsSchema
      .optional()
      .describe("Counted from 1. Only for a layout that is not recognized by itself"),
    prefer: z.array(text).max(200).optional().describe("Masses and modes to read, such as `As He`"),
    skip: z.array(text).max(1000).optional().describe("Analytes, columns and titles to leave out"),
    words: wordsSchema.optional().describe("The lab's own words for a result, each with one such as `<LOQ`"),
    units: text
      .refine((units) => findMeasure(units) !== undefined, "Use a unit such as %, ppm or ug/mL.")
      .optional(),
    category: z.enum(ASSAY_CATEGORIES).optional(),
    decimal_mark: z.enum(DECIMAL_MARKS).optional(),
    date_order: z.enum(DATE_ORDERS).optional(),
    nominal_dilution: nominalDilutionSchema.optional(),
    final_concentrations: z.boolean().optional(),
  })
  .meta({ id: "ImportProfileSettings" });

export type ProfileSettings = z.infer<typeof profileSettingsSchema>;

/** How a lab reads one kind of file. One that is being tried out has no name yet. */
export interface Profile {
  readonly name?: string;
  readonly settings: ProfileSettings;
}
