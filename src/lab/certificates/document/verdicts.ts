import type { AssayCategory } from "../../../rules/catalog/category-names.ts";
import { assaysIn } from "../../../rules/results/assays.ts";
import type { CategoryResult, CompoundResult, Results, Status } from "../../../rules/results/lab-data.ts";
import { assayWord, overruledFailures, sampleWord } from "../../../rules/results/shown.ts";
import { COMPLETED, FAILED, PASSED, STATUS_WORDS } from "../../../rules/results/statuses.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { Verdict } from "./certificate.ts";

export const VERDICTS: Record<Status, Verdict> = {
  [PASSED]: { label: STATUS_WORDS[PASSED], tone: "pass" },
  [FAILED]: { label: STATUS_WORDS[FAILED], tone: "fail" },
  [COMPLETED]: { label: STATUS_WORDS[COMPLETED], tone: "neutral" },
};

export const UNDECIDED: Verdict = { label: "Undecided", tone: "caution" };
export const PENDING: Verdict = { label: "Pending", tone: "neutral" };
export const NO_RESULTS: Verdict = { label: "No results", tone: "caution" };

/** Null for a result that has nothing to be judged against. */
export function rowVerdict(row: Pick<CompoundResult, "status" | "undecided">): Verdict | null {
  if (row.status !== COMPLETED) return VERDICTS[row.status];
  return row.undecided === undefined ? null : UNDECIDED;
}

/** Any word but those of the three statuses calls for a second look. */
function verdictNamed(label: string): Verdict {
  return Object.values(VERDICTS).find((verdict) => verdict.label === label) ?? { label, tone: "caution" };
}

export function assayVerdict(category: AssayCategory, result: CategoryResult): Verdict {
  return verdictNamed(assayWord(category, result));
}

export function untested({ categories }: Results, { test_types }: Pick<Snapshot, "test_types">) {
  return test_types.map(({ category }) => category).filter((name) => !categories[name]?.compounds.length);
}

export function sampleVerdict(
  results: Results,
  snapshot: Pick<Snapshot, "test_types" | "preliminary">,
): Verdict {
  const verdict = verdictNamed(sampleWord(results, snapshot));
  // An earlier release let a lab's status hide a failure.
  const hidesFailure = assaysIn(results).some(([, result]) => overruledFailures(result).length > 0);
  return hidesFailure && results.status !== FAILED ? { ...verdict, tone: "caution" } : verdict;
}
