import { type Fraction, parseDecimal } from "../../results/fraction.ts";
import { toDecimal } from "../../results/rounding.ts";
import { type Cell, textOf, UNCALCULATED } from "../files/sheet.ts";
import { quote, Unreadable } from "../report.ts";

export const DECIMAL_MARKS = ["point", "comma"] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** Which mark may be taken for a decimal one where it could also separate thousands: 1,234 and 1.234. */
type NumberStyle = DecimalMark | "unknown";

export interface ExactNumber {
  readonly value: Fraction;
  /** Plain decimal text with the author's own digits: 0.050 stays 0.050. */
  readonly text: string;
}

const EITHER_WAY = /^[1-9]\d{0,2}[.,]\d{3}$/;
const PLAIN = /^\d*[.,]?\d*(?:e[+-]?\d+)?$/i;
const GROUPED = /^([1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;
const DIGITS_AND_MARKS = /\d[\d.,]*(?:e[+-]?\d)?/i;

/**
 * Infers the decimal mark from unambiguous figures. It is a comma only if no figure has a point. It is a
 * point unless there are decimal commas, or semicolon separators suggest a locale that uses them.
 */
export function inferNumberStyle(figures: Iterable<Cell>, separator: string | undefined): NumberStyle {
  const marks = new Set<string>();
  for (const figure of figures) {
    if (typeof figure !== "string") continue;
    const digits = DIGITS_AND_MARKS.exec(figure)?.[0] ?? "";
    if (EITHER_WAY.test(digits) || !(PLAIN.test(digits) || GROUPED.exec(digits)?.[3])) continue;
    const mark = /([.,])\d[^.,]*$/.exec(digits)?.[1];
    if (mark) marks.add(mark);
  }
  if (marks.has(",")) return marks.has(".") ? "unknown" : "comma";
  return marks.has(".") || separator !== ";" ? "point" : "unknown";
}

/**
 * How a sheet writes numbers. 1,234 is read as thousands only if the analyst has specified the decimal mark.
 */
export interface Notation {
  readonly style: NumberStyle;
  readonly stated: boolean;
}

/** A workbook's own numbers have a point, whatever is typed into it as text. */
export function notationFor(cell: Cell, sheetNotation: Notation): Notation {
  return typeof cell === "string" ? sheetNotation : { style: "point", stated: true };
}

export function requireCalculated(text: string): void {
  if (text !== UNCALCULATED) return;
  throw new Unreadable(
    "The cell has a formula that no spreadsheet has calculated. Open the file in one, recalculate it and save it.",
  );
}

/** The number in a cell, without what `ornament` matches around it. Null where there is none. */
export function readNumberIn(cell: Cell, notation: Notation, ornament?: RegExp): ExactNumber | null {
  const text = textOf(cell);
  requireCalculated(text);
  return readNumber(ornament ? text.replace(ornament, "") : text, notationFor(cell, notation));
}

/** Null for text that is no number. */
export function readNumber(printed: string, notation: Notation): ExactNumber | null {
  const sign = /^[-−–]/.test(printed) ? "-" : "";
  const digits = withPoint(printed.replace(/^[-−–+] ?/, ""), notation);
  const value = digits === null ? null : parseDecimal(sign + digits);
  if (digits === null || !value) return null;
  const asWritten = /^(0|[1-9]\d*)(\.\d+)?$/.test(digits) && !sign;
  return { value, text: asWritten ? digits : toDecimal(value, 1) };
}

function withPoint(digits: string, { style, stated }: Notation): string | null {
  if (EITHER_WAY.test(digits)) {
    const decimal = digits.replace(",", ".");
    const whole = digits.replace(/[.,]/, "");
    if (style === (digits.includes(",") ? "comma" : "point")) return decimal;
    if (stated) return whole;
    throw new Unreadable(
      `${quote(digits)} is ambiguous: it could be ${whole} or ${decimal}. ` +
        'Remove any thousands separator or, for a file, set the "decimal mark" option to point or comma.',
      "ambiguous number",
    );
  }
  if (PLAIN.test(digits)) return digits.replace(",", ".");
  const [, whole, , decimals] = GROUPED.exec(digits) ?? [];
  return whole ? whole.replace(/\D/g, "") + (decimals ? `.${decimals}` : "") : null;
}
