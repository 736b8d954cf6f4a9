import type { Unit } from "../../catalog/units.ts";
import { PORTIONS } from "../../results/compound-keys.ts";
import { convert, isPortion } from "../../results/convert.ts";
import { compare, decimal, divide, type Fraction, isZero, ZERO } from "../../results/fraction.ts";
import { exceeds, failsOnLimit } from "../../results/judging/verdict.ts";
import type { CompoundResult } from "../../results/lab-data.ts";
import { round, toDecimal } from "../../results/rounding.ts";
import { FAILED } from "../../results/statuses.ts";
import { TOTALS } from "../../results/totals/formulas.ts";
import { FINDING_WORDS, printsAsNumber } from "../../results/words.ts";
import type { ExactAssay } from "./exact-result.ts";
import { type FilingUnit, PASS_FAIL } from "./mapping.ts";

/** Metrc keeps no more. */
export const FILED_PLACES = 4;

/** Stands for a finding such as >ULOQ or Detected, which is outside any upper limit that it failed. */
const FAR_ABOVE = decimal("1e20");

export const FAILURE_NEEDS_NUMBER = "failed, and states differ on the number that goes with a failure";

export const BELOW_LOQ_CHOICES = ["zero", "half_loq", "loq"] as const;

/** How a lab files what has no figure, for which Metrc has no field. */
export interface Conventions {
  nd_note: string;
  below_loq_note: string;
  below_loq_as: (typeof BELOW_LOQ_CHOICES)[number];
}

/** The number to file, or else a clause that says why a person must give it, or why it has none in this unit. */
export type Quantity =
  { value: Fraction; note: string } | { ask: string; note: string } | { unconvertible: string };

export function quantityOf(
  row: CompoundResult,
  assay: ExactAssay,
  units: FilingUnit | null,
  conventions: Conventions,
): Quantity {
  const { text } = row.report;
  if (text === FINDING_WORDS.not_detected) return { value: ZERO, note: conventions.nd_note };
  if (text === FINDING_WORDS.pass) return { value: ZERO, note: text };
  if (text === FINDING_WORDS.below_loq) {
    const { below_loq_as: choice, below_loq_note: note } = conventions;
    if (choice === "zero" || units === PASS_FAIL) return { value: ZERO, note };
    if (row.loq === undefined) return { ask: "is below an LOQ that was not given", note };
    return figureOf(divide(decimal(row.loq), decimal(choice === "loq" ? "1" : "2")), row, assay, units, note);
  }
  if (!printsAsNumber(row.report)) return { ask: `reads ${text}, and Metrc takes only a number`, note: text };
  if (units === PASS_FAIL)
    return row.status === FAILED ? { ask: FAILURE_NEEDS_NUMBER, note: "" } : { value: ZERO, note: "" };
  const value = assay.unrounded(row);
  return value
    ? figureOf(value, row, assay, units, "")
    : { ask: "is known only as it was rounded", note: "" };
}

function figureOf(
  figure: Fraction,
  row: CompoundResult,
  assay: ExactAssay,
  units: Unit | null,
  note: string,
): Quantity {
  if (isZero(figure)) return { value: ZERO, note };
  if (!units) return { ask: "has a figure, and its mapping has no unit", note };
  // A dry total times a wet weight would overstate a portion.
  const isDryPortion = TOTALS.get(row.name)?.kind === "dry" && isPortion(units);
  const exact = isDryPortion ? null : convert(figure, assay.input, units, assay.factors);
  if (!exact) return { unconvertible: `is in ${assay.input}, which cannot be converted to ${units} here` };

  const value = round(exact, FILED_PLACES);
  const shown = `${toDecimal(exact, 10)} ${units}`;
  if (isZero(value)) return { ask: `is ${shown}, which would round to 0`, note };
  const crosses = isWithinLimits(value, row, assay, units) !== isWithinLimits(exact, row, assay, units);
  return crosses ? { ask: `is ${shown}, which would round across its limit`, note } : { value, note };
}

/** A clause, if the number that a person gave for a result contradicts it. */
export function objectionTo(
  given: string,
  row: CompoundResult,
  assay: ExactAssay,
  units: Unit,
): string | null {
  const value = decimal(given);
  const inUnits = (figure: Fraction | null) => figure && convert(figure, assay.input, units, assay.factors);
  const isWithin = (figure: Fraction) => isWithinLimits(figure, row, assay, units);
  const top = row.report.text === FINDING_WORDS.above_uloq && row.max ? inUnits(decimal(row.max)) : null;
  if (top && compare(value, round(top, FILED_PLACES)) < 0)
    return `is above ${toDecimal(top, 10)} ${units}, the top of its range, but ${given} is below that`;
  if (row.status !== FAILED) return isWithin(value) ? null : `passed, but ${given} is outside its limit`;
  // A result can fail with its group, or on the lab's word, while it keeps every limit of its own.
  const measured = printsAsNumber(row.report) ? inUnits(assay.unrounded(row)) : null;
  const failsByLimit = !isWithin(measured ?? FAR_ABOVE);
  return failsByLimit && isWithin(value) ? `failed, but ${given} is within its limit` : null;
}

/** Whether a figure in `units` keeps every limit of the row that can be written in them. */
function isWithinLimits(value: Fraction, row: CompoundResult, assay: ExactAssay, units: Unit): boolean {
  const written = (text: string | undefined, from = assay.input) =>
    text === undefined ? null : convert(decimal(text), from, units, assay.factors);
  const rule = { inclusive: failsOnLimit(row), allowance: undefined };
  const limits = [
    written(row.limit),
    ...PORTIONS.map((per) => per.limit && written(row[per.limit], per.units)),
  ];
  const [low, high] = [written(row.limitrangelow), written(row.limitrangehigh)];
  return !(
    limits.some((limit) => limit && exceeds(value, limit, rule)) ||
    (low && compare(value, low) < 0) ||
    (high && compare(value, high) > 0)
  );
}
