import type { BatchStamp } from "../batch-stamp.ts";
import type { Info } from "../reading/read-info.ts";
import { factorsOf } from "../reading/scale.ts";
import type { Arrival } from "./batches.ts";
import { batchesFor, measures, withdrawnAdopted } from "./batches.ts";
import type { Assays, Counts, Figure, FigureSet } from "./figure-set.ts";
import { byName, figuresIn, isResult, listAssays, mapFigures, union } from "./figure-set.ts";
import { corrected, sameAmount, sameRange } from "./keys.ts";
import { restoreWithdrawn, stillWithdrawn } from "./withdrawn.ts";

/** A POST: the sent figures replace the set. One that is repeated keeps its history, unless it is named as a rerun. */
export function replaceFigures(
  earlier: FigureSet,
  sent: Assays,
  arrival: Arrival,
  counts: Counts,
  testOfReruns = rerunTest,
): FigureSet {
  const known = restoreWithdrawn(withdrawnAdopted(earlier, arrival.batches)).assays;
  const assays = { ...sent };
  let repeats = false;
  for (const [category, { info, figures }] of listAssays(sent)) {
    const before = known[category];
    if (!before) continue;
    const old = byName(before);
    const factors = factorsOf(info, counts);
    const isRerun = testOfReruns(before.info, info, batchesFor(category, arrival.batches));
    const traced = figures.map((figure): Figure => {
      const twin = old.get(figure.name);
      if (!twin || !isResult(figure) || twin.keys.finding !== figure.keys.finding) return figure;
      const isSame = sameAmount("value", twin, figure, factors);
      // The same digits under another unit correct the unit.
      if (!isSame && twin.keys.value !== figure.keys.value) return figure;
      repeats = true;
      if (isRerun(twin, figure)) {
        return {
          ...figure,
          origin: { ...figure.origin, authors: union(twin.origin.authors, arrival.authors) },
        };
      }
      return isSame && sameRange(twin, figure, factors)
        ? { ...figure, origin: twin.origin }
        : corrected(figure, twin, arrival);
    });
    assays[category] = { info, figures: traced };
  }
  const editors = repeats || !figuresIn(sent).some(isResult) ? arrival.authors : [];
  return {
    assays,
    withdrawn: stillWithdrawn(earlier.withdrawn, assays),
    editors: union(earlier.editors, editors),
    counts,
  };
}

/**
 * A batch or a test date names a rerun only if it is news: sending back what the assay or the figure already says
 * must not move a figure out of a failed batch.
 */
function rerunTest(before: Info, info: Info, batches: readonly BatchStamp[]) {
  const isNews = (field: string) => field in info && String(info[field]) !== String(before[field]);
  const [namesBatch, namesDate] = [isNews("analytical_batch_id"), isNews("date_tested")];
  return ({ name, origin: then }: Figure, { origin: now }: Figure): boolean => {
    if (!namesBatch && !namesDate) return false;
    const [from = -1, to = -1] = [then, now].map(({ batch_id }) =>
      batches.findIndex(({ id }) => id === batch_id),
    );
    const rerun = batches[to];
    if (to < from || (rerun && to > from && !measures(rerun, name))) return false;
    if (namesBatch && (rerun ? to > from && rerun.name === String(info.analytical_batch_id) : true))
      return true;
    return namesDate && now.date_tested !== (then.date_tested ?? batches[from]?.defaults.date_tested);
  };
}

/**
 * A revision of a release that stored only the whole set, and each result's batch. Another batch shows a rerun. The
 * test date of a merged whole shows none, since it stands over the figures that the merge left alone.
 */
export function replayFigures(
  earlier: FigureSet,
  stored: Assays,
  arrival: Arrival,
  counts: Counts,
  isMerged: boolean,
): FigureSet {
  const set = replaceFigures(earlier, stored, arrival, counts, (...assay) => (twin, figure) => {
    const hasMoved = twin.origin.batch_id !== null && twin.origin.batch_id !== figure.origin.batch_id;
    return hasMoved || (!isMerged && rerunTest(...assay)(twin, figure));
  });
  const assays = mapFigures(set.assays, (figure, category) => {
    const batch_id = byName(stored[category]).get(figure.name)?.origin.batch_id ?? null;
    return { ...figure, origin: { ...figure.origin, batch_id } };
  });
  return { ...set, assays };
}
