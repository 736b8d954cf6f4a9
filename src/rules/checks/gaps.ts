import { BUILT_IN_CATALOG } from "../catalog/catalog.ts";
import { CATEGORIES } from "../catalog/categories.ts";
import { ASSAY_CATEGORIES, type CategoryName } from "../catalog/category-names.ts";
import { assaysIn, foundWithoutLimit } from "../results/assays.ts";
import { changedVerdicts } from "../results/compare.ts";
import { listed, quote, type WARNINGS } from "../results/remarks.ts";
import { STATUS_WORDS } from "../results/statuses.ts";
import type { CheckFacts, Problem } from "./facts.ts";

/** A check that is open wherever judging the results gave this warning. */
export function warned(code: keyof typeof WARNINGS): (facts: CheckFacts) => Problem[] {
  return ({ warnings }) =>
    warnings
      .filter((warning) => warning.code === code)
      .map(({ message, error_category }) => ({ message, category: error_category as CategoryName | null }));
}

export function notApproved({ unapproved }: CheckFacts): Problem[] {
  return unapproved.map((category) => ({
    category,
    message: `${CATEGORIES[category].title} has not been approved.`,
  }));
}

export function limitsChanged({ results, byTodaysRules }: CheckFacts): Problem[] {
  if (!byTodaysRules) return [];
  const changes = changedVerdicts(results, byTodaysRules);
  const inAssays = changes.filter(({ category }) => category !== null);
  const groups = new Set((inAssays.length > 0 ? inAssays : changes).map(({ category }) => category));
  return [...groups].map((category) => {
    const own = changes.filter((change) => change.category === category);
    const rows = own.filter(({ display_name }) => display_name !== null);
    const whole = category ? CATEGORIES[category].title : "the sample";
    const verdicts = (rows.length > 0 ? rows : own).map(
      ({ display_name, to }) => `${display_name ?? whole} would be ${to ? STATUS_WORDS[to] : "left out"}`,
    );
    return { category, message: `By today's limits and settings, ${listed(verdicts)}.` };
  });
}

export function noLimits({ results, catalog }: CheckFacts): Problem[] {
  return assaysIn(results).flatMap(([category, assay]) => {
    const found = foundWithoutLimit(category, assay, catalog).map((row) => row.display_name);
    if (found.length === 0) return [];
    return {
      category,
      message: `${CATEGORIES[category].title} found ${listed(found)}, with no limit to judge by.`,
    };
  });
}

export function staleCoa({ staleUpload }: CheckFacts): Problem[] {
  if (!staleUpload) return [];
  const { filename, changed, isDraft } = staleUpload;
  const what = changed === "results" ? "The results" : "The sample's client or details";
  const remedy = isDraft ? "Upload it again, or remove it." : "Upload a new one.";
  return [{ category: null, message: `${what} changed after ${filename} was uploaded. ${remedy}` }];
}

export function missingResults({ results, orderedCategories, warnings }: CheckFacts): Problem[] {
  const lacking = warnings.filter(({ code }) => code === "missing_compound");
  return ASSAY_CATEGORIES.flatMap((category) => {
    const { title } = CATEGORIES[category];
    if (orderedCategories.includes(category) && !results?.categories[category]?.compounds.length) {
      return { category, message: `${title} was ordered and has no results.` };
    }
    const names = lacking
      .filter(({ error_category }) => error_category === category)
      .map(({ error_compound: name = "" }) => BUILT_IN_CATALOG.find(name)?.displayName ?? name);
    if (names.length === 0) return [];
    return {
      category,
      message: `${title} has no result for ${listed(names)}, which its limit set requires.`,
    };
  });
}

export function unknownReference({ unknownRetest }: CheckFacts): Problem[] {
  if (unknownRetest === null) return [];
  const message = `The results name ${quote(unknownRetest)} as the sample that was retested, and the lab has no such sample.`;
  return [{ category: "general", message }];
}
