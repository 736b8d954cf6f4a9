import { isDate } from "../../results/is-date.ts";

export const DATE_ORDERS = ["month_first", "day_first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const UNCLEAR_DATE =
  'Write it as 2026-03-18, or say which part comes first with the "date order" option.';

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const TIME_OF_DAY = /[T ]\d{1,2}:\d\d.*$/;

/** The date as YYYY-MM-DD. Null where it is none or, without an `order`, could be two: 03/04/2026. */
export function readDate(printed: string, order?: DateOrder): string | null {
  const { month_first, day_first, mayStartWithYear } = readingsOf(printed);
  if (month_first && day_first && order) return order === "month_first" ? month_first : day_first;
  if (mayStartWithYear && order !== "day_first") return null;
  if (!month_first || !day_first) return month_first ?? day_first;
  return month_first === day_first || printed.replace(TIME_OF_DAY, "").includes(".") ? day_first : null;
}

/** Reads the dates of one column. Any that can be read only one way, as 12/13/2026, settles the others. */
export function dateReader(
  column: readonly string[],
  chosen?: DateOrder,
): (printed: string) => string | null {
  const shown = new Set(
    column.flatMap((printed) => {
      const { month_first, day_first, mayStartWithYear } = readingsOf(printed);
      if (mayStartWithYear || !month_first === !day_first) return [];
      return month_first ? "month_first" : "day_first";
    }),
  );
  const [order = chosen] = shown;
  return (printed) => readDate(printed, shown.size > 1 ? undefined : order);
}

/** Each way to read a date. One that leaves no choice, such as 18 Mar 2026, is the same both ways. */
function readingsOf(printed: string): Record<DateOrder, string | null> & { mayStartWithYear?: boolean } {
  const parts = printed
    .replace(TIME_OF_DAY, "")
    .toLowerCase()
    .split(/[-/., ]+/)
    .filter(Boolean);
  const [first = "", second = "", third = ""] = parts;
  const only = (date: string | null) => ({ month_first: date, day_first: date });
  if (parts.length !== 3) return only(null);
  if (/^\d{4}$/.test(first)) return only(isoDate(first, second, third));
  const year = third.length === 2 ? `20${third}` : third;
  const [month_first, day_first] = [isoDate(year, first, second), isoDate(year, second, first)];
  if (/[a-z]/.test(first + second)) return only(month_first ?? day_first);
  // 18/03/26 is also how some write 26 March 2018.
  const mayStartWithYear = third.length === 2 && isoDate(`20${first}`, second, third) !== null;
  return { month_first, day_first, mayStartWithYear };
}

function isoDate(year: string, month: string, day: string): string | null {
  const monthNumber = String(MONTHS.indexOf(month.slice(0, 3)) + 1 || month);
  const iso = `${year}-${monthNumber.padStart(2, "0")}-${day.padStart(2, "0")}`;
  return isDate(iso) ? iso : null;
}
