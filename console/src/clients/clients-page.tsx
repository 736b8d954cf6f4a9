import { Building2, FileSpreadsheet } from "lucide-react";
import { type ReactNode, useState } from "react";
import { RecordTable } from "../records/record-table.tsx";
import { useRecordActions } from "../records/use-record-actions.tsx";
import { SearchBox } from "../search/search-box.tsx";
import { Button } from "../ui/button.tsx";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { CLIENT } from "./client-record.ts";
import { ImportClientsDialog } from "./import-clients-dialog.tsx";

export function ClientsPage(): ReactNode {
  const actions = useRecordActions(CLIENT);
  const address = useAddress();
  const q = address.get("q");
  const archived = address.get("show") === "archived";
  const [importing, setImporting] = useState(false);
  const create = (
    <>
      <Button icon={FileSpreadsheet} onClick={() => setImporting(true)}>
        Import
      </Button>
      {actions.add}
    </>
  );
  return (
    <Page title="Clients" actions={actions.add && create}>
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
      <RecordTable
        kind={CLIENT}
        title="Clients"
        actions={actions}
        filters={{ q, archived }}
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
    </Page>
  );
}
