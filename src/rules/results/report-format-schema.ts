import { z } from "zod";
import { ASSAY_CATEGORIES } from "../catalog/category-names.ts";
import { BASES, DIGITS_METHODS, MAX_DIGITS } from "../catalog/info-fields.ts";
import { UNIT_NAMES } from "../catalog/units.ts";

const DIGITS = `Use a whole number from 0 to ${MAX_DIGITS}.`;

const assayFormatSchema = z
  .strictObject({
    report_units: z.enum(UNIT_NAMES).optional(),
    secondary_report_units: z.enum(UNIT_NAMES).optional(),
    digits: z.int(DIGITS).min(0, DIGITS).max(MAX_DIGITS, DIGITS).optional(),
    digits_method: z.enum(DIGITS_METHODS).optional(),
    basis: z.enum(BASES).optional().describe("`dry` corrects every result for the sample's moisture"),
    total_thc_includes_d8: z
      .boolean()
      .optional()
      .describe("For cannabinoids. It overrules the lab's setting"),
  })
  .meta({ id: "AssayFormat", description: "How one assay is reported" });

export const assayFormatsSchema = z.partialRecord(z.enum(ASSAY_CATEGORIES), assayFormatSchema);

/** Results keep the whole of it, so no later edit can change what they say. */
export const citedFormatSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    version: z.int(),
    heading: z.string().nullable(),
    statement: z.string().nullable(),
    headline: z.array(z.string()),
    assays: assayFormatsSchema.describe("Those that follow this format"),
  })
  .meta({ id: "CitedReportFormat" });

export type AssayFormat = z.infer<typeof assayFormatSchema>;
export type AssayFormats = z.infer<typeof assayFormatsSchema>;
export type ReportFormat = z.infer<typeof citedFormatSchema>;
