import { dayIn, parseTimestamp, startOfDay } from "../../rules/dates.ts";
import type { Fault } from "../../rules/results/fault.ts";
import { isDate } from "../../rules/results/is-date.ts";
import type { Warning } from "../../rules/results/lab-data.ts";
import { EARLIEST_DATE } from "../../rules/results/read-values.ts";

const error_field = "date_published";

interface PublicationDate {
  /** Null for the time of the request. */
  moment: string | null;
  faults: Fault[];
  warnings: Warning[];
}

export function readPublicationDate(text: string | undefined, timeZone: string): PublicationDate {
  const reading: PublicationDate = { moment: null, faults: [], warnings: [] };
  if (!text) return reading;

  const moment = isDate(text) ? text : parseTimestamp(text);
  if (!moment) {
    const error_message = "Give date_published as a real date (YYYY-MM-DD) or an RFC 3339 timestamp.";
    reading.faults.push({ error_code: "invalid_date", error_message, error_field });
  } else if (text < EARLIEST_DATE) {
    const error_message = "date_published is before 2012. Check the year.";
    reading.faults.push({ error_code: "suspicious_date", error_message, error_field });
  } else {
    reading.moment = isDate(text) ? startOfDay(timeZone, text) : moment;
    if (dayIn(timeZone, reading.moment) > dayIn(timeZone, new Date())) {
      reading.warnings.push({
        code: "future_date",
        message: "date_published is in the future.",
        error_category: null,
        error_field,
      });
    }
  }
  return reading;
}
