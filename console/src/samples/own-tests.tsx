import type { ReactNode } from "react";
import type { OwnSampleSummary } from "../api/client.ts";
import { testName } from "../backlog/test-state.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/page.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

type Progress = Pick<OwnSampleSummary, "tests" | "expected_date">;

const STATES = { out: "Out", pending: "Pending", no_results: "No results" };

const COLUMNS: Column<Progress["tests"][number]>[] = [
  { header: "Test", cell: ({ test_type_id }) => testName(test_type_id) },
  {
    header: "Results",
    cell: ({ state }) => <Badge tone={state === "pending" ? "info" : "neutral"}>{STATES[state]}</Badge>,
  },
  { header: "Expected", cell: ({ expected_date }) => expected_date && <Time value={expected_date} /> },
];

/** For a client: which of a sample's tests are out. */
export function OwnTests({ sample: { tests } }: { sample: Progress }): ReactNode {
  if (tests.length === 0) return null;
  return (
    <Card flush title="Tests">
      <Table label="Tests" columns={COLUMNS} rows={tests} rowKey={(test) => test.test_type_id} />
    </Card>
  );
}

/** The same in small print, for a list. Tests are named only once some are out. */
export function StillToCome({ sample: { tests, expected_date } }: { sample: Progress }): ReactNode {
  const pending = tests.filter(({ state }) => state === "pending");
  return (
    <>
      {pending.length > 0 && pending.length < tests.length && (
        <small>Pending: {pending.map(({ test_type_id }) => testName(test_type_id)).join(", ")}</small>
      )}
      {expected_date && (
        <small>
          Expected <Time value={expected_date} />
        </small>
      )}
    </>
  );
}
