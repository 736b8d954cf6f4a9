import { looksLikeAmount } from "../cells/amount.ts";
import { findingOf } from "../cells/result.ts";
import { findMeasure, isSameUnit } from "../cells/unit.ts";
import { mayBeFactor } from "../figures/factors.ts";
import type { Row } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { quote } from "../report.ts";
import { type Column, textIn } from "./columns.ts";
import { isWater, mentionsDry } from "./lines.ts";

interface Doubt {
  /** Whether a column can raise the doubt at all. */
  readonly heading: (column: Column) => boolean;
  readonly cell: (text: string, result: { text: string; units: string; name: string }) => boolean;
  readonly meaning: string;
}

const isFigure = (text: string): boolean => /^\d/.test(text) && /[1-9]/.test(text);
const matches = (pattern: RegExp) => (column: Column) => pattern.test(column.key);

// What a flag or a remark may say of the result beside it.
export const saysBelowRange = (text: string): boolean =>
  /^UJ?$/i.test(text) || /^(?:not_|below_)/.test(findingOf(text) ?? "");
export const saysAboveRange = (text: string): boolean => /^(?:above_|too_)/.test(findingOf(text) ?? "");
export const saysUnusable = (text: string): boolean =>
  /^(?:reject(?:ed)?|invalid(?:ated)?|void(?:ed)?|excluded|do not (?:report|use))\b/i.test(text);

const REMARKS = /remark|comment|note/;
const DILUTION = /dil(?:n|ution)?(?:factor)?\d?$/;

/** Ways in which a column that is not read could change what a row's figure means. */
const DOUBTS: readonly Doubt[] = [
  {
    heading: matches(
      /qual|flag|^q$|remark|comment|note|status|detect|report|final|interpret|result|text|sign/,
    ),
    cell: (text, result) =>
      isFigure(result.text) &&
      !/^-+$/.test(text) &&
      (/^[<>≤≥]=?$/.test(text) || saysBelowRange(text) || saysAboveRange(text)),
    meaning: "says that the figure is a limit or out of range",
  },
  {
    heading: matches(/^(?:is)?detect(?:ed|ion)?(?:flag|yn)?$/),
    cell: (text, result) => isFigure(result.text) && /^(?:n|no|false)$/i.test(text),
    meaning: "says that nothing was detected",
  },
  {
    heading: matches(/status|detect|interpret|result|^call$/),
    cell: (text, result) => findingOf(text) === "detected" && findingOf(result.text) === "not_detected",
    meaning: "says that it was detected",
  },
  {
    heading: matches(DILUTION),
    cell: (text, result) => mayBeFactor(text) && !isFigure(result.text),
    meaning: 'gives a dilution, which scales the LOD only as the one column "Dilution"',
  },
  {
    heading: matches(/qual|flag|remark|comment|note|status|valid/),
    cell: saysUnusable,
    meaning: "says that the result is not to be used",
  },
  {
    heading: matches(/^(?!.*(?:weight|mass|volume|amount|size|spike|calib)).*(?:units?|uom)$/),
    cell: (text, { units }) => findMeasure(text) !== undefined && !isSameUnit(text, units),
    meaning: "gives another unit",
  },
  {
    heading: ({ units }) => findMeasure(units) !== undefined,
    cell: (text, result) => /^pass/i.test(result.text) && looksLikeAmount(text) && isFigure(text),
    meaning: "holds a figure, which a verdict would hide",
  },
  {
    heading: ({ printed }) => mentionsDry(printed),
    cell: (text, { name }) => !isWater(name) && (isFigure(text) || /^(?:y|yes|true|x)$/i.test(text)),
    meaning: 'is about dry weight, which only a column "Basis" can state',
  },
  {
    heading: matches(REMARKS),
    cell: (text, { name }) => !isWater(name) && mentionsDry(text),
    meaning: 'speaks of dry weight, which only a column "Basis" can state',
  },
  {
    heading: matches(REMARKS),
    cell: (text) =>
      /dilut/i.test(text) &&
      /\b(?:not|before|multiply|uncorrected)\b/i.test(text) &&
      !/not diluted/i.test(text),
    meaning: "says that a dilution has yet to be applied",
  },
];

/**
 * Returns a function that checks a row against the unread columns, and gives the cause of a problem, if any.
 */
export function doubtFinder(
  unread: readonly Column[],
  options: ReadOptions,
  dilution: Column | undefined,
): (row: Row, text: string, units: string, name: string) => string | undefined {
  const isCounted = ({ key, index }: Column) =>
    index === dilution?.index || (DILUTION.test(key) && dilution?.key.startsWith("total"));
  const watched = unread
    .filter((column) => !isSkipped(options, column.printed) && !isCounted(column))
    .flatMap((column) =>
      DOUBTS.filter(({ heading }) => heading(column)).map((doubt) => ({ ...doubt, column })),
    );
  return (row, text, units, name) => {
    const found = watched.find(
      ({ column, cell }) => textIn(row, column) && cell(textIn(row, column), { text, units, name }),
    );
    return (
      found &&
      `The column ${quote(found.column.printed)} ${found.meaning}. Correct the result, or leave the column out with the "skip" option.`
    );
  };
}

/** For a result whose row, heading and name may each state a unit. */
export function doubtOfUnits(units: string, others: readonly string[]): string | undefined {
  const other = others.find((each) => !isSameUnit(each, units));
  return other && `The result is given two units, ${units} and ${other}. Keep one.`;
}

/** Checks of a peak's identity, which fail wherever there is no peak. */
const PEAK_CHECK = /ratio|confidence|library|isotop|peak|retention/;

const FAIL =
  /^(?:(?:qc )?fail(?:ed|s|ure)?\b|oos$|out of spec|exceeds?\b|(?:(?:does|did) )?no[tn]?[ -]?(?:pass|compl[iy]|conform|meet))/i;

export function saysFail({ key }: Pick<Column, "key">, text: string): boolean {
  if (/^(?:no?|false)$/i.test(text))
    return /^(?:pass(?:e[sd])?$|passfail|meets|compliant|within|inspec$)/.test(key);
  if (/^f$/i.test(text)) return /^(?:passfail|pf|status|verdict)$/.test(key);
  return FAIL.test(text) && !PEAK_CHECK.test(key);
}

/** Returns a function that gives the heading of an unread column in which a row is said to fail, if any. */
export function failureFinder(
  unread: readonly Column[],
  options: ReadOptions,
): (row: Row) => string | undefined {
  const watched = unread.filter(({ printed }) => !isSkipped(options, printed));
  return (row) => watched.find((column) => saysFail(column, textIn(row, column)))?.printed;
}
