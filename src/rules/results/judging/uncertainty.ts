import {
  add,
  compare,
  decimal,
  divide,
  type Fraction,
  HUNDRED,
  isZero,
  multiply,
  parseDecimal,
  ZERO,
} from "../fraction.ts";
import type { Entry, RelativeUncertainty } from "../reading/read-entry.ts";
import { squareRoot } from "../statistics.ts";
import type { Term } from "../totals/sum.ts";
import { type Amount, isQuantified } from "./amount.ts";

/** From 100 % on, subtracting it would pass any result. */
export function isUncertaintyPercent(text: string): boolean {
  const percent = parseDecimal(text);
  return percent !== null && compare(percent, ZERO) > 0 && compare(percent, HUNDRED) < 0;
}

export function inPercent(uncertainty_percent: string): RelativeUncertainty {
  return { share: divide(decimal(uncertainty_percent), HUNDRED), origin: { uncertainty_percent } };
}

/** In input units. A submitted figure wins. */
export function uncertaintyOf({ figures, relativeUncertainty }: Entry, amount: Amount): Fraction | undefined {
  if (figures.uncertainty || !relativeUncertainty || !isQuantified(amount)) return figures.uncertainty;
  return multiply(amount.value, relativeUncertainty.share);
}

/**
 * What `subtract_uncertainty` takes off. A dry total without a moisture has only a least amount, which fails
 * for certain only if it does so less its share.
 */
export function allowanceOf(entry: Entry, amount: Amount): Fraction | undefined {
  return uncertaintyOf(entry, amount.state === "unknown" ? { ...amount, value: amount.least } : amount);
}

/** An entry's own uncertainty, in the form in which its dry total takes it over. */
export function relativeTo(entry: Entry, amount: Amount): RelativeUncertainty | undefined {
  const { uncertainty } = entry.figures;
  if (!uncertainty) return entry.relativeUncertainty;
  return amount.value && !isZero(amount.value)
    ? { share: divide(uncertainty, amount.value), origin: {} }
    : undefined;
}

/**
 * Takes the parts' errors as independent. A part without an uncertainty adds none, which favors no Pass. Where such
 * parts are most of the total, any figure would be far too small, so there is none.
 */
export function rootSumOfSquares(terms: readonly Term[], total: Amount): RelativeUncertainty | undefined {
  const known = terms.filter(({ amount, uncertainty }) => uncertainty && isQuantified(amount));
  if (known.length === 0 || !total.value || isZero(total.value)) return undefined;
  const covered = known.reduce(
    (sum, { amount, weight }) => add(sum, multiply(amount.value ?? ZERO, weight)),
    ZERO,
  );
  if (compare(add(covered, covered), total.value) < 0) return undefined;
  const squares = known.reduce((sum, { uncertainty = ZERO, weight }) => {
    const weighted = multiply(uncertainty, weight);
    return add(sum, multiply(weighted, weighted));
  }, ZERO);
  return {
    share: divide(squareRoot(squares), total.value),
    origin: { uncertainty_from: known.map(({ compound }) => compound.displayName) },
  };
}
