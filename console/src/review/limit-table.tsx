import { type ReactNode, useState } from "react";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import type { AssayCategory } from "../../../src/rules/catalog/category-names.ts";
import { distinctRows } from "../../../src/rules/results/assays.ts";
import { COMPLETED, FAILED } from "../../../src/rules/results/statuses.ts";
import { figureText } from "../../../src/rules/samples/list-cells.ts";
import type { CategoryResult, CompoundResult, ResultStatus } from "../api/client.ts";
import { withFieldLabels } from "../api/error-wording.ts";
import { aboutAssay, isUneventful, limitText } from "../lab-data/figures.ts";
import { AssayVerdict } from "../lab-data/results-view.tsx";
import { Verdict } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/page.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { type Gauge, gaugeOf } from "./gauge.ts";

/** One figure and its limit. A row has further lines for its limits per serving and container, and its label. */
interface LimitLine {
  name: string;
  note?: string | undefined;
  result: string;
  limit: string;
  gauge: Gauge | null;
  status: ResultStatus;
  undecided?: boolean;
}

const MOST_UNFOLDED = 5;

const COLUMNS: Column<LimitLine>[] = [
  {
    header: "Analyte",
    cell: ({ name, note }) => (
      <>
        {name}
        {note && <small>{note}</small>}
      </>
    ),
  },
  { header: "Result", align: "right", cell: ({ result }) => <strong>{result}</strong> },
  { header: "Against its limit", cell: (line) => line.limit && <AgainstLimit {...line} /> },
  {
    header: "Verdict",
    align: "right",
    cell: ({ status, undecided }) =>
      (status !== COMPLETED || undecided) && <Verdict {...{ status, undecided }} />,
  },
];

export function LimitTable({ label, rows }: { label: string; rows: readonly CompoundResult[] }): ReactNode {
  const lines = rows.flatMap(linesOf);
  const columns = COLUMNS.filter(({ cell }) => lines.some(cell));
  return (
    <div className="limit-table">
      <Table {...{ label, columns }} rows={lines} rowKey={(line) => lines.indexOf(line)} />
    </div>
  );
}

/** A long run of "not detected" is folded away, unless one of them is in doubt or has a qualifier. */
export function AssayAgainstLimits({
  name,
  result,
}: {
  name: AssayCategory;
  result: CategoryResult;
}): ReactNode {
  const [isUnfolded, setUnfolded] = useState(false);
  const { title } = CATEGORIES[name];
  const all = distinctRows(result);
  const absent = all.filter(isUneventful);
  const folds = absent.length > MOST_UNFOLDED;
  const rows = folds && !isUnfolded ? all.filter((row) => !absent.includes(row)) : all;
  return (
    <Card flush title={title} description={aboutAssay(result)} actions={<AssayVerdict result={result} />}>
      {rows.length > 0 && <LimitTable label={title} rows={rows} />}
      {folds && (
        <div className="fold-rows">
          <Button small variant="ghost" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
            {isUnfolded ? "Hide" : "Show"} {absent.length} not detected
          </Button>
        </div>
      )}
    </Card>
  );
}

function linesOf(row: CompoundResult): LimitLine[] {
  const { display_name: name, report, label, status } = row;
  const tolerance = row.label_tolerance ? ` ± ${row.label_tolerance}\u00a0%` : "";
  const variance = label?.variance ? `, off by ${label.variance}\u00a0%` : "";
  const claimed = label?.claim ? `${label.claim.value} ${label.claim.units}` : row.label_claim;
  const claim = claimed && `Label: ${claimed}${tolerance}${variance}`;
  const portions = [row.per_unit, row.per_serving, row.per_container].flatMap((portion): LimitLine[] =>
    portion?.limit
      ? [
          {
            name,
            result: figureText(portion),
            limit: portion.limit,
            gauge: gaugeOf(portion),
            status: portion.status,
          },
        ]
      : [],
  );
  const own = {
    name,
    note: withFieldLabels([row.undecided, row.qualifiers].filter(Boolean).join("; ")),
    result: figureText(report) + (report.uncertainty ? ` ± ${report.uncertainty}` : ""),
    limit: limitText(row) ?? "",
    gauge: gaugeOf(report),
    status,
    undecided: row.undecided !== undefined,
  };
  const byLabel = claim
    ? { name, result: "", limit: claim, gauge: null, status: label?.status ?? COMPLETED }
    : [];
  return [own, ...portions].concat(byLabel);
}

function AgainstLimit({ gauge, limit, status }: LimitLine): ReactNode {
  return (
    <div className="against">
      {gauge && (
        <div className={status === FAILED ? "gauge over" : "gauge"} aria-hidden>
          <span className="allowed" style={{ left: `${gauge.from}%`, right: `${100 - gauge.to}%` }} />
          {gauge.value !== null && <span className="reach" style={{ width: `${gauge.value}%` }} />}
        </div>
      )}
      <span className="muted figures">{limit}</span>
    </div>
  );
}
