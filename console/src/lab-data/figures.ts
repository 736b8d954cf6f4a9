import { ASSAY_CATEGORIES, type AssayCategory } from "../../../src/rules/catalog/category-names.ts";
import { flagValue } from "../../../src/rules/results/read-values.ts";
import { AT_LEAST, untestedNote, withLeastTotals } from "../../../src/rules/results/shown.ts";
import { printsAsNumber } from "../../../src/rules/results/words.ts";
import type { CategoryResult, CompoundResult, LabData, Report } from "../api/client.ts";

/** The assays as they are shown, with "at least" before a total THC that lacks a part. */
export function assaysOf(categories: LabData["categories"]): [AssayCategory, CategoryResult][] {
  return ASSAY_CATEGORIES.flatMap((name) =>
    categories[name] ? [[name, withLeastTotals(categories[name])]] : [],
  );
}

export function limitText({ report, limit_text, no_limit }: CompoundResult): string | undefined {
  const { limit, limitrangelow: low, limitrangehigh: high } = report;
  const range = low && high ? `${low} to ${high}` : low ? `≥ ${low}` : high && `≤ ${high}`;
  const figures = [limit_text && Number(limit) === 0 ? null : limit, range].filter(Boolean).join(", ");
  return figures && limit_text
    ? `${figures} (${limit_text})`
    : figures || limit_text || (flagValue(no_limit) ? "Exempt" : undefined);
}

/** False for a finding such as ND, which takes no unit. */
export function isAmount({ text }: Pick<Report, "text">): boolean {
  return printsAsNumber({ text: text.replace(AT_LEAST, "") });
}

export function figureText(figure: Pick<Report, "text" | "units">): string {
  return isAmount(figure) ? `${figure.text} ${figure.units}` : figure.text;
}

/** Undefined where the lab did not say. */
export function basisOf({ info_fields: { reported_as_wet } }: CategoryResult): string | undefined {
  if (reported_as_wet === undefined) return undefined;
  return flagValue(reported_as_wet) ? "As received" : "Dry weight";
}

/** The line under an assay's title: its method, basis and date, and any part that its total THC lacks. */
export function aboutAssay(result: CategoryResult): string {
  const { method, date_tested } = result.info_fields;
  return [method, basisOf(result), date_tested && `Tested ${date_tested}`, untestedNote(result)]
    .filter(Boolean)
    .join(" · ");
}
