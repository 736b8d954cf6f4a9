import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Compound } from "../../catalog/compound.ts";
import { COMPOUND_KEYS } from "../compound-keys.ts";
import type { EvaluationContext, LabelClaim } from "../context.ts";
import type { LimitEntry } from "../limits/limit-set.ts";
import type { Entry, RelativeUncertainty } from "../reading/read-entry.ts";
import type { Info } from "../reading/read-info.ts";
import { listed, type Remarks } from "../remarks.ts";
import { isHeadlined } from "../report-format.ts";
import { checkComputedTotal, checkDeclaredTotal } from "../totals/check-total.ts";
import type { FormulaContext } from "../totals/formulas.ts";
import { formulaOf, TOTALS } from "../totals/formulas.ts";
import type { Part, Term } from "../totals/sum.ts";
import { derivedIn, dryTotal, isDry, type Total, totalsOf } from "../totals/totals.ts";
import { hasLimit } from "./apply-limits.ts";
import { legibleRowOf } from "./coarse.ts";
import { rowOnBasis } from "./dry-basis.ts";
import type { Row, RowSettings } from "./row.ts";
import { undecided } from "./row.ts";
import { inPercent, relativeTo, rootSumOfSquares, uncertaintyOf } from "./uncertainty.ts";

/** An assay whose compounds have been judged, and whose totals are next. */
export interface PartlyJudgedAssay {
  name: AssayCategory;
  info: Info;
  /** What the sample's moisture assay found, in percent. */
  moisture: string | undefined;
  settings: RowSettings;
  limits: ReadonlyMap<string, readonly LimitEntry[]>;
  claims: ReadonlyMap<string, LabelClaim>;
  /** What was submitted, with or without a result. */
  listed: ReadonlyMap<string, Entry>;
  measured: ReadonlyMap<string, Part>;
  rows: ReadonlyMap<string, Row>;
  /** Fills in an entry from the limit sets. */
  complete(entry: Entry): Entry;
  context: EvaluationContext & FormulaContext;
  remarks: Remarks;
}

/** The totals that have a place in the results, each with its row. */
export function judgeTotals(assay: PartlyJudgedAssay): [Total, Row][] {
  const { name, info, moisture, measured, context } = assay;
  const dries = moisture !== undefined && CATEGORIES[name].fields.has("moisture_percent") && !isDry(info);
  const totalOf = totalsOf(name, info, measured, context);
  const judged: [Total, Row][] = [];
  for (const compound of derivedIn(name, context.catalog).values()) {
    const isIdle = formulaOf(compound, context)?.onRequest && !isAskedFor(compound, assay);
    const total = isIdle ? undefined : totalOf(compound.name);
    if (!total) continue;
    const { wet } = total;
    const row = dries && wet ? rowOfDryTotal({ ...total, wet }, moisture, assay) : rowOfTotal(total, assay);
    if (row) judged.push([total, row]);
  }
  return judged;
}

/** Drying a serving does not add to its milligrams, so a dry total times a wet weight would overstate them. */
export function hasPortions({ name }: Compound): boolean {
  return TOTALS.get(name)?.kind !== "dry";
}

function rowOfTotal(total: Total, assay: PartlyJudgedAssay): Row | undefined {
  const { compound, amount, parts } = total;
  const { settings } = assay;
  const remarks = assay.remarks.aboutCompound(compound.name);
  const entry = assay.listed.get(compound.name);
  const declared = assay.measured.get(compound.name);
  if (entry && declared) {
    // A group that was measured as one substance is a compound like any other.
    if (parts.length === 0) return compound.total ? assay.rows.get(compound.name) : undefined;
    // Its row among the compounds has already warned of coarse rounding.
    const own = compound.total ? entryOf(total, assay) : entry;
    const row = legibleRowOf(own, declared.amount, settings, hasPortions(compound));
    const hidesFailure =
      row.verdict !== "fail" && rowOnBasis(own, amount, settings, false).verdict === "fail";
    checkDeclaredTotal(entry, declared.amount, total, hidesFailure, settings.scale, remarks);
    return row;
  }
  const isWanted = parts.length > 0 && isAskedFor(compound, assay);
  // On a dry basis every total has its dry figure already.
  const isRepeat = settings.drying && total.formula.kind === "dry";
  if (!entry && !isWanted && (isRepeat || !total.volunteered)) return undefined;
  checkComputedTotal(total, settings.scale, remarks, isRepeat ? undefined : settings.drying?.ratio);
  const row = legibleRowOf(entryOf(total, assay), amount, settings, hasPortions(compound), remarks);
  const isCapped =
    compound.name === "total_thcs" && row.verdict === "pass" && row.result.per_container?.limit;
  return isCapped ? doubtingUnbounded(row, parts) : row;
}

/** A usual LOD hides several times the federal cap on a container, so an ND that has none proves nothing. */
function doubtingUnbounded(row: Row, parts: readonly Term[]): Row {
  const names = parts.flatMap(({ compound, amount }) => (amount.most?.n === 0n ? compound.displayName : []));
  if (names.length === 0) return row;
  return undecided(row, `without an LOD or LOQ, a container could hold any amount of ${listed(names)}`);
}

function isNamed(name: string, { listed, limits, claims, context }: PartlyJudgedAssay): boolean {
  if (isHeadlined(name, context.formats) || claims.has(name)) return true;
  return listed.has(name) || (limits.get(name) ?? []).some((limit) => hasLimit(limit) || limit.required);
}

/** A total is also asked for where the formula of a dry total or a sum that is shown rests on it. */
function isAskedFor(compound: Compound, assay: PartlyJudgedAssay): boolean {
  const { name, total } = compound;
  if (isNamed(name, assay)) return true;
  if (!total || !formulaOf(compound, assay.context)?.onRequest) return false;
  const sums = assay.context.catalog.added.filter(({ parts }) => parts?.some((part) => part.name === name));
  return [`${name}_dry`, ...sums.map((sum) => sum.name)].some((citing) => isNamed(citing, assay));
}

/** `found` is the moisture assay's result, which may stand in place of `moisture_percent`. */
function rowOfDryTotal(
  total: Total & { wet: Total },
  found: string,
  assay: PartlyJudgedAssay,
): Row | undefined {
  const { compound, wet } = total;
  const { info, context, measured } = assay;
  const dried = dryTotal(
    total,
    measured.get(wet.compound.name),
    Object.assign({}, info, { moisture_percent: found }),
  );
  const stated = info.moisture_percent;
  // The lab's own figure stands, and a moisture serves only to check it.
  if (measured.has(compound.name)) return rowOfTotal(stated === undefined ? dried : total, assay);
  if (stated !== undefined) {
    const row = rowOfTotal(total, assay);
    const other = rowOnBasis(entryOf(dried, assay), dried.amount, assay.settings, false);
    const doubt = `the moisture is given as ${stated} % and was measured as ${found} %`;
    return row && row.verdict !== other.verdict ? undecided(row, doubt) : row;
  }
  const submittedKeys = Object.keys(assay.listed.get(compound.name)?.sent ?? {});
  const isLimited =
    assay.limits.get(compound.name)?.some(hasLimit) ||
    submittedKeys.some((key) => COMPOUND_KEYS.get(key)?.criterion);
  const isWanted = isLimited || isHeadlined(compound.name, context.formats);
  if (!isWanted && !(context.settings.dry_weight_potency && context.plantMaterial))
    return rowOfTotal(total, assay);
  const row = rowOfTotal(dried, assay);
  return row && { ...row, result: { ...row.result, moisture_percent: found } };
}

/** With the uncertainty of its method or limit set, or else the one that it takes over. */
function entryOf(total: Total, assay: PartlyJudgedAssay): Entry {
  const { compound, parts } = total;
  const entry =
    assay.listed.get(compound.name) ??
    assay.complete({ compound, sent: {}, figures: {}, finding: undefined });
  const batch = parts[0] && assay.context.batchOf?.(assay.name, parts[0].compound.name);
  const percent = batch?.uncertainties.get(compound.name);
  const own = percent ? inPercent(percent) : entry.relativeUncertainty;
  return Object.assign({}, entry, { relativeUncertainty: own ?? inheritedBy(total, assay) });
}

/** Drying keeps the relative uncertainty: that of the moisture is not added. */
function inheritedBy(total: Total, assay: PartlyJudgedAssay): RelativeUncertainty | undefined {
  const { wet, amount } = total;
  if (!wet) return rootSumOfSquares(termsAsListed(total, assay), amount);
  return relativeTo(entryOf(wet, assay), assay.measured.get(wet.compound.name)?.amount ?? wet.amount);
}

/** A total within a sum counts as one term, since it may have an uncertainty of its own. */
function termsAsListed({ parts, subtotals }: Total, assay: PartlyJudgedAssay): readonly Term[] {
  if (!subtotals) return parts;
  const within = subtotals.flatMap(({ total }) => [total, ...total.parts]).map(({ compound }) => compound);
  const whole = subtotals.map(({ total, weight }): Term => {
    const { compound, amount } = assay.measured.get(total.compound.name) ?? total;
    return {
      compound,
      amount,
      weight,
      lod: undefined,
      uncertainty: uncertaintyOf(entryOf(total, assay), amount),
    };
  });
  return [...whole, ...parts.filter(({ compound }) => !within.includes(compound))];
}
