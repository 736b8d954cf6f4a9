import { timesNominal } from "../../qc/dilution.ts";
import { compare, decimal, type Fraction, isZero, larger, multiply, ONE } from "../../results/fraction.ts";
import { toDecimal } from "../../results/rounding.ts";
import type { Entry, SampleContext } from "../compounds/identify-compounds.ts";
import { placeOfFigure } from "../layouts/reading.ts";
import type { CategoryPayload } from "../payload.ts";
import { attempt } from "../report.ts";
import { factorIn } from "./factors.ts";

/** How many times a result's extract was diluted, as decimal text. */
interface Dilution {
  readonly fold: string;
  /** The usual fold, where the analyst or a profile gives it. */
  readonly nominal?: string | undefined;
  /** A multiplier may hold a volume or a unit too, so a method's dilution is no measure of it. */
  readonly hasMultiplier: boolean;
}

/** By compound, for those that were diluted at all. */
export type Dilutions = Readonly<Record<string, Dilution>>;

export function readDilutions(
  entries: readonly Entry[],
  sample: string | undefined,
  { options, preparation, report }: SampleContext,
): Dilutions {
  const dilutions: Record<string, Dilution> = {};
  for (const { reading, notation, compound } of entries) {
    if (!reading.injection) continue;
    const product = (heading: RegExp): Fraction =>
      (reading.injection?.factors ?? [])
        .filter(({ column }) => heading.test(column))
        .map((figure) =>
          attempt(report, placeOfFigure(reading, figure), () => factorIn(figure, notation), sample),
        )
        .reduce<Fraction>((all, factor) => multiply(all, factor ?? ONE), ONE);
    const multiplier = preparation ? ONE : larger(product(/multiplier/i), ONE);
    const fold = preparation?.dilution ?? multiply(product(/dil|^d\W?f/i), multiplier);
    if (compare(fold, ONE) <= 0) continue;
    dilutions[compound.name] = {
      fold: toDecimal(fold, 15),
      nominal: options.nominalDilution ?? reading.injection.nominalDilution,
      hasMultiplier: compare(multiplier, ONE) > 0,
    };
  }
  return dilutions;
}

/**
 * Gives an assay's results their `extra_dilution`. It is never below 1, since software shows a dilution that nobody
 * entered as 1. `unscaled` has the diluted results whose usual dilution is not known.
 */
export function scaleForDilution(
  assay: CategoryPayload,
  dilutions: Dilutions,
  ofMethod?: string,
): { assay: CategoryPayload; unscaled: CategoryPayload["compounds"] } {
  const unscaled: CategoryPayload["compounds"] = [];
  const compounds = assay.compounds.map((result) => {
    const dilution = dilutions[result.name];
    if (!dilution) return result;
    const nominal = dilution.nominal ?? (dilution.hasMultiplier ? undefined : ofMethod);
    if (!nominal) unscaled.push(result);
    if (!nominal || compare(decimal(dilution.fold), decimal(nominal)) <= 0) return result;
    return { ...result, extra_dilution: timesNominal(decimal(dilution.fold), decimal(nominal)) };
  });
  const [extra_dilution, ...others] = new Set(compounds.map((result) => result.extra_dilution));
  const isShared = extra_dilution !== undefined && others.length === 0;
  return {
    assay: isShared
      ? { ...assay, info_fields: { ...assay.info_fields, extra_dilution } }
      : { ...assay, compounds },
    unscaled,
  };
}

type Sent = CategoryPayload["compounds"][number];

/** Whether nothing was measured, and the file lacks the LOD or LOQ that such a result is judged by. */
export function lacksBound({ value, finding, lod, loq }: Sent): boolean {
  if (finding === "below_loq") return loq === undefined;
  return lod === undefined && (value ? isZero(decimal(value)) : finding === "not_detected");
}

/** Whether nothing was measured, and the file does not say at all how much that could hide. */
export function isUnbounded(sent: Sent): boolean {
  return lacksBound(sent) && sent.lod === undefined && sent.loq === undefined;
}

export function askForNominal({ fold }: Dilution): string {
  return `The sample was diluted ${fold} times, and its LODs and LOQs depend on how much more than usual that is. Give the usual dilution with the "nominal dilution" option.`;
}
