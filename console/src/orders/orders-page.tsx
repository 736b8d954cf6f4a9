import { ClipboardList } from "lucide-react";
import type { ReactNode } from "react";
import {
  CANCELED,
  COMPLETED,
  IN_PROGRESS,
  PLACED,
  statusName,
} from "../../../src/rules/samples/order-statuses.ts";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { NewOrderButton } from "./new-order-button.tsx";
import { OrdersTable } from "./orders-table.tsx";

const STATUSES = [undefined, PLACED, IN_PROGRESS, COMPLETED, CANCELED] as const;

export function OrdersPage(): ReactNode {
  const address = useAddress();
  const status_id = STATUSES.find((id) => id?.toString() === address.get("status"));
  const tabs = STATUSES.map((id) => ({
    label: id === undefined ? "All" : statusName(id),
    to: address.with({ status: id?.toString() }),
    current: id === status_id,
  }));
  const title =
    status_id === undefined ? "No orders yet" : `No order is ${statusName(status_id).toLowerCase()}`;
  return (
    <Page title="Orders" actions={<NewOrderButton />}>
      <Tabs label="Statuses" tabs={tabs} />
      <OrdersTable filters={{ status_id }} empty={<Empty icon={ClipboardList} title={title} />} />
    </Page>
  );
}
