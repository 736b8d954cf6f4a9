import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api, type Input, type OwnOrderSummary } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { ClientName } from "../clients/client-name.tsx";
import { partsOf } from "../samples/bulk/in-parts.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectionBar, useSelection } from "../ui/selection.tsx";
import { type Column, PagedTable } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { OrderStatus } from "./order-status.tsx";

const CLIENT: Column<OwnOrderSummary> = {
  header: "Client",
  cell: (order) => <ClientName id={order.client_id} />,
};

const COLUMNS: Column<OwnOrderSummary>[] = [
  {
    header: "Order",
    cell: ({ id, sample_count }) => (
      <>
        <Link className="row-link figures nowrap" to={`/orders/${id}`}>
          {id}
        </Link>
        <small>{counted(sample_count, "sample")}</small>
      </>
    ),
  },
  CLIENT,
  { header: "Placed", desktopOnly: true, cell: (order) => <Time dateOnly value={order.date_created} /> },
  {
    header: "Completed",
    desktopOnly: true,
    cell: ({ date_completed }) => date_completed && <Time dateOnly value={date_completed} />,
  },
  {
    header: "Status",
    cell: (order) => (
      <span className="badges">
        <OrderStatus order={order} />
        {isPaid(order) && <Badge>Paid</Badge>}
      </span>
    ),
  },
];

export function OrdersTable({
  filters,
  empty,
}: {
  filters: Input<"listOwnOrders">;
  empty: ReactNode;
}): ReactNode {
  const { isLab, can } = useSession();
  const pages = usePages(isLab ? "listOrders" : "listOwnOrders", filters, { keepPrevious: true });
  const selection = useSelection<OwnOrderSummary>(pages.data ?? [], ({ id }) => id);
  const mayMark = isLab && can("orders.write");
  const columns = isLab && !filters.client_id ? COLUMNS : COLUMNS.filter((column) => column !== CLIENT);
  return (
    <>
      {mayMark && (
        <SelectionBar selection={selection}>
          <MarkPaid
            ids={selection.chosen.flatMap((order) => (isPaid(order) ? [] : order.id))}
            onDone={() => selection.chooseAll(false)}
          />
        </SelectionBar>
      )}
      <PagedTable<OwnOrderSummary>
        label="Orders"
        pages={pages}
        columns={mayMark ? [selection.column, ...columns] : columns}
        rowKey={({ id }) => id}
        empty={empty}
      />
    </>
  );
}

function isPaid(order: OwnOrderSummary): boolean {
  return "paid" in order && order.paid === true;
}

function MarkPaid({ ids, onDone }: { ids: string[]; onDone(): void }): ReactNode {
  const [asked, setAsked] = useState<string[]>();
  async function mark(all: string[]): Promise<void> {
    for (const order_ids of partsOf(all)) await api.markOrdersPaid({ order_ids });
  }
  return (
    <>
      {ids.length > 0 && (
        <Button small onClick={() => setAsked(ids)}>
          Mark paid
        </Button>
      )}
      {asked && (
        <FormDialog
          title={`Mark ${counted(asked.length, "order")} as paid?`}
          description="Results that wait only for payment go to the client at once."
          submit="Mark paid"
          success="Marked as paid"
          action={() => mark(asked)}
          onDone={onDone}
          onClose={() => setAsked(undefined)}
        />
      )}
    </>
  );
}
