/**
 * An exact rational number. The denominator is positive. Fractions are not reduced: results start as
 * decimals and go through a handful of operations, so a gcd would cost more than it saves.
 */
export interface Fraction {
  readonly n: bigint;
  readonly d: bigint;
}

export const ZERO: Fraction = { n: 0n, d: 1n };
export const ONE: Fraction = { n: 1n, d: 1n };
export const HUNDRED: Fraction = { n: 100n, d: 1n };

export const MAX_DECIMAL_LENGTH = 40;
export const MAX_EXPONENT = 30;

const DECIMAL = /^([+-]?\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/;
const POWERS_OF_TEN = Array.from({ length: 80 }, (_, power) => 10n ** BigInt(power));

export function powerOfTen(power: number): bigint {
  return POWERS_OF_TEN[power] ?? 10n ** BigInt(power);
}

/** Reads decimal text such as `1.5`, ` .5 `, `12.` or `3e-05`. Null for anything else. */
export function parseDecimal(text: string): Fraction | null {
  const trimmed = text.trim();
  const match = trimmed.length <= MAX_DECIMAL_LENGTH ? DECIMAL.exec(trimmed) : null;
  if (!match) return null;
  const decimals = match[2] ?? "";
  const digits = match[1] + decimals;
  const exponent = match[3] === undefined ? 0 : Number(match[3]);
  if (digits === "" || digits === "+" || digits === "-" || Math.abs(exponent) > MAX_EXPONENT) return null;
  const places = decimals.length - exponent;
  const n = BigInt(digits);
  return places >= 0 ? { n, d: powerOfTen(places) } : { n: n * powerOfTen(-places), d: 1n };
}

/** For constants and for text that has been checked already. */
export function decimal(text: string): Fraction {
  const parsed = parseDecimal(text);
  if (!parsed) throw new RangeError(`Not a decimal: ${text}`);
  return parsed;
}

/** JSON holds no bigint, so nothing that a caller sends can pass for one. */
export function isFraction(value: unknown): value is Fraction {
  return typeof value === "object" && value !== null && "n" in value && typeof value.n === "bigint";
}

export function lowestTerms({ n, d }: Fraction): Fraction {
  let [divisor, rest] = [d, n < 0n ? -n : n];
  while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
  return { n: n / divisor, d: d / divisor };
}

export function add(a: Fraction, b: Fraction): Fraction {
  // One decimal's denominator divides the other's, which keeps long sums small.
  if (a.d % b.d === 0n) return { n: a.n + b.n * (a.d / b.d), d: a.d };
  if (b.d % a.d === 0n) return { n: b.n + a.n * (b.d / a.d), d: b.d };
  return { n: a.n * b.d + b.n * a.d, d: a.d * b.d };
}

export function subtract(a: Fraction, b: Fraction): Fraction {
  return add(a, { n: -b.n, d: b.d });
}

export function multiply(a: Fraction, b: Fraction): Fraction {
  return b === ONE ? a : { n: a.n * b.n, d: a.d * b.d };
}

export function divide(a: Fraction, b: Fraction): Fraction {
  if (b.n === 0n) throw new RangeError("Division by zero");
  return b.n > 0n ? { n: a.n * b.d, d: a.d * b.n } : { n: -a.n * b.d, d: -a.d * b.n };
}

export function absolute(a: Fraction): Fraction {
  return a.n < 0n ? { n: -a.n, d: a.d } : a;
}

/** Negative if `a` is the smaller, positive if it is the larger, else zero. */
export function compare(a: Fraction, b: Fraction): -1 | 0 | 1 {
  const left = a.n * b.d;
  const right = b.n * a.d;
  return left < right ? -1 : left > right ? 1 : 0;
}

export function isZero(a: Fraction): boolean {
  return a.n === 0n;
}

export function isNegative(a: Fraction): boolean {
  return a.n < 0n;
}

/** The exact value as text, such as `200/11`, for storing. */
export function toRatio(value: Fraction): string {
  const { n, d } = lowestTerms(value);
  return `${n}/${d}`;
}

export function fromRatio(ratio: string): Fraction {
  const [n = "", d = ""] = ratio.split("/");
  return { n: BigInt(n), d: BigInt(d) };
}

export function larger(a: Fraction, b: Fraction): Fraction {
  return compare(a, b) < 0 ? b : a;
}

export function smaller(a: Fraction, b: Fraction): Fraction {
  return compare(a, b) > 0 ? b : a;
}
