import { distinctRows, untestedParts, verdictOf } from "./assays.ts";
import { raisedFlags } from "./judging/status.ts";
import type { CategoryResult, Status } from "./lab-data.ts";
import { listed } from "./remarks.ts";
import { COMPLETED, FAILED, PASSED } from "./statuses.ts";
import { printsAsNumber } from "./words.ts";

export const AT_LEAST = "at least ";

/** The failures in an assay to which the lab gave a status other than Fail. */
export function overruledFailures(assay: CategoryResult): string[] {
  if (assay.status === FAILED) return [];
  const failing = distinctRows(assay).flatMap((row) => (row.status === FAILED ? row.display_name : []));
  return raisedFlags(assay.info_fields).length > 0 ? [...failing, "a total marked as out of range"] : failing;
}

/** As `verdictOf`, and also right for the results of earlier releases, which have no `verdict`. */
export function shownVerdict(assay: CategoryResult): Status {
  if (overruledFailures(assay).length > 0) return FAILED;
  const verdict = verdictOf(assay);
  return verdict === PASSED && distinctRows(assay).some((row) => row.undecided) ? COMPLETED : verdict;
}

/** A figure that is only the least amount. A finding such as ND stays as it is. */
export function asLeast<Figure extends { text: string }>(figure: Figure): Figure {
  return printsAsNumber(figure) ? { ...figure, text: AT_LEAST + figure.text } : figure;
}

/** The assay with "at least" before each figure of a total THC that lacks a part. */
export function withLeastTotals(assay: CategoryResult): CategoryResult {
  const totals = assay.totals.map((total) => {
    if (untestedParts(total, assay).length === 0) return total;
    const row = { ...total };
    for (const key of ["report", "secondary_report", "per_unit", "per_serving", "per_container"] as const) {
      const figure = total[key];
      if (figure) Object.assign(row, { [key]: asLeast(figure) });
    }
    return row;
  });
  return { ...assay, totals };
}

/** Says which part total THC lacks, if it lacks one. */
export function untestedNote(assay: CategoryResult): string | undefined {
  const lacking = assay.totals.filter((total) => untestedParts(total, assay).length > 0);
  const parts = new Set(lacking.flatMap((total) => untestedParts(total, assay)));
  const totals = new Set(lacking.map(({ display_name }) => display_name.replace(" (dry weight)", "")));
  return parts.size > 0
    ? `${listed([...parts])} was not tested, so ${listed([...totals])} may be higher.`
    : undefined;
}
