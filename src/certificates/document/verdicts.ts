import {
  type CategoryResult,
  COMPLETED,
  type CompoundResult,
  FAILED,
  PASSED,
  type Status,
} from "../../results/lab-data.ts";
import type { Verdict } from "./certificate.ts";

export const VERDICTS: Record<Status, Verdict> = {
  [PASSED]: { label: "Pass", tone: "pass" },
  [FAILED]: { label: "Fail", tone: "fail" },
  [COMPLETED]: { label: "Completed", tone: "neutral" },
};

export const UNDECIDED: Verdict = { label: "Undecided", tone: "caution" };
export const NO_RESULTS: Verdict = { label: "No results", tone: "caution" };
/** The asterisk leads to the notice on page one, which names the failing rows. */
export const DECLARED_PASS: Verdict = { label: "Pass*", tone: "caution" };

/** A submitted total stands in both of the API's lists, and is printed once, among the totals. */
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

export function failingRows(result: CategoryResult): CompoundResult[] {
  return rowsOf(result).filter((row) => row.status === FAILED);
}

export function assayVerdict(result: CategoryResult): Verdict {
  if (result.status === COMPLETED && result.compounds.length === 0) return NO_RESULTS;
  if (result.status === PASSED && failingRows(result).length > 0) return DECLARED_PASS;
  if (result.status === COMPLETED && rowsOf(result).some((row) => row.undecided)) return UNDECIDED;
  return VERDICTS[result.status];
}
