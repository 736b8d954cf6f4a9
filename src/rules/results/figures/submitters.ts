// A signature vouches for a whole assay, so it needs more than each figure's authors: who last sent all of it, and
// who has changed anything since, be it a figure, a weight, a limit or a deletion.

import { CATEGORIES } from "../../catalog/categories.ts";
import type { CategoryName } from "../../catalog/category-names.ts";
import { COMPOUND_KEYS } from "../compound-keys.ts";
import { factorsOf } from "../reading/scale.ts";
import type { Arrival } from "./batches.ts";
import type { Assay, Counts, FigureSet, Submitters } from "./figure-set.ts";
import { byName, isResult, listAssays, union } from "./figure-set.ts";
import { sameAmount } from "./keys.ts";

export const SIGNATORY_FIELDS = ["signatory_name", "signature"];

interface Submission extends Pick<Arrival, "revision" | "authors"> {
  /** A POST, as opposed to a merge. */
  replaces: boolean;
  /** Whether it names the category's signatory, even if as before. */
  names(category: CategoryName): boolean;
}

/** The set that a submission made of the earlier one, with its submitters brought up to date. */
export function withSubmitters(earlier: FigureSet, set: FigureSet, submission: Submission): FigureSet {
  const { revision, authors, replaces } = submission;
  const assays = listAssays(set.assays).filter(([category]) => category !== "general");
  const bringsAll = ({ figures }: Assay) => {
    const results = figures.filter(isResult);
    return results.length > 0 && results.every(({ origin }) => origin.source === revision);
  };
  const bringsEveryAssay = assays.length > 0 && assays.every(([, assay]) => bringsAll(assay));
  const losesAssay = listAssays(earlier.assays).some(([category]) => !set.assays[category]);

  function follow(category: CategoryName, after: Assay | undefined): Submitters {
    const before = earlier.assays[category];
    const { chains = [[]], named_by = [] } = earlier.submitters?.[category] ?? {};
    const isGeneral = category === "general";
    const isWhole = replaces || (isGeneral ? bringsEveryAssay : after !== undefined && bringsAll(after));
    const isNamed =
      submission.names(category) || SIGNATORY_FIELDS.some((field) => differs(field, before, after));
    // Comparing is slow, and changes nothing while one submitter does all the work.
    const isOwn = chains.flat().every((author) => authors.includes(author));
    const isChanged = isOwn || (isGeneral && losesAssay) || !isSame(category, before, after, set.counts);

    // A withdrawn figure that comes back is still its authors' work.
    const returning = (earlier.withdrawn[category]?.figures ?? []).flatMap(
      ({ name }) => after?.figures.find((figure) => figure.name === name)?.origin.authors ?? [],
    );
    const changers = isChanged ? union(authors, returning) : [];
    const standing = isChanged && isWhole ? [] : chains.map((chain) => union(chain, changers));
    const all = isWhole ? [...standing, [...authors]] : standing;
    return {
      chains: [...new Map(all.map((chain) => [chain.toSorted().join(), chain])).values()],
      named_by: isNamed ? authors : named_by,
    };
  }

  // Those of an assay that has gone stay, since a withdrawn one can come back.
  const submitters = { ...earlier.submitters, general: follow("general", set.assays.general) };
  for (const [category, assay] of assays) submitters[category] = follow(category, assay);
  return Object.assign({}, set, { submitters });
}

/** Whether the category is as these submitters sent it, and nobody else has changed it. `general` covers all. */
export function isWorkOf(set: FigureSet, category: CategoryName, submitters: readonly string[]): boolean {
  const covered = category === "general" ? listAssays(set.assays).map(([name]) => name) : [category];
  return covered.every((name) =>
    set.submitters?.[name]?.chains.some((chain) => chain.every((author) => submitters.includes(author))),
  );
}

function differs(field: string, before: Assay | undefined, after: Assay | undefined): boolean {
  return String(before?.info[field]) !== String(after?.info[field]);
}

/** In all that a certificate rests on, however the figures are written. */
function isSame(
  category: CategoryName,
  before: Assay | undefined,
  after: Assay | undefined,
  counts: Counts,
): boolean {
  if (!before || !after) return before === after;
  const matters = (field: string) =>
    field !== "input_units" &&
    !after.keptCounts?.includes(field) &&
    !CATEGORIES[category].fields.get(field)?.labOnly;
  if (
    Object.keys({ ...before.info, ...after.info }).some(
      (field) => matters(field) && differs(field, before, after),
    )
  )
    return false;

  const [twins, factors] = [byName(before), factorsOf(after.info, counts)];
  return (
    twins.size === after.figures.length &&
    after.figures.every((figure) => {
      const twin = twins.get(figure.name);
      if (!twin || (isResult(figure) && Number(twin.dilution) !== Number(figure.dilution))) return false;
      return Object.keys({ ...twin.keys, ...figure.keys }).every((key) => {
        const { labOnly, inInputUnits } = COMPOUND_KEYS.get(key) ?? {};
        if (labOnly || key === "extra_dilution") return true;
        return inInputUnits
          ? sameAmount(key, twin, figure, factors)
          : String(twin.keys[key]) === String(figure.keys[key]);
      });
    })
  );
}
