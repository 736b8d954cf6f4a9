import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory, CategoryName } from "../../catalog/category-names.ts";
import { REQUIRED_FACTORS, type Unit } from "../../catalog/units.ts";
import type { EvaluationContext } from "../context.ts";
import { conversion, furtherPlaces } from "../convert.ts";
import { isZero, ZERO } from "../fraction.ts";
import type { Remarks } from "../remarks.ts";
import { formatOf } from "../report-format.ts";
import type { Info } from "./read-info.ts";
import { factorsOf } from "./scale.ts";

/** The info fields, with the units and digits of the report format wherever the submission has none. */
export function applyFormat(
  category: CategoryName,
  sent: Info,
  context: EvaluationContext,
  remarks: Remarks,
): Info {
  const format = formatOf(category, context.formats);
  const input = sent.input_units as Unit | undefined;
  if (!input || category === "general" || Object.keys(format).length === 0) return sent;
  const info = { ...sent };

  // A weight that is still to come must not keep the results out.
  function usable(key: "report_units" | "secondary_report_units"): Unit | undefined {
    const units = format[key];
    if (!units || !input) return undefined;
    const factors = factorsOf(sent, context.sample);
    const found = conversion(input, units, factors);
    const needed = REQUIRED_FACTORS[units];
    if (found.ok && !(needed && isZero(factors[needed] ?? ZERO))) return units;
    const factor = "factor" in found ? found.factor : needed;
    const cause = factor ? `which needs ${factor}` : `which ${input} cannot be converted to`;
    const message = `The report format has ${CATEGORIES[category].title} in ${units}, ${cause}.`;
    remarks.warn("format_units", factor ?? key, message);
    return undefined;
  }

  if (format.report_units) info.report_units ??= usable("report_units") ?? input;
  const secondary = !info.secondary_report_units && usable("secondary_report_units");
  if (secondary && secondary !== info.report_units) info.secondary_report_units = secondary;

  // Digits and their method mean something only together.
  if ("digits" in sent || "digits_method" in sent) return info;
  const { digits, digits_method, report_units: suited } = format;
  if (digits_method) info.digits_method = digits_method;
  const units = info.report_units as Unit | undefined;
  if (digits_method === "significant" || !units) return digits === undefined ? info : { ...info, digits };
  if (digits === undefined) return suited ? { ...info, ...digitsFor(category, units) } : info;
  // In a larger unit than the format's, its digits could round a result away.
  const { digits: usual = CATEGORIES[category].defaults.digits } = digitsFor(category, units);
  return {
    ...info,
    digits: Math.max(digits, Math.min(usual, digits + furtherPlaces(units, suited ?? units))),
  };
}

/** A category's usual digits suit its usual unit: metals have none, which would print 0.55 ppm as 1. */
export function digitsFor(category: AssayCategory, unit: Unit): { digits?: number } {
  const { defaults, enteredDigits = defaults.digits } = CATEGORIES[category];
  const digits = enteredDigits + furtherPlaces(unit, defaults.units);
  return digits === defaults.digits ? {} : { digits };
}

/** Stored results must stay readable once their unit is no longer assumed, or no format names it. */
export function withReportUnits(
  category: CategoryName,
  info: Info,
  { formats }: Pick<EvaluationContext, "formats">,
): Info {
  const usual = CATEGORIES[category].defaults?.units;
  if (!usual || "report_units" in info || formatOf(category, formats).report_units) return info;
  const input = (info.input_units ?? usual) as Unit;
  return { ...info, report_units: conversion(input, usual, factorsOf(info)).ok ? usual : input };
}
