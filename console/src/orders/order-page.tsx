import { Barcode, FileSignature, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "react-router";
import { PLACED } from "../../../src/rules/samples/order-statuses.ts";
import { sumOfPrices } from "../../../src/rules/samples/prices.ts";
import { api, type Order, type OwnOrder } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { ClientLink } from "../clients/client-name.tsx";
import { licenseText, useLicenseOf } from "../clients/licenses.tsx";
import { ManifestNotice } from "../filing/manifest-notice.tsx";
import { BulkActions } from "../samples/bulk/bulk-actions.tsx";
import { sampleColumns } from "../samples/sample-columns.tsx";
import type { AnySummary } from "../samples/use-sample.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { ExportButton } from "../ui/files/export-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Card, Facts, Page } from "../ui/page.tsx";
import { SelectionBar, useSelection } from "../ui/selection.tsx";
import { Loaded } from "../ui/states.tsx";
import { Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { EditOrderDialog } from "./edit-order-dialog.tsx";
import { OrderMoves } from "./move-order.tsx";
import { AddSamplesButton, CancelOwnOrder, ChangeClient } from "./order-changes.tsx";
import { OrderFiles, OwnDocuments } from "./order-files.tsx";
import { OrderRelease } from "./order-release.tsx";
import { OrderProgress, OrderStatus } from "./order-status.tsx";
import { usePriorities } from "./priority.tsx";

type AnyOrder = Order | OwnOrder;

const COLUMNS = sampleColumns("sample", "type", "batch", "state", "certificate");

export function OrderPage(): ReactNode {
  const { id = "" } = useParams();
  const query = useApi(useSession().isLab ? "getOrder" : "getOwnOrder", { id });
  return (
    <Loaded key={id} query={query}>
      {({ order, etag }) => <OrderView order={order} etag={etag} />}
    </Loaded>
  );
}

function OrderView({ order, etag }: { order: AnyOrder; etag: string | undefined }): ReactNode {
  const { id, samples } = order;
  const ofLab = isLabOrder(order);
  const selection = useSelection<AnySummary>(samples, (sample) => sample.id);
  const isHistoric = order.samples.some(({ historic }) => historic);
  const actions = (
    <>
      {samples.some((sample) => sample.lab_data) && (
        <ExportButton read={() => api[ofLab ? "exportResults" : "exportOwnResults"]({ order_id: id })}>
          Export CSV
        </ExportButton>
      )}
      <LinkButton icon={Barcode} to="labels">
        Labels
      </LinkButton>
      <LinkButton icon={FileSignature} to="custody">
        Custody form
      </LinkButton>
      <AddSamplesButton order={order} />
      {ofLab ? !isHistoric && <OrderMoves order={order} /> : <CancelOwnOrder order={order} />}
    </>
  );
  return (
    <Page
      title={`Order ${id}`}
      trail={[{ to: "/orders", label: "Orders" }]}
      badges={<OrderStatus order={order} />}
      actions={actions}
    >
      <div className="split">
        <div className="stack">
          <OrderProgress order={order} />
          {ofLab && <ManifestNotice orderId={id} />}
          {order.status_message && (
            <Notice title="Message with the last change of status">{order.status_message}</Notice>
          )}
          {ofLab && (
            <SelectionBar selection={selection}>
              <BulkActions
                ids={selection.chosen.map(({ id }) => id)}
                onDone={() => selection.chooseAll(false)}
              />
            </SelectionBar>
          )}
          <Table<AnySummary>
            label="Samples"
            columns={ofLab ? [selection.column, ...COLUMNS] : COLUMNS}
            rows={samples}
            rowKey={(sample) => sample.id}
          />
        </div>
        <div className="stack">
          <Details order={order} />
          {ofLab && !isHistoric && <OrderRelease order={order} etag={etag} />}
          {ofLab ? <OrderFiles id={id} /> : <OwnDocuments documents={order.documents} />}
        </div>
      </div>
    </Page>
  );
}

function Details({ order }: { order: AnyOrder }): ReactNode {
  const { can } = useSession();
  const [editing, setEditing] = useState(false);
  const license = useLicenseOf(order);
  const priority = usePriorities()?.find(({ id }) => id === order.priority_id);
  const total = sumOfPrices(order.samples.map(({ price, rejection }) => (rejection ? null : price)));
  const edit = (isLabOrder(order) || order.status_id === PLACED) && can("orders.write") && (
    <Button small icon={Pencil} onClick={() => setEditing(true)}>
      Edit
    </Button>
  );
  return (
    <Card
      title="Details"
      actions={
        <>
          {isLabOrder(order) && <ChangeClient order={order} />}
          {edit}
        </>
      }
    >
      <Facts
        facts={[
          ["Client", isLabOrder(order) && <ClientLink key="client" id={order.client_id} />],
          ["License", license && licenseText(license)],
          ["Priority", priority?.name],
          ["PO number", order.po_number],
          ["Price", total],
          ["Industry", order.industry_name],
          ["Placed", <Time key="placed" value={order.date_created} />],
          ["LIMS id", isLabOrder(order) && order.lims_id],
          ["Comments", order.comments],
        ]}
      />
      {editing && <EditOrderDialog order={order} onClose={() => setEditing(false)} />}
    </Card>
  );
}

function isLabOrder(order: AnyOrder): order is Order {
  return "lims_id" in order;
}
