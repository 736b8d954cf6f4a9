// Counts as chapter 3 of the FDA's Bacteriological Analytical Manual does.

import type { CountableRange } from "../qc/method.ts";
import type { Keys } from "../results/figures/figure-set.ts";
import { add, compare, decimal, divide, type Fraction, larger, smaller } from "../results/fraction.ts";
import { toQuotient } from "../results/rounding.ts";
import { whole } from "../results/statistics.ts";
import { Unreadable } from "../spreadsheets/report.ts";
import { TNTC } from "./cells.ts";

export type Plate = Record<"colonies" | "volume_ml" | "dilution", string>;

interface Counted {
  /** Infinite for TNTC. */
  colonies: number;
  /** Of the sample, on the plate. */
  grams: Fraction;
}

/** The result of one plate or more, in cfu/g. */
export function countPlates(plates: readonly Plate[], { low, high }: CountableRange): Keys {
  const all = plates.map(
    ({ colonies, volume_ml, dilution }): Counted => ({
      colonies: colonies === TNTC ? Infinity : Number(colonies),
      grams: divide(decimal(volume_ml), decimal(dilution)),
    }),
  );
  const countable = all.filter(({ colonies }) => colonies >= low && colonies <= high);
  const crowded = all.filter(({ colonies }) => colonies > high);
  const most = gramsOf(all).reduce(larger);
  const loq = perGram(low, most);
  if (countable.length === 0 && crowded.length === 0) {
    const isSterile = all.every(({ colonies }) => colonies === 0);
    return isSterile
      ? { finding: "not_detected", lod: perGram(1, most), loq }
      : { finding: "below_loq", loq };
  }
  if (crowded.length === 0) return { value: countOf(countable), loq };

  const least = gramsOf(crowded).reduce(smaller);
  if (countable.some(({ grams }) => compare(grams, least) > 0)) {
    throw new Unreadable(
      "A plate is crowded although a less dilute one is countable. Check their dilutions.",
    );
  }
  if (countable.length > 0) return { value: countOf(countable), loq };

  // Between a crowded dilution and a sparse one lies no countable plate, though the count is within the method's range.
  const isBracketed = all.some(({ colonies, grams }) => colonies < low && compare(grams, least) < 0);
  const nearest = crowded.filter(({ grams }) => compare(grams, least) === 0);
  return isBracketed && nearest.every(({ colonies }) => colonies < Infinity)
    ? { value: countOf(nearest), loq, qualifiers: "Estimated" }
    : { finding: "too_numerous", max: perGram(high, least) };
}

function countOf(plates: readonly Counted[]): string {
  return perGram(
    plates.reduce((sum, { colonies }) => sum + colonies, 0),
    gramsOf(plates).reduce(add),
  );
}

function gramsOf(plates: readonly Counted[]): Fraction[] {
  return plates.map(({ grams }) => grams);
}

function perGram(colonies: number, grams: Fraction): string {
  return toQuotient(divide(whole(colonies), grams));
}
