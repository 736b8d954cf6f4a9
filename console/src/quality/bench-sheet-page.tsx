import "./quality.css";
import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { preparationText } from "../../../src/rules/qc/dilution.ts";
import { type Position, runOrder } from "../../../src/rules/qc/run-order.ts";
import { subjectOf } from "../../../src/rules/worksheet/rows.ts";
import { columnsOf, headingOf } from "../../../src/rules/worksheet/sheet.ts";
import type { Batch, Worksheet } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { Button } from "../ui/button.tsx";
import { Facts, Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { batchFacts } from "./batch-page.tsx";
import { savedValues } from "./worksheet/entries.ts";

/** On paper there is room for two. */
const PLATES = 2;

export function BenchSheetPage(): ReactNode {
  const id = Number(useParams().id);
  const [ofBatch, ofWorksheet] = [useApi("getBatch", { id }), useApi("getWorksheet", { id })];
  return (
    <Loaded query={ofBatch}>
      {({ batch }) => (
        <Loaded query={ofWorksheet}>{({ worksheet }) => <BenchSheet {...{ batch, worksheet }} />}</Loaded>
      )}
    </Loaded>
  );
}

/** The run's order on paper, with what the worksheet has of each row and room for the rest. */
function BenchSheet({ batch, worksheet }: { batch: Batch; worksheet: Worksheet }): ReactNode {
  const { preparation: nominal, rules } = batch.method;
  const positions = runOrder(batch.name, rules, batch.sample_ids);
  const columns: Column<Position>[] = [
    { header: "Vial", cell: (position) => positions.indexOf(position) + 1 },
    {
      header: "Sample or control",
      cell: ({ id, type }) => (
        <>
          <strong className="figures">{id}</strong>
          <small>{batch.samples.find((sample) => sample.id === id)?.name ?? type}</small>
        </>
      ),
    },
    ...columnsOf(worksheet)
      .filter(({ plate = 0 }) => plate < PLATES)
      .map((column) => ({
        header: headingOf(column),
        cell({ id }: Position) {
          const [row, another] = worksheet.rows.filter((each) => subjectOf(each) === id);
          return row && !another && savedValues(worksheet, row)[column.name];
        },
      })),
    { header: "Notes", cell: () => null },
  ];
  const preparation = nominal && preparationText(nominal);
  return (
    <Page
      narrow
      title={`Bench sheet: batch ${batch.name}`}
      trail={[{ to: `/batches/${batch.id}`, label: `Batch ${batch.name}` }]}
      actions={
        <Button variant="primary" icon={Printer} onClick={() => print()}>
          Print
        </Button>
      }
    >
      <div className="bench-sheet stack">
        <Facts facts={[...batchFacts(batch), ["Nominal preparation", preparation]]} />
        <Table label="Order of the run" columns={columns} rows={positions} rowKey={({ id }) => id} />
        <p className="sign-here">Prepared by, and date</p>
        <p className="sign-here">Checked by, and date</p>
      </div>
    </Page>
  );
}
