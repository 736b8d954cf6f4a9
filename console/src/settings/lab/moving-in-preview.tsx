import type { ReactNode } from "react";
import type { Output } from "../../api/client.ts";
import { Badge, Verdict } from "../../ui/badge.tsx";
import { counted } from "../../ui/counted.ts";
import { Card } from "../../ui/page.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";

type Outcome = Output<"importHistory">;

const SAMPLES_SHOWN = 50;

const CLIENT_COLUMNS: Column<Outcome["clients"][number]>[] = [
  {
    header: "Client",
    cell: ({ name, is_new, named }) => (
      <>
        {name} {is_new && <Badge tone="info">New</Badge>}
        {named.length > 0 && <small>In the file: {named.join(", ")}</small>}
      </>
    ),
  },
  { header: "License", cell: ({ license_number }) => license_number },
  { header: "Samples", align: "right", cell: ({ samples }) => samples },
];

const SAMPLE_COLUMNS: Column<Outcome["samples"][number]>[] = [
  {
    header: "Sample",
    cell: ({ name, former_id }) => (
      <>
        {name}
        <small className="figures">{former_id}</small>
      </>
    ),
  },
  { header: "Client", cell: ({ client }) => client },
  {
    header: "Published",
    desktopOnly: true,
    cell: ({ date_published }) => <Time dateOnly value={date_published} />,
  },
  { header: "Results", desktopOnly: true, align: "right", cell: ({ results }) => results },
  { header: "Certificate", desktopOnly: true, cell: ({ certificate }) => certificate ?? "None" },
  { header: "Verdict", cell: ({ status }) => <Verdict status={status} /> },
];

/** Who would see which samples. */
export function MovingInPreview({ outcome: { clients, samples } }: { outcome: Outcome }): ReactNode {
  if (samples.length === 0) return null;
  const shown = samples.slice(0, SAMPLES_SHOWN);
  return (
    <>
      <Card flush title="Clients" description="Each sees its samples as soon as they are imported.">
        <Table
          label="Clients"
          columns={CLIENT_COLUMNS}
          rows={clients}
          rowKey={(row) => clients.indexOf(row)}
        />
      </Card>
      <Card
        flush
        title="Samples"
        description={
          shown.length < samples.length &&
          `The first ${shown.length} of ${counted(samples.length, "sample")}.`
        }
      >
        <Table label="Samples" columns={SAMPLE_COLUMNS} rows={shown} rowKey={(row) => row.former_id} />
      </Card>
    </>
  );
}
