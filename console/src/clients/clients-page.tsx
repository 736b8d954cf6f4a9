import { Building2, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import type { Client } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { SearchBox } from "../search/search-box.tsx";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { type Column, PagedTable } from "../ui/table.tsx";
import { useAddress } from "../ui/use-address.ts";
import { ClientDialog } from "./client-dialog.tsx";

const COLUMNS: Column<Client>[] = [
  {
    header: "Client",
    cell: ({ id, name }) => (
      <Link className="row-link" to={`/clients/${id}`}>
        {name}
      </Link>
    ),
  },
  { header: "Licence", cell: (client) => client.license_number },
  { header: "Email", cell: (client) => client.email, desktopOnly: true },
  { header: "Phone", cell: (client) => client.phone, desktopOnly: true },
  { header: "City", cell: ({ city, state }) => [city, state].filter(Boolean).join(", "), desktopOnly: true },
];

export function ClientsPage(): ReactNode {
  const { can } = useSession();
  const navigate = useNavigate();
  const q = useAddress().get("q");
  const [creating, setCreating] = useState(false);
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      New client
    </Button>
  );
  return (
    <Page title="Clients" actions={can("orders.write") && create}>
      <div className="row">
        <SearchBox label="Search clients" placeholder="Search clients" />
      </div>
      <PagedTable
        label="Clients"
        pages={usePages("listClients", { q }, { keepPrevious: true })}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={Building2} title={q ? "No client matches" : "No clients yet"}>
            {q
              ? "Try the beginning of a word of its name."
              : "Every order belongs to a client, so start with one."}
          </Empty>
        }
      />
      {creating && (
        <ClientDialog onClose={() => setCreating(false)} onDone={({ id }) => navigate(`/clients/${id}`)} />
      )}
    </Page>
  );
}
