import type { CategoryName } from "../../../../src/rules/catalog/category-names.ts";
import { COMPOUND_KEYS } from "../../../../src/rules/results/compound-keys.ts";
import type { Scalar } from "../../../../src/rules/results/read-values.ts";
import { LAYOUT_FIELDS } from "../../../../src/rules/results/report-format.ts";
import { isUntested } from "../../../../src/rules/spreadsheets/cells/result.ts";
import { addressOf, compoundsIn, type Keys, keysAt, PRESENCE, placeOf, REMOVED, SKIP_COA } from "./cells.ts";
import { readRow } from "./read-cell.ts";
import type { Sheet } from "./sheet.ts";

/** Null clears a saved key. */
type Sent = Record<string, Scalar | null>;

/** The form of a merge. */
export interface Patch {
  test_results: {
    categories: Partial<Record<CategoryName, { info_fields: Sent; compounds: Sent[] }>>;
    skip_coa?: true;
  };
  /** Each is an assay, or one of its rows as `metals.lead`. */
  remove: string[];
}

/** A new assay starts with these fields. One with nothing else is not kept. */
const UNIT_FIELDS: readonly string[] = ["input_units", ...LAYOUT_FIELDS];

/** What was touched, and why any of it is unreadable. */
export function patchOf(sheet: Sheet): { patch: Patch; complaints: Map<string, string> } {
  const { cells, changes } = sheet;
  const categories: Patch["test_results"]["categories"] = {};
  const complaints = new Map<string, string>();
  const places = changes.filter((address) => address !== SKIP_COA).map(placeOf);
  const remove = places.flatMap(({ category, compound, key }) =>
    key === REMOVED ? pathOf(category, compound) : [],
  );

  for (const category of new Set(places.map((place) => place.category))) {
    const isSaved = (compound: string) => cells.get(addressOf(category, compound, PRESENCE)) === true;
    const touchedIn = (compound: string) =>
      places.flatMap((at) =>
        at.category === category && at.compound === compound && at.key !== REMOVED ? at.key : [],
      );
    const { extra_dilution, skip_coa: _apart, ...info } = keysAt(cells, category, "");
    const compounds: Sent[] = [];
    let hasRows = false;

    for (const name of compoundsIn(cells, category)) {
      const touched = touchedIn(name);
      if (touched.length === 0) {
        hasRows ||= isSaved(name);
        continue;
      }
      const keys = keysAt(cells, category, name);
      const isBlank = Object.keys(keys).length === 0 || isUntested(String(keys.value ?? ""));
      // A merge cannot take a result away from its row, so the row goes and the rest of it comes anew.
      const stays = isSaved(name) && !isBlank && (keys.value !== undefined || !touched.includes("value"));
      if (isSaved(name) && !stays) remove.push(pathOf(category, name));
      if (isBlank) continue;
      hasRows = true;
      const row = readKeys(sheet, category, name, stays ? newsOf(keys, touched) : keys, complaints);
      compounds.push({ name, ...(stays && cleared(touched.filter((key) => key !== "value"))), ...row });
    }

    if (!hasRows && Object.keys(info).every((key) => UNIT_FIELDS.includes(key))) {
      if (isSaved("")) remove.push(category);
      continue;
    }
    const touched = touchedIn("").filter((key) => key !== "extra_dilution");
    const fields = isSaved("")
      ? { ...cleared(touched), ...pick(info, (key) => key === "input_units" || touched.includes(key)) }
      : info;
    // Without results, a dilution would be taken for a correction of all the saved ones.
    const dilutes =
      extra_dilution !== undefined && compounds.some((row) => "value" in row || "finding" in row);
    categories[category] = { info_fields: { ...fields, ...(dilutes && { extra_dilution }) }, compounds };
  }
  const test_results = { categories, ...(cells.get(SKIP_COA) === true && { skip_coa: true as const }) };
  return { patch: { test_results, remove }, complaints };
}

export function pathOf(category: string, compound: string | null): string {
  return compound ? `${category}.${compound}` : category;
}

/** The server keeps only a row's limits for a new result, so that brings all else that the row shows. */
function newsOf(keys: Keys, touched: readonly string[]): Keys {
  const isNewFigure = touched.includes("value");
  return pick(keys, (key) => touched.includes(key) || (isNewFigure && !COMPOUND_KEYS.get(key)?.criterion));
}

function readKeys(
  { cells, ratios }: Sheet,
  category: CategoryName,
  name: string,
  keys: Keys,
  complaints: Map<string, string>,
): Keys {
  const info = keysAt(cells, category, "");
  const row = readRow(keys, info, (key, why) => complaints.set(addressOf(category, name, key), why));
  for (const key of Object.keys(keys)) {
    const address = addressOf(category, name, key);
    const ratio = ratios.get(address);
    if (ratio === undefined) continue;
    // Rounding could move it across a limit. Like any unreadable cell, it is left for the server to refuse.
    row[key] = ratio;
    complaints.set(
      address,
      `${keys[key]} is rounded, since it was saved in another unit. Set “Entered in” to that unit, or type it anew.`,
    );
  }
  return row;
}

function pick(keys: Keys, test: (key: string) => boolean): Keys {
  return Object.fromEntries(Object.entries(keys).filter(([key]) => test(key)));
}

function cleared(keys: readonly string[]): Sent {
  return Object.fromEntries(keys.map((key) => [key, null]));
}
