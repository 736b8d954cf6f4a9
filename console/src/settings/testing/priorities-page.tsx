import { Zap } from "lucide-react";
import type { ReactNode } from "react";
import type { Priority } from "../../api/client.ts";
import type { RecordKind } from "../../records/record-kind.ts";
import { RecordsPage } from "../../records/record-table.tsx";
import { Empty } from "../../ui/states.tsx";

const PRIORITY: RecordKind<Priority> = {
  noun: "priority",
  plural: "priorities",
  permission: "settings.manage",
  fields: [
    { name: "name", label: "Name", required: true, input: { wide: true } },
    {
      name: "turnaround_days",
      label: "Working days",
      type: "number",
      required: true,
      hint: "From receipt. A quicker package keeps its own.",
      input: { min: 0 },
      column: { align: "right" },
    },
    {
      name: "surcharge_percent",
      label: "Surcharge (%)",
      required: true,
      initial: "0",
      hint: "Clients see it when they choose.",
      input: { inputMode: "decimal" },
      column: { align: "right" },
    },
  ],
  notes: { edit: "Samples keep the turnaround and surcharge that they were ordered with." },
};

export function PrioritiesPage(): ReactNode {
  return (
    <RecordsPage
      kind={PRIORITY}
      title="Priorities"
      description="Rush work that an order or a sample can ask for."
      empty={
        <Empty icon={Zap} title="No priorities">
          A priority brings a sample's due dates forward, and adds a surcharge to its price.
        </Empty>
      }
    />
  );
}
