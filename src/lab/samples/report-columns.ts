import { fromJson } from "../../platform/database/json.ts";
import { CANCELED, COMPLETED } from "../../rules/samples/order-statuses.ts";
import { dateReceived } from "./details/dates.ts";
import type { SampleRow } from "./tables.ts";

type Sample = Omit<SampleRow, "queue" | "failed" | "next_due">;

/** When a sample came in and when it was finished, stored so that a period of either is a range of an index. */
export function reportColumns(sample: Sample, now: string): Pick<SampleRow, "received_on" | "finished_at"> {
  // The dashboard and billing read these, and a historic sample is in neither.
  if (sample.former_id !== null) return { received_on: null, finished_at: null };
  return {
    received_on: sample.order_status_id === CANCELED ? null : dateReceived(sample),
    finished_at: sample.finished_at ?? (isFinished(sample) ? now : null),
  };
}

function isFinished(sample: Sample): boolean {
  if (sample.published_version === null) return false;
  const { first_published = {} } = fromJson(sample.progress);
  return (
    sample.order_status_id === COMPLETED ||
    fromJson(sample.test_type_ids).every((id) => id in first_published)
  );
}
