import { readDate } from "../cells/date.ts";
import { keyOf } from "../cells/heading.ts";
import { filledTexts, type Sheet, textAt, textOf } from "../files/sheet.ts";

const EVENT =
  "acq|acquisition|acquired|inj|inject|injection|injected|analysis|analy[sz]ed|measured|run|start";
const WHEN = "date|time|date(?:and)?time|timestamp";
const HEADING = new RegExp(`^(?:(?:${EVENT})?(?:${WHEN})|(?:${WHEN})(?:of)?(?:${EVENT})|acquired|injected)$`);
const CLOCK = /(?<!\d)(\d\d?):(\d\d)(?::(\d\d))?(?:\.\d+)? ?(?:([ap])\.?m)?/i;
const LONGEST_HEADING = 30;
const DAY = 86_400;

export function isTimeHeading(text: string): boolean {
  return text.length <= LONGEST_HEADING && HEADING.test(keyOf(text));
}

/** When each row was measured, as printed: from its columns of dates and times, or from a line above its table. */
export function timesIn({ rows }: Sheet): Map<number, string> {
  const times = new Map<number, string>();
  let columns: number[] = [];
  let stated = "";
  for (const row of rows) {
    const [first = "", second = ""] = filledTexts(row);
    const [label = "", ...rest] = first.split(":");
    const value = rest.join(":").trim() || second;
    const headings = row.cells.flatMap((cell, index) => (isTimeHeading(textOf(cell)) ? index : []));
    if (isTimeHeading(label) && CLOCK.test(value)) stated = value;
    else if (headings.length > 0) columns = headings;
    const own = columns.map((index) => textAt(row, index)).join(" ");
    times.set(row.number, CLOCK.test(own) ? own : stated);
  }
  return times;
}

/** Each time in seconds. Null unless all can be read, and put in order. */
export function secondsOf(times: readonly string[]): number[] | null {
  // A run is short, so of the two ways to read 03/04/2026, that with the shorter span is right.
  const [best] = ["$3-$1-$2", "$3-$2-$1"]
    .map((order) => times.map((time) => secondsIn(time, order)))
    .filter((seconds) => !seconds.some(Number.isNaN))
    .map((seconds) => ({ seconds, sorted: seconds.toSorted((a, b) => a - b) }))
    .map(({ seconds, sorted: [first = 0, ...rest] }) => ({
      seconds,
      first,
      span: (rest.at(-1) ?? first) - first,
    }))
    .sort((a, b) => a.span - b.span);
  // Times without a date may run past midnight.
  return !best || (best.first < DAY && best.span > DAY / 2) ? null : best.seconds;
}

function secondsIn(time: string, order: string): number {
  const clock = CLOCK.exec(time);
  if (!clock) return Number.NaN;
  const [, hours, minutes, seconds = 0, half] = clock;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  // The date may be in a later column than the time.
  const day = (time.slice(0, clock.index) || time.slice(clock[0].length).trim())
    .replace(/^[a-z]+day,? |[T ,]+$/gi, "")
    .replace(/^(\d\d?[-/. ]\w+[-/. ])(\d\d)$/, (_, start, year) => `${start}20${year}`)
    .replace(/^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/, order);
  const midnight = day ? Date.parse(readDate(day) ?? "") / 1000 : 0;
  return midnight + hour * 3600 + Number(minutes) * 60 + Number(seconds);
}
