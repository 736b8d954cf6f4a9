// A figure keeps the LOD and LOQ that a limit set gave it. Else a merge could turn a detection into ND, merely
// because the set had changed in between.

import type { Unit } from "../../catalog/units.ts";
import { RANGE_KEYS } from "../compound-keys.ts";
import type { Results } from "../lab-data.ts";
import type { Assays, FigureSet } from "./figure-set.ts";
import { mapFigures } from "./figure-set.ts";

/** Has each figure keep what its limit sets filled in for these results. */
export function keepRanges(set: FigureSet, results: Results): FigureSet {
  const assays = mapFigures(set.assays, (figure, category) => {
    const assay = results.categories[category];
    const row = assay?.compounds.find(({ name }) => name === figure.name);
    const filled = RANGE_KEYS.filter((key) => row?.from_limit_set?.includes(key));
    if (figure.range || filled.length === 0) return figure;
    const range = Object.fromEntries(filled.map((key) => [key, row?.[key]]));
    return { ...figure, range: { ...range, units: assay?.info_fields.input_units as Unit } };
  });
  return { ...set, assays };
}

/** For judging by other sets on purpose. */
export function dropRanges(set: FigureSet): FigureSet {
  return { ...set, assays: mapFigures(set.assays, (figure) => ({ ...figure, range: undefined })) };
}

export function hasKeptRanges(assays: Assays): boolean {
  return Object.values(assays).some(({ figures }) => figures.some(({ range }) => range));
}
