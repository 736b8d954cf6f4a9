import { useSearchParams } from "react-router";
import { useApi } from "../../api/queries.ts";
import { useSession } from "../../api/session.ts";

interface Owner {
  /** Set when a lab is managing one of its clients. */
  client_id: number | undefined;
  name: string;
  isLab: boolean;
  trail: { to: string; label: string }[] | undefined;
}

/** Whose people or keys a page shows: one's own organization's or, with `?client=ID`, a client's. */
export function useOwner(): Owner {
  const { isLab, organisation_name } = useSession();
  const asked = useSearchParams()[0].get("client");
  const client_id = isLab && asked ? Number(asked) : undefined;
  const { data } = useApi("getClient", { id: client_id ?? 0 }, { enabled: client_id !== undefined });
  if (client_id === undefined) return { client_id, name: organisation_name, isLab, trail: undefined };

  const name = data?.client.name ?? "this client";
  const trail = [
    { to: "/clients", label: "Clients" },
    { to: `/clients/${client_id}`, label: name },
  ];
  return { client_id, name, isLab: false, trail };
}
