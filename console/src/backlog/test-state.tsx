import type { ReactNode } from "react";
import { TEST_TYPES } from "../../../src/rules/catalog/test-types.ts";
import type { TestState } from "../../../src/rules/samples/test-progress.ts";
import type { Sample } from "../api/client.ts";
import { Due } from "../samples/sample-state.tsx";
import { Badge } from "../ui/badge.tsx";
import { Card } from "../ui/page.tsx";
import { type Column, Table } from "../ui/table.tsx";

type Test = Sample["tests"][number];

export const STATE_LABELS: Record<TestState, string> = {
  waiting: "Waiting",
  in_batch: "In a batch",
  results: "Has results",
  approved: "Approved",
  published: "Published",
};

export function testName(id: number): string {
  return TEST_TYPES.find((type) => type.id === id)?.name ?? `Test ${id}`;
}

export const TEST_COLUMNS = {
  test: { header: "Test", cell: (test) => testName(test.test_type_id) },
  due: {
    header: "Due",
    cell: ({ due_date, state }) => due_date && <Due day={due_date} isOpen={state !== "published"} />,
  },
  state: {
    header: "Status",
    cell: ({ state }) => (
      <Badge tone={state === "waiting" || state === "published" ? "neutral" : "info"}>
        {STATE_LABELS[state]}
      </Badge>
    ),
  },
} satisfies Record<string, Column<Test>>;

export function SampleTests({ sample }: { sample: Sample }): ReactNode {
  if (sample.tests.length === 0 || sample.rejection || sample.historic) return null;
  const columns = Object.values(TEST_COLUMNS);
  return (
    <Card flush title="Work by test">
      <Table<Test>
        label="Work by test"
        columns={columns}
        rows={sample.tests}
        rowKey={(test) => test.test_type_id}
      />
    </Card>
  );
}
