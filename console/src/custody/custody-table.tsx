import type { ReactNode } from "react";
import { CUSTODY_LABELS } from "../../../src/rules/samples/custody.ts";
import type { CustodyEntry } from "../api/client.ts";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";

const COLUMNS: Column<CustodyEntry>[] = [
  {
    header: "What",
    cell: ({ event, weight, temperature, condition, note }) => (
      <>
        {CUSTODY_LABELS[event]}
        <small>
          {[weight && `${weight} g`, temperature && `${temperature} °C`, condition, note]
            .filter(Boolean)
            .join(" · ")}
        </small>
      </>
    ),
  },
  {
    header: "When and who",
    cell: ({ date, date_occurred, actor }) => (
      <>
        <Time value={date_occurred} />
        <small>
          {actor.name}
          {date !== date_occurred && (
            <>
              , recorded <Time value={date} />
            </>
          )}
        </small>
      </>
    ),
  },
  { header: "Where", cell: (entry) => entry.location },
  {
    header: "Remaining",
    align: "right",
    cell: ({ weight_left }) => weight_left && <span className="nowrap">{weight_left} g</span>,
  },
];

export function CustodyTable({
  label,
  entries,
}: {
  label: string;
  entries: readonly CustodyEntry[];
}): ReactNode {
  return <Table label={label} columns={COLUMNS} rows={entries} rowKey={(entry) => entries.indexOf(entry)} />;
}
