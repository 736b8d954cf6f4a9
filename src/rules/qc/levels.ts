import type { Unit } from "../catalog/units.ts";
import { convert } from "../results/convert.ts";
import { compare, decimal, type Fraction, multiply } from "../results/fraction.ts";

/** The amount added moves a little with each weighing, so amounts up to this many times each other are one level. */
const SPREAD = decimal("1.25");

export function isSameLevel(a: Fraction, b: Fraction): boolean {
  return compare(a, multiply(b, SPREAD)) <= 0 && compare(b, multiply(a, SPREAD)) <= 0;
}

/** A control's expected amount, in another unit. */
export function levelIn(units: Unit, expected: string | undefined, from: Unit): Fraction | null {
  return (expected !== undefined && convert(decimal(expected), from, units)) || null;
}
