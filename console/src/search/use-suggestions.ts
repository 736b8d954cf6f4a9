import {
  Building2,
  ClipboardList,
  FlaskConical,
  ListChecks,
  type LucideIcon,
  Plus,
  Search,
} from "lucide-react";
import { useApi } from "../api/queries.ts";
import { type Session, useSession } from "../api/session.ts";
import { clientOptions } from "../clients/client-options.ts";
import { QUEUES } from "../samples/queues.ts";
import { placesFor } from "../shell/places.ts";
import { usePause } from "../ui/hooks/use-pause.ts";

export interface Suggestion {
  /** Null means: open whatever record the typed text identifies. */
  to: string | null;
  label: string;
  note?: string;
  icon: LucideIcon;
}

export function useSuggestions(text: string): { suggestions: Suggestion[]; error: Error | null } {
  const session = useSession();
  const typed = text.trim();
  const q = usePause(typed);
  const samples = useApi(
    session.isLab ? "listSamples" : "listOwnSamples",
    { q, limit: 6 },
    { enabled: q !== "" },
  );
  const clients = useApi("listClients", { q, limit: 3 }, { enabled: q !== "" && session.isLab });

  const commands = commandsFor(session).filter(({ label }) =>
    ` ${label}`.toLowerCase().includes(` ${typed.toLowerCase()}`),
  );
  if (typed === "") return { suggestions: commands, error: null };

  const found = samples.data?.samples ?? [];
  const orders = new Set(
    found.map(({ order_id }) => order_id).filter((id) => id.startsWith(q.toUpperCase())),
  );
  const records: Suggestion[] = [
    ...found.map(({ id, name }) => ({ to: `/samples/${id}`, label: name, note: id, icon: FlaskConical })),
    ...[...orders].map((id) => ({ to: `/orders/${id}`, label: id, note: "Order", icon: ClipboardList })),
    ...clientOptions(clients.data?.clients ?? []).map(({ value: id, label: name }) => ({
      to: `/clients/${id}`,
      label: name,
      note: "Client",
      icon: Building2,
    })),
  ];
  // Records come last, so that what Enter does never depends on whether an answer has arrived.
  const search = { to: null, label: `Find “${typed}”`, icon: Search };
  return { suggestions: [...commands, search, ...records], error: samples.error };
}

function commandsFor(session: Session): Suggestion[] {
  const { isLab, can } = session;
  const queues = isLab ? QUEUES : [];
  return [
    ...(can("orders.write") ? [{ to: "/orders/new", label: "New order", icon: Plus }] : []),
    ...queues.map(({ name, label }) => ({
      to: `/samples?queue=${name}`,
      label,
      note: "Queue",
      icon: ListChecks,
    })),
    ...placesFor(session),
  ];
}
