import { BUILT_IN_CATALOG } from "../../src/rules/catalog/catalog.ts";
import type { EvaluationContext } from "../../src/rules/results/context.ts";
import { evaluate } from "../../src/rules/results/evaluate.ts";
import { type FigureSet, NO_FIGURES } from "../../src/rules/results/figures/figure-set.ts";
import { judgeMerge } from "../../src/rules/results/figures/judge-figures.ts";
import type { ReportFormat } from "../../src/rules/results/report-format-schema.ts";

export function contextWith(overrides: Partial<EvaluationContext> = {}): EvaluationContext {
  return {
    catalog: BUILT_IN_CATALOG,
    today: "2026-06-15",
    settings: { assume_default_units: false, total_thc_includes_d8: false },
    regulator: null,
    sample: { units_per_serving: null, servings_per_container: null },
    orderedCategories: [],
    receivedOn: null,
    plantMaterial: false,
    limitSets: [],
    ...overrides,
  };
}

/** A category whose compounds are given by name, each as a value or as its keys. */
export function assay(units: string, compounds: Record<string, string | object>, info: object = {}) {
  return {
    info_fields: { input_units: units, report_units: units, ...info },
    compounds: Object.entries(compounds).map(([name, keys]) => ({
      name,
      ...(typeof keys === "string" ? { value: keys } : keys),
    })),
  };
}

/** Finds a compound, or else a total, in any category. */
export function rowIn(results: any, name: string) {
  const categories: any[] = Object.values(results.categories);
  return categories
    .flatMap(({ compounds, totals }) => [...compounds, ...totals])
    .find((row) => row.name === name);
}

export function accepted(categories: object, overrides: Partial<EvaluationContext> = {}) {
  const evaluation = evaluate({ categories }, contextWith(overrides));
  if (!evaluation.ok) throw new Error(`Refused: ${JSON.stringify(evaluation.faults)}`);
  const results: any = evaluation.results;
  return {
    ...results,
    warnings: evaluation.warnings,
    codes: evaluation.warnings.map(({ code }) => code),
    row: (name: string) => rowIn(results, name),
  };
}

export function refused(categories: unknown, overrides: Partial<EvaluationContext> = {}) {
  const evaluation = evaluate({ categories }, contextWith(overrides));
  if (evaluation.ok) throw new Error("The payload was accepted");
  return evaluation.faults;
}

/** Merges a payload into a set of figures, as a PATCH does. */
export function mergeInto(
  set: FigureSet | null,
  payload: unknown,
  overrides: Partial<EvaluationContext> = {},
): any {
  const arrival = { revision: 1, authors: ["key:1"], batches: [] };
  return judgeMerge(set ?? NO_FIGURES, { payload, remove: [] }, arrival, contextWith(overrides));
}

export function formatWith(assays: ReportFormat["assays"], more: Partial<ReportFormat> = {}): ReportFormat {
  return {
    id: 1,
    name: "Made-up format",
    version: 1,
    heading: null,
    statement: null,
    headline: [],
    assays,
    ...more,
  };
}
