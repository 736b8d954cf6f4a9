import { fromJson } from "../../../platform/database/json.ts";
import { dateReceived } from "../details/dates.ts";
import type { SampleRow } from "../tables.ts";

/** Of a new sample, before `listColumns`. */
export const UNLISTED = {
  type_id: null,
  received_day: null,
  published_at: null,
  released_at: null,
  released_status: null,
} as const satisfies Partial<SampleRow>;

/** The copies that lists filter on. The client's stay as they are while a newer version is held. */
export function listColumns(
  sample: Omit<SampleRow, "queue" | "failed">,
): Pick<SampleRow, keyof typeof UNLISTED> {
  const { published_version: version } = sample;
  const isReleased = version !== null && version === sample.last_released;
  return {
    type_id: fromJson(sample.fields).type_id ?? null,
    received_day: dateReceived(sample),
    published_at: version === null ? null : sample.published_at,
    released_at: isReleased ? sample.published_at : sample.released_at,
    released_status: isReleased ? sample.published_status : sample.released_status,
  };
}
