// Each reader gives a cell's text as it is stored, or throws `Unreadable`.

import type { Unit } from "../catalog/units.ts";
import type { Keys } from "../results/figures/figure-set.ts";
import { compare, decimal, isZero, ONE, parseDecimal, ZERO } from "../results/fraction.ts";
import { FINDING_WORDS } from "../results/words.ts";
import { readNumber } from "../spreadsheets/cells/number.ts";
import { findingOf, readOutcome } from "../spreadsheets/cells/result.ts";
import { AROUND_FOLD } from "../spreadsheets/figures/factors.ts";
import { quote, Unreadable } from "../spreadsheets/report.ts";
import { readWeight } from "./balance.ts";

export const TNTC = FINDING_WORDS.too_numerous;

const NOTATION = { style: "point", stated: false } as const;

export function readMass(text: string): string {
  const grams = readWeight(text);
  if (isZero(decimal(grams))) throw new Unreadable("Give a weight above zero.");
  return grams;
}

export function readVolume(text: string): string {
  const number = readNumber(text.replace(/ ?ml$/i, ""), NOTATION);
  if (number && compare(number.value, ZERO) > 0) return number.text;
  throw new Unreadable(`${quote(text)} is not a volume. Give milliliters, above zero.`);
}

/** `100`, `100x` and `1:100` are all a hundredfold dilution. */
export function readFold(text: string): string {
  const number = readNumber(text.replace(AROUND_FOLD, ""), NOTATION);
  if (number && compare(number.value, ONE) >= 0) return number.text;
  throw new Unreadable(`${quote(text)} is not a dilution. Give the fold: 100 for 1:100, and 1 for none.`);
}

export function readColonies(text: string): string {
  if (/^\d{1,6}$/.test(text)) return String(Number(text));
  if (findingOf(text) === "too_numerous") return TNTC;
  throw new Unreadable(`${quote(text)} is not a count. Give a whole number, or TNTC.`);
}

/** A result as a submission's keys. It is written as in a file: 0.55, ND, <0.1 or Pass. */
export function resultKeys(text: string, units: Unit): Keys {
  const outcome = readOutcome({ cell: text, column: "", units: "" }, NOTATION);
  if (outcome.kind === "finding") return { finding: outcome.finding };
  const { text: figure, measure } = outcome.amount;
  if (outcome.kind === "negative") throw new Unreadable("A result cannot be negative.");
  if (measure && (measure.unit !== units || compare(measure.scale, ONE) !== 0))
    throw new Unreadable(`This column is in ${units}. Give the result in that unit.`);
  if (outcome.kind === "value") return { value: figure };
  return outcome.kind === "below"
    ? { finding: "below_loq", loq: figure }
    : { finding: "above_uloq", max: figure };
}

export function readResult(text: string, units: Unit): string {
  const { value } = resultKeys(text, units);
  return value === undefined ? text : String(value);
}

/** Whether two cells say the same, as 0.5 and 0.500 do. */
export function isSameCell(a: string | null | undefined, b: string | null | undefined): boolean {
  const [first, second] = [parseDecimal(a ?? ""), parseDecimal(b ?? "")];
  return first && second ? compare(first, second) === 0 : (a ?? null) === (b ?? null);
}
