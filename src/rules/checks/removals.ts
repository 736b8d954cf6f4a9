import { CATEGORIES } from "../catalog/categories.ts";
import { TEST_TYPES } from "../catalog/test-types.ts";
import { hasOwnLimit, rowsIn } from "../results/assays.ts";
import { union } from "../results/figures/figure-set.ts";
import { listed } from "../results/remarks.ts";
import type { CheckFacts, Problem } from "./facts.ts";

export function testsRemoved({ removedTests }: CheckFacts): Problem[] {
  return TEST_TYPES.filter(({ id }) => removedTests.includes(id)).map(({ name, category }) => ({
    category,
    message: `${name} was taken off the order after its results came, so its package's limits no longer apply.`,
  }));
}

export function resultsWithdrawn({ withdrawn, results, orderedCategories, catalog }: CheckFacts): Problem[] {
  return union(withdrawn.map(({ category }) => category)).flatMap((category) => {
    const assay = results?.categories[category];
    // An ordered test with no results rules a Pass out by itself.
    if (!assay && orderedCategories.some((ordered) => ordered === category)) return [];
    const rows = assay ? rowsIn(assay) : [];
    const lacking = withdrawn.flatMap(({ category: own, name, hadCriterion }) => {
      if (own !== category) return [];
      const title = catalog.find(name)?.displayName ?? name;
      // A total or a group is worked out again from its parts, but its limit is not.
      const row = rows.find((each) => each.name === name);
      if (!row) return title;
      return hadCriterion && !hasOwnLimit(row) ? `the limit on ${title}` : [];
    });
    const message = `${CATEGORIES[category].title} lacks ${listed(lacking)} since the withdrawal. Enter new results, or bring the withdrawn ones back.`;
    return lacking.length > 0 ? { category, message } : [];
  });
}
