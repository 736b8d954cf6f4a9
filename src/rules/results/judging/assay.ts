import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { EvaluationContext } from "../context.ts";
import { compare } from "../fraction.ts";
import type { CategoryResult, ReplicateResult, TotalResult } from "../lab-data.ts";
import { type Entry, hasResult } from "../reading/read-entry.ts";
import type { Info } from "../reading/read-info.ts";
import type { Scale } from "../reading/scale.ts";
import type { Remarks } from "../remarks.ts";
import { formulaText } from "../totals/formulas.ts";
import type { Part } from "../totals/sum.ts";
import { isDry } from "../totals/totals.ts";
import { amountOf } from "./amount.ts";
import { limitFiller, limitsFor } from "./apply-limits.ts";
import { legibleRowOf } from "./coarse.ts";
import type { Precision } from "./report.ts";
import type { Row, RowSettings } from "./row.ts";
import { hasPortions, judgeTotals } from "./total-rows.ts";

/** An assay with every row judged, before it is given a status of its own. */
export interface JudgedAssay extends Omit<CategoryResult, "status"> {
  /** Each compound and total once, by name. */
  rows: ReadonlyMap<string, Row>;
  /** Where the lot's field replicates differ by more than the lab allows. */
  disagreements?: readonly ReplicateResult[];
}

interface SubmittedAssay {
  info: Info;
  entries: readonly Entry[];
  scale: Scale;
  /** What the sample's moisture assay found, in percent. */
  moisture?: string | undefined;
}

const DEFAULT_FIGURES = 3;

export function judgeAssay(
  name: AssayCategory,
  { info, entries, scale, moisture }: SubmittedAssay,
  context: EvaluationContext,
  remarks: Remarks,
): JudgedAssay {
  const precision = precisionOf(name, info);
  const settings: RowSettings = {
    scale,
    precision,
    digitsSuit: info.digits === undefined ? CATEGORIES[name].defaults.units : undefined,
    subtractUncertainty: info.decision_rule === "subtract_uncertainty",
  };
  const limits = limitsFor(name, context.limitSets);
  const fillIn = limitFiller(scale, remarks);
  const complete = (entry: Entry) => {
    const own = limits.get(entry.compound.name);
    const kept = context.rangeOf?.(name, entry.compound.name);
    if (own || kept) fillIn(entry, own ?? [], kept);
    return entry;
  };

  const listed = new Map<string, Entry>();
  const measured = new Map<string, Part>();
  const rows = new Map<string, Row>();
  for (const entry of entries.map(complete)) {
    const { compound, figures } = entry;
    listed.set(compound.name, entry);
    if (!hasResult(entry)) continue;
    const amount = amountOf(entry);
    measured.set(compound.name, { compound, amount, lod: figures.lod });
    const inPortions = compound.total === true && hasPortions(compound);
    rows.set(compound.name, legibleRowOf(entry, amount, settings, inPortions, remarks));
    if (figures.lod && figures.loq && compare(figures.lod, figures.loq) > 0) {
      const message = `${compound.displayName} has an LOD above its LOQ.`;
      remarks.aboutCompound(compound.name).warn("lod_above_loq", "lod", message);
    }
  }
  const compounds = [...rows.values()].map(({ result }) => result);

  const totals: TotalResult[] = [];
  const inHand = {
    name,
    info,
    moisture,
    settings,
    limits,
    listed,
    measured,
    rows,
    complete,
    context,
    remarks,
  };
  for (const [{ compound, formula }, row] of judgeTotals(inHand)) {
    rows.set(compound.name, row);
    const { name, display_name, ...rest } = row.result;
    totals.push({ name, display_name, formula: formulaText(formula, context.catalog), ...rest });
  }

  if (isDry(info) && "moisture_percent" in info) {
    const message =
      "reported_as_wet says that the results are dry already, so moisture_percent was not applied.";
    remarks.warn("moisture_ignored", "moisture_percent", message);
  }
  const info_fields = { ...info, digits: info.digits ?? precision.digits, digits_method: precision.method };
  return { info_fields, compounds, totals, rows };
}

function precisionOf(name: AssayCategory, info: Info): Precision {
  const method = info.digits_method === "significant" ? "significant" : "round";
  const digits = Number(info.digits ?? CATEGORIES[name].defaults.digits);
  return { method, digits: method === "significant" && digits === 0 ? DEFAULT_FIGURES : digits };
}
