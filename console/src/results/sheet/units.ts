import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { CategoryName } from "../../../../src/rules/catalog/category-names.ts";
import type { Unit } from "../../../../src/rules/catalog/units.ts";
import { COMPOUND_KEYS } from "../../../../src/rules/results/compound-keys.ts";
import type { Counts } from "../../../../src/rules/results/figures/figure-set.ts";
import { isRatio, textIn } from "../../../../src/rules/results/figures/keys.ts";
import { parseDecimal } from "../../../../src/rules/results/fraction.ts";
import { digitsFor } from "../../../../src/rules/results/reading/apply-format.ts";
import { factorsOf } from "../../../../src/rules/results/reading/scale.ts";
import type { Keys } from "./cells.ts";
import { addressOf, type Cells, categoriesIn, type Edit, keysAt, placesIn, textAt } from "./cells.ts";

const FIXED_UNITS = new Map([
  ["limit_per_serving", "mg"],
  ["limit_per_container", "mg"],
  ["label_tolerance", "%"],
]);

/** The unit in which the server reads a column, given the assay's info fields. Empty if it has none. */
export function unitOfColumn(key: string, { input_units, report_units }: Keys): string {
  if (key === "label_claim") return String(report_units ?? "");
  return COMPOUND_KEYS.get(key)?.inInputUnits ? String(input_units ?? "") : (FIXED_UNITS.get(key) ?? "");
}

/** Sets the unit that is reported in, and the digits that an import would give it, unless the lab chose its own. */
export function reportUnitEdits(cells: Cells, category: CategoryName, unit: string): Edit[] {
  const at = (key: string): string => addressOf(category, "", key);
  function usualDigits(text: string): string {
    const known = CATEGORIES[category].units.find((each) => each === text);
    return String((known && category !== "general" && digitsFor(category, known).digits) || "");
  }
  const digits = textAt(cells, at("digits"));
  const isChosen = digits !== "" && digits !== usualDigits(textAt(cells, at("report_units")));
  const edit: Edit = [at("report_units"), unit];
  if (isChosen || textAt(cells, at("digits_method")) || digits === usualDigits(unit)) return [edit];
  return [edit, [at("digits"), usualDigits(unit)]];
}

/** The saved cells, converted exactly to the units that `shown` has. One that cannot be names its own unit. */
export function inEnteredUnits(saved: Cells, shown: Cells, counts: Counts): Cells {
  const converted = new Map(saved);
  for (const category of categoriesIn(saved)) {
    const [before, now] = [keysAt(saved, category, ""), keysAt(shown, category, "")];
    const factors = factorsOf(now, counts);
    for (const { compound, key } of placesIn(saved, category)) {
      const [from, to] = [unitOfColumn(key, before), unitOfColumn(key, now)];
      const address = addressOf(category, compound, key);
      const text = textAt(saved, address);
      if (from === to || !(parseDecimal(text) || isRatio(key, text))) continue;
      converted.set(address, textIn(text, from as Unit, to as Unit, factors) ?? `${text} ${from}`);
    }
  }
  return converted;
}
