import { CATEGORIES } from "../catalog/categories.ts";
import { TEST_TYPES } from "../catalog/test-types.ts";
import { listed } from "../results/remarks.ts";
import type { CheckFacts, Problem } from "./facts.ts";

export function testsRemoved({ removedTests }: CheckFacts): Problem[] {
  return TEST_TYPES.filter(({ id }) => removedTests.includes(id)).map(({ name, category }) => ({
    category,
    message: `${name} was taken off the order after its results came, so its package's limits no longer apply.`,
  }));
}

export function resultsWithdrawn({ withdrawn, catalog }: CheckFacts): Problem[] {
  return withdrawn.flatMap(({ category, compounds }) => {
    // A total is worked out again from its parts.
    const names = compounds
      .flatMap((name) => catalog.find(name) ?? [])
      .flatMap(({ total, displayName }) => (total ? [] : displayName));
    const message = `${CATEGORIES[category].title} lacks ${listed(names)} since the withdrawal. Enter new results, or bring the withdrawn ones back.`;
    return names.length > 0 ? { category, message } : [];
  });
}
