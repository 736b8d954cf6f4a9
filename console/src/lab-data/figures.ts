import { ASSAY_CATEGORIES, type AssayCategory } from "../../../src/rules/catalog/category-names.ts";
import { flagValue } from "../../../src/rules/results/read-values.ts";
import { asShown, leadsDry, untestedNote } from "../../../src/rules/results/shown.ts";
import { FAILED } from "../../../src/rules/results/statuses.ts";
import type { CategoryResult, CompoundResult, LabData } from "../api/client.ts";

/** The assays as they are shown, in the way of `asShown`. */
export function assaysOf(categories: LabData["categories"]): [AssayCategory, CategoryResult][] {
  return ASSAY_CATEGORIES.flatMap((name) => (categories[name] ? [[name, asShown(categories[name])]] : []));
}

export function limitText({ report, limit_text, no_limit }: CompoundResult): string | undefined {
  const { limit, limitrangelow: low, limitrangehigh: high } = report;
  const range = low && high ? `${low} to ${high}` : low ? `≥ ${low}` : high && `≤ ${high}`;
  const figures = [limit_text && Number(limit) === 0 ? null : limit, range].filter(Boolean).join(", ");
  return figures && limit_text
    ? `${figures} (${limit_text})`
    : figures || limit_text || (flagValue(no_limit) ? "Exempt" : undefined);
}

/** Not detected, and with nothing else to say, so that a long table may fold it away. */
export function isUneventful({ report, status, undecided, qualifiers }: CompoundResult): boolean {
  return report.text === "ND" && status !== FAILED && !undecided && !qualifiers;
}

/** Undefined where the lab did not say. */
export function basisOf(result: CategoryResult): string | undefined {
  if (leadsDry(result)) return "Dry weight";
  return result.dry_basis || result.info_fields.reported_as_wet !== undefined ? "As received" : undefined;
}

/** The line under an assay's title: its method, basis and date, and any part that its total THC lacks. */
export function aboutAssay(result: CategoryResult): string {
  const { method, date_tested } = result.info_fields;
  return [
    method,
    basisOf(result),
    date_tested && `Tested ${date_tested}`,
    untestedNote(result),
    result.left_out,
  ]
    .filter(Boolean)
    .join(" · ");
}
