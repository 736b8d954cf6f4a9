import type { FieldErrors } from "../../../platform/api-error.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { priorities } from "../../methods/priorities.ts";
import type { SampleRow } from "../tables.ts";

export function priorityIdOf({ priority }: Pick<SampleRow, "priority">): number | null {
  return priority ? fromJson(priority).id : null;
}

/** One that a record has already, `kept`, may stay although it is archived. */
export async function priorityFaults(
  { db, labId }: Change,
  id: number | null | undefined,
  kept: number | null = null,
): Promise<FieldErrors> {
  if (id === undefined || id === null || id === kept) return {};
  const priority = await priorities.find(db, labId, id);
  return priority && !priority.archived
    ? {}
    : { priority_id: ["Choose among the priorities that the lab now offers."] };
}

export async function frozenPriority(
  { db, labId }: Change,
  id: number | null,
): Promise<SampleRow["priority"]> {
  if (id === null) return null;
  const { name, turnaround_days, surcharge_percent } = await priorities.get(db, labId, id);
  return toJson({ id, name, turnaround_days, surcharge_percent });
}
