import { CATEGORIES } from "../../../../src/rules/catalog/categories.ts";
import type { CategoryName } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { LAYOUT_FIELDS } from "../../../../src/rules/results/report-format.ts";
import type { AssayFormat } from "../../../../src/rules/results/report-format-schema.ts";
import { addressOf, type Cells, compoundsIn, type Edit, PRESENCE, withEdits } from "./cells.ts";
import { reportUnitEdits } from "./units.ts";

/** The compounds that the sample's limit sets list. */
export type Panel = readonly { category: string; name: string; units: string }[];

// biome-ignore format: lists of names
const USUAL_ANALYTES: Partial<Record<CategoryName, readonly string[]>> = {
  cannabinoids: ["thca", "d9_thc", "d8_thc", "thcv", "cbda", "cbd", "cbdv", "cbga", "cbg", "cbn", "cbc"],
  terpenes: [
    "beta_myrcene", "limonene", "beta_caryophyllene", "alpha_pinene", "beta_pinene", "linalool",
    "alpha_humulene", "terpinolene", "alpha_bisabolol",
  ],
  metals: ["arsenic", "cadmium", "lead", "mercury"],
  microbials: ["salmonella", "shiga_toxin_ecoli", "aerobic_bacteria", "coliforms", "yeast_and_mold"],
  mycotoxins: ["b1", "b2", "g1", "g2", "ochratoxin_a"],
  moisture: ["percent_moisture"],
  foreign_matter: ["foreign_matter"],
};
const FEW_ENOUGH_TO_LIST = 3;

/**
 * Adds a category with its units and a blank row for each analyte that it is likely to need. If the category
 * is saved, it gets only the rows that the limit sets name.
 */
export function withCategory(
  cells: Cells,
  category: CategoryName,
  panel: Panel,
  format: AssayFormat,
  catalog: Catalog,
): Cells {
  const presence = addressOf(category, "", PRESENCE);
  if (category === "general") return cells.has(presence) ? cells : withEdits(cells, [[presence, false]]);

  const limited = panel.filter((entry) => entry.category === category);
  const measured = limited.map(({ name }) => name).filter((name) => !catalog.find(name)?.total);
  const all = catalog.inCategory(category).map(({ name }) => name);
  const usual = USUAL_ANALYTES[category] ?? (all.length <= FEW_ENOUGH_TO_LIST ? all : []);
  // Limits on potency name a compound or two, and never the whole assay.
  const names = [
    ...new Set(category === "cannabinoids" || measured.length === 0 ? [...usual, ...measured] : measured),
  ];
  const present = compoundsIn(cells, category);
  const isSaved = cells.has(presence);
  const wanted = names.filter((name) => !isSaved || measured.includes(name) || present.includes(name));
  // Rows stand in the order of their first cells. It must not depend on which were saved first, since a paste
  // without names goes by position.
  const listed = new Map([
    ...wanted.map((name): Edit => [addressOf(category, name, PRESENCE), false]),
    ...cells,
  ]);
  if (isSaved) return listed;

  const { units, defaults } = CATEGORIES[category];
  const shared = units.find((each) => limited.length > 0 && limited.every((entry) => entry.units === each));
  const opened = withEdits(listed, [
    [presence, false],
    [addressOf(category, "", "input_units"), shared ?? defaults.units],
  ]);
  return withEdits(opened, [
    ...reportUnitEdits(opened, category, format.report_units ?? shared ?? defaults.units),
    // Significant figures have nothing in common with the usual decimal places.
    ...(format.digits_method === "significant" ? [[addressOf(category, "", "digits"), ""] as Edit] : []),
    ...LAYOUT_FIELDS.flatMap((key): Edit[] =>
      format[key] === undefined ? [] : [[addressOf(category, "", key), String(format[key])]],
    ),
  ]);
}
