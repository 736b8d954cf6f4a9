import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Input, OwnOrderSummary } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { ClientName } from "../clients/client-name.tsx";
import { counted } from "../ui/counted.ts";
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
  { header: "Status", cell: (order) => <OrderStatus order={order} /> },
];

export function OrdersTable({
  filters,
  empty,
}: {
  filters: Input<"listOwnOrders">;
  empty: ReactNode;
}): ReactNode {
  const { isLab } = useSession();
  return (
    <PagedTable<OwnOrderSummary>
      label="Orders"
      pages={usePages(isLab ? "listOrders" : "listOwnOrders", filters, { keepPrevious: true })}
      columns={isLab && !filters.client_id ? COLUMNS : COLUMNS.filter((column) => column !== CLIENT)}
      rowKey={({ id }) => id}
      empty={empty}
    />
  );
}
