import type { FactorName, Unit } from "../catalog/units.ts";
import { convert } from "../results/convert.ts";
import { numberOf } from "../results/figures/keys.ts";
import { compare, decimal, type Fraction, isZero, toRatio, ZERO } from "../results/fraction.ts";
import type { Level } from "../results/judging/agreement.ts";
import { levelOf } from "../results/judging/agreement.ts";
import type { Finding } from "../results/lab-data.ts";
import { factorsOf } from "../results/reading/scale.ts";

/** One compound's result, in a control or in a sample. Figures are decimal text. */
export interface QcReading {
  name: string;
  value?: string;
  finding?: Finding;
  lod?: string;
  loq?: string;
  /** The top of the range, for a result that is above it. */
  max?: string;
  /** The known amount in a control; for a spike, the amount added. */
  expected?: string;
}

/** A sample's reading, with what it takes to compare it with a control's. */
export interface SampleReading extends QcReading {
  units: Unit;
  factors?: Partial<Record<FactorName, string>>;
}

/** A reading as numbers. */
export interface Quantity {
  /** Zero for what was not detected. Null for what was found and not measured, such as >ULOQ. */
  amount: Fraction | null;
  detected: boolean;
  finding: Finding | undefined;
  level: Level;
}

/** `loq` stands in where the reading has none of its own. */
export function quantityOf({ finding, ...reading }: QcReading, loq?: Fraction): Quantity {
  const number = (text?: string) => (text === undefined ? undefined : numberOf(text));
  const [value, lod] = [number(reading.value), number(reading.lod)];
  const level = levelOf({ value, finding, lod, loq: number(reading.loq) ?? loq, max: number(reading.max) });
  if (!value) {
    const amount = level.relation === "<" ? ZERO : null;
    return { amount, detected: amount === null || finding === "below_loq", finding, level };
  }
  const detected = !isZero(value) && (!lod || compare(value, lod) >= 0);
  return { amount: detected ? value : ZERO, detected, finding, level };
}

/** The reading in another unit. Null where its amount does not convert to that; a bound that does not is left out. */
export function readingIn(
  units: Unit,
  { units: from, factors = {}, ...reading }: SampleReading,
): QcReading | null {
  const converted = { ...reading };
  for (const key of ["value", "lod", "loq", "max"] as const) {
    const text = reading[key];
    if (text === undefined || from === units || isZero(decimal(text))) continue;
    const figure = convert(decimal(text), from, units, factorsOf(factors));
    if (!figure && key === "value") return null;
    converted[key] = figure ? toRatio(figure) : undefined;
  }
  return converted;
}
