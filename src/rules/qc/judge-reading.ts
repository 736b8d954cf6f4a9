import type { Unit } from "../catalog/units.ts";
import { numberOf } from "../results/figures/keys.ts";
import { compare, decimal, type Fraction, multiply, subtract, ZERO } from "../results/fraction.ts";
import { agreementOf, judgeAgreement } from "../results/judging/agreement.ts";
import { toEcho } from "../results/rounding.ts";
import { percentOf, squareRoot, writeFigure } from "../results/statistics.ts";
import { FINDING_WORDS } from "../results/words.ts";
import { KINDS, type Measure } from "./kinds.ts";
import type { QcRule } from "./method.ts";
import { type QcReading, quantityOf, readingIn, type SampleReading } from "./reading.ts";

/** The outcome for one compound of one control. */
export interface Outcome {
  /** `waiting` is for the parent's result; `not_judged` needs no verdict. */
  status: "passed" | "failed" | "waiting" | "not_judged";
  /** The recovery or RPD in percent, or a blank's amount. */
  figure: string | null;
  /** The same, unrounded, for the control chart. */
  exact: Fraction | null;
  /** The figure in words: "recovery 60 %". */
  found: string;
  /** The rule in words: "70 to 130 %". */
  allowed: string;
}

/** `stands` is false once a rerun has replaced this compound's result. */
export type RunOutcome = Outcome & { name: string; stands: boolean };

interface Case {
  reading: QcReading;
  units: Unit;
  rule: QcRule;
  /** The parent's result; for a spike duplicate, the spike's. */
  partner: QcReading | undefined;
}

const PLACES = 2;

const JUDGES: Record<Measure, (given: Case) => Outcome> = {
  amount({ reading, units, rule }) {
    const { amount } = quantityOf(reading);
    const allowed = `${rule.strict ? "below" : "at most"} the LOQ${reading.loq ? ` of ${reading.loq} ${units}` : ""}`;
    if (!amount) return withoutFigure("failed", inWords(reading), allowed);
    const passes = amount.n === 0n || isWithin(amount, { high: decimal(reading.loq ?? "0") }, rule);
    const found = reading.finding ? inWords(reading) : `${reading.value} ${units}`;
    return { status: verdict(passes), figure: toEcho(amount), exact: amount, found, allowed };
  },

  recovery({ reading, rule, partner }) {
    const { amount } = quantityOf(reading);
    const allowed = rule.strict
      ? `above ${rule.low} and below ${rule.high} %`
      : `${rule.low} to ${rule.high} %`;
    const added = decimal(reading.expected ?? "");
    const before = partner ? quantityOf(partner).amount : ZERO;
    const ratio = rule.max_parent_ratio;
    if (before && ratio && compare(before, multiply(added, decimal(ratio))) > 0) {
      return withoutFigure("not_judged", `parent above ${ratio} times the amount added`, allowed);
    }
    if (!amount) return withoutFigure("failed", inWords(reading), allowed);
    if (!before) return withoutFigure("failed", "no recovery, as the parent's result has no number", allowed);
    const bounds = { low: decimal(rule.low ?? ""), high: decimal(rule.high ?? "") };
    return inPercent("recovery", percentOf(subtract(amount, before), added), bounds, rule, allowed);
  },

  rpd({ reading, rule, partner = reading }) {
    const allowed = `${rule.strict ? "below" : "at most"} ${rule.max_rpd} %`;
    const loqOf = ({ loq }: QcReading) => (loq === undefined ? undefined : numberOf(loq));
    const [own, other] = [quantityOf(reading, loqOf(partner)), quantityOf(partner, loqOf(reading))];
    if ([own, other].some(({ finding }) => finding === "detected" || finding === "fail")) {
      // A result that is never measured, such as a microbe's, can only be present in both or not.
      const agrees = own.detected === other.detected && !own.amount === !other.amount;
      const found = `${inWords(reading)}, ${agrees ? "as in" : "unlike"} its pair`;
      return withoutFigure(verdict(agrees), found, "the same finding in both");
    }
    const bound = decimal(rule.max_rpd ?? "");
    const agreement = agreementOf([own.level, other.level]);
    const status = verdict(judgeAgreement(agreement, bound, rule.strict) === "pass");
    const exact = squareRoot(agreement.squared);
    const figure = writeFigure(exact, PLACES, [bound]);
    if (!agreement.isLeast) return { status, figure, exact, found: `RPD ${figure} %`, allowed };
    return {
      status,
      figure,
      exact: null,
      found: `RPD at least ${figure} %, as a result is above the range`,
      allowed,
    };
  },
  detection({ reading, rule }) {
    const { detected } = quantityOf(reading);
    const wanted = rule.kind === "positive";
    const word = (present: boolean) => (present ? "detected" : "not detected");
    return withoutFigure(verdict(detected === wanted), word(detected), word(wanted));
  },
};

/** Judges one compound of a control by its rule. */
export function judgeReading(
  reading: QcReading,
  units: Unit,
  rule: QcRule | undefined,
  partnerReading?: SampleReading,
): Outcome {
  if (!rule) return withoutFigure("not_judged", inWords(reading), "no rule");
  const { measure, hasParent } = KINDS[rule.kind];
  if (hasParent && !partnerReading) return withoutFigure("waiting", "no result to compare with yet", "");
  const partner = partnerReading && readingIn(units, partnerReading);
  if (partner === null) {
    const found = `in ${units}, which its pair's ${partnerReading?.units} cannot be converted to`;
    return withoutFigure("failed", found, "comparable units");
  }
  return JUDGES[measure]({ reading, units, rule, partner });
}

interface Bounds {
  low?: Fraction;
  high: Fraction;
}

function isWithin(figure: Fraction, { low, high }: Bounds, { strict }: QcRule): boolean {
  const nearest = Math.min(low ? compare(figure, low) : 1, compare(high, figure));
  return strict ? nearest > 0 : nearest >= 0;
}

function inPercent(what: string, exact: Fraction, bounds: Bounds, rule: QcRule, allowed: string): Outcome {
  const figure = writeFigure(exact, PLACES, Object.values(bounds));
  return {
    status: verdict(isWithin(exact, bounds, rule)),
    figure,
    exact,
    found: `${what} ${figure} %`,
    allowed,
  };
}

function withoutFigure(status: Outcome["status"], found: string, allowed: string): Outcome {
  return { status, figure: null, exact: null, found, allowed };
}

function verdict(passes: boolean): Outcome["status"] {
  return passes ? "passed" : "failed";
}

function inWords({ value = "", finding }: QcReading): string {
  return finding ? FINDING_WORDS[finding] : value;
}
