import type { Cells } from "../../console/src/results/sheet/cells.ts";
import { patchOf } from "../../console/src/results/sheet/patch.ts";
import { type Setting, type Sheet, sheetOf } from "../../console/src/results/sheet/sheet.ts";
import { BUILT_IN_CATALOG as catalog } from "../../src/rules/catalog/catalog.ts";

export const NONE: Cells = new Map();
export const SETTING: Setting = {
  catalog,
  panel: [],
  formats: [],
  ordered: ["metals"],
  counts: { units_per_serving: null, servings_per_container: null },
  reruns: new Map(),
};

export const typed = (edits: Record<string, string | boolean>): Cells =>
  new Map(Object.entries(edits).map(([place, text]) => [`metals|${place}`, text]));
export const sheet = (edits: Cells, over = NONE, setting: Partial<Setting> = {}) =>
  sheetOf(over, edits, { ...SETTING, ...setting });
export const metals = (of: Sheet) => patchOf(of).patch.test_results.categories.metals;
