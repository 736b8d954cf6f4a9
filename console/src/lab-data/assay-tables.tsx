import type { ReactNode } from "react";
import type { ShownRow } from "../../../src/rules/results/shown.ts";
import { COMPLETED, FAILED } from "../../../src/rules/results/statuses.ts";
import { figureText } from "../../../src/rules/samples/list-cells.ts";
import type { CompoundResult, Portion, Report } from "../api/client.ts";
import { withFieldLabels } from "../api/error-wording.ts";
import { Verdict } from "../ui/badge.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { limitText } from "./figures.ts";

type Columns = Column<ShownRow>[];

const align = "right";
const PORTIONS = ["per_unit", "per_serving", "per_container"] as const;

const PORTION_COLUMNS: Columns = [
  { header: "Amount of", cell: (row) => row.display_name },
  ...PORTIONS.map((portion): Columns[number] => ({
    header: portion.replace("per_", "Per "),
    align,
    cell: ({ [portion]: amount }) => amount && <PortionCell amount={amount} />,
  })),
];

const CLAIM_COLUMNS: Columns = [
  { header: "Label claim", cell: (row) => row.display_name },
  {
    header: "Claimed",
    align,
    cell: ({ label, label_claim, report }) =>
      `${label?.claim?.value ?? label_claim} ${label?.claim?.units ?? report.units}`,
  },
  { header: "Variance", align, cell: ({ label }) => label?.variance && `${label.variance} %` },
  {
    header: "Tolerance",
    align,
    desktopOnly: true,
    cell: ({ label_tolerance }) => label_tolerance && `± ${label_tolerance} %`,
  },
  {
    header: "Verdict",
    align,
    cell: ({ label }) => label && label.status !== COMPLETED && <Verdict status={label.status} />,
  },
];

/** The results, then amounts per portion and label claims where there are any. */
export function AssayTables({ title, rows }: { title: string; rows: CompoundResult[] }): ReactNode {
  const portioned = rows.filter((row) => PORTIONS.some((portion) => row[portion]));
  return (
    <>
      <FilledTable label={title} columns={resultColumns(rows)} rows={rows} />
      <FilledTable label={`${title} per portion`} columns={PORTION_COLUMNS} rows={portioned} />
      <FilledTable
        label={`${title} against the label`}
        columns={CLAIM_COLUMNS}
        rows={rows.filter((row) => row.label)}
      />
    </>
  );
}

/** Has only the columns that some row fills. */
function FilledTable({
  label,
  columns,
  rows,
}: {
  label: string;
  columns: Columns;
  rows: CompoundResult[];
}): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Table
      label={label}
      columns={columns.filter(({ cell }) => rows.some(cell))}
      rows={rows}
      rowKey={(row) => row.name}
    />
  );
}

function resultColumns(rows: CompoundResult[]): Columns {
  const units = rows[0]?.report.units;
  const secondary = rows.find((row) => row.secondary_report)?.secondary_report?.units ?? "Secondary";
  return [
    { header: "Analyte", cell: (row) => <Analyte row={row} /> },
    { header: "LOD", align, desktopOnly: true, cell: (row) => row.report.lod },
    { header: "LOQ", align, desktopOnly: true, cell: (row) => row.report.loq },
    { header: "Limit", align, cell: limitText },
    { header: `Result (${units})`, align, cell: (row) => <Result row={row} units={units} /> },
    {
      header: secondary,
      align,
      desktopOnly: true,
      cell: ({ secondary_report: figure }) => figure && textUnder(secondary, figure),
    },
    {
      header: "As received",
      align,
      desktopOnly: true,
      cell: ({ as_received }) => as_received && figureText(as_received),
    },
    {
      header: "Verdict",
      align,
      cell: ({ status, undecided }) =>
        (status !== COMPLETED || undecided) && <Verdict status={status} undecided={!!undecided} />,
    },
  ];
}

/** Leaves out a unit that the column's header gives. */
function textUnder(units: string | undefined, figure: Report): string {
  return figure.units === units ? figure.text : figureText(figure);
}

function Analyte({ row }: { row: CompoundResult }): ReactNode {
  const formula = "formula" in row ? String(row.formula) : undefined;
  return (
    <>
      {formula === undefined ? row.display_name : <strong title={formula}>{row.display_name}</strong>}
      {row.undecided && <small>{withFieldLabels(row.undecided)}</small>}
    </>
  );
}

function Result({ row: { report, qualifiers }, units }: { row: CompoundResult; units?: string }): ReactNode {
  return (
    <span className={["ND", "<LOQ"].includes(report.text) ? "muted" : "strong"}>
      {textUnder(units, report)}
      {report.uncertainty && ` ± ${report.uncertainty}`}
      {qualifiers && <sup className="qualifiers"> {qualifiers}</sup>}
    </span>
  );
}

function PortionCell({ amount }: { amount: Portion }): ReactNode {
  return (
    <span className="nowrap">
      {figureText({ ...amount, units: amount.units.replace(/\/.*/, "") })}
      {amount.limit && <small>Limit {amount.limit}</small>}
      {amount.status === FAILED && <Verdict status={FAILED} />}
    </span>
  );
}
