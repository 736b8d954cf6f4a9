import { Zap } from "lucide-react";
import type { ReactNode } from "react";
import type { Priority } from "../api/client.ts";
import { useAll } from "../api/queries.ts";
import { useSession } from "../api/session.ts";
import { Badge } from "../ui/badge.tsx";
import { counted } from "../ui/counted.ts";
import { SelectField } from "../ui/fields.tsx";

export function usePriorities(): Priority[] | undefined {
  return useAll(useSession().isLab ? "listPriorities" : "listOwnPriorities", {}).data;
}

interface Props {
  name?: string;
  blank?: string;
  chosen?: number | null;
}

/** Nothing at a lab that offers none. */
export function PrioritySelect({ name = "priority_id", blank = "Standard", chosen }: Props): ReactNode {
  const priorities = usePriorities();
  const options = (priorities ?? [])
    .filter(({ archived }) => !archived)
    .sort((a, b) => b.turnaround_days - a.turnaround_days)
    .map(({ id, name, turnaround_days, surcharge_percent }) => ({
      value: id,
      label: `${name} (+${surcharge_percent}%): ${counted(turnaround_days, "working day")}`,
    }));
  if (priorities && chosen && !options.some(({ value }) => value === chosen))
    options.push({ value: chosen, label: "As it was ordered" });
  return (
    options.length > 0 && (
      <SelectField {...{ name, blank, options }} label="Priority" defaultValue={chosen ?? ""} />
    )
  );
}

export function PriorityBadge({ name }: { name: string | null | undefined }): ReactNode {
  return (
    name && (
      <Badge tone="caution" icon={Zap}>
        {name}
      </Badge>
    )
  );
}
