import "./orders.css";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { IN_PROGRESS, PLACED } from "../../../src/rules/samples/order-statuses.ts";
import { api, type OfferedTestPackage } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { CLIENT } from "../clients/client-record.ts";
import { ClientSelect } from "../clients/client-select.tsx";
import { RecordDialog } from "../records/record-dialog.tsx";
import { WithPackages } from "../samples/desk/packages.tsx";
import { Button } from "../ui/button.tsx";
import { Checkbox, TextArea, TextField } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/form.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { OrderTerms, readTerms } from "./order-fields.tsx";
import { ignoreEnter, useSampleEntry } from "./use-sample-entry.tsx";

export function NewOrderPage(): ReactNode {
  const { isLab, lab } = useSession();
  return (
    <Page
      narrow
      title="New order"
      trail={[{ to: "/orders", label: "Orders" }]}
      description={!isLab && `For testing by ${lab.name}`}
    >
      <WithPackages>{(packages) => <OrderForm packages={packages} />}</WithPackages>
    </Page>
  );
}

function OrderForm({ packages }: { packages: OfferedTestPackage[] }): ReactNode {
  const { isLab } = useSession();
  const navigate = useNavigate();
  const [clientId, setClientId] = useState(useAddress().get("client") ?? "");
  const [addingClient, setAddingClient] = useState(false);
  const entry = useSampleEntry(packages, Number(clientId) || undefined);

  function place(values: FormValues): Promise<{ order: { id: string } }> {
    const order = {
      samples: entry.read(values),
      ...readTerms(values),
      comments: values.optional("comments"),
    };
    if (!isLab) return api.createOwnOrder({ order });
    const status_id = values.checked("status_id") ? IN_PROGRESS : PLACED;
    return api.createOrder({
      order: { ...order, client_id: Number(clientId), lims_id: values.optional("lims_id"), status_id },
    });
  }

  return (
    <>
      <Form
        submit={isLab ? "Create order" : "Place order"}
        success={isLab ? "Order created" : "Order placed"}
        warn={entry.warn}
        action={place}
        onDone={({ order }) => navigate(`/orders/${order.id}`)}
      >
        {/* biome-ignore lint/a11y/noStaticElementInteractions: it only listens to the fields within */}
        <div className="stack" onKeyDown={ignoreEnter}>
          {isLab && (
            <div className="client-choice">
              <ClientSelect value={clientId} onChange={setClientId} />
              <Button icon={Plus} onClick={() => setAddingClient(true)}>
                New client
              </Button>
            </div>
          )}
          {entry.fields}
          <div className="fields">
            <OrderTerms clientId={Number(clientId) || undefined} />
            <TextArea name="comments" label="Comments" hint={isLab && "The client sees these."} rows={2} />
            {isLab && <TextField name="lims_id" label="The order's LIMS id" />}
            {isLab && <Checkbox wide name="status_id" label="The samples are here: receive the order now" />}
          </div>
        </div>
      </Form>
      {entry.dialog}
      {addingClient && (
        <RecordDialog
          kind={CLIENT}
          onClose={() => setAddingClient(false)}
          onDone={({ id }) => setClientId(String(id))}
        />
      )}
    </>
  );
}
