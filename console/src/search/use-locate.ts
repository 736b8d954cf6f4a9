import { useNavigate } from "react-router";
import { api } from "../api/client.ts";
import { useSession } from "../api/session.ts";
import { type AnySummary, isLabSample } from "../samples/use-sample.ts";
import { toast } from "../ui/toast.tsx";

/** Opens the one record that some text names, or else the list of its matches. */
export function useLocate(listOf = wholeList): (text: string) => void {
  const { isLab } = useSession();
  const navigate = useNavigate();
  return (text) => {
    if (text.trim() === "") return;
    const q = text.trim();
    addressOf(q, isLab).then(
      (address) => navigate(address ?? listOf(q)),
      (error: Error) => toast(error.message, "fail"),
    );
  };
}

async function addressOf(q: string, isLab: boolean): Promise<string | null> {
  const { samples }: { samples: AnySummary[] } = await (isLab
    ? api.listSamples({ q })
    : api.listOwnSamples({ q }));
  const isExactly = (id: string | null | false): boolean => !!id && id.toLowerCase() === q.toLowerCase();

  const own = samples.find(({ id }) => isExactly(id));
  if (own) return `/samples/${own.id}`;
  const ordered = samples.find(({ order_id }) => isExactly(order_id));
  if (ordered) return `/orders/${ordered.order_id}`;

  // A scan must never open a sample whose tag only begins with what was scanned.
  const [named, another] = samples.filter((sample) =>
    [
      sample.former_id,
      sample.regulator_sample_id,
      sample.batch_id,
      sample.name,
      isLabSample(sample) && sample.lims_id,
    ].some(isExactly),
  );
  if (named && !another) return `/samples/${named.id}`;

  const [order, twin] = isLab && samples.length === 0 ? (await api.listOrders({ lims_id: q })).orders : [];
  return order && !twin ? `/orders/${order.id}` : null;
}

function wholeList(q: string): string {
  return `/samples?${new URLSearchParams({ q })}`;
}
