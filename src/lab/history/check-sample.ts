import { z } from "zod";
import { filled, shortText } from "../../platform/forms/text.ts";
import { dayIn, startOfDay } from "../../rules/dates.ts";
import { isDate } from "../../rules/results/is-date.ts";
import type { PastSample } from "../../rules/spreadsheets/history/past-sample.ts";
import { hasProblem, problem, type Remark } from "../../rules/spreadsheets/history/remarks.ts";
import { NEW_SAMPLE_SCHEMAS, type NewSample } from "../samples/orders/order-schema.ts";

export const FIRST_DAY = "2000-01-01";

const schema = z.object({
  id: filled(shortText),
  client: z.object({ name: shortText, license: shortText }),
  fields: NEW_SAMPLE_SCHEMAS.lab,
});

export interface CheckedSample {
  formerId: string;
  fields: NewSample;
  /** The day that it was received, or else published. */
  day: string;
  /** Timestamps. */
  createdAt: string;
  publishedAt: string;
}

/** Holds a sample's details against the rules of an order, and its dates against the calendar. */
export function sampleChecker(
  zone: string,
): (sample: PastSample) => { sample?: CheckedSample; remarks: Remark[] } {
  const today = dayIn(zone, new Date());
  // Finding a midnight takes a search, and years of samples share a few thousand days.
  const midnights = new Map<string, string>();
  function midnight(day: string): string {
    const moment = midnights.get(day) ?? startOfDay(zone, day);
    midnights.set(day, moment);
    return moment;
  }

  return ({ id, client, fields, place, published, remarks }) => {
    if (hasProblem(remarks)) return { remarks };
    const refuse = (...causes: string[]) => ({ remarks: causes.map((cause) => problem(place, cause)) });
    const { data, error } = schema.safeParse({ id, client, fields });
    if (!data)
      return refuse(...error.issues.map(({ path, message }) => `${String(path.at(-1))}: ${message}`));

    const publishedOn = isDate(published) ? published : dayIn(zone, published);
    const day = data.fields.date_received ?? publishedOn;
    if (publishedOn > today) return refuse("It is published in the future. Check the date.");
    if (day > publishedOn) return refuse("It was received after it was published. Check the dates.");
    if (day < FIRST_DAY) return refuse("It dates from before 2000. Check the year.");
    const publishedAt = isDate(published) ? midnight(published) : published;
    return {
      sample: { formerId: id, fields: data.fields, day, createdAt: midnight(day), publishedAt },
      remarks,
    };
  };
}
