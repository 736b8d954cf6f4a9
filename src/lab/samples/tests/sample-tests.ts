import { fromJson, type Json, toJson } from "../../../platform/database/json.ts";
import {
  type Progress,
  stateOf,
  type TestState,
  testTypeIdsOf,
} from "../../../rules/samples/test-progress.ts";
import { addWorkingDays } from "../../../rules/samples/working-days.ts";
import type { TestPackageRow } from "../../methods/tables.ts";
import { dateReceived } from "../details/dates.ts";
import type { SampleRow } from "../tables.ts";

export interface SampleTest {
  test_type_id: number;
  state: TestState;
  due_date: string | null;
}

/** What a sample's tests are worked out from. */
export const TEST_INPUTS = [
  "test_type_ids",
  "turnaround_days",
  "priority",
  "holidays",
  "progress",
  "approvals",
  "due_date",
  "fields",
  "client_stated",
  "verified_on",
] as const;

export function testsOf(sample: Pick<SampleRow, (typeof TEST_INPUTS)[number]>): SampleTest[] {
  const ids = fromJson(sample.test_type_ids).sort((a, b) => a - b);
  if (ids.length === 0) return [];
  const approved = testTypeIdsOf(fromJson(sample.approvals).map(({ category }) => category));
  const progress = { approved, ...fromJson(sample.progress) };
  const turnarounds = turnaroundsOf(sample);
  const [received, holidays] = [dateReceived(sample), fromJson(sample.holidays)];
  return ids.map((id) => {
    const days = turnarounds[id];
    const promised =
      received === null || days === undefined ? null : addWorkingDays(received, days, holidays);
    return { test_type_id: id, state: stateOf(progress, id), due_date: sample.due_date ?? promised };
  });
}

type Timed = Pick<SampleRow, "test_type_ids" | "turnaround_days" | "priority">;

/** Working days by test type id: the package's or the priority's, whichever is less. */
function turnaroundsOf(sample: Timed): Record<number, number> {
  const usual = fromJson(sample.turnaround_days);
  if (sample.priority === null) return usual;
  const rush = fromJson(sample.priority).turnaround_days;
  return Object.fromEntries(
    fromJson(sample.test_type_ids).map((id) => [id, Math.min(rush, usual[id] ?? rush)]),
  );
}

/** Those of the lab's holidays that come between the sample's receipt and its last due date. */
export function holidaysFor(
  sample: Timed & Pick<SampleRow, "received_on">,
  holidays: readonly string[],
): SampleRow["holidays"] {
  const { received_on: from } = sample;
  if (from === null || holidays.length === 0) return toJson([]);
  const to = addWorkingDays(from, Math.max(0, ...Object.values(turnaroundsOf(sample))), holidays);
  return toJson(holidays.filter((day) => from < day && day < to).sort());
}

export function packageIdsOf({ test_packages }: Pick<SampleRow, "test_packages">): number[] {
  return fromJson(test_packages).map(({ id }) => id);
}

/** What a sample keeps of its packages, so that later edits of a package leave it as it was ordered. */
export function packageColumns(
  packages: readonly TestPackageRow[],
): Pick<SampleRow, "test_packages" | "test_type_ids" | "turnaround_days"> {
  const turnarounds: Record<number, number> = {};
  for (const { test_type_ids, turnaround_days: days } of packages) {
    if (days === null) continue;
    // A test that is in two packages is due with the quicker one.
    for (const id of fromJson(test_type_ids)) turnarounds[id] = Math.min(days, turnarounds[id] ?? days);
  }
  return {
    test_packages: toJson(packages.map(({ id, name }) => ({ id, name }))),
    test_type_ids: toJson([...new Set(packages.flatMap((row) => fromJson(row.test_type_ids)))]),
    turnaround_days: toJson(turnarounds),
  };
}

/** A `progress` column for `saveSample`, in which this test is in a batch or no longer is. */
export function markInBatch(progress: Json<Progress>, testTypeId: number, isIn: boolean): Json<Progress> {
  const before = fromJson(progress);
  const others = (before.in_batch ?? []).filter((id) => id !== testTypeId);
  return toJson({ ...before, in_batch: isIn ? [...others, testTypeId] : others });
}
