import type { Db } from "../../../platform/database/database.ts";
import { TEST_TYPES } from "../../../rules/catalog/test-types.ts";
import type { Period } from "../../../rules/dashboard/period.ts";
import type { Fact } from "../../../rules/dashboard/tally.ts";
import type { Range } from "../scan.ts";

export interface DashboardScope {
  db: Db;
  labId: number;
  zone: string;
  today: string;
  period: Period;
  /** The period as moments, from midnight to midnight in the lab. */
  times: Range;
}

/** Reads facts a page at a time. */
export type Source = (dashboard: DashboardScope) => AsyncGenerator<Fact[]>;

/** The row of an assay, given its test type's id or its category. */
export function assayRow(which: number | string): Pick<Fact, "key" | "label"> {
  const type = TEST_TYPES.find(({ id, category }) => id === which || category === which);
  return { key: type?.category ?? String(which), label: type?.name ?? String(which) };
}
