import { COMPOUND_KEYS } from "../../../../src/rules/results/compound-keys.ts";
import { compare, parseDecimal } from "../../../../src/rules/results/fraction.ts";
import {
  addressOf,
  type Cells,
  CONFIRMED,
  categoriesIn,
  isWithin,
  PRESENCE,
  placeOf,
  REMOVED,
  textAt,
} from "./cells.ts";
import { enteredUnits, type Setting, type Sheet, sheetOf } from "./sheet.ts";

/** An analyst's sheet, beside the results that they started from and those that a colleague has saved since. */
export interface Sides {
  mine: Sheet;
  base: Cells;
  theirs: Cells;
  theirChanges: string[];
}

/** All three are in the analyst's units, so that a converted figure is no change. */
export function sidesOf(mine: Sheet, started: Cells, saved: Cells, setting: Setting): Sides {
  const kept = [...started].filter(([address]) => placeOf(address).key === "input_units");
  const units = new Map([...kept, ...enteredUnits(mine)]);
  const [base, theirs] = [sheetOf(started, units, setting).cells, sheetOf(saved, units, setting).cells];
  const theirChanges = [...new Set([...base.keys(), ...theirs.keys()])].filter(
    (address) => placeOf(address).key !== "input_units" && !agree(base, theirs, address),
  );
  return { mine, base, theirs, theirChanges };
}

/**
 * What the analyst must decide: a cell that both changed differently, a row or assay that one removed and the other
 * changed (addressed by its `PRESENCE`), and a field that would give the analyst's figures another meaning.
 */
export function clashesOf({ mine, base, theirs, theirChanges }: Sides): string[] {
  const clashes = mine.changes.flatMap((address): string[] => {
    const { category, compound, key } = placeOf(address);
    const row = addressOf(category, compound, PRESENCE);
    if (isConfirmation(mine, address)) return [];
    if (key === REMOVED) {
      return theirs.get(row) === true && theirChanges.some((each) => isWithin(each, row)) ? [row] : [];
    }
    if (compound && base.get(row) === true && theirs.get(row) !== true) return [row];
    const assayChanged = theirChanges.some((each) => placeOf(each).category === category);
    const meanings = ["reported_as_wet", ...(key === "label_claim" ? ["report_units"] : [])];
    return [
      ...(theirChanges.includes(address) ? [address] : []),
      ...(compound && assayChanged ? meanings.map((field) => addressOf(category, "", field)) : []),
    ].filter((each) => !agree(mine.cells, theirs, each));
  });
  return [...new Set(clashes)];
}

/** The analyst's edits, to lay over the colleague's results. For the clashes in `yields`, the colleague wins. */
export function combine(sides: Sides, yields: ReadonlySet<string>): Cells {
  const { mine, theirs, theirChanges } = sides;
  const covers = (scope: string, address: string) =>
    [PRESENCE, REMOVED].includes(placeOf(scope).key) ? isWithin(address, scope) : address === scope;
  // A blank or a confirmation says nothing of what the colleague has put there since.
  const isMoot = (address: string) =>
    (!mine.changes.includes(address) || isConfirmation(mine, address)) &&
    theirChanges.some((each) => covers(address, each));
  const edits = new Map(
    [...mine.edits].filter(
      ([address]) => !isMoot(address) && ![...yields].some((clash) => covers(clash, address)),
    ),
  );

  for (const clash of clashesOf(sides).filter((each) => !yields.has(each))) {
    if (placeOf(clash).key !== PRESENCE) edits.set(clash, mine.cells.get(clash) ?? "");
    else if (theirs.get(clash) !== true) {
      // The row comes back with its limits, but its result only if that was typed: it would count as measured now.
      for (const [address, value] of mine.cells) {
        if (isWithin(address, clash) && placeOf(address).key !== "value") edits.set(address, value);
      }
    }
  }
  // The blank rows stay too, since a paste without names goes by position.
  const touched = categoriesIn(edits);
  for (const address of mine.cells.keys()) {
    const { category, key } = placeOf(address);
    if (key === PRESENCE && touched.includes(category)) edits.set(address, false);
  }
  return new Map([...edits, ...enteredUnits(mine)]);
}

/** Whether the colleague's results already hold every change, as after a save whose answer was lost. */
export function isSavedAlready({ mine, theirs }: Sides): boolean {
  return mine.changes.every((address) => {
    const { category, compound, key } = placeOf(address);
    if (key === REMOVED) return theirs.get(addressOf(category, compound, PRESENCE)) !== true;
    return agree(mine.cells, theirs, address) && !mine.reruns.has(address);
  });
}

function isConfirmation({ edits }: Sheet, address: string): boolean {
  return placeOf(address).key === "value" && edits.get(address) === CONFIRMED;
}

/** An empty cell and a blank row are the same as none, and 0.50 is 0.5. */
function agree(a: Cells, b: Cells, address: string): boolean {
  const { key } = placeOf(address);
  if (key === PRESENCE) return (a.get(address) === true) === (b.get(address) === true);
  const [first, second] = [textAt(a, address), textAt(b, address)];
  const [x, y] =
    COMPOUND_KEYS.get(key)?.kind === "decimal" ? [parseDecimal(first), parseDecimal(second)] : [];
  return x && y ? compare(x, y) === 0 : first === second;
}
