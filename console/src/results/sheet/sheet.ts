import type { CategoryName } from "../../../../src/rules/catalog/category-names.ts";
import type { Catalog } from "../../../../src/rules/catalog/compound.ts";
import { COMPOUND_KEYS } from "../../../../src/rules/results/compound-keys.ts";
import type { Counts } from "../../../../src/rules/results/figures/figure-set.ts";
import { isRatio, numberOf } from "../../../../src/rules/results/figures/keys.ts";
import { formatOf } from "../../../../src/rules/results/report-format.ts";
import type { ReportFormat } from "../../../../src/rules/results/report-format-schema.ts";
import { toEcho } from "../../../../src/rules/results/rounding.ts";
import { type Panel, withCategory } from "./blank-rows.ts";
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
  withEdits,
} from "./cells.ts";
import { inEnteredUnits } from "./units.ts";

/** The names of the batch that a saved result is from, if any, and of the one that its sample is in now. */
export interface Rerun {
  from: string | undefined;
  to: string;
}

/** What the grid knows of the sample besides its results. */
export interface Setting {
  catalog: Catalog;
  panel: Panel;
  formats: readonly ReportFormat[];
  ordered: readonly CategoryName[];
  counts: Counts;
  /** By the address of each saved result that is not from its sample's present batch. */
  reruns: ReadonlyMap<string, Rerun>;
}

/** The saved results with an analyst's edits laid over them. */
export interface Sheet {
  /** Only what was touched. Its figures are in the units that the grid shows. */
  edits: Cells;
  /** What the grid shows. */
  cells: Cells;
  /** The addresses of the edits that there is a point in saving. */
  changes: string[];
  /** Those of the setting's that are in the grid. */
  reruns: Setting["reruns"];
  /** The exact ratio of each cell that is shown rounded. */
  ratios: Cells;
}

export function sheetOf(saved: Cells, edits: Cells, setting: Setting): Sheet {
  const listed = withBlankRows(saved, edits, setting);
  const reruns = new Map([...setting.reruns].filter(([address]) => listed.has(address)));
  const typed = [...edits].filter(([address, edit]) => {
    const { key } = placeOf(address);
    return key !== PRESENCE && key !== REMOVED && !(key === "value" && edit === CONFIRMED);
  });
  const changes = [...edits.keys()].filter((address) => {
    const { category, compound, key } = placeOf(address);
    if (key === REMOVED) return saved.has(addressOf(category, compound, PRESENCE));
    if (key === "value" && edits.get(address) === CONFIRMED) return reruns.has(address);
    if (key === PRESENCE || key === "input_units") return false;
    return (textAt(edits, address) + textAt(listed, address)).trim() !== "";
  });

  /** Whether a saved cell describes a measurement that a new one is taking the place of. */
  function isOutdated(address: string): boolean {
    const { category, compound, key } = placeOf(address);
    const result = addressOf(category, compound, "value");
    if (!changes.includes(result)) return false;
    if (key === "extra_dilution" && textAt(edits, addressOf(category, "", key)).trim()) return true;
    return reruns.has(result) && edits.get(result) !== CONFIRMED && describesRun(key);
  }

  const cells = new Map(inEnteredUnits(listed, withEdits(listed, typed), setting.counts));
  const ratios = new Map<string, string>();
  for (const [address, value] of cells) {
    if (isOutdated(address)) cells.set(address, "");
    else if (isRatio(placeOf(address).key, value)) {
      ratios.set(address, String(value));
      cells.set(address, toEcho(numberOf(value)));
    }
  }
  for (const [address] of typed) ratios.delete(address);
  return { edits, cells: withEdits(cells, typed), changes, reruns, ratios };
}

/** Limits, and whether the lab is accredited for an analyte, hold for any run. */
function describesRun(key: string): boolean {
  const rule = COMPOUND_KEYS.get(key);
  return rule !== undefined && !rule.criterion && key !== "accredited";
}

/** The saved cells that have not been removed, with a place for each assay and row that is expected or added. */
function withBlankRows(saved: Cells, edits: Cells, { ordered, panel, formats, catalog }: Setting): Cells {
  const removals = [...edits.keys()].filter((address) => placeOf(address).key === REMOVED);
  const others = new Map([...edits].filter(([address]) => !removals.includes(address)));
  const isLeft = (address: string) => !removals.some((removal) => isWithin(address, removal));

  const cells = new Map([...saved].filter(([address]) => isLeft(address)));
  for (const { category, compound } of [...others.keys()].map(placeOf)) {
    const row = addressOf(category, compound, PRESENCE);
    if (compound && !cells.has(row)) cells.set(row, false);
  }
  const expected = ordered.filter((category) => isLeft(addressOf(category, "", PRESENCE)));
  const opened = [
    ...new Set([...expected, ...categoriesIn(cells), ...categoriesIn(others), "general" as const]),
  ].reduce(
    (so: Cells, category) => withCategory(so, category, panel, formatOf(category, formats), catalog),
    cells,
  );
  return new Map(
    [...opened].filter(([address]) => {
      const { category, compound } = placeOf(address);
      return cells.has(address) || !compound || !edits.has(addressOf(category, compound, REMOVED));
    }),
  );
}

/** The edits that keep each touched assay in the unit that it is being entered in, whatever is saved next. */
export function enteredUnits({ edits, cells }: Sheet): Cells {
  const addresses = categoriesIn(edits).map((category) => addressOf(category, "", "input_units"));
  return new Map([...cells].filter(([address]) => addresses.includes(address)));
}
