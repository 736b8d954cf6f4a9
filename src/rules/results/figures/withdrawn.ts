import type { CategoryName } from "../../catalog/category-names.ts";
import { COMPOUND_KEYS } from "../compound-keys.ts";
import type { Assays, Figure, FigureSet } from "./figure-set.ts";
import { byName, figuresIn, isResult, keepFigures, listAssays } from "./figure-set.ts";

/** Sets aside the results that a withdrawn revision had. Those entered after it stay, and so do their totals' limits. */
export function withdrawFigures(set: FigureSet, revision: number): FigureSet {
  const isLater = (figure: Figure) => isResult(figure) && figure.origin.revision > revision;
  const isLimit = (figure: Figure) => !isResult(figure) && hasCriterion(figure);
  const stays = (figure: Figure, category: CategoryName) =>
    isLater(figure) || (isLimit(figure) && set.assays[category]?.figures.some(isLater) === true);
  return {
    ...set,
    assays: figuresIn(set.assays).some(isLater) ? keepFigures(set.assays, stays) : {},
    withdrawn: laidOver(
      set.withdrawn,
      keepFigures(set.assays, (figure, category) => !stays(figure, category)),
    ),
  };
}

export function restoreWithdrawn(set: FigureSet): FigureSet {
  return { ...set, assays: laidOver(set.withdrawn, set.assays), withdrawn: {} };
}

/** Those of the withdrawn figures that nothing has taken the place of. */
export function stillWithdrawn(withdrawn: Assays, assays: Assays): Assays {
  return keepFigures(
    withdrawn,
    ({ name }, category) => !assays[category]?.figures.some((f) => f.name === name),
  );
}

/** The withdrawn results and limits of each assay that has had no result published since. */
export function withdrawnSince({ assays, withdrawn }: FigureSet, published: number) {
  return listAssays(withdrawn).flatMap(([category, { figures }]) => {
    if (assays[category]?.figures.some((figure) => isResult(figure) && figure.origin.revision <= published))
      return [];
    return figures
      .filter((figure) => isResult(figure) || hasCriterion(figure))
      .map((figure) => ({ category, name: figure.name, hadCriterion: hasCriterion(figure) }));
  });
}

function hasCriterion({ keys }: Figure): boolean {
  return Object.keys(keys).some((key) => COMPOUND_KEYS.get(key)?.criterion);
}

function laidOver(lower: Assays, upper: Assays): Assays {
  const joined = listAssays(upper).map(([category, assay]) => [
    category,
    lower[category]
      ? { ...assay, figures: [...new Map([...byName(lower[category]), ...byName(assay)]).values()] }
      : assay,
  ]);
  return { ...lower, ...Object.fromEntries(joined) };
}
