import type { CategoryName } from "../../../../src/rules/catalog/category-names.ts";
import type { Scalar } from "../../../../src/rules/results/read-values.ts";

export type Keys = Record<string, Scalar>;

/** Keys of a sample's results, each under its address: those that are saved, those that were edited, or both. */
export type Cells = ReadonlyMap<string, Scalar>;

export type Edit = readonly [address: string, value: Scalar];

/** An info field has no compound. */
interface Place {
  category: CategoryName;
  compound: string;
  key: string;
}

/** The key of a cell that keeps a row or category in the grid. It is true if that is saved. */
export const PRESENCE = "";

/** The key of an edit that takes a row or category away. Later edits of it start from nothing. */
export const REMOVED = "-";

/** The edit of a result that a rerun found the same. */
export const CONFIRMED = true;

export const SKIP_COA = addressOf("general", "", "skip_coa");

export function addressOf(category: string, compound: string, key: string): string {
  return `${category}|${compound}|${key}`;
}

export function placeOf(address: string): Place {
  const [category, compound = "", key = ""] = address.split("|");
  return { category: category as CategoryName, compound, key };
}

export function textAt(cells: Cells, address: string): string {
  return String(cells.get(address) ?? "");
}

export function placesIn(cells: Cells, category: CategoryName): Place[] {
  return [...cells.keys()].filter((address) => address.startsWith(`${category}|`)).map(placeOf);
}

export function categoriesIn(cells: Cells): CategoryName[] {
  return [...new Set([...cells.keys()].map((address) => placeOf(address).category))];
}

export function compoundsIn(cells: Cells, category: CategoryName): string[] {
  return [...new Set(placesIn(cells, category).map(({ compound }) => compound))].filter(Boolean);
}

/** The filled cells of a row, or with no compound the info fields. */
export function keysAt(cells: Cells, category: CategoryName, compound: string): Record<string, Scalar> {
  const row = addressOf(category, compound, PRESENCE);
  const filled = [...cells].filter(
    ([address, value]) => address.startsWith(row) && address !== row && String(value).trim(),
  );
  return Object.fromEntries(filled.map(([address, value]) => [placeOf(address).key, value]));
}

/** Whether a cell is in the row that `scope` is in, or in its category if `scope` is in no row. */
export function isWithin(address: string, scope: string): boolean {
  const { category, compound } = placeOf(scope);
  return address.startsWith(compound ? addressOf(category, compound, PRESENCE) : `${category}|`);
}

export function withEdits(cells: Cells, edits: readonly Edit[]): Cells {
  return new Map([...cells, ...edits]);
}

/** The edits with one row removed, or the whole category. */
export function withRemoval(edits: Cells, category: CategoryName, compound = ""): Cells {
  const removal = addressOf(category, compound, REMOVED);
  return new Map([...[...edits].filter(([address]) => !isWithin(address, removal)), [removal, true]]);
}
