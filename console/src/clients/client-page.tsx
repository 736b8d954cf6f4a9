import {
  Archive,
  ArchiveRestore,
  ClipboardList,
  FlaskConical,
  KeyRound,
  Pencil,
  Plus,
  Users,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "react-router";
import { api, type Client } from "../api/client.ts";
import { useAction, useApi } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { ContactsCard } from "../mail/contacts-card.tsx";
import { OrdersTable } from "../orders/orders-table.tsx";
import { RecordDialog } from "../records/record-dialog.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button, LinkButton } from "../ui/button.tsx";
import { Card, Facts, Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { BillingCard } from "./billing-card.tsx";
import { CLIENT } from "./client-record.ts";
import { LicensesCard } from "./licenses.tsx";

export function ClientPage(): ReactNode {
  const id = Number(useParams().id);
  return (
    <Loaded key={id} query={useApi("getClient", { id })}>
      {({ client }) => <ClientView client={client} />}
    </Loaded>
  );
}

function ClientView({ client }: { client: Client }): ReactNode {
  const { can } = useSession();
  const { id, archived } = client;
  const toggle = useAction(
    () => api.editClient({ id, archived: !archived }, { ifMatch: client.etag }),
    "Saved",
  );
  const actions = (
    <>
      <LinkButton icon={FlaskConical} to={`/samples?client=${id}`}>
        Samples
      </LinkButton>
      {can("orders.write") && (
        <Button
          icon={archived ? ArchiveRestore : Archive}
          busy={toggle.isPending}
          onClick={() => toggle.mutate()}
        >
          {archived ? "Restore" : "Archive"}
        </Button>
      )}
      {can("orders.write") && !archived && (
        <LinkButton variant="primary" icon={Plus} to={`/orders/new?client=${id}`}>
          New order
        </LinkButton>
      )}
    </>
  );
  return (
    <Page
      title={client.name}
      badges={archived && <Badge>Archived</Badge>}
      trail={[{ to: "/clients", label: "Clients" }]}
      actions={actions}
    >
      <div className="split">
        <Card flush title="Orders">
          <OrdersTable
            filters={{ client_id: id }}
            empty={<Empty icon={ClipboardList} title="No orders yet" />}
          />
        </Card>
        <div className="stack">
          <Profile client={client} />
          <LicensesCard clientId={id} />
          <BillingCard client={client} />
          <ContactsCard clientId={id} />
          {can("accounts.manage") && (
            <Card
              title="Access"
              description="Its people and keys see only its own orders and published results."
            >
              <div className="row">
                <LinkButton small icon={Users} to={`/settings/people?client=${id}`}>
                  Invite its people
                </LinkButton>
                <LinkButton small icon={KeyRound} to={`/settings/keys?client=${id}`}>
                  API keys
                </LinkButton>
              </div>
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}

function Profile({ client }: { client: Client }): ReactNode {
  const { can } = useSession();
  const [editing, setEditing] = useState(false);
  const town = [client.city, client.state, client.zipcode].filter(Boolean).join(" ");
  const edit = (
    <Button small icon={Pencil} onClick={() => setEditing(true)}>
      Edit
    </Button>
  );
  return (
    <Card title="Details" actions={can("orders.write") && edit}>
      <Facts
        facts={[
          ["License", client.license_number],
          ["Email", client.email],
          ["Phone", client.phone],
          ["Website", client.url],
          ["Address", [client.address_line_1, client.address_line_2, town].filter(Boolean).join("\n")],
          ["Results", client.hold_until_paid && "Held until the order is paid"],
          ["Client since", <Time key="since" dateOnly value={client.date_created} />],
          ["Id in the API", client.id],
        ]}
      />
      {editing && <RecordDialog kind={CLIENT} record={client} onClose={() => setEditing(false)} />}
    </Card>
  );
}
