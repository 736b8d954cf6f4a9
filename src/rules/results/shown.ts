import { BUILT_IN_CATALOG } from "../catalog/catalog.ts";
import type { AssayCategory, CategoryName } from "../catalog/category-names.ts";
import type { Unit } from "../catalog/units.ts";
import {
  CONTAMINANTS,
  distinctRows,
  foundWithoutLimit,
  hasLimits,
  rowsIn,
  untestedParts,
  verdictOf,
} from "./assays.ts";
import { isPortion } from "./convert.ts";
import { raisedFlags } from "./judging/status.ts";
import type { CategoryResult, CompoundResult, Report, Results, Status } from "./lab-data.ts";
import { listed } from "./remarks.ts";
import { COMPLETED, FAILED, PASSED, STATUS_WORDS } from "./statuses.ts";
import { isDry } from "./totals/totals.ts";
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

/** The word for an assay's verdict. "Completed" is fine for potency, but on a screen it would be taken for a pass. */
export function assayWord(category: AssayCategory, assay: CategoryResult): string {
  const verdict = shownVerdict(assay);
  if (verdict !== COMPLETED) return STATUS_WORDS[verdict];
  if (assay.compounds.length === 0) return "No results";
  if (rowsIn(assay).some((row) => row.undecided)) return "Undecided";
  const lacksLimits = !hasLimits(assay) || foundWithoutLimit(category, assay, BUILT_IN_CATALOG).length > 0;
  return CONTAMINANTS.includes(category) && lacksLimits ? "Not assessed" : STATUS_WORDS[COMPLETED];
}

/** "Completed" would tell a reader that all the work was done, so a sample that lacks an ordered test says so. */
export function sampleWord(
  { status, categories }: Results,
  version: { test_types: readonly { category: CategoryName }[]; preliminary?: boolean | undefined },
): string {
  const lacksTests = version.test_types.some(({ category }) => !categories[category]?.compounds.length);
  if (status !== COMPLETED || !lacksTests) return STATUS_WORDS[status];
  return version.preliminary ? "Preliminary" : "Incomplete";
}

/** A figure that is only the least amount. A finding such as ND stays as it is. */
export function asLeast<Figure extends { text: string }>(figure: Figure): Figure {
  return printsAsNumber(figure) ? { ...figure, text: AT_LEAST + figure.text } : figure;
}

/** A row whose `report` is the figure that is judged. Where that is dry, this has the one that it was dried from. */
export type ShownRow = CompoundResult & { as_received?: Report | undefined };

/** The assay as people read it: its dry figures first, and "at least" before a total THC that lacks a part. */
export function asShown(given: CategoryResult): CategoryResult {
  const assay = withLeastTotals(given);
  if (!assay.dry_basis) return assay;
  function dryFirst<Row extends CompoundResult>(row: Row): Row {
    if (!row.dry_report) return row;
    const wasDry = isDry(assay.info_fields) || row.name.endsWith("_dry");
    const as_received = wasDry ? undefined : [row.report, row.secondary_report].find(isByWeight);
    return { ...row, report: row.dry_report, secondary_report: row.dry_secondary_report, as_received };
  }
  return { ...assay, compounds: assay.compounds.map(dryFirst), totals: assay.totals.map(dryFirst) };
}

/** False for a portion, which is the same on either basis. */
export function isByWeight(figure: Pick<Report, "units"> | undefined): boolean {
  return figure !== undefined && !isPortion(figure.units as Unit);
}

/** Whether the figures that the assay leads with are of dry weight. */
export function leadsDry({ info_fields, dry_basis }: CategoryResult): boolean {
  return isDry(info_fields) || typeof dry_basis?.moisture_percent === "string";
}

function withLeastTotals(assay: CategoryResult): CategoryResult {
  const totals = assay.totals.map((total) => {
    if (untestedParts(total, assay).length === 0) return total;
    const row = { ...total };
    for (const key of [
      "report",
      "secondary_report",
      "dry_report",
      "dry_secondary_report",
      "per_unit",
      "per_serving",
      "per_container",
    ] as const) {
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
