import type { CategoryName } from "../../catalog/category-names.ts";
import { hasOwnLimit } from "../assays.ts";
import { COMPOUND_KEYS } from "../compound-keys.ts";
import type { Assays, Figure, FigureSet, Keys } from "./figure-set.ts";
import { byName, figuresIn, isResult, keepFigures, listAssays, mapFigures } from "./figure-set.ts";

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

/** The withdrawn figures that nothing has taken the place of, and the limits of those whose successor has none. */
export function stillWithdrawn(withdrawn: Assays, assays: Assays): Assays {
  const successorOf = ({ name }: Figure, category: CategoryName) =>
    assays[category]?.figures.find((figure) => figure.name === name);
  const left = keepFigures(withdrawn, (figure, category) => {
    const successor = successorOf(figure, category);
    return !successor || (hasOwnLimit(figure.keys) && !hasCriterion(successor));
  });
  return mapFigures(left, (figure, category) =>
    successorOf(figure, category) ? { ...figure, keys: criteriaOf(figure) } : figure,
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

function criteriaOf({ keys }: Figure): Keys {
  return Object.fromEntries(Object.entries(keys).filter(([key]) => COMPOUND_KEYS.get(key)?.criterion));
}

function hasCriterion(figure: Figure): boolean {
  return Object.keys(criteriaOf(figure)).length > 0;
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
