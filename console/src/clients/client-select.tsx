import type { ReactNode } from "react";
import { useAll } from "../api/queries.ts";
import { SelectField } from "../ui/fields.tsx";
import { clientOptions } from "./client-options.ts";

interface Props {
  value: string;
  onChange(id: string): void;
  except?: number;
}

/** The clients that can be given an order. */
export function ClientSelect({ value, onChange, except }: Props): ReactNode {
  const { data: clients, error } = useAll("listClients", { archived: false });
  const options = clientOptions(clients ?? [])
    .filter((option) => option.value !== except)
    .sort((a, b) => a.label.localeCompare(b.label));
  return (
    <SelectField
      required
      name="client_id"
      label="Client"
      hint={error?.message}
      blank={clients ? "" : "Loading…"}
      options={options}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
