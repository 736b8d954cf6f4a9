import type { DigitsMethod } from "../../catalog/info-fields.ts";
import type { Figures } from "../compound-keys.ts";
import { compare, decimal, type Fraction, isZero, multiply } from "../fraction.ts";
import type { Report } from "../lab-data.ts";
import type { View } from "../reading/scale.ts";
import { exactPlaces, placesForFigures, round, toPlaces } from "../rounding.ts";
import { type Amount, WORDS } from "./amount.ts";
import { exceeds, type Rule } from "./verdict.ts";

export interface Precision {
  digits: number;
  method: DigitsMethod;
  /** A result that would print as one rounded digit gets three significant figures. */
  refine?: boolean;
  /** The uncertainty was worked out and not submitted, so its further digits mean nothing. */
  roundsUncertainty?: boolean;
}

const BOUNDS = ["lod", "loq", "limit", "limitrangelow", "limitrangehigh", "max"] as const;
const FIGURES_OF_A_TRACE = 2;
const FIGURES_WHEN_REFINED = 3;
const FIGURES_OF_A_BOUND = 3;
const FIGURES_OF_AN_UNCERTAINTY = 2;
const MAX_FURTHER_PLACES = 80;

/** A result and its bounds in one unit, rounded for the first and only time. */
export function reportOf(
  amount: Amount,
  figures: Figures,
  view: View,
  precision: Precision,
  rule: Rule,
): Report {
  const value = amount.value && multiply(amount.value, view.ratio);
  const asked = value ? placesAsked(value, precision) : 0;
  const rounded = value && toPlaces(value, asked);
  const report: Report = { units: view.units, value: rounded, text: rounded ?? "" };
  let places = 0;
  if (amount.state !== "quantified") report.text = WORDS[amount.state];
  else if (value) {
    const vanishes = !isZero(value) && isZero(round(value, asked));
    const fewest = vanishes ? placesForFigures(value, FIGURES_OF_A_TRACE) : asked;
    places = faithfulPlaces(value, fewest, figures, view, precision, rule);
    if (precision.refine && isOneRoundedDigit(toPlaces(value, places), value)) {
      places = faithfulPlaces(
        value,
        placesForFigures(value, FIGURES_WHEN_REFINED),
        figures,
        view,
        precision,
        rule,
      );
    }
    if (places !== asked) report.text = toPlaces(value, places);
  }
  for (const key of BOUNDS) {
    const figure = figures[key];
    if (figure) report[key] = view.written.get(figure) ?? writeBound(figure, view, precision, places);
  }
  if (figures.uncertainty) {
    const uncertainty = multiply(figures.uncertainty, view.ratio);
    report.uncertainty = toPlaces(uncertainty, uncertaintyPlaces(uncertainty, precision, places));
  }
  for (const key of ["lod", "loq"] as const) {
    const [figure, exact] = [figures[key], report[key]];
    if (figure && exact && exact.length > FIGURES_OF_A_BOUND + 1)
      report[key] = shortened(exact, multiply(figure, view.ratio), report.limit, precision);
  }
  return report;
}

/** A dilution or a moisture gives an LOD digits that mean nothing. Those that tell it from the limit stay. */
function shortened(exact: string, bound: Fraction, limit: string | undefined, precision: Precision): string {
  if (!/[1-9][\d.]{3}/.test(exact)) return exact;
  const places = Math.max(0, placesAsked(bound, precision), placesForFigures(bound, FIGURES_OF_A_BOUND));
  const text = toPlaces(bound, places);
  const side = (figure: Fraction) => limit && compare(figure, decimal(limit));
  return text.length < exact.length && side(decimal(text)) === side(bound) ? text : exact;
}

export function isOneRoundedDigit(text: string, value: Fraction): boolean {
  return text.length === 1 && compare(value, decimal(text)) !== 0;
}

function writeBound(figure: Fraction, view: View, precision: Precision, placesOfResult: number): string {
  const bound = multiply(figure, view.ratio);
  const text = toPlaces(bound, boundPlaces(bound, precision, placesOfResult));
  // A bound with no finite decimal form is not cached, since its rounding depends on each result.
  if (exactPlaces(bound) !== null) view.written.set(figure, text);
  return text;
}

/**
 * The smallest number of decimal places, from `fewest` up, that satisfies `readsRight`; `fewest` if none
 * does.
 */
export function placesUntil(fewest: number, readsRight: (places: number) => boolean): number {
  for (let places = fewest; places <= fewest + MAX_FURTHER_PLACES; places++) {
    if (readsRight(places)) return places;
  }
  return fewest;
}

/**
 * Enough decimal places that comparing the printed result with the printed limits gives the same verdict as
 * ours.
 */
function faithfulPlaces(
  value: Fraction,
  fewest: number,
  { limit, limitrangelow: low, limitrangehigh: high }: Figures,
  view: View,
  precision: Precision,
  { inclusive, allowance }: Rule,
): number {
  if (!limit && !low && !high) return fewest;
  const sideOf = (result: Fraction, show: (figure: Fraction) => Fraction, allowed: Fraction | undefined) => {
    if (low && compare(result, show(low)) < 0) return "below";
    if (high && compare(result, show(high)) > 0) return "above";
    return limit && exceeds(result, show(limit), { inclusive, allowance: allowed }) ? "above" : "within";
  };
  const exact = (figure: Fraction) => multiply(figure, view.ratio);
  const allowed = allowance && exact(allowance);
  const side = sideOf(value, exact, allowed);
  return placesUntil(fewest, (places) => {
    const printed = (figure: Fraction) => round(exact(figure), boundPlaces(exact(figure), precision, places));
    const stated = allowed && round(allowed, uncertaintyPlaces(allowed, precision, places));
    return sideOf(round(value, places), printed, stated) === side;
  });
}

function placesAsked(value: Fraction, { digits, method }: Precision): number {
  return method === "round" ? digits : placesForFigures(value, digits);
}

/** A bound is printed exactly if possible, and otherwise to the precision of the result beside it. */
function boundPlaces(bound: Fraction, precision: Precision, placesOfResult: number): number {
  const asked = Math.max(0, placesAsked(bound, precision));
  return (
    exactPlaces(bound, asked) ?? Math.max(asked, placesOfResult, placesForFigures(bound, FIGURES_OF_A_BOUND))
  );
}

function uncertaintyPlaces(uncertainty: Fraction, precision: Precision, placesOfResult: number): number {
  const places = boundPlaces(uncertainty, precision, placesOfResult);
  if (!precision.roundsUncertainty) return places;
  return Math.min(
    places,
    Math.max(0, placesOfResult, placesForFigures(uncertainty, FIGURES_OF_AN_UNCERTAINTY)),
  );
}
