const DAY_MS = 86_400_000;
const [SUNDAY, MONDAY, THURSDAY, SATURDAY] = [0, 1, 4, 6];
const LAST_DAY = Date.parse("9999-12-31");

const dayAt = (moment: number): string => new Date(moment).toISOString().slice(0, 10);
const weekdayAt = (moment: number): number => new Date(moment).getUTCDay();

/** Counts Monday to Friday without the holidays, beginning with the day after `day`. */
export function addWorkingDays(day: string, count: number, holidays: readonly string[]): string {
  const closed = new Set(holidays.map((holiday) => Date.parse(holiday)));
  let moment = Date.parse(day);
  for (let left = count; left > 0 && moment < LAST_DAY; ) {
    moment += DAY_MS;
    const weekday = weekdayAt(moment);
    if (weekday !== SATURDAY && weekday !== SUNDAY && !closed.has(moment)) left--;
  }
  return dayAt(moment);
}

/** The days on which a year's eleven holidays of 5 U.S.C. 6103 are observed. */
export function federalHolidays(year: number): string[] {
  /** One on a Saturday is kept on the Friday, and one on a Sunday on the Monday. */
  function observed(month: number, date: number): number {
    const moment = Date.UTC(year, month - 1, date);
    const weekday = weekdayAt(moment);
    return moment + (weekday === SATURDAY ? -DAY_MS : weekday === SUNDAY ? DAY_MS : 0);
  }
  function firstFrom(month: number, date: number, weekday: number): number {
    const moment = Date.UTC(year, month - 1, date);
    return moment + ((weekday - weekdayAt(moment) + 7) % 7) * DAY_MS;
  }
  return [
    observed(1, 1), // New Year's Day
    firstFrom(1, 15, MONDAY), // Martin Luther King Jr. Day
    firstFrom(2, 15, MONDAY), // Washington's Birthday
    firstFrom(5, 25, MONDAY), // Memorial Day
    observed(6, 19), // Juneteenth
    observed(7, 4), // Independence Day
    firstFrom(9, 1, MONDAY), // Labor Day
    firstFrom(10, 8, MONDAY), // Columbus Day
    observed(11, 11), // Veterans Day
    firstFrom(11, 22, THURSDAY), // Thanksgiving
    observed(12, 25), // Christmas
  ].map(dayAt);
}
