import { compare, type Fraction, ONE, ZERO } from "../../results/fraction.ts";
import type { Figure } from "../cells/amount.ts";
import { type Notation, readNumberIn } from "../cells/number.ts";
import { textOf } from "../files/sheet.ts";
import { attempt, emptyReport, quote, Unreadable } from "../report.ts";

/** A weight or a volume, as opposed to a dilution or a multiplier. */
export function isAmount({ column }: Figure): boolean {
  return /am(?:oun)?t|weight|wt|mass|vol/i.test(column);
}

/** Whether a cell may hold a factor other than 1. `1,000`, `1.000` and a spreadsheet's error may. */
export function mayBeFactor(text: string): boolean {
  return /\d|^#./.test(text) && !/^1(?:[.,](?!000x?$)0*)?x?$/i.test(text);
}

/** `10`, `10x` and `1:10` are all a tenfold dilution. */
export const AROUND_FOLD = /^1 ?: ?| ?[x×]$/i;

/** A dash or a word is no factor. */
export function factorIn({ cell, column }: Figure, notation: Notation): Fraction {
  const text = textOf(cell);
  if (!mayBeFactor(text)) return ONE;
  const number = readNumberIn(cell, notation, AROUND_FOLD);
  if (number) return number.value;
  throw new Unreadable(`${quote(column)} needs a number, and has ${quote(text)}.`);
}

/** Undefined for a factor that cannot be read, which matters only where a figure is to be multiplied by it. */
function factorIfReadable(figure: Figure, notation: Notation): Fraction | undefined {
  return attempt(emptyReport(), { file: "" }, () => factorIn(figure, notation));
}

export function hasFactor(factors: readonly Figure[], notation: Notation): boolean {
  return factors.some((figure) => compare(factorIfReadable(figure, notation) ?? ZERO, ONE) !== 0);
}
