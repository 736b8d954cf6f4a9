import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Delivery, Input } from "../../api/client.ts";
import { usePages } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { useAddress } from "../../ui/hooks/use-address.ts";
import { Card } from "../../ui/page.tsx";
import { Empty } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { Outcome, STATES } from "./badges.tsx";
import { DeliveryDialog, REFRESH_MS } from "./delivery-dialog.tsx";

interface Props {
  title: string;
  filter: Pick<Input<"listDeliveries">, "webhook_id" | "type">;
  empty: ReactNode;
}

/** The chosen state and the open delivery are in the address, so that either can be shared. */
export function Deliveries({ title, filter, empty }: Props): ReactNode {
  const own = useSession().isLab ? "" : "Own";
  const address = useAddress();
  const state = address.get("state") as Delivery["state"] | undefined;
  const opened = Number(address.get("delivery"));
  const pages = usePages(
    `list${own}Deliveries`,
    { ...filter, state },
    { refetchInterval: REFRESH_MS, keepPrevious: true },
  );

  const columns: Column<Delivery>[] = [
    {
      header: "Event",
      cell: ({ id, type, sample_id, order_id, version, date_created }) => (
        <>
          <Link className="row-link" to={address.with({ delivery: String(id) })} preventScrollReset>
            {type}
          </Link>
          <small>
            {sample_id ?? order_id}
            {version !== null && `, version ${version}`}
          </small>
          <small className="phone-only">
            <Time value={date_created} />
          </small>
        </>
      ),
    },
    {
      header: "State",
      cell: (delivery) => (
        <>
          <Outcome state={delivery.state} />
          {delivery.state !== "delivered" && <small>{delivery.last_error}</small>}
        </>
      ),
    },
    { header: "Attempts", align: "right", desktopOnly: true, cell: ({ attempt_count }) => attempt_count },
    { header: "Queued", desktopOnly: true, cell: ({ date_created }) => <Time value={date_created} /> },
  ];

  return (
    <>
      <Card
        title={title}
        flush
        actions={
          <select
            className="filter"
            aria-label="Show deliveries"
            value={state ?? ""}
            onChange={({ target }) => address.set({ state: target.value })}
          >
            <option value="">All</option>
            {Object.entries(STATES).map(([value, { children }]) => (
              <option key={value} value={value}>
                {children}
              </option>
            ))}
          </select>
        }
      >
        <PagedTable
          label={title}
          pages={pages}
          columns={columns}
          rowKey={({ id }) => id}
          empty={state ? <Empty title={`None is ${state}`} /> : empty}
        />
      </Card>
      {opened > 0 && <DeliveryDialog id={opened} onClose={() => address.set({ delivery: undefined })} />}
    </>
  );
}
