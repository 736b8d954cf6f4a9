import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import { DECISION_RULES } from "../../catalog/info-fields.ts";
import { foundWithoutLimit } from "../assays.ts";
import type { EvaluationContext } from "../context.ts";
import { ONE } from "../fraction.ts";
import type { CategoryResult, CompoundResult, ReplicateResult, TotalResult } from "../lab-data.ts";
import { type Entry, hasResult } from "../reading/read-entry.ts";
import type { Info } from "../reading/read-info.ts";
import type { Scale } from "../reading/scale.ts";
import { Remarks } from "../remarks.ts";
import { formatOf, isHeadlined } from "../report-format.ts";
import { formulaText } from "../totals/formulas.ts";
import type { Part } from "../totals/sum.ts";
import { dryingRatio, isDry } from "../totals/totals.ts";
import { printsAsNumber } from "../words.ts";
import { amountOf } from "./amount.ts";
import { claimsFor, fillClaim } from "./apply-claims.ts";
import { limitFiller, limitsFor } from "./apply-limits.ts";
import { legibleRowOf } from "./coarse.ts";
import type { JudgedRows } from "./other-readings.ts";
import { weighOtherReadings } from "./other-readings.ts";
import type { Precision } from "./report.ts";
import type { Row, RowSettings } from "./row.ts";
import type { PartlyJudgedAssay } from "./total-rows.ts";
import { hasPortions, judgeTotals } from "./total-rows.ts";
import { uncertaintyOf } from "./uncertainty.ts";

/** An assay with every row judged, before it is given a status of its own. */
export interface JudgedAssay extends Omit<CategoryResult, "status"> {
  /** Each compound and total once, by name. */
  rows: ReadonlyMap<string, Row>;
  /** The contaminants that were found and that nothing judges. */
  unlimited: readonly CompoundResult[];
  /** Where the lot's field replicates are not known to agree. */
  disagreements?: readonly ReplicateResult[];
}

interface SubmittedAssay {
  info: Info;
  entries: readonly Entry[];
  scale: Scale;
  /** What the sample's moisture assay found, in percent. */
  moisture?: string | undefined;
  /** The `moisture_percent` that was sent with its cannabinoids. */
  statedMoisture?: string | undefined;
}

const DEFAULT_FIGURES = 3;

export function judgeAssay(
  name: AssayCategory,
  { info, entries, scale, moisture, statedMoisture }: SubmittedAssay,
  context: EvaluationContext,
  remarks: Remarks,
): JudgedAssay {
  const precision = precisionOf(name, info);
  const format = formatOf(name, context.formats);
  // An assay's own figure comes first, as it does for the dry totals.
  const driedBy = info.moisture_percent?.toString() ?? moisture ?? statedMoisture;
  const dryingBy = (percent: string | undefined) =>
    format.basis === "dry" ? { ratio: isDry(info) ? ONE : dryingRatio(percent) } : undefined;
  const settings: RowSettings = {
    scale,
    drying: dryingBy(driedBy),
    precision,
    digitsSuit: info.digits === undefined ? CATEGORIES[name].defaults.units : undefined,
    decisionRule: DECISION_RULES.find((rule) => rule === info.decision_rule),
  };
  const limits = limitsFor(name, context.limitSets);
  const fillIn = limitFiller(scale, remarks);
  const claims = claimsFor(name, context);
  const complete = (entry: Entry) => {
    const own = limits.get(entry.compound.name);
    const kept = context.rangeOf?.(name, entry.compound.name);
    if (own || kept) fillIn(entry, own ?? [], kept);
    const claim = claims.get(entry.compound.name);
    if (claim) fillClaim(entry, claim, scale);
    return entry;
  };

  const completed = entries.map(complete);
  const assay = { name, info, moisture, settings, limits, claims, complete, context };
  const judged = judgeRows(completed, assay, remarks);
  const moistures =
    settings.drying && moisture && driedBy && driedBy !== moisture ? { given: driedBy, moisture } : undefined;
  const { rows, leftOut } = weighOtherReadings(
    name,
    completed,
    judged,
    moistures,
    remarks,
    (others, { moisture: other, ...formulas } = {}) => {
      const read = other ? { ...settings, drying: dryingBy(other) } : settings;
      return judgeRows(
        others,
        { ...assay, settings: read, context: { ...context, ...formulas } },
        new Remarks(),
      );
    },
  );
  // A format that names the formula is the lab's decision, so the certificate tells of it and nothing is held.
  const isDecided = format.total_thc_includes_d8 !== undefined;
  if (leftOut && !isDecided) remarks.warn("other_thc", leftOut.total, leftOut.message);
  if (settings.drying && !settings.drying.ratio && rows.size > 0) {
    const message = `${CATEGORIES[name].title} is reported in dry weight, which needs a moisture result.`;
    remarks.warn("no_moisture", null, message);
  }
  if (isDry(info) && "moisture_percent" in info) {
    const message =
      "reported_as_wet says that the results are dry already, so moisture_percent was not applied.";
    remarks.warn("moisture_ignored", "moisture_percent", message);
  }
  for (const { result } of rows.values()) {
    if (result.decision_rule !== "subtract_uncertainty" || result.report.uncertainty) continue;
    if (!printsAsNumber(result.report)) continue;
    const message = `${result.display_name} has no uncertainty to subtract. Give it one in its limit set or method.`;
    remarks.aboutCompound(result.name).warn("no_uncertainty", "uncertainty", message);
  }
  const info_fields = Object.assign({}, info, {
    digits: info.digits ?? precision.digits,
    digits_method: precision.method,
  });
  const latest = <Result extends CompoundResult>(result: Result): Result =>
    rows === judged.rows ? result : { ...result, ...rows.get(result.name)?.result };
  return {
    info_fields,
    ...(settings.drying && { dry_basis: { moisture_percent: driedBy ?? null } }),
    ...(leftOut && isDecided && { left_out: leftOut.message }),
    compounds: judged.compounds.map(latest),
    totals: judged.totals.map(latest),
    rows,
    unlimited: foundWithoutLimit(name, judged, context.catalog),
  };
}

function judgeRows(
  entries: readonly Entry[],
  assay: Omit<PartlyJudgedAssay, "listed" | "measured" | "rows" | "remarks">,
  remarks: Remarks,
): JudgedRows {
  const { settings, context } = assay;
  const listed = new Map<string, Entry>();
  const measured = new Map<string, Part>();
  const rows = new Map<string, Row>();
  for (const entry of entries) {
    const { compound, figures } = entry;
    listed.set(compound.name, entry);
    if (!hasResult(entry)) continue;
    const amount = amountOf(entry, settings.scale.dilution);
    measured.set(compound.name, {
      compound,
      amount,
      lod: figures.lod,
      uncertainty: uncertaintyOf(entry, amount),
    });
    const inPortions =
      (compound.total === true || entry.claim !== undefined || isHeadlined(compound.name, context.formats)) &&
      hasPortions(compound);
    rows.set(compound.name, legibleRowOf(entry, amount, settings, inPortions, remarks));
  }
  const compounds = [...rows.values()].map(({ result }) => result);
  const totals: TotalResult[] = [];
  const partlyJudged = { listed, measured, rows, remarks, ...assay };
  for (const [{ compound, formula, untested }, row] of judgeTotals(partlyJudged)) {
    rows.set(compound.name, row);
    // The lab's figure for a total is listed twice, and takes its parts' uncertainty in both places.
    if (compound.total && measured.has(compound.name))
      compounds[compounds.findIndex(({ name }) => name === compound.name)] = row.result;
    const { name, display_name, ...rest } = row.result;
    const total: TotalResult = {
      name,
      display_name,
      formula: formulaText(formula, context.catalog),
      ...rest,
    };
    if (compound.parts) total.parts = [...compound.parts];
    if (compound.parts && untested.length > 0 && !measured.has(name))
      total.untested = untested.map(({ displayName }) => displayName);
    totals.push(total);
  }
  return { compounds, totals, rows };
}

function precisionOf(name: AssayCategory, info: Info): Precision {
  const method = info.digits_method === "significant" ? "significant" : "round";
  const digits = Number(info.digits ?? CATEGORIES[name].defaults.digits);
  return { method, digits: method === "significant" && digits === 0 ? DEFAULT_FIGURES : digits };
}
