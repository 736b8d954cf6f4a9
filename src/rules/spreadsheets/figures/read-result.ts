import { compare, decimal, multiply, ONE } from "../../results/fraction.ts";
import type { Finding } from "../../results/lab-data.ts";
import { type Amount, compareAmounts, type Figure } from "../cells/amount.ts";
import { type Bounds, readBounds } from "../cells/bound.ts";
import { type Notation, requireCalculated } from "../cells/number.ts";
import { type Outcome, readOutcome, sideOf } from "../cells/result.ts";
import { findMeasure, isPerMass } from "../cells/unit.ts";
import { textOf } from "../files/sheet.ts";
import { saysAboveRange, saysBelowRange, saysUnusable } from "../layouts/doubts.ts";
import { placeOfFigure, type SheetReading } from "../layouts/reading.ts";
import { attempt, quote, type Report, Unreadable } from "../report.ts";
import { factorIn, hasFactor, isAmount } from "./factors.ts";
import type { Preparation } from "./preparation.ts";
import { fitsSolution, productMeasure } from "./product-measure.ts";

/** A reading's figures, each with its own unit. */
interface Result extends Bounds {
  readonly value?: Amount;
  readonly finding?: Finding;
  readonly qualifiers?: string;
}

interface ResultContext {
  readonly notation: Notation;
  /** For figures that state no unit. */
  readonly units: string;
  readonly preparation: Preparation | undefined;
  /** Nobody has said that the preparation is for this file. */
  readonly isFromWorksheet: boolean;
  /** Whether someone has said that the figures are the product's, or that they are not. */
  readonly isFinal: boolean | undefined;
  /** False for pH, moisture and the like, where a negative figure is a mistake and not a baseline's noise. */
  readonly isConcentration: boolean;
  /** True where the category takes no unit by volume, and no density is given to convert one. */
  readonly isByMass: boolean;
  readonly sample: string | undefined;
  readonly report: Report;
}

/** Undefined where a cell cannot be read, which the report then names. */
export function readResult(reading: SheetReading, context: ResultContext): Result | undefined {
  const { notation, report, sample } = context;
  const at = (figure: Figure) => placeOfFigure(reading, figure);
  const units = reading.result.units || context.units;
  const outcome = attempt(report, at(reading.result), () => outcomeOf(reading, units, context), sample);
  if (!outcome) return undefined;

  const ownMeasure = "amount" in outcome ? outcome.amount.measure : undefined;
  const bounds = readBounds(
    reading.bounds ?? {},
    ownMeasure ?? findMeasure(units),
    notation,
    (figure, read) => attempt(report, at(figure), read, sample),
  );
  if (!bounds) return undefined;
  const { qualifier = "" } = reading;
  const isRemark = !["", "="].includes(qualifier) && !sideOf(qualifier);
  return { ...settle(outcome, bounds), ...(isRemark && { qualifiers: qualifier }) };
}

function outcomeOf(reading: SheetReading, units: string, context: ResultContext): Outcome {
  const { injection, qualifier = "" } = reading;
  const text = textOf(reading.result.cell);
  if (reading.doubt) throw new Unreadable(reading.doubt);
  requireCalculated(qualifier);
  if (saysUnusable(qualifier)) {
    throw new Unreadable(
      `The result is qualified ${quote(qualifier)}, so it is not to be used. Remove the row or its qualifier.`,
    );
  }
  if (injection && (text === "" || /^-{3,}$/.test(text))) {
    if (!/[1-9]/.test(injection.response ?? "")) return { kind: "finding", finding: "not_detected" };
    throw new Unreadable(
      `${quote(reading.name)} has a peak and no concentration. Check its calibration.`,
      `unquantified ${reading.name}`,
    );
  }
  const advice = ' Or say what it means with the "words" option.';
  const outcome = readOutcome({ ...reading.result, units }, context.notation, advice);
  if (outcome.kind === "finding") return outcome;
  if (outcome.kind === "negative" && !context.isConcentration) {
    throw new Unreadable(`${quote(reading.name)} cannot be negative, and is ${text}. Correct it.`);
  }
  const kind = outcome.kind === "value" ? kindOfNumber(text, qualifier) : outcome.kind;
  const isOfMass = [units, text].some(isPerMass);
  if (
    !injection &&
    context.preparation &&
    !context.isFinal &&
    !isOfMass &&
    fitsSolution(outcome.amount.measure)
  ) {
    throw new Unreadable(
      "Another table of this import takes a preparation, and this one does not show whether it needs one too. Import it by itself.",
    );
  }
  if (injection && context.preparation && context.isFromWorksheet && isOfMass) {
    throw new Unreadable(
      'The unit is per mass, so the sample\'s mass is applied already, and the worksheet would apply it again. Use the "final concentrations" option.',
    );
  }
  return { kind, amount: inProduct(outcome.amount, reading, context) };
}

/** A sign makes the number a bound. A word for one leaves it unclear whether the number is that bound. */
function kindOfNumber(text: string, qualifier: string): "value" | "below" | "above" {
  const doubt = saysBelowRange(qualifier)
    ? `may be a limit. Write ND or <${text}`
    : saysAboveRange(qualifier) && `may be too low. Write >${text}`;
  if (!doubt) return sideOf(qualifier) ?? "value";
  throw new Unreadable(
    `The result ${text} is qualified ${quote(qualifier)}, so it ${doubt}.`,
    `qualified ${qualifier}`,
  );
}

const FURTHER_DILUTION =
  ' For a second dilution of the extract, use the "preparation" option: a change in the worksheet would change the first one\'s results too.';

function inProduct(amount: Amount, { injection }: SheetReading, context: ResultContext): Amount {
  const { preparation, notation } = context;
  if (!injection) return amount;
  if (!preparation) {
    if (injection.factorsApplied || !hasFactor(injection.factors, notation)) return byMass(amount, context);
    throw new Unreadable(
      'This is the concentration in the vial, before the dilution or weight that the row shows. Export the final one, or use the "preparation" option.',
    );
  }
  const applied = injection.factors.filter(isAmount).find((figure) => hasFactor([figure], notation));
  if (applied && injection.factorsApplied) {
    throw new Unreadable(
      `The instrument's ${quote(applied.column)} is ${textOf(applied.cell)}, which the preparation would apply again. ` +
        'Use the "final concentrations" option or, if the figures are the vial\'s, leave that column out with the "skip" option.',
    );
  }
  for (const figure of injection.factors.filter((each) => !isAmount(each))) {
    const factor = factorIn(figure, notation);
    const isCounted = !injection.factorsApplied && compare(factor, preparation.dilution) === 0;
    if (compare(factor, ONE) === 0 || isCounted) continue;
    throw new Unreadable(
      `The instrument's ${quote(figure.column)} is ${textOf(figure.cell)}, ` +
        (injection.factorsApplied
          ? 'which the preparation would apply again. Set it to 1, or use the "final concentrations" option.'
          : `and the preparation's dilution is another. Correct the wrong one.${context.isFromWorksheet ? FURTHER_DILUTION : ""}`),
    );
  }
  if (!amount.measure) {
    throw new Unreadable(
      'The concentration in the vial has no unit. Give one, such as ug/mL, with the "units" option.',
    );
  }
  const measure = productMeasure(amount.measure, preparation);
  const isSaidOfVial = !context.isFromWorksheet || !injection.factorsApplied || context.isFinal === false;
  // A unit by volume speaks for the vial. A final figure can keep that label, so it is never lowered on that word alone.
  const isRaisedByVolume = amount.measure.unit === "mg/ml" && compare(preparation.mlPerGram, ONE) >= 0;
  if (isSaidOfVial || (isRaisedByVolume && !context.isFinal)) return { ...amount, measure };
  throw new Unreadable(
    'The export does not show whether the sample\'s mass is applied already. Say so with the "final concentrations" option: ' +
      "yes if its figures are the product's, or no if they are the vial's and need the batch's worksheet.",
  );
}

/** Instruments keep the label mg/L on figures that have the sample's mass applied, and so are in mg/kg. */
function byMass(amount: Amount, { isByMass, units }: ResultContext): Amount {
  if (!isByMass || amount.measure?.unit !== "mg/ml") return amount;
  if (findMeasure(units)?.unit === "ppm" || findMeasure(units)?.unit === "ppb") {
    return { ...amount, measure: { unit: "ppm", scale: multiply(amount.measure.scale, decimal("1000")) } };
  }
  throw new Unreadable(
    'The unit is a solution\'s, such as mg/L. Use the "preparation" option or, if mg/L here stands for mg/kg of the product, set the "units" option to ppm.',
  );
}

function settle(outcome: Outcome, { amounts, words }: Bounds): Result {
  switch (outcome.kind) {
    case "finding":
      return { amounts, words, finding: outcome.finding };
    case "value":
      return { amounts, words, value: outcome.amount };
    case "negative":
      return { amounts, words, finding: "not_detected" };
    case "above":
      return { amounts: { ...amounts, max: outcome.amount }, words, finding: "above_uloq" };
    case "below":
      return isBelowDetection(outcome.amount, amounts)
        ? { amounts, words, finding: "not_detected" }
        : { amounts: { ...amounts, loq: outcome.amount }, words, finding: "below_loq" };
  }
}

/** `<0.01` beside an LOD of 0.01 is `<LOD`. As `<LOQ` it would fail a limit that any detection fails. */
function isBelowDetection(bound: Amount, { lod, loq }: Bounds["amounts"]): boolean {
  const withinLod = lod !== undefined && (compareAmounts(bound, lod) ?? 1) <= 0;
  return withinLod && (loq === undefined || compareAmounts(bound, loq) === -1);
}
