import { TEST_TYPES } from "../../../rules/catalog/test-types.ts";
import type { Fact } from "../../../rules/dashboard/tally.ts";
import type { ReportPeriod } from "../period.ts";

/** Reads facts a page at a time. */
export type Source = (dashboard: ReportPeriod) => AsyncGenerator<Fact[]>;

/** The row of an assay, given its test type's id or its category. */
export function assayRow(which: number | string): Pick<Fact, "key" | "label"> {
  const type = TEST_TYPES.find(({ id, category }) => id === which || category === which);
  return { key: type?.category ?? String(which), label: type?.name ?? String(which) };
}
