import { BUILT_IN_CATALOG } from "../../../rules/catalog/catalog.ts";
import type { AssayCategory } from "../../../rules/catalog/category-names.ts";
import { assaysIn, CONTAMINANTS, foundWithoutLimit, hasLimits } from "../../../rules/results/assays.ts";
import type { CategoryResult, CompoundResult, Results, Status } from "../../../rules/results/lab-data.ts";
import { overruledFailures, shownVerdict } from "../../../rules/results/shown.ts";
import { COMPLETED, FAILED, PASSED, STATUS_WORDS } from "../../../rules/results/statuses.ts";
import type { Snapshot } from "../../samples/snapshot.ts";
import type { Verdict } from "./certificate.ts";

export const VERDICTS: Record<Status, Verdict> = {
  [PASSED]: { label: STATUS_WORDS[PASSED], tone: "pass" },
  [FAILED]: { label: STATUS_WORDS[FAILED], tone: "fail" },
  [COMPLETED]: { label: STATUS_WORDS[COMPLETED], tone: "neutral" },
};

export const UNDECIDED: Verdict = { label: "Undecided", tone: "caution" };
const NOT_ASSESSED: Verdict = { label: "Not assessed", tone: "caution" };
const INCOMPLETE: Verdict = { label: "Incomplete", tone: "caution" };
const PRELIMINARY: Verdict = { label: "Preliminary", tone: "caution" };
export const PENDING: Verdict = { label: "Pending", tone: "neutral" };
export const NO_RESULTS: Verdict = { label: "No results", tone: "caution" };

/** A submitted total appears in both of the API's lists, and is printed once, among the totals. */
export function partsOf({ compounds, totals }: CategoryResult): CompoundResult[] {
  const totalNames = new Set(totals.map((total) => total.name));
  return compounds.filter((compound) => !totalNames.has(compound.name));
}

export function rowsOf(result: CategoryResult): CompoundResult[] {
  return [...partsOf(result), ...result.totals];
}

/** Null for a result that has nothing to be judged against. */
export function rowVerdict(row: Pick<CompoundResult, "status" | "undecided">): Verdict | null {
  if (row.status !== COMPLETED) return VERDICTS[row.status];
  return row.undecided === undefined ? null : UNDECIDED;
}

export function assayVerdict(category: AssayCategory, result: CategoryResult): Verdict {
  const verdict = shownVerdict(result);
  if (verdict !== COMPLETED) return VERDICTS[verdict];
  if (result.compounds.length === 0) return NO_RESULTS;
  if (rowsOf(result).some((row) => row.undecided)) return UNDECIDED;
  // "Completed" is fine for potency, but on a contaminant screen a reader would mistake it for a pass.
  const lacksLimits = !hasLimits(result) || foundWithoutLimit(category, result, BUILT_IN_CATALOG).length > 0;
  return CONTAMINANTS.includes(category) && lacksLimits ? NOT_ASSESSED : VERDICTS[COMPLETED];
}

export function untested({ categories }: Results, { test_types }: Pick<Snapshot, "test_types">) {
  return test_types.map(({ category }) => category).filter((name) => !categories[name]?.compounds.length);
}

/** "Completed" would tell a reader that all the work was done, so a sample that lacks an ordered test says so. */
export function sampleVerdict(
  results: Results,
  snapshot: Pick<Snapshot, "test_types" | "preliminary">,
): Verdict {
  const { status } = results;
  if (status === FAILED) return VERDICTS[status];
  if (status === COMPLETED && untested(results, snapshot).length > 0)
    return snapshot.preliminary ? PRELIMINARY : INCOMPLETE;
  // An earlier release let a lab's status hide a failure.
  const hidesFailure = assaysIn(results).some(([, result]) => overruledFailures(result).length > 0);
  return hidesFailure ? { ...VERDICTS[status], tone: "caution" } : VERDICTS[status];
}
