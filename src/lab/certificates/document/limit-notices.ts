import { BUILT_IN_CATALOG } from "../../../rules/catalog/catalog.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { AssayCategory } from "../../../rules/catalog/category-names.ts";
import {
  assaysIn,
  CONTAMINANTS,
  distinctRows,
  foundWithoutLimit,
  hasLimits,
} from "../../../rules/results/assays.ts";
import { PORTIONS } from "../../../rules/results/compound-keys.ts";
import type { CategoryResult, Results } from "../../../rules/results/lab-data.ts";
import { foundWithNoLimit } from "../../../rules/results/reasons.ts";
import { listed } from "../../../rules/results/remarks.ts";
import { COMPLETED, PASSED } from "../../../rules/results/statuses.ts";
import type { Notice } from "./certificate.ts";
import { infoText, present, unitSymbol } from "./wording.ts";

export const LENIENT_MARK = "§";

/** A notice of what the verdict does not cover because there was no limit. */
export function notAssessed(results: Results): Notice | null {
  const assays = assaysIn(results).filter(([, assay]) => assay.compounds.length > 0);
  // A finding of pass or fail is an assessment, though it has no limit.
  const unlimited = assays.filter(
    ([, assay]) => !hasLimits(assay) && distinctRows(assay).every((row) => row.status === COMPLETED),
  );
  const titles = (declared: boolean) =>
    unlimited
      .filter(([, assay]) => (assay.status !== COMPLETED) === declared)
      // Nobody expects a verdict on potency or terpenes.
      .filter(([category]) => declared || CONTAMINANTS.includes(category))
      .map(([category]) => CATEGORIES[category].title)
      .join(", ");
  const found = present(
    assays.map(([category, assay]) => labsOwnVerdict(category, assay, results.status_reasons ?? [])),
  );
  const lines = present([
    titles(false) && `No limits, so not assessed: ${titles(false)}.`,
    titles(true) && `No limits, so the verdict is the lab's own: ${titles(true)}.`,
    ...found,
  ]);
  return lines.length > 0
    ? { title: "Not assessed", lines, tone: found.length > 0 ? "caution" : "neutral" }
    : null;
}

/** Where the lab passed it all the same. Otherwise it is among the reasons why the sample is not a pass. */
function labsOwnVerdict(
  category: AssayCategory,
  assay: CategoryResult,
  reasons: readonly string[],
): string | null {
  const names = foundWithoutLimit(category, assay, BUILT_IN_CATALOG).flatMap((row) =>
    row.undecided ? [] : row.display_name,
  );
  const found = foundWithNoLimit(CATEGORIES[category].title, names);
  if (names.length === 0 || reasons.includes(found)) return null;
  return assay.info_fields.status !== undefined && assay.status === PASSED
    ? `${found} Its Pass is the lab's own verdict.`
    : found;
}

export function lenientLimits(results: Results): Notice | null {
  const lines = assaysIn(results).flatMap(([category, assay]) => {
    const unitsOf = (key: string) =>
      PORTIONS.find(({ limit }) => limit === key)?.units ?? unitSymbol(infoText(assay, "input_units") ?? "");
    const rows = distinctRows(assay).flatMap(({ display_name, overridden_limits = {} }) =>
      Object.entries(overridden_limits).map(
        ([key, figure]) => `${display_name} (the set has ${figure} ${unitsOf(key)})`,
      ),
    );
    if (rows.length === 0) return [];
    return `${CATEGORIES[category].title}: the lab used a more lenient limit than the limit set's for ${listed(rows)}.`;
  });
  return lines.length > 0 ? { title: `${LENIENT_MARK} More lenient limits`, lines, tone: "caution" } : null;
}
