import { Building2, FileSpreadsheet, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import type { Client } from "../api/client.ts";
import { usePages } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { SearchBox } from "../search/search-box.tsx";
import { Button } from "../ui/button.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { type Column, PagedTable } from "../ui/table.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { ClientDialog } from "./client-dialog.tsx";
import { ImportClientsDialog } from "./import-clients-dialog.tsx";

const COLUMNS: Column<Client>[] = [
  {
    header: "Client",
    cell: ({ id, name }) => (
      <Link className="row-link" to={`/clients/${id}`}>
        {name}
      </Link>
    ),
  },
  { header: "License", cell: (client) => client.license_number },
  { header: "Email", cell: (client) => client.email, desktopOnly: true },
  { header: "Phone", cell: (client) => client.phone, desktopOnly: true },
  { header: "City", cell: ({ city, state }) => [city, state].filter(Boolean).join(", "), desktopOnly: true },
];

export function ClientsPage(): ReactNode {
  const { can } = useSession();
  const navigate = useNavigate();
  const address = useAddress();
  const q = address.get("q");
  const archived = address.get("show") === "archived";
  const [importing, setImporting] = useState(false);
  const [creating, setCreating] = useState(false);
  const create = (
    <>
      <Button icon={FileSpreadsheet} onClick={() => setImporting(true)}>
        Import
      </Button>
      <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
        New client
      </Button>
    </>
  );
  return (
    <Page title="Clients" actions={can("orders.write") && create}>
      <Tabs
        label="Current or archived"
        tabs={[
          { label: "Current", to: address.with({ show: undefined }), current: !archived },
          { label: "Archived", to: address.with({ show: "archived" }), current: archived },
        ]}
      />
      <div className="row">
        <SearchBox label="Search clients" placeholder="Search clients" />
      </div>
      <PagedTable
        label="Clients"
        pages={usePages("listClients", { q, archived }, { keepPrevious: true })}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={
          <Empty
            icon={Building2}
            title={q ? "No client matches" : archived ? "No archived clients" : "No clients yet"}
          >
            {q
              ? "Try the beginning of a word of its name."
              : archived
                ? "An archived client keeps its records, and takes no new orders."
                : "Every order belongs to a client, so start with one."}
          </Empty>
        }
      />
      {importing && <ImportClientsDialog onClose={() => setImporting(false)} />}
      {creating && (
        <ClientDialog onClose={() => setCreating(false)} onDone={({ id }) => navigate(`/clients/${id}`)} />
      )}
    </Page>
  );
}
