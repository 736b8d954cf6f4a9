import { clientRegister } from "../../../src/rules/samples/entry-warnings.ts";
import type { Client } from "../api/client.ts";
import type { RecordKind } from "../records/record-kind.ts";

export const CLIENT: RecordKind<Client> = {
  noun: "client",
  permission: "orders.write",
  pathOf: ({ id }) => `/clients/${id}`,
  fields: [
    { name: "name", label: "Name", required: true, input: { wide: true } },
    { name: "license_number", label: "License", column: true },
    { name: "email", label: "Email", input: { inputMode: "email" }, column: { desktopOnly: true } },
    { name: "phone", label: "Phone", input: { type: "tel" }, column: { desktopOnly: true } },
    { name: "url", label: "Website", input: { inputMode: "url" } },
    { name: "address_line_1", label: "Address", input: { wide: true } },
    { name: "address_line_2", label: "Address, second line" },
    {
      name: "city",
      label: "City",
      column: { desktopOnly: true, cell: ({ city, state }) => [city, state].filter(Boolean).join(", ") },
    },
    { name: "state", label: "State" },
    { name: "zipcode", label: "ZIP code" },
    { name: "hold_until_paid", label: "Hold results until the order is paid", type: "checkbox" },
  ],
  warnOfNamesakes: (changed, others) =>
    clientRegister(others)
      .warningsFor(changed)
      .map(({ message }) => message),
};
