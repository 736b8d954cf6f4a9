import { compare, type Fraction, isZero, subtract } from "../fraction.ts";
import type { Status } from "../lab-data.ts";
import { flagValue } from "../read-values.ts";
import { COMPLETED, FAILED, PASSED } from "../statuses.ts";
import type { Amount } from "./amount.ts";

/**
 * `none` means that there is no limit. `undecided` means that a limit applies or is needed, but no verdict is
 * possible.
 */
export type Verdict = "pass" | "fail" | "undecided" | "none";

/** How a number is compared with its limit. */
export interface Rule {
  /** A number on the limit fails. */
  inclusive: boolean;
  /** Taken off the number first: its uncertainty, under `subtract_uncertainty`. */
  allowance: Fraction | undefined;
}

const SIMPLE_RULE: Rule = { inclusive: false, allowance: undefined };

export const STATUS_OF: Record<Verdict, Status> = {
  pass: PASSED,
  fail: FAILED,
  undecided: COMPLETED,
  none: COMPLETED,
};

const WEIGHT: Record<Verdict, number> = { none: 0, pass: 1, undecided: 2, fail: 3 };

/** Combines verdicts: any failure gives a failure, and otherwise any undecided one prevents a pass. */
export function worse(a: Verdict, b: Verdict): Verdict {
  return WEIGHT[b] > WEIGHT[a] ? b : a;
}

/** Whether a result that is on this row's limit fails. */
export function failsOnLimit(row: { option_limit_greater_than_or_equal?: unknown }): boolean {
  return flagValue(row.option_limit_greater_than_or_equal) === true;
}

export function exceeds(value: Fraction, limit: Fraction, { inclusive, allowance }: Rule): boolean {
  const side = compare(allowance ? subtract(value, allowance) : value, limit);
  return side > 0 || (side === 0 && inclusive);
}

export function againstLimit(amount: Amount, limit: Fraction | undefined, rule: Rule): Verdict {
  if (!limit) return "none";
  const { state, value, least, most } = amount;
  // A limit of zero requires only that nothing be detected, however high the LOD.
  if (state === "not_detected")
    return most && (isZero(limit) || compare(most, limit) <= 0) ? "pass" : "undecided";
  if (!least) return "fail";
  if (value || state === "unknown") {
    if (exceeds(least, limit, rule)) return "fail";
    return most && !exceeds(most, limit, rule) ? "pass" : "undecided";
  }
  // Something was detected, and a limit at or below the LOD is how labs write "any detection fails".
  if (compare(limit, least) <= 0) return "fail";
  return most && compare(most, limit) <= 0 ? "pass" : "undecided";
}

/** The bounds themselves pass. */
export function againstRange(amount: Amount, low: Fraction | undefined, high: Fraction | undefined): Verdict {
  return worse(againstFloor(amount, low), againstLimit(amount, high, SIMPLE_RULE));
}

function againstFloor({ state, least, most }: Amount, low: Fraction | undefined): Verdict {
  if (!low) return "none";
  if (isZero(low) || (least && compare(least, low) >= 0)) return "pass";
  if (!most) return "undecided";
  // ND and <LOQ are strictly below their LOD and LOQ, so an upper estimate equal to the lower bound is out of
  // range.
  const side = compare(most, low);
  return side < 0 || (side === 0 && state !== "quantified") ? "fail" : "undecided";
}
