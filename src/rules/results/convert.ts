import { type FactorName, UNIT_DEFINITIONS, UNIT_NAMES, type Unit } from "../catalog/units.ts";
import { decimal, divide, type Fraction, isZero, multiply, ONE } from "./fraction.ts";

export type Factors = Readonly<Partial<Record<FactorName, Fraction>>>;

export type Conversion =
  | { ok: true; ratio: Fraction }
  | { ok: false; problem: "missing_factor" | "zero_factor"; factor: FactorName }
  | { ok: false; problem: "unrelated" };

/** One step between two units: by a constant, or by a factor that the submission gives. */
interface Step {
  by: Fraction | FactorName;
  apply: typeof multiply;
}

const PATHS = new Map(
  UNIT_NAMES.map((from) => [from, new Map(UNIT_NAMES.map((to) => [to, pathBetween(from, to)]))]),
);

const FACTORS_WITHIN = new Map(
  UNIT_NAMES.map((unit) => [
    unit,
    lineage(unit).flatMap((step) => {
      const definition = UNIT_DEFINITIONS[step];
      return definition && "factor" in definition ? definition.factor : [];
    }),
  ]),
);

/** What to multiply a figure in `from` by to have it in `to`. Asks only for the factors between the two. */
export function conversion(from: Unit, to: Unit, factors: Factors): Conversion {
  const path = PATHS.get(from)?.get(to);
  if (!path) return { ok: false, problem: "unrelated" };
  let ratio = ONE;
  for (const { by, apply } of path) {
    if (typeof by !== "string") {
      ratio = apply(ratio, by);
      continue;
    }
    const factor = factors[by];
    if (!factor) return { ok: false, problem: "missing_factor", factor: by };
    if (isZero(factor)) return { ok: false, problem: "zero_factor", factor: by };
    ratio = apply(ratio, factor);
  }
  return { ok: true, ratio };
}

/** The figure in another unit, or null where that cannot be worked out. */
export function convert(value: Fraction, from: Unit, to: Unit, factors: Factors = {}): Fraction | null {
  const found = conversion(from, to, factors);
  return found.ok ? multiply(value, found.ratio) : null;
}

/** The factors that a figure in this unit has been multiplied by: `unit_weight` for mg/unit, none for ppm. */
export function factorsWithin(unit: Unit): readonly FactorName[] {
  return FACTORS_WITHIN.get(unit) ?? [];
}

/** Whether the unit counts by the unit, serving, container or milliliter, and not by weight. */
export function isPortion(unit: Unit): boolean {
  return factorsWithin(unit).length > 0;
}

/** The further decimal places that `unit` needs to be as fine as `usual`: 3 for ppm against ppb. */
export function furtherPlaces(unit: Unit, usual: Unit): number {
  const found = conversion(unit, usual, {});
  const whole = found.ok ? found.ratio.n / found.ratio.d : 0n;
  return whole.toString().length - 1;
}

/** Up from one unit to the nearest base that the two share, then down to the other. */
function pathBetween(from: Unit, to: Unit): Step[] | null {
  const up = lineage(from);
  const down = lineage(to);
  const shared = up.find((unit) => down.includes(unit));
  if (!shared) return null;
  const steps = (units: Unit[], apply: Step["apply"]): Step[] =>
    units
      .slice(0, units.indexOf(shared))
      .flatMap((unit) => UNIT_DEFINITIONS[unit] ?? [])
      .map((definition) => ({
        by: "times" in definition ? decimal(definition.times) : definition.factor,
        apply,
      }));
  return [...steps(up, divide), ...steps(down, multiply)];
}

function lineage(unit: Unit): Unit[] {
  const base = UNIT_DEFINITIONS[unit]?.base;
  return base ? [unit, ...lineage(base)] : [unit];
}
