import {
  absolute,
  add,
  compare,
  divide,
  type Fraction,
  HUNDRED,
  isZero,
  lowestTerms,
  multiply,
  powerOfTen,
  subtract,
  ZERO,
} from "./fraction.ts";
import { placesUntil } from "./judging/report.ts";
import { exactPlaces, round, toPlaces } from "./rounding.ts";

export function whole(n: number): Fraction {
  return { n: BigInt(n), d: 1n };
}

export function square(a: Fraction): Fraction {
  return multiply(a, a);
}

export function percentOf(part: Fraction, total: Fraction): Fraction {
  return divide(multiply(HUNDRED, part), total);
}

export function mean(values: readonly Fraction[]): Fraction {
  return lowestTerms(divide(values.reduce(add, ZERO), whole(values.length)));
}

/** The sample variance, with n − 1. Needs two values or more. */
export function variance(values: readonly Fraction[]): Fraction {
  const center = mean(values);
  const squares = values.map((value) => square(subtract(value, center)));
  return lowestTerms(divide(squares.reduce(add, ZERO), whole(values.length - 1)));
}

/** Relative percent difference. Two zeros agree. */
export function rpd(a: Fraction, b: Fraction): Fraction {
  const center = mean([a, b]);
  return isZero(center) ? ZERO : percentOf(absolute(subtract(a, b)), center);
}

/** The square of the relative standard deviation, which is exact where the RSD itself is not. */
export function squaredRsd(values: readonly Fraction[]): Fraction {
  const center = mean(values);
  return isZero(center) ? ZERO : divide(multiply(square(HUNDRED), variance(values)), square(center));
}

/** Exact where the root is rational, and otherwise rounded down at 20 significant figures or more. */
export function squareRoot({ n, d }: Fraction): Fraction {
  const squared = n * d * powerOfTen(40);
  // Newton's method, from above.
  let root = powerOfTen(Math.ceil(squared.toString().length / 2));
  while (root * root > squared) root = (root + squared / root) / 2n;
  return { n: root, d: d * powerOfTen(20) };
}

/** At most `places` places, and more only where fewer would land on or beyond a bound: 69.996 is not "70". */
export function writeFigure(figure: Fraction, places: number, bounds: readonly Fraction[] = []): string {
  const readsRight = (tried: number) =>
    bounds.every((bound) => compare(round(figure, tried), bound) === compare(figure, bound));
  const rounded = round(figure, placesUntil(places, readsRight));
  return toPlaces(rounded, exactPlaces(rounded) ?? places);
}
