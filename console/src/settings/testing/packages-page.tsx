import { Package } from "lucide-react";
import type { ReactNode } from "react";
import { SAMPLE_CATEGORIES } from "../../../../src/rules/catalog/taxonomy.ts";
import { TEST_TYPES } from "../../../../src/rules/catalog/test-types.ts";
import type { TestPackage } from "../../api/client.ts";
import { useAll } from "../../api/queries.ts";
import { clientOptions } from "../../clients/client-options.ts";
import { foldedChoices } from "../../records/folded-choices.tsx";
import type { RecordKind } from "../../records/record-kind.ts";
import { RecordsPage } from "../../records/record-table.tsx";
import { Empty } from "../../ui/states.tsx";

export function PackagesPage(): ReactNode {
  const sets = useAll("listLimitSets", {}).data;
  const formats = useAll("listReportFormats", {}).data;
  const clients = useAll("listClients", {}).data;
  const kind: RecordKind<TestPackage> = {
    noun: "test package",
    permission: "settings.manage",
    wide: true,
    fields: [
      { name: "name", label: "Name", required: true, input: { wide: true } },
      {
        name: "description",
        label: "Description",
        type: "paragraph",
        hint: "Clients see this when they order.",
      },
      {
        name: "turnaround_days",
        label: "Turnaround",
        type: "number",
        hint: "Working days from receipt until its tests are due.",
        input: { min: 0 },
      },
      {
        name: "price",
        label: "Price",
        hint: "The list price. A sample keeps the price that it was ordered at.",
        input: { inputMode: "decimal" },
        column: { align: "right", desktopOnly: true },
      },
      {
        name: "report_format_id",
        label: "Report format",
        type: "select",
        options: formats?.map(({ id, name, archived }) => ({ value: id, label: name, archived })),
      },
      {
        name: "test_type_ids",
        label: "Tests",
        type: "choices",
        options: TEST_TYPES.map(({ id, name }) => ({ value: id, label: name })),
        column: true,
      },
      {
        name: "limit_set_ids",
        label: "Limit sets",
        type: "choices",
        hint:
          sets?.length === 0 &&
          "There are none yet. Until then, results are judged by the limits sent with them.",
        options: sets?.map(({ id, name, archived }) => ({ value: id, label: name, archived })),
        column: { desktopOnly: true },
      },
      {
        name: "category_ids",
        label: "Categories",
        ...foldedChoices<TestPackage>(
          "Only for some kinds of sample",
          SAMPLE_CATEGORIES.map(({ id, name }) => ({ value: id, label: name })),
          "With none ticked, any sample can take it.",
        ),
      },
      {
        name: "client_ids",
        label: "Clients",
        ...foldedChoices<TestPackage>(
          "Only for some clients",
          clients && clientOptions(clients).sort((a, b) => a.label.localeCompare(b.label)),
          "With none ticked, every client sees it.",
        ),
      },
    ],
    notes: {
      edit: "Samples keep the tests that they were ordered with. Limit sets and the report format apply from the next submission.",
    },
    warn: ({ test_type_ids }) =>
      test_type_ids.length === 0 ? ["This package has no tests, so ordering it orders nothing."] : [],
  };
  return (
    <RecordsPage
      kind={kind}
      title="Test packages"
      description="What clients can order, and the limits that each package's results are judged by."
      empty={
        <Empty icon={Package} title="No test packages">
          A package groups the tests that are ordered together, such as potency alone or a full panel.
        </Empty>
      }
    />
  );
}
