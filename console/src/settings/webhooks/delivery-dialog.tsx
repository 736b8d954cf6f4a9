import type { ReactNode } from "react";
import { Link } from "react-router";
import { api, type DeliveryAttempt } from "../../api/client.ts";
import { useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Form } from "../../ui/form.tsx";
import { Facts } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { type Column, Table, withNote } from "../../ui/table.tsx";
import { Time } from "../../ui/time.tsx";
import { Outcome } from "./badges.tsx";

export const REFRESH_MS = 3000;

const COLUMNS: Column<DeliveryAttempt>[] = [
  {
    header: "Attempt",
    cell: ({ number, date_started }) => withNote(number, <Time value={date_started} />),
  },
  {
    header: "Outcome",
    cell: ({ outcome, error, http_status, response }) => (
      <>
        <Outcome state={outcome} /> {error ?? (http_status && `HTTP ${http_status}`)}
        {response && (
          <small>
            <code>{response}</code>
          </small>
        )}
      </>
    ),
  },
  {
    header: "Took",
    align: "right",
    desktopOnly: true,
    cell: ({ duration_ms }) => duration_ms !== null && <span className="nowrap">{duration_ms} ms</span>,
  },
];

export function Attempts({ attempts }: { attempts: readonly DeliveryAttempt[] }): ReactNode {
  if (attempts.length === 0) return <p className="muted">It has not been tried yet.</p>;
  return <Table label="Attempts" columns={COLUMNS} rows={attempts} rowKey={({ number }) => number} />;
}

export function DeliveryDialog({ id, onClose }: { id: number; onClose(): void }): ReactNode {
  const { isLab, can } = useSession();
  const own = isLab ? "" : "Own";
  const query = useApi(`get${own}Delivery`, { id }, { refetchInterval: REFRESH_MS });
  return (
    <Dialog wide title={query.data?.delivery.type ?? "Delivery"} onClose={onClose}>
      <Loaded query={query}>
        {({ delivery: { state, message_id, sample_id, next_attempt, attempts, body } }) => (
          <>
            <Facts
              facts={[
                ["State", <Outcome key="state" state={state} />],
                ["Message id", message_id],
                [
                  "Sample",
                  sample_id && (
                    <Link key="sample" to={`/samples/${sample_id}`}>
                      {sample_id}
                    </Link>
                  ),
                ],
                ["Next attempt", next_attempt && <Time key="next" value={next_attempt} />],
              ]}
            />
            <Attempts attempts={attempts} />
            <details open>
              <summary>Message</summary>
              <pre>{JSON.stringify(JSON.parse(body), null, 2)}</pre>
            </details>
            {can("settings.manage") && (
              <Form submit="Resend" action={() => api[`resend${own}Delivery`]({ id })} />
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
