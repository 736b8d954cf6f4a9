import { type ReactNode, useState } from "react";
import { clientRegister } from "../../../src/rules/samples/entry-warnings.ts";
import { api, type Client } from "../api/client.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/form.tsx";

const FIELDS = [
  { name: "name", label: "Name", required: true, wide: true },
  { name: "license_number", label: "License" },
  { name: "email", label: "Email", type: "email" },
  { name: "phone", label: "Phone", type: "tel" },
  { name: "url", label: "Website", inputMode: "url" },
  { name: "address_line_1", label: "Address", wide: true },
  { name: "address_line_2", label: "Address, second line" },
  { name: "city", label: "City" },
  { name: "state", label: "State" },
  { name: "zipcode", label: "ZIP code" },
] as const;

interface Props {
  /** Left out for a new client. */
  client?: Client;
  onClose(): void;
  onDone?(client: Client): void;
}

export function ClientDialog({ client: current, onClose, onDone }: Props): ReactNode {
  const [client] = useState(current);

  async function warn(values: FormValues): Promise<string[]> {
    const others = clientRegister([]);
    for await (const other of api.each("listClients", {})) if (other.id !== client?.id) others.add(other);
    const typed = (name: "name" | "license_number") =>
      values.optional(name) === client?.[name] ? null : values.optional(name);
    return others
      .warningsFor({ name: typed("name"), license_number: typed("license_number") })
      .map(({ message }) => message);
  }

  async function save(values: FormValues): Promise<{ client: Client }> {
    const changed = FIELDS.filter(({ name }) => values.optional(name) !== (client?.[name] ?? null));
    const fields = Object.fromEntries(changed.map(({ name }) => [name, values.optional(name)]));
    return client
      ? api.editClient({ ...fields, id: client.id })
      : api.createClient({ ...fields, name: values.text("name") });
  }

  return (
    <FormDialog
      title={client ? "Edit client" : "New client"}
      submit={client ? "Save" : "Create client"}
      success={client ? "Client saved" : "Client created"}
      warn={warn}
      action={save}
      onClose={onClose}
      onDone={(saved) => onDone?.(saved.client)}
    >
      <div className="fields">
        {FIELDS.map((field) => (
          <TextField key={field.name} {...field} defaultValue={client?.[field.name] ?? ""} />
        ))}
      </div>
    </FormDialog>
  );
}
