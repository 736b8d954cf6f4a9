import { ChartLine, Layers, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { BATCH_STATUSES } from "../../../src/rules/qc/kinds.ts";
import type { BatchSummary } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { LinkButton } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { type Column, PagedTable } from "../ui/table.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { Time } from "../ui/time.tsx";
import { BatchStatus, STATUSES } from "./batch-status.tsx";

export const BATCH_COLUMNS: Column<BatchSummary>[] = [
  {
    header: "Batch",
    cell: ({ id, name, method_name }) => (
      <>
        <Link className="row-link" to={`/batches/${id}`}>
          Batch {name}
        </Link>
        <small>{method_name}</small>
      </>
    ),
  },
  { header: "Samples", align: "right", cell: ({ sample_ids }) => sample_ids.length },
  { header: "Analyst", desktopOnly: true, cell: ({ analyst }) => analyst },
  { header: "Prepared", desktopOnly: true, cell: ({ date_prepared }) => <Time value={date_prepared} /> },
  {
    header: "QC",
    cell: ({ status, findings }) => (
      <>
        <BatchStatus status={status} />
        {findings.length > 0 && <small>{counted(findings.length, "finding")}</small>}
      </>
    ),
  },
];

export function BatchesPage(): ReactNode {
  const address = useAddress();
  const { can } = useSession();
  const status = BATCH_STATUSES.find((each) => each === address.get("status"));
  const tabs = [undefined, ...BATCH_STATUSES].map((each) => ({
    to: address.with({ status: each }),
    label: each ? STATUSES[each].label : "All",
    current: each === status,
  }));
  return (
    <Page
      title="Batches"
      description="Samples that are run together. Their results are held until the controls beside them have passed."
      actions={
        <>
          <LinkButton icon={ChartLine} to="/batches/charts">
            Control charts
          </LinkButton>
          {can("results.submit") && (
            <LinkButton variant="primary" icon={Plus} to="/batches/new">
              New batch
            </LinkButton>
          )}
        </>
      }
    >
      <Tabs label="Status" tabs={tabs} />
      <PagedTable
        label="Batches"
        pages={usePages("listBatches", { status }, { keepPrevious: true })}
        columns={BATCH_COLUMNS}
        rowKey={({ id }) => id}
        empty={<Empty icon={Layers} title="No batches" />}
      />
    </Page>
  );
}
