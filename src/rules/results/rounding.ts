import { absolute, type Fraction, powerOfTen } from "./fraction.ts";

const FIGURES_OF_AN_ECHO = 10;
const FIGURES_OF_A_QUOTIENT = 15;

/** Rounds half away from zero. Negative `places` round to tens, hundreds and so on. */
export function round(value: Fraction, places: number): Fraction {
  const scale = powerOfTen(Math.abs(places));
  const { n, d } = absolute(value);
  const size =
    places >= 0 ? (2n * n * scale + d) / (2n * d) : ((2n * n + d * scale) / (2n * d * scale)) * scale;
  return { n: value.n < 0n ? -size : size, d: places >= 0 ? scale : 1n };
}

/** Decimal text with exactly this many places, and never an exponent. */
export function toPlaces(value: Fraction, places: number): string {
  const { n } = round(value, places);
  if (places <= 0) return n.toString();
  const digits = (n < 0n ? -n : n).toString().padStart(places + 1, "0");
  return `${n < 0n ? "-" : ""}${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** The places that leave this many significant figures once rounded: 9.996 to three figures is 10.0. */
export function placesForFigures(value: Fraction, figures: number): number {
  if (value.n === 0n) return figures - 1;
  const places = figures - 1 - magnitude(value);
  return figures - 1 - magnitude(round(value, places));
}

/** The places of the exact decimal, or null where it never ends, as with 1/3. */
export function exactPlaces({ n, d }: Fraction, atLeast = 0): number | null {
  if ((n * powerOfTen(atLeast)) % d === 0n) return atLeast;
  // A denominator holds no more twos or fives than it has bits.
  const most = d.toString(16).length * 4;
  if ((n * powerOfTen(most)) % d !== 0n) return null;
  let places = atLeast + 1;
  while ((n * powerOfTen(places)) % d !== 0n) places++;
  return places;
}

/** The exact decimal where it ends, else one that is good to `figures` significant figures. */
export function toDecimal(value: Fraction, figures: number, atLeastPlaces = 0): string {
  const places = exactPlaces(value, atLeastPlaces) ?? placesForFigures(value, figures);
  return toPlaces(value, Math.max(places, atLeastPlaces));
}

/** A converted figure as it is read back in input units. Only this is rounded: verdicts use the fraction. */
export function toEcho(value: Fraction): string {
  return toDecimal(value, FIGURES_OF_AN_ECHO);
}

/** A result that was worked out by division, as by a mass of 0.3 g. It has far more figures than any balance gives. */
export function toQuotient(value: Fraction): string {
  return toDecimal(value, FIGURES_OF_A_QUOTIENT);
}

/** The power of ten of the first digit: 2 for 123, -2 for 0.05. */
function magnitude(value: Fraction): number {
  const { n, d } = absolute(value);
  const guess = n.toString().length - d.toString().length;
  const reached = guess >= 0 ? n >= d * powerOfTen(guess) : n * powerOfTen(-guess) >= d;
  return reached ? guess : guess - 1;
}
