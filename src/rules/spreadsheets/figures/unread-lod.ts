// With a preparation, a file's LOD may be the vial's or the product's, so it is not stored. It can still forbid a Pass.

import type { Unit } from "../../catalog/units.ts";
import { convert } from "../../results/convert.ts";
import { compare, decimal, isZero, multiply } from "../../results/fraction.ts";
import type { CompoundResult } from "../../results/lab-data.ts";
import { toQuotient } from "../../results/rounding.ts";
import { PASSED } from "../../results/statuses.ts";
import { readAmount } from "../cells/amount.ts";
import { findMeasure, isPerMass } from "../cells/unit.ts";
import type { Entry } from "../compounds/identify-compounds.ts";
import { textOf } from "../files/sheet.ts";
import { attempt, emptyReport } from "../report.ts";
import type { Preparation } from "./preparation.ts";
import { fitsSolution, productMeasure } from "./product-measure.ts";

/** In ppm of the product. It counts as the vial's unless its unit says otherwise. */
export function unreadLodOf(
  { reading: { unreadLod: figure, result }, notation }: Entry,
  units: string,
  preparation: Preparation,
): string | undefined {
  const amount = figure && attempt(emptyReport(), { file: "" }, () => readAmount(figure, notation));
  const given = amount?.measure ?? findMeasure(result.units || units);
  if (!figure || !amount || !given) return undefined;
  const isOfVial = fitsSolution(given) && ![figure.units, textOf(figure.cell)].some(isPerMass);
  const { unit, scale } = isOfVial ? productMeasure(given, preparation) : given;
  const ppm = convert(multiply(amount.value, scale), unit, "ppm");
  return ppm ? toQuotient(ppm) : undefined;
}

/** Why an ND cannot pass, if it has no LOD or LOQ at all and the one that was not read may be above its limit. */
export function hidingLimit(row: CompoundResult, unit: Unit, ppm: string | undefined): string | undefined {
  const { status, finding, value, lod, loq, limit } = row;
  if (!ppm || !limit || status !== PASSED || lod || loq || isZero(decimal(limit))) return undefined;
  if (value ? !isZero(decimal(value)) : finding !== "not_detected") return undefined;
  const unread = convert(decimal(ppm), "ppm", unit);
  if (!unread || compare(unread, decimal(limit)) <= 0) return undefined;
  return `${row.display_name} was not detected, but the file's LOD or LOQ may stand for ${ppm} ppm of the product, which is above its limit. Give its LOD in the batch's method or in a limit set.`;
}
