import type { Unit } from "../../catalog/units.ts";
import { COMPOUND_KEYS, RANGE_KEYS } from "../compound-keys.ts";
import type { Factors } from "../convert.ts";
import { convert } from "../convert.ts";
import type { Fraction } from "../fraction.ts";
import { compare, decimal, fromRatio, parseDecimal, toRatio } from "../fraction.ts";
import type { Scalar } from "../read-values.ts";
import { exactPlaces, toPlaces } from "../rounding.ts";
import type { Arrival } from "./batches.ts";
import type { Figure, Keys } from "./figure-set.ts";
import { union } from "./figure-set.ts";

const RATIO = /^(\d+)\/(\d+)$/;

export function isRatio(key: string, text: Scalar): boolean {
  return COMPOUND_KEYS.get(key)?.kind === "decimal" && RATIO.test(String(text));
}

export function numberOf(text: Scalar): Fraction {
  return RATIO.test(String(text)) ? fromRatio(String(text)) : decimal(String(text));
}

/** The keys with their measurements in another unit. Undefined if the two units do not convert. */
export function keysIn(keys: Keys, from: Unit, to: Unit, factors: Factors): Keys | undefined {
  if (from === to) return keys;
  const converted = { ...keys };
  for (const [key, text] of Object.entries(keys)) {
    if (!COMPOUND_KEYS.get(key)?.inInputUnits) continue;
    const exact = textIn(text, from, to, factors);
    if (exact === undefined) return undefined;
    converted[key] = exact;
  }
  return converted;
}

/** Never rounded, since that could move a result across its limit. */
export function textIn(text: Scalar, from: Unit, to: Unit, factors: Factors): string | undefined {
  const figure = convert(numberOf(text), from, to, factors);
  if (!figure) return undefined;
  const places = exactPlaces(figure);
  const written = places === null ? "" : toPlaces(figure, places);
  return parseDecimal(written) ? written : toRatio(figure);
}

/** Whether two figures hold the same amount under a key, however it is written: as 0.50 or 0.5, or in another unit. */
export function sameAmount(key: string, a: Figure, b: Figure, factors: Factors): boolean {
  const [first, second] = [a.keys[key], b.keys[key]];
  if (first === undefined || second === undefined) return first === second;
  if (first === second && a.units === b.units) return true;
  const converted = convert(numberOf(first), a.units, b.units, factors);
  return converted !== null && compare(converted, numberOf(second)) === 0;
}

export function sameRange(a: Figure, b: Figure, factors: Factors): boolean {
  return (
    (a.dilution === b.dilution || compare(decimal(a.dilution), decimal(b.dilution)) === 0) &&
    RANGE_KEYS.every((key) => sameAmount(key, a, b, factors))
  );
}

/** The figure as a correction of the earlier one: new, but of the same run, and the work of both authors. */
export function corrected(figure: Figure, { origin }: Figure, { revision, authors }: Arrival): Figure {
  return {
    ...figure,
    range: undefined,
    origin: { ...origin, revision, authors: union(origin.authors, authors) },
  };
}
