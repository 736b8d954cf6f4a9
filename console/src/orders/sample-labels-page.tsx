import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { useAddress } from "../ui/hooks/use-address.ts";
import { Labels } from "./labels-page.tsx";

/** Labels for the samples that were ticked on a list, which may belong to several orders. */
export function SampleLabelsPage(): ReactNode {
  const ids = useAddress().get("samples")?.split(",") ?? [];
  const samples = useQuery({
    queryKey: ["labels", ids],
    queryFn: () => Promise.all(ids.map(async (sample_id) => (await api.getSample({ sample_id })).sample)),
  });
  return <Labels samples={samples} trail={[{ to: "/samples", label: "Samples" }]} />;
}
