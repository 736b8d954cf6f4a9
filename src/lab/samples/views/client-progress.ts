import { fromJson } from "../../../platform/database/json.ts";
import { CANCELED, COMPLETED } from "../../../rules/samples/order-statuses.ts";
import { isSuspendedForClient } from "../../../rules/samples/release.ts";
import { testTypeIdsOf } from "../../../rules/samples/test-progress.ts";
import type { SampleRecord } from "../lists/sample-queries.ts";
import { testsOf } from "../tests/sample-tests.ts";
import type { ClientProgress } from "./sample-schemas.ts";

/**
 * Which tests are out and when the rest are expected. It goes by the order and the version that the client has, and
 * never by a test's own state, which tells of drafts and of versions that are held.
 */
export function clientProgress(sample: SampleRecord): ClientProgress {
  const { order_status_id: status } = sample;
  const isCalledOff = sample.rejection !== null || status === CANCELED;
  const mayCome =
    !isCalledOff && (status !== COMPLETED || sample.holds !== null || isSuspendedForClient(sample));
  // The promise was for the results that were taken back. None was made for what replaces them.
  const isPromised = mayCome && sample.taken_back === null;

  const out = testsOut(sample);
  const tests = testsOf(sample).map(({ test_type_id, due_date }): ClientProgress["tests"][number] =>
    out.includes(test_type_id)
      ? { test_type_id, state: "out", expected_date: null }
      : {
          test_type_id,
          state: mayCome ? "pending" : "no_results",
          expected_date: isPromised ? due_date : null,
        },
  );
  if (tests.length === 0)
    return { tests, expected_date: isPromised && sample.version_seen === null ? sample.due_date : null };
  const dates = tests.filter(({ state }) => state === "pending").map((test) => test.expected_date);
  return { tests, expected_date: dates.includes(null) ? null : (dates.sort().at(-1) ?? null) };
}

/** The lab's own certificate stands for every test that had been ordered when it was issued. */
function testsOut({ issued_at, coa, summary, progress, test_type_ids }: SampleRecord): number[] {
  if (issued_at === null) return [];
  const inResults = testTypeIdsOf(Object.keys(summary ? fromJson(summary).categories : {}));
  if (coa !== "uploaded") return inResults;
  const { first_published = {} } = fromJson(progress);
  const covered = fromJson(test_type_ids).filter((id) => {
    const first = first_published[id];
    return first !== undefined && first <= issued_at;
  });
  return [...inResults, ...covered];
}
