import type { CategoryName } from "../../catalog/category-names.ts";
import { type FigureSet, mapFigures } from "./figure-set.ts";
import { withCounts } from "./merge.ts";

/** These assays and the general fields as the draft has them, and the other assays as they were published. */
export function partOf(draft: FigureSet, published: FigureSet, assays: readonly CategoryName[]): FigureSet {
  const { assays: earlier, submitters } = withCounts(published, draft.counts);
  const isChosen = ([name]: [string, unknown]) =>
    name === "general" || assays.some((assay) => assay === name);
  const join = <Value>(old: Record<string, Value> = {}, fresh: Record<string, Value> = {}) =>
    Object.fromEntries([
      ...Object.entries(old).filter((entry) => !isChosen(entry)),
      ...Object.entries(fresh).filter(isChosen),
    ]);
  return { ...draft, assays: join(earlier, draft.assays), submitters: join(submitters, draft.submitters) };
}

/**
 * The draft that stays once these assays are out. A figure counts as published if it was entered no later than the
 * published revision, so those that have not been are entered anew, in `revisions.next`.
 */
export function restOf(
  draft: FigureSet,
  assays: readonly CategoryName[],
  revisions: { published: number; next: number },
): FigureSet {
  const entered = mapFigures(draft.assays, (figure, category) =>
    assays.includes(category) || figure.origin.revision <= revisions.published
      ? figure
      : { ...figure, origin: { ...figure.origin, revision: revisions.next } },
  );
  return { ...draft, assays: entered };
}
