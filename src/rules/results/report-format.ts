import { z } from "zod";
import { CATEGORIES } from "../catalog/categories.ts";
import { ASSAY_CATEGORIES, type AssayCategory, type CategoryName } from "../catalog/category-names.ts";
import { DIGITS_METHODS, MAX_DIGITS } from "../catalog/info-fields.ts";
import { UNIT_NAMES } from "../catalog/units.ts";

export const BASES = ["as_received", "dry"] as const;
export type Basis = (typeof BASES)[number];

/** The info fields that a format fills in. */
export const LAYOUT_FIELDS = ["report_units", "secondary_report_units", "digits", "digits_method"] as const;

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

/** Only a share of the sample's weight changes with its moisture. */
export function canBeDried(category: CategoryName): boolean {
  return CATEGORIES[category].units.includes("mg/g");
}

/** What does not fit its assay, by the path of each key. */
export function faultsInFormats(assays: AssayFormats): [path: string, message: string][] {
  return ASSAY_CATEGORIES.flatMap((category) => {
    const { title, units } = CATEGORIES[category];
    const format = assays[category] ?? {};
    const unitFault = (unit: AssayFormat["report_units"]) =>
      unit && !units.includes(unit) && `${title} takes one of: ${units.join(", ")}.`;
    const faults = {
      report_units: unitFault(format.report_units),
      secondary_report_units: unitFault(format.secondary_report_units),
      digits:
        format.digits_method === "significant" &&
        format.digits === 0 &&
        `Significant figures need digits from 1 to ${MAX_DIGITS}.`,
      basis: format.basis === "dry" && !canBeDried(category) && `${title} has no dry basis.`,
      total_thc_includes_d8:
        "total_thc_includes_d8" in format && category !== "cannabinoids" && "This is for cannabinoids alone.",
    };
    return Object.entries(faults).flatMap(([key, message]): [string, string][] =>
      message ? [[`${category}.${key}`, message]] : [],
    );
  });
}

interface FormatOfPackage {
  ordered: readonly CategoryName[];
  format: ReportFormat | undefined;
}

/**
 * The formats of a sample's packages, each with only the assays that follow it. An assay follows a package that
 * ordered it, or any if none did. Among several the first wins, unless a later one is dry: its limits need that.
 */
export function formatsInUse(packages: readonly FormatOfPackage[]): ReportFormat[] {
  function leaderOf(category: AssayCategory): ReportFormat | undefined {
    const ordering = packages.filter(({ ordered }) => ordered.includes(category));
    const formats = (ordering.length > 0 ? ordering : packages).flatMap(({ format }) =>
      format?.assays[category] ? format : [],
    );
    return formats.find(({ assays }) => assays[category]?.basis === "dry") ?? formats[0];
  }
  const distinct = new Map(packages.flatMap(({ format }) => (format ? [[format.id, format]] : [])));
  return [...distinct.values()].map((format) => {
    const following = ASSAY_CATEGORIES.filter((category) => leaderOf(category)?.id === format.id);
    return { ...format, assays: Object.fromEntries(following.map((name) => [name, format.assays[name]])) };
  });
}

export function formatOf(category: CategoryName, formats: readonly ReportFormat[] = []): AssayFormat {
  if (category === "general") return {};
  return formats.find(({ assays }) => assays[category])?.assays[category] ?? {};
}

export function isHeadlined(name: string, formats: readonly ReportFormat[] = []): boolean {
  return formats.some(({ headline }) => headline.includes(name));
}
