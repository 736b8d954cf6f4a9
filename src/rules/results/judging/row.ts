import type { DecisionRule } from "../../catalog/info-fields.ts";
import type { Unit } from "../../catalog/units.ts";
import { type Figures, PORTIONS } from "../compound-keys.ts";
import {
  absolute,
  add,
  compare,
  decimal,
  divide,
  type Fraction,
  HUNDRED,
  multiply,
  subtract,
  ZERO,
} from "../fraction.ts";
import type { CompoundResult, Portion } from "../lab-data.ts";
import { flagValue } from "../read-values.ts";
import type { Entry } from "../reading/read-entry.ts";
import type { Scale, View } from "../reading/scale.ts";
import { round, toEcho, toPlaces } from "../rounding.ts";
import { type Amount, isQuantified, type State, scaled } from "./amount.ts";
import { type Precision, placesUntil, reportOf } from "./report.ts";
import { allowanceOf, uncertaintyOf } from "./uncertainty.ts";
import {
  againstLimit,
  againstRange,
  failsOnLimit,
  type Rule,
  STATUS_OF,
  type Verdict,
  worse,
} from "./verdict.ts";

/** What all the rows of one assay share. */
export interface RowSettings {
  scale: Scale;
  precision: Precision;
  /** Where the report format asks for dry weight: what to multiply by, which needs a moisture. */
  drying?: { ratio: Fraction | undefined } | undefined;
  /** Where `digits` was left out: the unit that the category's default digits were chosen for. */
  digitsSuit?: Unit | undefined;
  /** The assay's, where it names one. */
  decisionRule: DecisionRule | undefined;
}

export interface Row {
  result: CompoundResult;
  verdict: Verdict;
}

/** States in which something was found but not quantified. These are undecided even without a limit. */
const ALARMING: readonly State[] = ["detected", "above_uloq", "too_numerous"];
const VARIANCE_PLACES = 2;
const TWOFOLD = decimal("2");

/** Judges a compound or total against all of its limits, and formats it in each unit. */
export function rowOf(entry: Entry, amount: Amount, settings: RowSettings, inPortions: boolean): Row {
  const { compound, sent } = entry;
  const { scale } = settings;
  const uncertainty = uncertaintyOf(entry, amount);
  const isEstimated = uncertainty !== entry.figures.uncertainty;
  const figures = isEstimated ? { ...entry.figures, uncertainty } : entry.figures;
  const precision = isEstimated ? { ...settings.precision, roundsUncertainty: true } : settings.precision;
  // Where the assay and the limit set both name a rule, the stricter holds.
  const decisionRule =
    settings.decisionRule === "simple" ? "simple" : (entry.decisionRule ?? settings.decisionRule);
  const rule: Rule = {
    inclusive: failsOnLimit(sent),
    allowance: decisionRule === "subtract_uncertainty" ? allowanceOf(entry, amount) : undefined,
  };
  let verdict = worse(
    againstLimit(amount, figures.limit, rule),
    againstRange(amount, figures.limitrangelow, figures.limitrangehigh),
  );
  // A spread amid other keys is several times slower, and this runs for every row.
  const result: CompoundResult = Object.assign(
    { name: compound.name, display_name: compound.displayName },
    sent,
    {
      status: STATUS_OF.none,
      report: reportOf(amount, figures, scale.report, precision, rule),
    },
  );
  if (scale.secondary) result.secondary_report = reportOf(amount, figures, scale.secondary, precision, rule);
  if (isEstimated) Object.assign(result, entry.relativeUncertainty?.origin);
  if (entry.decisionRule) result.decision_rule = decisionRule;
  if (entry.overridden) result.overridden_limits = entry.overridden;
  if (entry.filled) result.from_limit_set = entry.filled;

  for (const { key, units, limit: limitKey } of PORTIONS) {
    const view = scale.portions.get(units);
    const limit = limitKey ? figures[limitKey] : undefined;
    if (!view || !(limit || inPortions)) continue;
    const bounds = { limit: limit && divide(limit, view.ratio), uncertainty: figures.uncertainty };
    const own = wordOf(amount) ?? againstLimit(amount, bounds.limit, rule);
    result[key] = {
      ...reportOf(amount, bounds, view, precision, rule),
      status: STATUS_OF[own],
    } satisfies Portion;
    verdict = worse(verdict, own);
  }
  if (figures.label_claim) {
    const label = judgeLabel(amount, figures.label_claim, figures, scale.report);
    result.label = { variance: label.variance, status: STATUS_OF[label.verdict] };
    if (entry.claim) result.label.claim = entry.claim;
    verdict = worse(verdict, label.verdict);
  }

  const doubt = verdict === "undecided" ? amount.doubt : doubtWithout(verdict, entry, amount);
  verdict = wordOf(amount) ?? (doubt === undefined ? verdict : "undecided");
  result.status = STATUS_OF[verdict];
  if (verdict === "undecided") {
    result.undecided = `${compound.displayName} can be neither passed nor failed: ${doubt}.`;
  }
  return { result, verdict };
}

/** The row with no verdict, on any of its limits. */
export function undecided({ result }: Row, doubt: string): Row {
  const doubted = { ...result, status: STATUS_OF.undecided };
  for (const { key } of PORTIONS)
    if (result[key]) doubted[key] = { ...result[key], status: STATUS_OF.undecided };
  doubted.undecided = `${result.display_name} can be neither passed nor failed: ${doubt}.`;
  return { verdict: "undecided", result: doubted };
}

/** The findings `pass` and `fail` are the lab's own verdict. */
function wordOf({ state }: Amount): Verdict | undefined {
  return state === "pass" || state === "fail" ? state : undefined;
}

/** Reasons to withhold a verdict other than the comparison with a limit. */
function doubtWithout(verdict: Verdict, entry: Entry, amount: Amount): string | undefined {
  if (verdict === "fail") return undefined;
  if (entry.unusableLimit) return entry.unusableLimit;
  if (verdict === "pass") return amount.state === "unknown" ? amount.doubt : tooBlunt(entry, amount);
  const isExempt = flagValue(entry.sent.no_limit) === true;
  if (entry.finding && ALARMING.includes(entry.finding) && !isExempt)
    return `${amount.doubt}, and it has no limit`;
  const nothingFound = amount.state === "not_detected" || amount.most?.n === 0n;
  if (entry.sent.limit_text === undefined || nothingFound) return undefined;
  return "its limit is given in words alone, so it needs the finding pass or fail";
}

/** ND meets a limit of zero whatever its LOD, so a dilution could hide anything. */
function tooBlunt(
  { figures: { limit }, allowsNone, maxLoq }: Entry,
  { sensitivity, most }: Amount,
): string | undefined {
  if (!sensitivity || !(allowsNone || limit?.n === 0n)) return undefined;
  const { dilution, loq } = sensitivity;
  // An LOQ that was not given is at least the LOD.
  if (maxLoq && compare(loq ?? most ?? ZERO, maxLoq) > 0)
    return "its LOQ is above the highest that its limit allows";
  if ((maxLoq && loq) || compare(dilution, TWOFOLD) < 0) return undefined;
  return `its limit allows none, and it was diluted ${toEcho(dilution)} times more than usual`;
}

function judgeLabel(amount: Amount, claim: Fraction, { label_tolerance: tolerance }: Figures, report: View) {
  // In percent of the claim, the label allows 100 ± tolerance.
  const share = scaled(amount, divide(multiply(HUNDRED, report.ratio), claim));
  const verdict = tolerance
    ? againstRange(share, subtract(HUNDRED, tolerance), add(HUNDRED, tolerance))
    : "none";
  if (!isQuantified(share)) return { variance: null, verdict };
  const variance = subtract(share.value, HUNDRED);
  const isOut = (figure: Fraction) => tolerance !== undefined && compare(absolute(figure), tolerance) > 0;
  const places = placesUntil(VARIANCE_PLACES, (places) => isOut(round(variance, places)) === isOut(variance));
  return { variance: toPlaces(variance, places), verdict };
}
