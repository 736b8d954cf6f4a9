import type { CategoryName } from "../catalog/category-names.ts";
import { TRACKER_FIELDS } from "../catalog/tracker-fields.ts";
import { CONTAMINANTS, rowsIn, verdictOf } from "../results/assays.ts";
import { trackerFields } from "../results/judging/replicates.ts";
import type { Results } from "../results/lab-data.ts";
import { FAILED, PASSED } from "../results/statuses.ts";
import type { Problem, ResultFacts } from "./facts.ts";

type Facts = Pick<ResultFacts, "results" | "regulator">;

interface TrackerStatus {
  name: string;
  test: string;
  category: CategoryName;
}

/** The `tracker_*_status` fields of the lab's state that give this verdict. */
export function trackersSaying(status: number, { results, regulator }: Facts): TrackerStatus[] {
  return Object.values(results?.categories ?? {}).flatMap(({ info_fields }) =>
    Object.entries(info_fields).flatMap(([name, value]) => {
      const field = TRACKER_FIELDS.get(name);
      return field?.state === regulator && field.suffix === "status" && Number(value) === status ? field : [];
    }),
  );
}

export function trackerConflict(facts: Facts): Problem[] {
  return (facts.results?.status === PASSED ? trackersSaying(FAILED, facts) : []).map(
    ({ name, category }) => ({
      category,
      message: `${name} tells the state that the sample failed, but it passes.`,
    }),
  );
}

export function trackerUnproven(facts: Facts): Problem[] {
  const failures = trackersSaying(FAILED, facts);
  return trackersSaying(PASSED, facts).flatMap((field) => {
    const { name, category } = field;
    const found = facts.results ? statusesBehind(field, facts.results, failures) : [];
    if (found.length > 0 && !found.includes(FAILED)) return [];
    return {
      category,
      message: `${name} is a pass, but its test ${found.length > 0 ? "failed" : "has no result"}.`,
    };
  });
}

/** The statuses of what a field speaks of: a lot's agreement, one figure, an assay, or every contaminant. */
function statusesBehind(
  { name, test, category }: TrackerStatus,
  { categories, replicates = [] }: Results,
  failures: readonly TrackerStatus[],
): unknown[] {
  const assays = (category === "general" ? CONTAMINANTS : [category])
    .flatMap((each) => categories[each] ?? [])
    .filter(({ compounds }) => compounds.length > 0);
  // A lab may compare its replicates outside Assay.
  if (/_(rpd|rsd)$/.test(test)) return [trackerFields(replicates)[name] ?? PASSED];
  const [, compound, per] = /^(d9_thc|total_[a-z]+)(?:_mg_(\w+))?$/.exec(test) ?? [];
  if (compound) {
    const rows = assays.flatMap(rowsIn).filter((row) => row.name.replace(/_dry$/, "") === compound);
    return rows.map(
      (row) => ((per && (per === "serving" ? row.per_serving : row.per_container)) || row).status,
    );
  }
  // A field for an unnamed part of an assay may pass, where another one tells of the failure.
  const isWhole = [category, "potency", "contaminants"].includes(test);
  const isTold = !isWhole && failures.some((other) => other.category === category);
  return assays.map((assay) => (isTold ? PASSED : verdictOf(assay)));
}
