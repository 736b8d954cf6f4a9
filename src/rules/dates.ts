import { isDate } from "./results/is-date.ts";

const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[Tt ]((?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d+)?)([Zz]|[+-]\d\d:\d\d)$/;
const MINUTE_MS = 60_000;
const MINUTES_IN_A_DAY = 24 * 60;

const formats = new Map<string, Intl.DateTimeFormat>();
const offsetFormats = new Map<string, Intl.DateTimeFormat>();

/** The same moment in UTC, or null if the text is no RFC 3339 timestamp. */
export function parseTimestamp(text: string): string | null {
  const [, day = "", time, offset = ""] = TIMESTAMP.exec(text) ?? [];
  const moment = new Date(`${day}T${time}${offset.toUpperCase()}`);
  if (!isDate(day) || Number.isNaN(moment.getTime())) return null;
  const utc = moment.toISOString();
  return /^\d{4}-/.test(utc) ? utc : null;
}

export function isTimeZone(zone: string): boolean {
  try {
    // Offsets are left out: only newer versions of Node take them, and they know nothing of summer time.
    return /^[a-z]/i.test(new Intl.DateTimeFormat("en-US", { timeZone: zone }).resolvedOptions().timeZone);
  } catch {
    return false;
  }
}

/** The calendar day that it is in a time zone at a moment. */
export function dayIn(zone: string, moment: Date | string): string {
  if (zone === "UTC") return new Date(moment).toISOString().slice(0, 10);
  let format = formats.get(zone);
  if (!format) {
    format = new Intl.DateTimeFormat("en-US", {
      timeZone: zone,
      year: "numeric",
      month: "2-digit",
      day: "2-digit",
    });
    formats.set(zone, format);
  }
  const [month, day, year = ""] = format.format(new Date(moment)).split("/");
  return `${year.padStart(4, "0")}-${month}-${day}`;
}

/** The same moment as a clock in the time zone shows it, in RFC 3339. */
export function timeIn(timeZone: string, moment: string): string {
  const format =
    offsetFormats.get(timeZone) ?? new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  offsetFormats.set(timeZone, format);
  const offset = /GMT([+-]\d\d:\d\d)/.exec(format.format(new Date(moment)))?.[1] ?? "+00:00";
  if (offset === "+00:00") return moment;
  const ahead = -Date.parse(`1970-01-01T00:00:00${offset}`);
  return new Date(Date.parse(moment) + ahead).toISOString().replace("Z", offset);
}

/** The first moment of a day in a time zone. It is searched for, since clocks that change may skip midnight. */
export function startOfDay(zone: string, day: string): string {
  let before = Date.parse(day) / MINUTE_MS - MINUTES_IN_A_DAY;
  let within = before + 2 * MINUTES_IN_A_DAY;
  while (within - before > 1) {
    const middle = Math.floor((before + within) / 2);
    if (dayIn(zone, new Date(middle * MINUTE_MS)) < day) before = middle;
    else within = middle;
  }
  return new Date(within * MINUTE_MS).toISOString();
}
