import { CATEGORIES } from "../catalog/categories.ts";
import { ASSAY_CATEGORIES, type AssayCategory, type CategoryName } from "../catalog/category-names.ts";
import { MAX_DIGITS } from "../catalog/info-fields.ts";
import type { AssayFormat, AssayFormats, ReportFormat } from "./report-format-schema.ts";

/** The info fields that a format fills in. */
export const LAYOUT_FIELDS = ["report_units", "secondary_report_units", "digits", "digits_method"] as const;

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
