import type { AssayCategory } from "../../../../src/rules/catalog/category-names.ts";
import { COMPOUND_KEYS } from "../../../../src/rules/results/compound-keys.ts";
import { findMeasure, isSameUnit } from "../../../../src/rules/spreadsheets/cells/unit.ts";
import { quote, Unreadable } from "../../../../src/rules/spreadsheets/report.ts";
import { addressOf, compoundsIn, type Edit, PRESENCE, placesIn, textAt } from "./cells.ts";
import type { Block, Target } from "./read-block.ts";
import type { Sheet } from "./sheet.ts";

/** The edits for the whole block, or a refusal. `compounds` says what each printed name means; null leaves it out. */
export function pasteBlock(
  sheet: Sheet,
  block: Block,
  { category, row = 0 }: Target,
  compounds: ReadonlyMap<string, string | null>,
): Edit[] {
  const existing = compoundsIn(sheet.cells, category);
  const seen = new Map<string, string>();
  const pasted = unitEdits(sheet, category, block.units);
  for (const [at, { printed, figures }] of block.rows.entries()) {
    const compound = printed === undefined ? existing[row + at] : compounds.get(printed);
    if (compound === null) continue;
    if (compound === undefined) {
      throw new Unreadable(
        `The block has ${block.rows.length} rows, and ${Math.max(existing.length - row, 0)} are left from here. Copy the analytes' names along with it.`,
      );
    }
    const twin = seen.get(compound);
    if (twin !== undefined) {
      throw new Unreadable(
        `${quote(twin)} and ${quote(printed ?? "")} are one analyte. Keep one of the two rows.`,
      );
    }
    seen.set(compound, printed ?? "");
    const edits = figures.map(([key, text]): Edit => [addressOf(category, compound, key), text]);
    pasted.push([addressOf(category, compound, PRESENCE), false], ...edits);
  }
  return pasted;
}

/** The assay takes the block's unit, unless that would relabel figures that are typed and not saved. */
function unitEdits(
  { cells, edits }: Sheet,
  category: AssayCategory,
  [unit, ...more]: readonly string[],
): Edit[] {
  if (unit === undefined) return [];
  const address = addressOf(category, "", "input_units");
  const present = textAt(cells, address);
  const other = more.find((each) => !isSameUnit(each, unit));
  const advice = "Import it as a file to have it converted.";
  if (other) throw new Unreadable(`The block mixes ${unit} and ${other}. ${advice}`);
  if (isSameUnit(unit, present)) return [];
  const known = findMeasure(unit)?.unit;
  if (!known || !isSameUnit(unit, known)) {
    throw new Unreadable(`The block is in ${unit}, and this assay is in ${present}. ${advice}`);
  }
  const isTyped = placesIn(edits, category).some(
    ({ compound, key }) =>
      COMPOUND_KEYS.get(key)?.inInputUnits && textAt(edits, addressOf(category, compound, key)).trim(),
  );
  if (!isTyped) return [[address, known]];
  throw new Unreadable(
    `The block is in ${unit}, and your unsaved figures are in ${present}. Save those first.`,
  );
}
