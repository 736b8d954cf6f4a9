import "./custody-form.css";
import { Printer } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "react-router";
import { PURPOSES } from "../../../src/rules/samples/fields.ts";
import type { Client, Order, OwnOrder } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { useLicenseOf } from "../clients/licenses.tsx";
import { Barcode } from "../orders/codes.tsx";
import { orderTrail } from "../orders/order-trail.ts";
import type { AnySummary } from "../samples/use-sample.ts";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { CustodyTable } from "./custody-table.tsx";

const SAMPLING = [
  "Sampling began",
  "Sampling ended",
  "Sampler's name and signature",
  "Client's name and signature",
];
const HANDOVER = ["Date and time", "Relinquished by (signed)", "Received by (signed)", "Seals and condition"];
const HANDOVERS = [1, 2, 3];

function lines(...texts: (string | null | undefined | false)[]): string {
  return texts.filter(Boolean).join("\n");
}

// biome-ignore format: a table
const COLUMNS: Column<AnySummary>[] = [
  { header: "Sample", cell: (sample) => lines(sample.id, sample.name, sample.regulator_sample_id) },
  { header: "Matrix", cell: (sample) => sample.type_name },
  { header: "Batch or lot", cell: (sample) => lines(
    sample.batch_id, sample.batch_size && `${sample.batch_size} ${sample.batch_size_unit ?? ""}`,
    sample.lot_id, sample.lot_size && `${sample.lot_size} ${sample.lot_size_unit ?? ""}`) },
  { header: "Producer", cell: (sample) => lines(sample.producer_name, sample.producer_address, sample.producer_license) },
  { header: "Collected", cell: (sample) => lines(sample.date_samples_collected, sample.sample_size) },
  { header: "Tests", cell: (sample) => lines(
    sample.test_types.map((type) => type.abbreviation).join(" "), sample.purpose && PURPOSES[sample.purpose],
    sample.rejection && `Rejected: ${sample.rejection.reason}`) },
];

/** The paper that travels with an order's samples. The lab's copy also has what has been recorded since. */
export function CustodyFormPage(): ReactNode {
  const { id = "" } = useParams();
  const query = useApi(useSession().isLab ? "getOrder" : "getOwnOrder", { id });
  const print = (
    <Button variant="primary" icon={Printer} disabled={!query.data} onClick={() => window.print()}>
      Print
    </Button>
  );
  return (
    <Page title="Chain of custody" trail={orderTrail(id)} actions={print}>
      <Loaded query={query}>{({ order }) => <CustodyForm order={order} />}</Loaded>
    </Page>
  );
}

function CustodyForm({ order }: { order: Order | OwnOrder }): ReactNode {
  const { isLab, lab } = useSession();
  const client = useApi(isLab ? "getClient" : "getOwnClient", isLab ? { id: order.client_id } : {}).data
    ?.client;
  const license = useLicenseOf(order);
  return (
    <div className="custody-form">
      <header>
        <h2>Chain of custody for order {order.id}</h2>
        <Barcode text={order.id} />
        <Party title="Laboratory" party={lab} />
        {client && (license || !order.license_id) && (
          <Party title="Client" party={{ ...client, ...license }} />
        )}
      </header>
      <Table<AnySummary> label="Samples" columns={COLUMNS} rows={order.samples} rowKey={({ id }) => id} />
      <Blanks label="Sampling" headers={SAMPLING} rows={[1]} />
      <Blanks label="Problems" headers={["Sampling conditions and problems"]} rows={[1]} />
      <Blanks label="Handovers" headers={HANDOVER} rows={HANDOVERS} />
      {isLab && order.samples.map(({ id }) => <Recorded key={id} sample_id={id} />)}
    </div>
  );
}

function Party({
  title,
  party,
}: {
  title: string;
  party: Pick<
    Client,
    "name" | "license_number" | "address_line_1" | "address_line_2" | "city" | "state" | "zipcode"
  >;
}): ReactNode {
  const town = [party.city, party.state, party.zipcode].filter(Boolean).join(" ");
  const license = party.license_number && `License ${party.license_number}`;
  return (
    <p>
      <small>{title}</small>
      {lines(party.name, party.address_line_1, party.address_line_2, town, license)}
    </p>
  );
}

/** A table to fill in by hand. */
function Blanks({ label, headers, rows }: { label: string; headers: string[]; rows: number[] }): ReactNode {
  const columns = headers.map((header) => ({ header, cell: () => <div className="to-fill" /> }));
  return <Table label={label} columns={columns} rows={rows} rowKey={(row) => row} />;
}

function Recorded({ sample_id }: { sample_id: string }): ReactNode {
  return (
    <Loaded query={useApi("getCustody", { sample_id })}>
      {({ custody }) =>
        custody.length > 0 && (
          <section>
            <h3>Recorded for {sample_id}</h3>
            <CustodyTable label={`Recorded for ${sample_id}`} entries={custody} />
          </section>
        )
      }
    </Loaded>
  );
}
