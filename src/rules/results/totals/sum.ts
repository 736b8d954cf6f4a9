import type { Compound } from "../../catalog/compound.ts";
import { add, compare, decimal, type Fraction, isZero, larger, multiply, ZERO } from "../fraction.ts";
import { type Amount, isQuantified, type State, unknownAmount } from "../judging/amount.ts";
import { listed } from "../remarks.ts";

export interface Part {
  compound: Compound;
  amount: Amount;
  lod: Fraction | undefined;
  uncertainty?: Fraction | undefined;
}

/** A part, and what it is multiplied by in one sum. */
export interface Term extends Part {
  weight: Fraction;
}

/** A sum is in the state of its highest-ranking part. */
const RANKS: readonly State[] = [
  "not_detected",
  "below_loq",
  "unknown",
  "detected",
  "quantified",
  "above_uloq",
];

export function rankOf(amount: Amount): number {
  if (isQuantified(amount)) return RANKS.indexOf("quantified");
  if (amount.state === "pass" || amount.state === "fail") return RANKS.indexOf("unknown");
  return RANKS.indexOf(amount.state === "too_numerous" ? "above_uloq" : amount.state);
}

/**
 * Sums the parts. The value counts unquantified parts as zero. `most` counts each at its upper bound, and is
 * unbounded while a part is `untested`, so a total passes its limit only if it could not exceed it.
 */
export function sumOf(parts: readonly Term[], untested: readonly Compound[], isContaminant: boolean): Amount {
  if (parts.length === 0) return unknownAmount("none of its parts was tested");
  let rank = 0;
  let value = ZERO;
  let traces = ZERO;
  let slack: Fraction | null = untested.length > 0 ? null : ZERO;
  let largestLoq = ZERO;
  const open = [...untested];
  for (const { compound, amount, lod, weight } of parts) {
    rank = Math.max(rank, rankOf(amount));
    if (isQuantified(amount)) {
      value = add(value, multiply(amount.value, weight));
      continue;
    }
    const least = amount.state === "below_loq" ? lod : amount.least;
    traces = add(traces, multiply(least ?? ZERO, weight));
    // Summed, the LOQs of a clean sample's aflatoxins would often reach their limit.
    if (isContaminant && amount.state === "not_detected" && isZero(lod ?? ZERO))
      largestLoq = larger(largestLoq, multiply(amount.most ?? ZERO, weight));
    else slack = slack && amount.most && add(slack, multiply(amount.most, weight));
    if (!amount.most || compare(amount.most, ZERO) > 0) open.push(compound);
  }
  const state = RANKS[rank] ?? "unknown";
  const names = listed(open.map((compound) => compound.displayName));
  return {
    state,
    value: state === "quantified" ? value : null,
    // Amounts below the LOQ never fail a total whose printed figure is within its limit.
    least: state === "quantified" ? value : add(value, traces),
    most: slack && add(add(value, largestLoq), slack),
    sensitivity: parts.reduce<Amount["sensitivity"]>(
      (worst, { amount }) => blunter(worst, amount.sensitivity),
      undefined,
    ),
    doubt: `${names} ${open.length === 1 ? "has" : "have"} no number and could tip it`,
  };
}

function blunter(a: Amount["sensitivity"], b: Amount["sensitivity"]): Amount["sensitivity"] {
  return a && b
    ? { dilution: larger(a.dilution, b.dilution), loq: a.loq && b.loq && larger(a.loq, b.loq) }
    : (a ?? b);
}

/** A lab works its total out before it rounds the parts, so the two may differ by this share. */
const ROUNDING_OF_PARTS = decimal("0.005");

/** How far the lab's own figure for a total may be from its parts by rounding alone. */
export function roundingOf(declared: Fraction): Fraction {
  const halfLastDigit = { n: 1n, d: 2n * declared.d };
  return add(halfLastDigit, multiply(declared, ROUNDING_OF_PARTS));
}
