import { assaysIn, rowsIn, severityOf, showsPass, verdictOf } from "../results/assays.ts";
import type { CategoryResult, Results } from "../results/lab-data.ts";
import { listed } from "../results/remarks.ts";
import { FAILED, PASSED } from "../results/statuses.ts";
import type { CheckFacts, Details, Lift, Problem, ReplicateLift } from "./facts.ts";

/**
 * The lift in a change of details, if it is one. It is none for the lab to fill in what was empty, whereas a client
 * who does that chooses the verdict.
 */
export function liftBetween(
  earlier: { details: Details; results: Results },
  later: { details: Details; results: Results },
  byClient: boolean,
): Lift | null {
  const changed = Object.entries(earlier.details).filter(
    ([name, value]) => value !== later.details[name] && (value !== null || byClient),
  );
  if (changed.length === 0) return null;
  const improved = improvedBetween(earlier.results, later.results);
  return improved.length > 0 ? { before: Object.fromEntries(changed), improved } : null;
}

export function improvedBetween(earlier: Results, later: Results): Lift["improved"] {
  const assays = assaysIn(earlier).flatMap(([category, before]) => {
    const after = later.categories[category];
    return after && isImproved(before, after) ? category : [];
  });
  return earlier.status !== PASSED && later.status === PASSED ? [...assays, null] : assays;
}

/** A failure counts even if it only became undecided, since a second edit could finish the job. */
function isImproved(before: CategoryResult, after: CategoryResult): boolean {
  const [then, now] = [before, after].map(verdictOf);
  if (then !== now && (then === FAILED || now === PASSED)) return true;
  const rows = new Map(rowsIn(after).map((row) => [row.name, row]));
  return rowsIn(before).some((row) => severityOf(row) > severityOf(rows.get(row.name)));
}

export function verdictLifted({ lifts, results }: CheckFacts): Problem[] {
  return lifts.flatMap((lift) => {
    const passing = lift.improved.find((category) => category && showsPass(results?.categories[category]));
    if (results?.status !== PASSED && !passing) return [];
    return {
      category: results?.status === PASSED ? null : (passing ?? null),
      message: describeLift(lift),
    };
  });
}

function describeLift(lift: Lift | ReplicateLift): string {
  if ("dropped" in lift)
    return `These results pass only because they are no longer compared with field replicate ${listed(lift.dropped)}.`;
  const was = Object.entries(lift.before).map(
    ([name, value]) => `${name} (${value === null ? "which was empty" : `from ${value}`})`,
  );
  return `These results did not pass until a change to the sample's ${listed(was)}.`;
}
