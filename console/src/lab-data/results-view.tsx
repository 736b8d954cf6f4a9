import "./lab-data.css";
import type { ReactNode } from "react";
import { CATEGORIES } from "../../../src/catalog/categories.ts";
import { ASSAY_CATEGORIES, type AssayCategory } from "../../../src/catalog/category-names.ts";
import type { CategoryResult, CompoundResult, LabData, Report } from "../api/client.ts";
import { Verdict } from "../ui/badge.tsx";
import { Card } from "../ui/page.tsx";
import { type Column, Table } from "../ui/table.tsx";

type Categories = LabData["categories"];

const PORTIONS = ["per_unit", "per_serving", "per_container"] as const;

/** Every assay of some results, exactly as the server worked them out. */
export function ResultsView({ categories }: { categories: Categories }): ReactNode {
  return assaysOf(categories).map(([name, result]) => <AssayCard key={name} name={name} result={result} />);
}

export function assaysOf(categories: Categories): [AssayCategory, CategoryResult][] {
  return ASSAY_CATEGORIES.flatMap((name) => (categories[name] ? [[name, categories[name]]] : []));
}

/** Compounds, then totals. A submitted total stands in both of the API's lists, and is given once. */
export function rowsOf({ compounds, totals }: CategoryResult): CompoundResult[] {
  return [...compounds.filter(({ name }) => !totals.some((total) => total.name === name)), ...totals];
}

export function limitText({ report, limit_text }: CompoundResult): string | undefined {
  const { limit, limitrangelow: low, limitrangehigh: high } = report;
  const range = low && high ? `${low} to ${high}` : low ? `≥ ${low}` : high && `≤ ${high}`;
  return [limit, range, limit_text].filter(Boolean).join(", ") || undefined;
}

/** False for a finding, and for a number that prints as one: ND, <LOQ, >ULOQ. */
export function isQuantified({ text }: Pick<Report, "text">): boolean {
  return /^\d/.test(text);
}

export function figureText(figure: Pick<Report, "text" | "units">): string {
  return isQuantified(figure) ? `${figure.text} ${figure.units}` : figure.text;
}

function AssayCard({ name, result }: { name: AssayCategory; result: CategoryResult }): ReactNode {
  const rows = rowsOf(result);
  const { title } = CATEGORIES[name];
  const { method, date_tested, footnote } = result.info_fields;
  return (
    <Card
      flush
      title={title}
      description={[method, date_tested && `Tested ${date_tested}`].filter(Boolean).join(" · ")}
      actions={<Verdict status={result.status} undecided={rows.some((row) => row.undecided)} />}
    >
      {rows.length > 0 && (
        <Table label={title} columns={columnsFor(rows)} rows={rows} rowKey={(row) => row.name} />
      )}
      {footnote && <p className="assay-note">{footnote}</p>}
    </Card>
  );
}

/** Only the columns that some row fills. */
function columnsFor(rows: CompoundResult[]): Column<CompoundResult>[] {
  const [first] = rows;
  const figure = (header: string, cell: (row: CompoundResult) => ReactNode, desktopOnly = true) =>
    ({ header, cell, desktopOnly, align: "right" }) as const;
  const columns: Column<CompoundResult>[] = [
    { header: "Analyte", cell: (row) => <Analyte row={row} /> },
    figure("LOD", (row) => row.report.lod),
    figure("LOQ", (row) => row.report.loq),
    figure("Limit", limitText, false),
    figure(
      `Result (${first?.report.units})`,
      (row) => <Result row={row} units={first?.report.units} />,
      false,
    ),
    figure(`${first?.secondary_report?.units}`, (row) => row.secondary_report?.text),
    ...PORTIONS.map((portion) =>
      figure(portion.replace("per_", "Per "), (row) => portionText(row, portion), false),
    ),
    figure("Verdict", (row) => (row.status !== 3 || row.undecided) && <RowVerdict row={row} />, false),
  ];
  return columns.filter(({ cell }) => rows.some(cell));
}

function portionText(row: CompoundResult, portion: (typeof PORTIONS)[number]): string | undefined {
  const amount = row[portion];
  return amount && figureText(amount) + (amount.limit ? ` (limit ${amount.limit})` : "");
}

function Analyte({ row }: { row: CompoundResult }): ReactNode {
  const formula = "formula" in row ? String(row.formula) : undefined;
  return (
    <>
      {formula === undefined ? row.display_name : <strong title={formula}>{row.display_name}</strong>}
      {row.undecided && <small>{row.undecided}</small>}
    </>
  );
}

function Result({ row: { report, qualifiers }, units }: { row: CompoundResult; units?: string }): ReactNode {
  return (
    <span className={isQuantified(report) ? "strong" : "muted"}>
      {report.units === units ? report.text : figureText(report)}
      {report.uncertainty && ` ± ${report.uncertainty}`}
      {qualifiers && <sup> {qualifiers}</sup>}
    </span>
  );
}

function RowVerdict({ row }: { row: CompoundResult }): ReactNode {
  return <Verdict status={row.status} undecided={row.undecided !== undefined} />;
}
