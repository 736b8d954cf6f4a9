import { CATEGORIES } from "../catalog/categories.ts";
import { ASSAY_CATEGORIES, type CategoryName } from "../catalog/category-names.ts";
import { assaysIn, foundWithoutLimit } from "../results/assays.ts";
import { changedVerdicts } from "../results/compare.ts";
import { foundWithNoLimit, orderedWithNoResults, requiredWithNoResult } from "../results/reasons.ts";
import { listed, quote, type WARNINGS } from "../results/remarks.ts";
import { COMPLETED, FAILED, PASSED, STATUS_WORDS } from "../results/statuses.ts";
import type { CheckFacts, Problem, ResultFacts } from "./facts.ts";

type Judged = Pick<ResultFacts, "results" | "warnings">;

/** A check that is open wherever judging the results gave this warning. */
export function warned(code: keyof typeof WARNINGS): (facts: Judged) => Problem[] {
  return ({ warnings }) =>
    warnings
      .filter((warning) => warning.code === code)
      .map(({ message, error_category, error_compound }) => ({
        message,
        category: error_category as CategoryName | null,
        compounds: error_compound ? [error_compound] : undefined,
      }));
}

export function notApproved({ unapproved }: CheckFacts): Problem[] {
  return unapproved.map((category) => ({
    category,
    message: `${CATEGORIES[category].title} has not been approved.`,
  }));
}

/** `hidesFailure`: where results without a verdict would now fail, or else in every other case. */
export function limitsChanged(hidesFailure: boolean): (facts: CheckFacts) => Problem[] {
  return (facts) =>
    (facts.results?.status === COMPLETED && facts.byTodaysRules?.results.status === FAILED) === hidesFailure
      ? [...changesByTodaysRules(facts), ...newDoubts(facts)]
      : [];
}

export function formatChanged({ results, byTodaysRules }: CheckFacts): Problem[] {
  const [then, now] = [results, byTodaysRules?.results].map((each) =>
    JSON.stringify(
      each?.report_formats?.map(({ id, version, assays }) => [id, version, Object.keys(assays)]),
    ),
  );
  if (!byTodaysRules || then === now) return [];
  return [
    {
      category: null,
      message: "The report format has changed since these results were judged. Judge them again to use it.",
    },
  ];
}

function changesByTodaysRules({ results, byTodaysRules }: CheckFacts): Problem[] {
  if (!byTodaysRules) return [];
  const changes = changedVerdicts(results, byTodaysRules.results);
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

/** A Pass can outlast a stricter limit, but only by a submitted limit or by the THCs that a formula leaves out. */
function newDoubts({ results, warnings, byTodaysRules }: CheckFacts): Problem[] {
  if (!byTodaysRules) return [];
  const known = doubtsIn({ results, warnings }).map(({ message }) => message);
  return doubtsIn(byTodaysRules)
    .filter(({ message }) => !known.includes(message))
    .map(({ category, message }) => ({ category, message: `By today's limits and settings, ${message}` }));
}

function doubtsIn(judged: Judged): Problem[] {
  return [
    ...warned("limit_overridden")(judged),
    ...warned("other_thc")(judged),
    ...assaysIn(judged.results).flatMap(([category, { left_out }]) =>
      left_out ? { category, message: left_out } : [],
    ),
  ];
}

/** `byLab`: those in the assays that the lab passed on its own word, or else those in the others. */
export function noLimits(byLab: boolean): (facts: ResultFacts) => Problem[] {
  return ({ results, catalog }) =>
    assaysIn(results).flatMap(([category, assay]) => {
      if ((Number(assay.info_fields.status) === PASSED) !== byLab) return [];
      // Only an earlier release, which marked no exemptions, passed these unasked. `new_rules` tells of the others.
      if (results?.status === PASSED && !byLab) return [];
      const found = foundWithoutLimit(category, assay, catalog);
      if (found.length === 0) return [];
      const message = foundWithNoLimit(
        CATEGORIES[category].title,
        found.map((row) => row.display_name),
      );
      return { category, message, compounds: found.map(({ name }) => name) };
    });
}

export function staleCoa({ staleUpload }: CheckFacts): Problem[] {
  if (!staleUpload) return [];
  const { filename, changed, isDraft } = staleUpload;
  const what = changed === "results" ? "The results" : "The sample's client or details";
  const remedy = isDraft ? "Upload it again, or remove it." : "Upload a new one.";
  return [{ category: null, message: `${what} changed after ${filename} was uploaded. ${remedy}` }];
}

function untested({ results, orderedCategories }: ResultFacts) {
  return ASSAY_CATEGORIES.filter(
    (name) => orderedCategories.includes(name) && !results?.categories[name]?.compounds.length,
  );
}

export function missingTests(facts: ResultFacts): Problem[] {
  return untested(facts).map((category) => ({
    category,
    message: orderedWithNoResults(CATEGORIES[category].title),
    compounds: "all",
  }));
}

export function missingCompounds(facts: ResultFacts): Problem[] {
  const lacking = facts.warnings.filter(({ code }) => code === "missing_compound");
  return ASSAY_CATEGORIES.flatMap((category) => {
    const compounds = lacking.flatMap(
      (each) => (each.error_category === category && each.error_compound) || [],
    );
    if (compounds.length === 0 || untested(facts).includes(category)) return [];
    const names = compounds.map((name) => facts.catalog.find(name)?.displayName ?? name);
    return { category, compounds, message: requiredWithNoResult(CATEGORIES[category].title, names) };
  });
}

export function unknownReference({ unknownRetest }: CheckFacts): Problem[] {
  if (unknownRetest === null) return [];
  const message = `The results name ${quote(unknownRetest)} as the sample that was retested, and the lab has no such sample.`;
  return [{ category: "general", message }];
}
