import { spellingOf } from "../../../src/rules/spreadsheets/spelling.ts";
import type { Client } from "../api/client.ts";

/** Clients for a picker. Those that share a name get their license and city, and at worst their id. */
export function clientOptions(clients: readonly Client[]): { value: number; label: string }[] {
  const named = clients.map((client) => ({ client, label: client.name }));
  const placed = tellApart(named, ({ license_number, city }) =>
    [license_number, city].filter(Boolean).join(", "),
  );
  return tellApart(placed, ({ id }) => `client ${id}`).map(({ client, label }) => ({
    value: client.id,
    label,
  }));
}

type Labeled = { client: Client; label: string };

function tellApart(all: Labeled[], detailOf: (client: Client) => string): Labeled[] {
  const counts = new Map<string, number>();
  for (const { label } of all) counts.set(spellingOf(label), (counts.get(spellingOf(label)) ?? 0) + 1);
  return all.map(({ client, label }) => {
    const detail = counts.get(spellingOf(label)) === 1 ? "" : detailOf(client);
    return { client, label: detail ? `${label} (${detail})` : label };
  });
}
