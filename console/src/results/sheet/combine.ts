import type { CategoryName } from "../../../../src/catalog/category-names.ts";
import type { Scalar } from "../../../../src/results/read-values.ts";
import { addressOf, type Cells, changesBetween, differs, PRESENCE, placeOf } from "./cells.ts";

/** The cells that an analyst started from, what she made of them, and what a colleague saved meanwhile. */
export interface Sides {
  base: Cells;
  mine: Cells;
  theirs: Cells;
}

/** Fields that say what a category's figures mean. */
const BASIS = ["input_units", "reported_as_wet"];

/**
 * What both changed, each in another way: a cell's address, or the name of a category whose figures are
 * no longer on one basis and so cannot be mixed.
 */
export function clashesOf({ base, mine, theirs }: Sides): string[] {
  const [myChanges, theirChanges] = [changesBetween(base, mine), changesBetween(base, theirs)];
  const theirCategories = new Set(theirChanges.map(categoryOf));
  const unmixable = [...new Set(myChanges.map(categoryOf))].filter(
    (category) =>
      theirCategories.has(category) &&
      BASIS.some((key) => differs(mine, theirs, addressOf(category, "", key))),
  );
  const cells = myChanges.filter(
    (address) =>
      !unmixable.includes(categoryOf(address)) &&
      differs(base, theirs, address) &&
      differs(mine, theirs, address),
  );
  return [...unmixable, ...cells];
}

/** The colleague's cells with the analyst's changes laid over them, but for the clashes that she `yields`. */
export function combine(sides: Sides, yields: ReadonlySet<string>): Cells {
  const { base, mine, theirs } = sides;
  const clashes = new Set(clashesOf(sides));

  function sideFor(address: string): Cells {
    const clash = [categoryOf(address), address].find((each) => clashes.has(each));
    if (clash) return yields.has(clash) ? theirs : mine;
    const isMyBlankRow = placeOf(address).key === PRESENCE && !base.has(address) && !theirs.has(address);
    return isMyBlankRow || differs(base, mine, address) ? mine : theirs;
  }

  const combined = new Map<string, Scalar>();
  for (const address of new Set([...theirs.keys(), ...mine.keys()])) {
    const value = sideFor(address).get(address);
    if (value !== undefined) combined.set(address, value);
  }
  return combined;
}

function categoryOf(address: string): CategoryName {
  return placeOf(address).category;
}
