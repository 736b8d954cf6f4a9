import type { ReactNode } from "react";
import { FIGURE_NAMES, FIGURES } from "../../../src/rules/dashboard/figures.ts";
import type { CountedSample } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { counted } from "../ui/counted.ts";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { type Column, PagedTable, rowLink, withNote } from "../ui/table.tsx";
import { usePeriod } from "./period-picker.tsx";
import { dayText } from "./wording.ts";

export function FigureSamplesPage(): ReactNode {
  const [address, period] = [useAddress(), usePeriod()];
  const figure = FIGURE_NAMES.find((name) => name === address.get("figure")) ?? "volume";
  const [key, part] = [address.get("key"), address.get("part")];
  const pages = usePages("listDashboardSamples", { figure, key, part, ...period });
  const { title, rows, parts } = FIGURES[figure];

  const columns: Column<CountedSample>[] = [
    {
      header: "Sample",
      cell: ({ sample_id, name }) => withNote(rowLink(`/samples/${sample_id}`, name), sample_id),
    },
    ...(rows === "Client"
      ? []
      : [{ header: "Client", desktopOnly: true, cell: (row: CountedSample) => row.client_name }]),
    { header: rows, desktopOnly: true, cell: ({ label }) => (figure === "volume" ? dayText(label) : label) },
    {
      header: "Counted as",
      cell: ({ part, days, note }) => withNote(days === null ? parts[part] : counted(days, "day"), note),
    },
  ];
  const when = figure === "backlog" ? "Today" : `${dayText(period.from)} to ${dayText(period.to)}`;
  return (
    <Page
      title={title}
      description={part ? `${when} · ${parts[part]}` : when}
      trail={[{ to: `/dashboard?${new URLSearchParams({ ...period })}`, label: "Dashboard" }]}
    >
      <PagedTable
        label="Samples"
        pages={pages}
        columns={columns}
        rowKey={(row) => JSON.stringify(row)}
        empty={<Empty title="No samples" />}
      />
    </Page>
  );
}
