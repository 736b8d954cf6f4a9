import { CATEGORIES, isCategoryName } from "../catalog/categories.ts";
import { COMPOUND_KEYS } from "./compound-keys.ts";
import type { Results, TotalResult } from "./lab-data.ts";

const COMPUTED_KEYS: readonly (keyof TotalResult)[] = [
  "name",
  "display_name",
  "formula",
  "parts",
  "untested",
  "status",
  "undecided",
  "from_limit_set",
  "overridden_limits",
  "uncertainty_percent",
  "uncertainty_from",
  "decision_rule",
  "moisture_percent",
  "report",
  "secondary_report",
  "dry_report",
  "dry_secondary_report",
  "per_unit",
  "per_serving",
  "per_container",
  "label",
];

const ROW_KEYS = new Set<string>([
  ...COMPUTED_KEYS,
  ...[...COMPOUND_KEYS].flatMap(([key, { labOnly }]) => (labOnly ? [] : key)),
]);

/** The results without QC ids, `tracker_*` fields and `regulatornotes`. A key that no table lists stays out. */
export function clientResults({
  status,
  status_reasons,
  limit_sets,
  report_formats,
  sample_counts,
  categories,
}: Results): Results {
  const visible: Results["categories"] = {};
  for (const [name, category] of Object.entries(categories)) {
    if (!isCategoryName(name)) continue;
    const { fields } = CATEGORIES[name];
    visible[name] = {
      status: category.status,
      ...(category.verdict && { verdict: category.verdict }),
      ...(category.dry_basis && { dry_basis: category.dry_basis }),
      ...(category.left_out && { left_out: category.left_out }),
      info_fields: pick(category.info_fields, (key) => fields.has(key) && !fields.get(key)?.labOnly),
      compounds: category.compounds.map((row) => pick(row, (key) => ROW_KEYS.has(key))),
      totals: category.totals.map((row) => pick(row, (key) => ROW_KEYS.has(key))),
    };
  }
  return {
    status,
    ...(status_reasons && { status_reasons }),
    ...(limit_sets && { limit_sets }),
    ...(report_formats && { report_formats }),
    ...(sample_counts && { sample_counts }),
    categories: visible,
  };
}

function pick<T extends object>(record: T, isVisible: (key: string) => boolean): T {
  const picked: Partial<T> = {};
  for (const key in record) if (isVisible(key)) picked[key] = record[key];
  return picked as T;
}
