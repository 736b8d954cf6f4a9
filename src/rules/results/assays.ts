import { ASSAY_CATEGORIES, type AssayCategory } from "../catalog/category-names.ts";
import type { Catalog } from "../catalog/compound.ts";
import { type Sum, withSums } from "../catalog/sums.ts";
import type { CategoryResult, CompoundResult, Results, Status, TotalResult } from "./lab-data.ts";
import { flagValue } from "./read-values.ts";
import { isDerived } from "./reading/read-entry.ts";
import { COMPLETED, FAILED, PASSED } from "./statuses.ts";
import { isPartOf } from "./totals/formulas.ts";
import { FINDING_WORDS } from "./words.ts";

/** The contaminant screens, in which a result means little without a limit. */
export const CONTAMINANTS: readonly AssayCategory[] = [
  "pesticides",
  "solvents",
  "metals",
  "microbials",
  "mycotoxins",
  "foreign_matter",
  "endotoxins",
];

const LIMIT_KEYS = [
  "limit",
  "limitrangelow",
  "limitrangehigh",
  "limit_text",
  "limit_per_serving",
  "limit_per_container",
  "label_tolerance",
] as const;

/** Every category of the results but `general`, in the catalog's order. */
export function assaysIn(results: Results | null): [AssayCategory, CategoryResult][] {
  return ASSAY_CATEGORIES.flatMap((name) => {
    const assay = results?.categories[name];
    return assay ? [[name, assay]] : [];
  });
}

export function rowsIn({ compounds, totals }: CategoryResult): CompoundResult[] {
  return [...compounds, ...totals];
}

/** Compounds, then totals. A submitted total appears in both lists, and is returned once. */
export function distinctRows<Row extends { name: string }>({
  compounds,
  totals,
}: {
  compounds: Row[];
  totals: Row[];
}): Row[] {
  return [...compounds.filter(({ name }) => !totals.some((total) => total.name === name)), ...totals];
}

export function hasOwnLimit(row: Partial<Record<(typeof LIMIT_KEYS)[number], unknown>>): boolean {
  return LIMIT_KEYS.some((key) => row[key] !== undefined);
}

export function hasLimits(assay: CategoryResult): boolean {
  return rowsIn(assay).some(hasOwnLimit);
}

/** Whether anything was found, with or without a number. */
export function isDetected({ finding, value, loq, report }: CompoundResult): boolean {
  if (finding === "pass" || finding === "fail" || Number(value) === 0) return false;
  // A number that reaches its LOQ prints as ND only under an LOD that is above that, and may be its swapped twin.
  return report.text !== FINDING_WORDS.not_detected || Number(value) >= Number(loq);
}

/** The catalog with the lab's sums as they were when these results were judged. */
export function catalogAsJudged(catalog: Catalog, results: Results | null): Catalog {
  return withSums(
    catalog,
    assaysIn(results).flatMap(([category, assay]) => sumsIn(category, assay)),
  );
}

function sumsIn(category: AssayCategory, { totals }: Pick<CategoryResult, "totals">): Sum[] {
  return totals.flatMap(({ name, display_name, parts }) =>
    parts ? { name, display_name, category, parts } : [],
  );
}

/** The contaminants that were found and have no limit: neither their own, nor a group's, nor an exemption. */
export function foundWithoutLimit(
  category: AssayCategory,
  assay: Pick<CategoryResult, "compounds" | "totals">,
  known: Catalog,
): CompoundResult[] {
  if (!CONTAMINANTS.includes(category)) return [];
  const isSettled = (row: CompoundResult) => hasOwnLimit(row) || flagValue(row.no_limit) === true;
  const found = assay.compounds.filter((row) => !isSettled(row) && isDetected(row));
  if (found.length === 0) return [];
  const catalog = withSums(known, sumsIn(category, assay));
  const compoundsOf = (rows: CompoundResult[]) => rows.flatMap(({ name }) => catalog.find(name) ?? []);
  const groups = compoundsOf([...assay.compounds, ...assay.totals].filter(isSettled)).filter(isDerived);
  const detected = compoundsOf(assay.compounds.filter(isDetected));
  return found.filter(({ name }) => {
    const compound = catalog.find(name);
    if (!compound) return true;
    // The lab's sum of results that are judged one by one needs no limit of its own.
    const isSum =
      isDerived(compound) &&
      detected.some((part) => part !== compound && isPartOf(compound, part, { catalog }));
    return !isSum && !groups.some((group) => isPartOf(group, compound, { catalog }));
  });
}

const THC_PARTS = { d9_thc: "Δ9-THC", thca: "THCA" };
const REQUIRED_PARTS = new Map<string, Record<string, string>>([
  ["total_thc", THC_PARTS],
  ["total_thcs", { ...THC_PARTS, d8_thc: "Δ8-THC" }],
]);

/** The untested parts of a total of THC or of a lab's own sum, which is then only its least amount. */
export function untestedParts(
  row: CompoundResult & Pick<TotalResult, "untested">,
  { compounds }: CategoryResult,
): string[] {
  if (row.untested) return row.untested;
  const has = (wanted: string) => compounds.some(({ name }) => name === wanted);
  const wet = row.name.replace(/_dry$/, "");
  const required = REQUIRED_PARTS.get(wet);
  if (!required || has(row.name) || has(wet)) return [];
  return Object.entries(required).flatMap(([name, title]) => (has(name) ? [] : title));
}

/** What the assay's figures prove, which a status that the lab sent cannot better. */
export function verdictOf(assay: Pick<CategoryResult, "status" | "verdict">): Status {
  return assay.verdict ?? assay.status;
}

/**
 * Whether the assay passes, or would if the lab had not sent "Completed". Its results then still print as passed, and
 * are filed so.
 */
export function showsPass(assay: CategoryResult | undefined): boolean {
  if (!assay) return false;
  if (verdictOf(assay) !== COMPLETED || Number(assay.info_fields.status) !== COMPLETED)
    return verdictOf(assay) === PASSED;
  const rows = rowsIn(assay);
  return rows.some(({ status }) => status === PASSED) && !rows.some(severityOf);
}

/** 2 for a failure, 1 for an undecided result, and 0 for one that stops no Pass. */
export function severityOf(row: CompoundResult | undefined): number {
  return row?.status === FAILED ? 2 : row?.undecided ? 1 : 0;
}
