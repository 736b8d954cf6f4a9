import { CATEGORIES } from "../../catalog/categories.ts";
import type { AssayCategory } from "../../catalog/category-names.ts";
import type { Unit } from "../../catalog/units.ts";
import type { Factors } from "../../results/convert.ts";
import { conversion } from "../../results/convert.ts";
import { isZero, multiply, ONE } from "../../results/fraction.ts";
import { toQuotient } from "../../results/rounding.ts";
import type { Amount } from "../cells/amount.ts";
import type { BoundName, Bounds } from "../cells/bound.ts";
import type { Measure } from "../cells/unit.ts";
import { Unreadable } from "../report.ts";

/** The first of these units that the category takes, else the category's usual one. */
export function chooseUnit(category: AssayCategory, measures: readonly (Measure | undefined)[]): Unit {
  const { units, defaults } = CATEGORIES[category];
  return measures.find((measure) => measure && units.includes(measure.unit))?.unit ?? defaults.units;
}

/** The amount as decimal text in `unit`. It keeps its own digits where it needs no converting. */
export function express(amount: Amount, category: AssayCategory, unit: Unit, factors: Factors = {}): string {
  const { measure } = amount;
  const { units } = CATEGORIES[category];
  if (!measure) {
    if (units.length === 1 || isZero(amount.value)) return amount.text;
    throw new Unreadable(
      `${amount.text} has no unit. Add a Units column, put the unit in the heading, or give it with the "units" option.`,
      "no unit",
    );
  }
  if (measure.unit === unit && measure.scale === ONE) return amount.text;
  const found = conversion(measure.unit, unit, factors);
  if (found.ok) return toQuotient(multiply(multiply(amount.value, measure.scale), found.ratio));
  if (!units.includes(measure.unit)) {
    throw new Unreadable(
      `Results of ${category} cannot be in a unit like ${measure.unit}. Use ${units.join(", ")}.`,
    );
  }
  const remedy = found.problem === "unrelated" ? "" : `, or add a column "${found.factor}"`;
  throw new Unreadable(
    `${amount.text} is in ${measure.unit}, and other figures for ${category} are in ${unit}. Give them all in one unit${remedy}.`,
  );
}

/** Those of the amounts that a preparation went into, as they would be without it. */
export function expressVial(
  amounts: Readonly<Record<string, Amount | undefined>>,
  category: AssayCategory,
  unit: Unit,
  factors: Factors,
): Record<string, string> {
  const found = Object.entries(amounts).flatMap(([name, amount]) =>
    amount?.measure?.inVial
      ? [[name, express({ ...amount, measure: amount.measure.inVial }, category, unit, factors)]]
      : [],
  );
  return Object.fromEntries(found);
}

export function expressAll(
  amounts: Bounds["amounts"],
  category: AssayCategory,
  unit: Unit,
  factors: Factors = {},
): Partial<Record<BoundName, string>> {
  return Object.fromEntries(
    Object.entries(amounts).map(([name, amount]) => [name, express(amount, category, unit, factors)]),
  );
}
