import type { ReactNode } from "react";
import { Link } from "react-router";
import { FIGURES, type FigureName } from "../../../src/rules/dashboard/figures.ts";
import type { FigureRow, Output } from "../api/client.ts";
import { Chart } from "../charts/chart.tsx";
import { Card } from "../ui/page.tsx";
import { type Column, Table } from "../ui/table.tsx";
import {
  columns,
  type Draw,
  type Drawn,
  DURATIONS,
  durations,
  failureRates,
  revenues,
  shares,
  stacks,
} from "./plots.ts";
import { amount, percent, samplesBehind, stepText } from "./wording.ts";

interface Look {
  draw: Draw;
  about: string;
  /** One for each part. */
  colors: string[];
  legend?: { label: string; color: string }[] | false;
}

const [BLUE, PALE, AMBER, RED] = ["var(--accent)", "var(--chart-pale)", "var(--chart-amber)", "var(--fail)"];
const FAILURES = { draw: failureRates, colors: [RED], legend: false } satisfies Partial<Look>;
const MOST_ROWS = 12;

const LOOKS: Record<FigureName, Look> = {
  volume: {
    draw: columns,
    colors: [PALE, BLUE],
    about: "A sample counts as published once, at its first version.",
  },
  turnaround: {
    draw: durations,
    colors: [],
    legend: DURATIONS,
    about: "Calendar days from receipt to publication.",
  },
  on_time: { draw: shares, colors: [BLUE, AMBER], about: "Published tests that had a due date." },
  backlog: {
    draw: stacks,
    colors: [PALE, BLUE, AMBER, RED],
    about: "Tests waiting today, by days since receipt.",
  },
  revenue_by_client: {
    draw: revenues,
    colors: [BLUE],
    legend: false,
    about: "Finished samples, at what they are billed.",
  },
  failures_by_assay: { ...FAILURES, about: "Of the published assays that passed or failed." },
  failures_by_client: { ...FAILURES, about: "Of each client's published samples that passed or failed." },
  failures_by_compound: { ...FAILURES, about: "Of the samples judged for the compound's assay." },
  amendments: { draw: stacks, colors: [BLUE], legend: false, about: "Every version after a sample's first." },
  overrides: { draw: stacks, colors: [AMBER], legend: false, about: "Published with the check still open." },
  qc_failures: {
    draw: stacks,
    colors: [RED, AMBER, BLUE],
    about: "Batches whose QC failed and was not put right by a rerun.",
  },
};

export function FigureCard({
  name,
  dashboard,
}: {
  name: FigureName;
  dashboard: Output<"getDashboard">;
}): ReactNode {
  const { title, parts } = FIGURES[name];
  const { draw, about, colors, legend } = LOOKS[name];
  const { overall, rows } = dashboard.figures[name];
  const isSeries = name === "volume";
  const drawn: Drawn = {
    rows: isSeries ? rows.map((row) => ({ ...row, label: stepText(dashboard.step, row.key) })) : rows,
    parts: Object.entries(parts).map(([part, label], at) => ({ part, label, color: colors[at] ?? BLUE })),
    linkTo: (key, part) => samplesBehind(dashboard, name, part ? { key, part } : { key }),
  };
  const shown = isSeries ? drawn.rows : drawn.rows.slice(0, MOST_ROWS);
  const cut = shown.length < rows.length ? ` The first ${shown.length} of ${rows.length} are drawn.` : "";

  return (
    <Card title={isSeries ? `${title}, by ${dashboard.step}` : title} description={about + cut}>
      {overall.total === 0 ? (
        <p className="muted">{name === "backlog" ? "Nothing is waiting." : "None in this period."}</p>
      ) : (
        <Chart
          label={`${title}. ${summaryOf(name, isSeries ? overall : (rows[0] ?? overall))} The table that follows has every figure.`}
          options={(plot, width) => ({
            color: { type: "identity" },
            ...draw(plot, width, { ...drawn, rows: shown }),
          })}
          legend={legend === false ? undefined : (legend ?? drawn.parts)}
          table={
            <Table
              label={title}
              columns={tableColumns(name, drawn)}
              rows={drawn.rows}
              rowKey={({ key }) => key}
            />
          }
        />
      )}
    </Card>
  );
}

/** Rows are sorted worst first, so the summary for screen readers describes the first. */
function summaryOf(name: FigureName, { label, counts, median_days, p90_days }: FigureRow): string {
  if (median_days !== null) return `${label}: median ${median_days} days, 90th percentile ${p90_days}.`;
  const parts = Object.entries(FIGURES[name].parts).map(([part, words]) => `${words} ${counts[part]}`);
  return `${label}: ${parts.join(", ")}.`;
}

function tableColumns(name: FigureName, { parts, linkTo }: Drawn): Column<FigureRow>[] {
  const { rows, rateOf } = FIGURES[name];
  const figure = (header: string, cell: Column<FigureRow>["cell"]): Column<FigureRow> => ({
    header,
    align: "right",
    cell,
  });
  return [
    { header: rows, cell: ({ key, label }) => <Link to={linkTo(key)}>{label}</Link> },
    ...parts.map(({ part, label }) =>
      figure(label, ({ key, counts }) =>
        counts[part] ? <Link to={linkTo(key, part)}>{counts[part]}</Link> : 0,
      ),
    ),
    ...(rateOf ? [figure("Rate", ({ rate }) => percent(rate))] : []),
    ...(name === "revenue_by_client" ? [figure("Revenue", ({ revenue }) => amount(revenue))] : []),
    ...(name === "turnaround"
      ? [figure("Median days", (row) => row.median_days), figure("90th percentile", (row) => row.p90_days)]
      : []),
  ];
}
