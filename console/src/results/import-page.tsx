import { type ReactNode, useState } from "react";
import type { ImportedSample } from "../api/client.ts";
import { Verdict } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { Card, Page } from "../ui/page.tsx";
import { type Column, rowLink, Table } from "../ui/table.tsx";
import { ImportFlow } from "./import/import-flow.tsx";

const COLUMNS: Column<ImportedSample>[] = [
  {
    header: "Sample",
    cell: ({ sample_id, name }) => rowLink(`/samples/${sample_id}/review`, name),
  },
  { header: "ID", cell: ({ sample_id }) => sample_id },
  { header: "Revision", desktopOnly: true, cell: ({ revision }) => revision },
  { header: "Verdict", cell: ({ status }) => <Verdict draft status={status} /> },
];

export function ImportPage(): ReactNode {
  return (
    <Page
      narrow
      title="Import results"
      description="One file for many samples, matched by their id, LIMS id or regulator's id. Results that the file does not have stay as they are."
    >
      <Importer />
    </Page>
  );
}

function Importer(): ReactNode {
  const [imported, setImported] = useState<ImportedSample[]>();
  if (!imported) return <ImportFlow onDone={setImported} />;
  return (
    <Card
      flush
      title={`${counted(imported.length, "draft")} ready for review`}
      actions={<Button onClick={() => setImported(undefined)}>Import another file</Button>}
    >
      <Table
        label="Imported samples"
        columns={COLUMNS}
        rows={imported}
        rowKey={({ sample_id }) => sample_id}
      />
    </Card>
  );
}
