import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Catalog } from "../../catalog/compound.ts";
import type { Unit } from "../../catalog/units.ts";
import { rowsIn } from "../../results/assays.ts";
import { convert, type Factors } from "../../results/convert.ts";
import { compare, decimal, type Fraction } from "../../results/fraction.ts";
import { amountOf } from "../../results/judging/amount.ts";
import type { CategoryResult, CompoundResult, Results } from "../../results/lab-data.ts";
import { factorsOf } from "../../results/reading/scale.ts";
import { round } from "../../results/rounding.ts";
import type { Part } from "../../results/totals/sum.ts";
import { totalsOf } from "../../results/totals/totals.ts";

/** A stored assay, with its figures as they were before they were rounded for print. */
export interface ExactAssay {
  /** Each compound and total once, by name. */
  rows: ReadonlyMap<string, CompoundResult>;
  input: Unit;
  factors: Factors;
  /** In input units. Null for a finding, and for a total that cannot be worked out again. */
  unrounded(row: CompoundResult): Fraction | null;
}

export function exactAssay(results: Results, category: AssayCategory, catalog: Catalog): ExactAssay | null {
  const assay = results.categories[category];
  if (!assay) return null;
  const input = assay.info_fields.input_units as Unit;
  const factors = factorsOf(assay.info_fields, results.sample_counts);

  let totals: Map<string, Fraction | null> | undefined;
  function unrounded(row: CompoundResult): Fraction | null {
    if (row.value !== undefined) return decimal(row.value);
    totals ??= recomputeTotals(assay as CategoryResult, category, catalog);
    const value = totals.get(row.name);
    const reported = value && convert(value, input, row.report.units as Unit, factors);
    return reported && roundsTo(reported, row.report.value) ? value : null;
  }
  const rows = new Map(rowsIn(assay).map((row) => [row.name, row]));
  return { rows, input, factors, unrounded };
}

/** A total is stored rounded, so it is summed again from its parts. */
function recomputeTotals(assay: CategoryResult, category: AssayCategory, catalog: Catalog) {
  const parts = new Map<string, Part>();
  for (const row of assay.compounds) {
    const compound = catalog.find(row.name);
    if (!compound) continue;
    const [value, lod, loq, max] = [row.value, row.lod, row.loq, row.max].map((text) =>
      text === undefined ? undefined : decimal(text),
    );
    const amount = amountOf({ compound, sent: {}, figures: { value, lod, loq, max }, finding: row.finding });
    parts.set(row.name, { compound, amount, lod });
  }
  // The lab's setting may have changed since; the stored formula says what it was.
  const formula = assay.totals.find(({ name }) => name === "total_thc")?.formula ?? "";
  const settings = { total_thc_includes_d8: formula.includes("Δ8-THC") };
  const moisture_percent = assay.totals.find((total) => total.moisture_percent)?.moisture_percent;
  const info = { ...(moisture_percent && { moisture_percent }), ...assay.info_fields };
  const totalOf = totalsOf(category, info, parts, { catalog, settings });
  return new Map(assay.totals.map(({ name }) => [name, totalOf(name)?.amount.value ?? null]));
}

/** Guards against a total that an earlier release worked out by another rule. */
function roundsTo(value: Fraction, printed: string | null): boolean {
  if (printed === null) return false;
  const [whole = "", decimals] = printed.split(".");
  // The zeros that end a whole number may or may not be significant.
  const zeros = decimals === undefined ? whole.length - whole.replace(/(?<=.)0+$/, "").length : 0;
  const places = decimals?.length ?? -zeros;
  return compare(round(value, places), decimal(printed)) === 0;
}
