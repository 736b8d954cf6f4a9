// The spec's payload is the shape that goes in and out. It gives each assay one unit, where each figure has its own.

import { CATEGORIES } from "../../catalog/categories.ts";
import type { CategoryName } from "../../catalog/category-names.ts";
import type { Catalog } from "../../catalog/compound.ts";
import type { Unit } from "../../catalog/units.ts";
import type { EvaluationContext } from "../context.ts";
import type { Factors } from "../convert.ts";
import type { Scalar } from "../read-values.ts";
import { isAbsent } from "../read-values.ts";
import { withReportUnits } from "../reading/apply-format.ts";
import { parseAccepted } from "../reading/parse-payload.ts";
import type { Info } from "../reading/read-info.ts";
import { factorsOf } from "../reading/scale.ts";
import { listed, type Remarks } from "../remarks.ts";
import type { Assay, Assays, Counts, Figure, Keys, Origin } from "./figure-set.ts";
import { isResult, listAssays, union } from "./figure-set.ts";
import { isRatio, keysIn, numberOf } from "./keys.ts";

/** A payload that has been accepted. */
export interface Payload {
  categories: Partial<Record<CategoryName, { info_fields: Info; compounds?: Keys[] | null }>>;
}

export const START_AGAIN = "or remove the assay and give it anew";

/** The figures of a payload, each with the origin that `originsOf` gives its assay's compounds. */
export function assaysOf(
  { categories }: Payload,
  catalog: Catalog,
  originsOf: (category: CategoryName, info: Info) => (compound: string, place: number) => Origin,
): Assays {
  const assays: Assays = {};
  for (const category of Object.keys(categories) as CategoryName[]) {
    const assumed = CATEGORIES[category].defaults?.units;
    // A report format may supply the unit that is reported in, except to a claim, which is written in it.
    const hasClaim = categories[category]?.compounds?.some((row) => !isAbsent(row.label_claim));
    const info: Info = assumed ? { input_units: assumed } : {};
    if (assumed && hasClaim) info.report_units = assumed;
    Object.assign(info, present(categories[category]?.info_fields ?? {}));
    const originOf = originsOf(category, info);
    const figures = (categories[category]?.compounds ?? []).map((row, place): Figure => {
      const name = catalog.find(String(row.name))?.name ?? String(row.name);
      const keys = present(row);
      const dilution = String(keys.extra_dilution ?? info.extra_dilution ?? 1);
      return { name, units: info.input_units as Unit, dilution, keys, origin: originOf(name, place) };
    });
    assays[category] = { info, figures };
  }
  return assays;
}

function present(sent: Keys): Keys {
  const keys: Keys = {};
  for (const key in sent) if (key !== "name" && !isAbsent(sent[key])) keys[key] = sent[key] as Scalar;
  return keys;
}

/** Writes each assay in one unit. Where there is none that all of its figures convert to, that is a fault. */
export function payloadOf(assays: Assays, counts: Counts, remarks: Remarks): Payload {
  const categories: Payload["categories"] = {};
  for (const [category, assay] of listAssays(assays)) {
    const written = inOneUnit(category, assay, factorsOf(assay.info, counts));
    if (written) categories[category] = written;
    else {
      const units = listed(union(assay.figures.map((figure) => figure.units)));
      const message = `The results are in ${units}, which cannot be converted to each other. Give the weights and counts that the conversion needs, use the same input_units, ${START_AGAIN}.`;
      remarks.about(category).fault("conversion_error", "input_units", message);
    }
  }
  return { categories };
}

/** The assay's unit so far, unless only another makes every figure a decimal. */
function inOneUnit(category: CategoryName, { info, figures }: Assay, factors: Factors) {
  if (figures.length === 0) return { info_fields: info, compounds: [] };
  const used = figures.map(({ units }) => units);
  const preferred = used.filter((units) => units === info.input_units);
  const shared = String(info.extra_dilution ?? 1);
  let withRatios: Payload["categories"][CategoryName];
  for (const units of union(preferred, used, CATEGORIES[category].units)) {
    const compounds = figures.flatMap((figure): Keys[] => {
      const keys = keysIn(figure.keys, figure.units, units, factors);
      const isApart = isResult(figure) && figure.dilution !== shared;
      return keys
        ? [{ name: figure.name, ...keys, ...(isApart && { extra_dilution: figure.dilution }) }]
        : [];
    });
    if (compounds.length < figures.length) continue;
    const written = { info_fields: { ...info, input_units: units }, compounds };
    if (!compounds.some((keys) => Object.entries(keys).some(([key, text]) => isRatio(key, text))))
      return written;
    withRatios ??= written;
  }
  return withRatios;
}

/** With each ratio as a fraction, for judging. In a submission "1/2" is no decimal, so only our own payloads get this. */
export function withFractions({ categories }: Payload, context: EvaluationContext): unknown {
  const exact = (keys: Keys) =>
    Object.fromEntries(
      Object.entries(keys).map(([key, text]) => [key, isRatio(key, text) ? numberOf(text) : text]),
    );
  const assays = Object.entries(categories).map(([category, assay]) => [
    category,
    {
      info_fields: withReportUnits(category as CategoryName, assay.info_fields, context),
      compounds: assay.compounds?.map(exact),
    },
  ]);
  return { categories: Object.fromEntries(assays) };
}

export function storedPayload(text: string): Payload {
  return parseAccepted(text) as Payload;
}
