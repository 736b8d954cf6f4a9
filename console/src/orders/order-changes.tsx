import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IN_PROGRESS, PLACED } from "../../../src/rules/samples/order-statuses.ts";
import { api, type Order, type OwnOrder } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { ClientSelect } from "../clients/client-select.tsx";
import { Button, LinkButton } from "../ui/button.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { Reason, TextArea } from "../ui/fields.tsx";

export function AddSamplesButton({ order: { status_id } }: { order: Order | OwnOrder }): ReactNode {
  const { can, isLab } = useSession();
  if (!can("orders.write") || !(status_id === PLACED || (isLab && status_id === IN_PROGRESS))) return null;
  return (
    <LinkButton icon={Plus} to="add">
      Add samples
    </LinkButton>
  );
}

export function CancelOwnOrder({ order: { id, status_id } }: { order: OwnOrder }): ReactNode {
  const [asking, setAsking] = useState(false);
  if (!useSession().can("orders.write") || status_id !== PLACED) return null;
  return (
    <>
      <Button onClick={() => setAsking(true)}>Cancel order</Button>
      {asking && (
        <FormDialog
          danger
          title={`Cancel order ${id}`}
          description="None of its samples will be tested. Only the lab can restore it."
          submit="Cancel order"
          success="Order canceled"
          action={(values) => api.cancelOwnOrder({ id, message: values.optional("message") })}
          onClose={() => setAsking(false)}
        >
          <TextArea name="message" label="Message" hint="Optional. The lab sees it on the order." rows={2} />
        </FormDialog>
      )}
    </>
  );
}

export function ChangeClient({ order: { id, client_id, samples } }: { order: Order }): ReactNode {
  const [asking, setAsking] = useState(false);
  const [clientId, setClientId] = useState("");
  if (!useSession().can("orders.write") || samples.some((sample) => sample.date_published)) return null;
  return (
    <>
      <Button small onClick={() => setAsking(true)}>
        Change client
      </Button>
      {asking && (
        <FormDialog
          title={`Move ${id} to another client`}
          description="The present client loses all sight of it. It takes the new one's prices and first license, and counts as unpaid. That client sees its comments, PO number and documents, so check those."
          submit="Move order"
          success="Order moved"
          action={(values) =>
            api.correctOrder({ id, client_id: Number(clientId), reason: values.text("reason") })
          }
          onClose={() => setAsking(false)}
        >
          <ClientSelect value={clientId} onChange={setClientId} except={client_id} />
          <Reason />
        </FormDialog>
      )}
    </>
  );
}
