import { type ReactNode, useState } from "react";
import { api, type Output } from "../api/client.ts";
import { counted } from "../ui/counted.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { ListFileField, ListNotes, usePreview } from "../ui/files/list-file.tsx";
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
  const preview = usePreview(file, {}, (file) => api.importClients({ file }));
  const count = preview.data?.clients.length;
  return (
    <FormDialog
      wide
      title="Import clients"
      submit={count === undefined ? "Add clients" : `Add ${counted(count, "client")}`}
      success="Clients imported"
      action={(values) => api.importClients({ file: values.file("file"), submit: true })}
      onClose={onClose}
    >
      <ListFileField
        hint="A row for each client, under headings such as Name, License, Email, Phone, Address, City, State and ZIP."
        onFile={setFile}
      />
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
