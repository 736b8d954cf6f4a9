import { CATEGORIES } from "../../catalog/categories.ts";
import type { CategoryName } from "../../catalog/category-names.ts";
import {
  CEILINGS,
  FACTOR_NAMES,
  FACTOR_WORDS,
  type FactorName,
  REQUIRED_FACTORS,
  type Unit,
  WEIGHT_NAMES,
} from "../../catalog/units.ts";
import { PORTIONS } from "../compound-keys.ts";
import type { EvaluationContext, SampleContext } from "../context.ts";
import { type Conversion, conversion, convert, type Factors, factorsWithin } from "../convert.ts";
import { decimal, type Fraction, isZero, ONE } from "../fraction.ts";
import { isAbsent } from "../read-values.ts";
import type { Remarks } from "../remarks.ts";
import { type Info, numberIn } from "./read-info.ts";

/** A unit to show figures in, and what to multiply the submitted ones by. */
export interface View {
  units: Unit;
  ratio: Fraction;
  /** The bounds that have been written out exactly in this unit. A panel repeats a few of them on every row. */
  written: Map<Fraction, string>;
}

/** How an assay's figures go from the unit that they came in to those that they are shown in. */
export interface Scale {
  input: Unit;
  factors: Factors;
  /** How many times more than its method says the sample was diluted. */
  dilution: Fraction;
  report: View;
  secondary: View | undefined;
  /** Those of mg/unit, mg/serving and mg/container whose factors are known. */
  portions: ReadonlyMap<Unit, View>;
  /** The most that a result can be, in input units. */
  ceiling: { value: Fraction; name: string } | undefined;
}

const UNIT_FIELDS = ["input_units", "report_units", "secondary_report_units"] as const;

/** Undefined where the units cannot be used, which has then been recorded as a fault. */
export function readScale(
  raw: Record<string, unknown>,
  info: Info,
  context: EvaluationContext,
  remarks: Remarks,
): Scale | undefined {
  const [input, report, secondary] = UNIT_FIELDS.map((key) => info[key] as Unit | undefined);
  const factors = factorsOf(info, countsOf(context.sample));
  // Reports each missing factor once, however many conversions need it.
  const faulted = new Set(FACTOR_NAMES.filter((name) => !isAbsent(raw[name]) && !(name in info)));
  for (const units of [input, report, secondary]) {
    const name = units && REQUIRED_FACTORS[units];
    if (!name || faulted.has(name)) continue;
    const factor = factors[name];
    if (!factor) remarks.fault("missing_required_field", name, `Give ${name}, in grams: ${units} needs it.`);
    else if (isZero(factor))
      remarks.fault("invalid_data", name, `${name} cannot be zero: ${units} needs it.`);
    if (!factor || isZero(factor)) faulted.add(name);
  }
  if (!input) return undefined;

  const viewOf = (units: Unit | undefined, key: string): View | undefined => {
    if (!units) return undefined;
    const found = conversion(input, units, factors);
    if (found.ok) return { units, ratio: found.ratio, written: new Map() };
    if ("factor" in found) {
      if (faulted.has(found.factor)) return undefined;
      faulted.add(found.factor);
    }
    return conversionFault(found, input, units, key, remarks);
  };
  const reportView = viewOf(report, "report_units");
  const secondaryView = viewOf(secondary, "secondary_report_units");
  return (
    reportView && {
      input,
      factors,
      dilution: numberIn(info, "extra_dilution") ?? ONE,
      report: reportView,
      secondary: secondaryView,
      portions: portionsOf(input, factors),
      ceiling: ceilingOf(input, factors),
    }
  );
}

/** Says why `from` cannot become `to`. `key` is blamed where no factor is. */
export function conversionFault(
  failure: Conversion & { ok: false },
  from: Unit,
  to: Unit,
  key: string,
  remarks: Remarks,
): undefined {
  if (failure.problem === "unrelated") {
    return remarks.fault("conversion_error", key, `${from} cannot be converted to ${to}. Change ${key}.`);
  }
  const { factor } = failure;
  return failure.problem === "zero_factor"
    ? remarks.fault("invalid_data", factor, `${factor} cannot be zero: it converts ${from} to ${to}.`)
    : remarks.fault("conversion_error", factor, `Give the assay's ${factor} to convert ${from} to ${to}.`);
}

/** A clause that says why the assay's figures cannot be had in these units. */
export function whyNotConverted(units: Unit, { input, factors }: Scale): string {
  const found = conversion(input, units, factors);
  return "factor" in found
    ? `which needs the sample's ${FACTOR_WORDS[found.factor]}`
    : `which ${input} cannot be converted to`;
}

export function countsOf({ units_per_serving, servings_per_container }: SampleContext["sample"]) {
  return { units_per_serving, servings_per_container };
}

/** Those of the sample's weights that the category's units can use, as info fields. */
export function weightsFor(category: CategoryName, sample: SampleContext["sample"]): Info {
  const weights: Info = {};
  for (const name of WEIGHT_NAMES) {
    const weight = sample[name];
    if (weight && CATEGORIES[category].units.some((units) => factorsWithin(units).includes(name)))
      weights[name] = weight;
  }
  return weights;
}

/** The weights and counts of an assay: its own, and else the sample's. */
export function factorsOf(info: Info, counts: Partial<SampleContext["sample"]> = {}): Factors {
  const factors: Partial<Record<FactorName, Fraction>> = {};
  for (const name of FACTOR_NAMES) factors[name] = numberIn(info, name) ?? numberIn(counts, name);
  return factors;
}

function portionsOf(input: Unit, factors: Factors): Scale["portions"] {
  const views = new Map<Unit, View>();
  for (const { units } of PORTIONS) {
    const found = conversion(input, units, factors);
    if (found.ok) views.set(units, { units, ratio: found.ratio, written: new Map() });
  }
  return views;
}

function ceilingOf(input: Unit, factors: Factors): Scale["ceiling"] {
  for (const { unit, value, name } of CEILINGS) {
    const converted = convert(decimal(value), unit, input, factors);
    if (converted) return { value: converted, name };
  }
  return undefined;
}
