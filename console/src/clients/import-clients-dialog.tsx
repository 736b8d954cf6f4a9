import { type ReactNode, useState } from "react";
import { api, type Output } from "../api/client.ts";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import {
  type HiddenChoice,
  HiddenField,
  ListFileField,
  ListNotes,
  usePreview,
} from "../ui/files/list-file.tsx";
import { Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";

const COLUMNS: Column<Output<"importClients">["clients"][number]>[] = [
  { header: "Client", cell: (client) => client.name },
  { header: "License", cell: (client) => client.license_number },
  { header: "Email", desktopOnly: true, cell: (client) => client.email },
  {
    header: "Address",
    desktopOnly: true,
    cell: ({ address_line_1, city, state, zipcode }) =>
      [address_line_1, city, state, zipcode].filter(Boolean).join(", "),
  },
];

export function ImportClientsDialog({ onClose }: { onClose(): void }): ReactNode {
  const [file, setFile] = useState<File>();
  const [hidden, setHidden] = useState<HiddenChoice>();
  const preview = usePreview(file, { hidden }, (file) => api.importClients({ file, hidden }));
  const count = preview.data?.clients.length;
  return (
    <FormDialog
      wide
      title="Import clients"
      submit={count === undefined ? "Add clients" : `Add ${counted(count, "client")}`}
      disabled={count === 0}
      action={(values) => api.importClients({ file: values.file("file"), hidden, submit: true })}
      success={({ clients }) => `${counted(clients.length, "client")} added`}
      onClose={onClose}
    >
      <ListFileField
        hint="A row for each client, under headings such as Name, License, Email, Phone, Address, City, State and ZIP."
        onFile={(chosen) => {
          setFile(chosen);
          setHidden(undefined);
        }}
      />
      <HiddenField problems={preview.data?.problems} value={hidden} onChange={setHidden} />
      {file && (
        <Loaded query={preview}>
          {({ clients, ...notes }) => (
            <>
              <ListNotes notes={notes} />
              {clients.length > 0 && (
                <Table
                  label="New clients"
                  columns={COLUMNS}
                  rows={clients}
                  rowKey={(row) => clients.indexOf(row)}
                />
              )}
            </>
          )}
        </Loaded>
      )}
    </FormDialog>
  );
}
