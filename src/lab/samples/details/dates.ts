import { fromJson } from "../../../platform/database/json.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import { dayIn } from "../../../rules/dates.ts";
import { labProfile } from "../../accounts/profile.ts";
import type { SampleRow } from "../tables.ts";

/** The day that it is in the lab. */
export function today({ lab, now = new Date() }: { lab: LabRow; now?: string | Date }): string {
  return dayIn(labProfile(lab).time_zone, now);
}

/** The day of receipt as recorded by the lab. A date that the client sent does not count. */
export function dateReceived(
  sample: Pick<SampleRow, "fields" | "client_stated" | "verified_on">,
): string | null {
  if (fromJson(sample.client_stated).includes("date_received")) return sample.verified_on;
  return fromJson(sample.fields).date_received ?? sample.verified_on;
}

/** The due date that the lab has set. One that the client asked for does not count. */
export function dateDue(sample: Pick<SampleRow, "fields" | "client_stated">): string | null {
  return fromJson(sample.client_stated).includes("due_date")
    ? null
    : (fromJson(sample.fields).due_date ?? null);
}

/** The dates that the client gave, for as long as the lab has set none of its own. */
export function wishedDates(sample: Pick<SampleRow, "fields" | "client_stated" | "verified_on">): {
  requested_due_date: string | null;
  stated_date_received: string | null;
} {
  const { due_date = null, date_received = null } = fromJson(sample.fields);
  return {
    requested_due_date: dateDue(sample) === null ? due_date : null,
    stated_date_received: dateReceived(sample) === null ? date_received : null,
  };
}
