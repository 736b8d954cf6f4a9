import { CATEGORIES } from "../../catalog/categories.ts";
import type { CategoryName } from "../../catalog/category-names.ts";
import { type CategoryResult, FAILED, PASSED } from "../../results/lab-data.ts";
import type { Blocker, TrackerTest } from "./report-schema.ts";
import { categoriesOf, type ReportSource, rowsOf } from "./report-source.ts";

const CHECKS: [Blocker["code"], applies: (source: ReportSource) => boolean, message: string][] = [
  ["no_regulator", ({ lab }) => !lab.regulator, "The lab has no regulator. Set one in its profile."],
  [
    "no_license_number",
    ({ lab }) => !lab.license_number,
    "The lab has no license_number. Set one in its profile.",
  ],
  [
    "no_regulator_sample_id",
    ({ snapshot }) => !snapshot.sample.regulator_sample_id,
    "The sample has no regulator_sample_id, which can only be given when it is ordered.",
  ],
  ["not_published", ({ snapshot }) => snapshot.version === null, "These results are a draft. Publish them."],
  [
    "no_results",
    ({ results }) => categoriesOf(results).every(([, result]) => rowsOf(result).length === 0),
    "There are no results to file. Submit them.",
  ],
];

/** Everything that would stop a filing. */
export function blockersOf(source: ReportSource, tests: readonly TrackerTest[]): Blocker[] {
  const { snapshot, results, sentVersions } = source;
  const missing = snapshot.test_types.filter(
    ({ category }) => !results?.categories[category]?.compounds.length,
  );
  return [
    ...CHECKS.filter(([, applies]) => applies(source)).map(([code, , message]) => ({ code, message })),
    ...missing.map(({ name }) => blocker("missing_test", `${name} was ordered and has no results.`)),
    ...categoriesOf(results).flatMap(([name, result]) => verdictBlockers(name, result, tests)),
    ...sentVersions.map((version) =>
      blocker(
        "earlier_version_sent",
        `Version ${version} was already sent, or is on its way. File this one as a correction of it.`,
      ),
    ),
  ];
}

function verdictBlockers(
  category: CategoryName,
  result: CategoryResult,
  tests: readonly TrackerTest[],
): Blocker[] {
  const { title } = CATEGORIES[category];
  const declaredPass =
    result.status === PASSED || tests.some((one) => one.test === category && one.status === PASSED);
  return rowsOf(result).flatMap(({ display_name, status, undecided }) => {
    if (status === FAILED) {
      return declaredPass
        ? blocker("status_conflict", `${title} is marked as passed, but ${display_name} fails.`)
        : [];
    }
    return undecided ? blocker("undecided_result", `${title}, ${display_name}: ${undecided}`) : [];
  });
}

function blocker(code: Blocker["code"], message: string): Blocker {
  return { code, message };
}
