// The unit of a figure that has none in its own row or column. One line gives it, and any other that names a
// different unit is its rival: the file is then refused, since a wrong guess is a thousandfold error.

import { filledTexts, type Row, type Sheet } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { quote } from "../report.ts";
import { type Part, partsOf } from "./parts.ts";
import type { Found, RivalUnit, SheetReading } from "./reading.ts";
import { isAboutBounds, statedUnits, titleUnits, unitsNamedIn } from "./titles.ts";

const MAY_BE_FOOTNOTE =
  'that may be the footnote of the table above. Put its "Units:" line right above the header.';

/** The last unit that a part was given. */
interface Earlier extends Pick<Part, "subject"> {
  units: string;
  isTitle: boolean;
}

/**
 * `usual` is the import's unit, or else the profile's. Only tables that people lay out have `headers`: the lines of
 * an instrument's export name many units that are not the results'.
 */
export function withSheetUnits(
  { readings, headers }: Found,
  sheet: Sheet,
  options: ReadOptions,
  usual: string | undefined,
): SheetReading[] {
  const isHeeded = (row: Row) =>
    !unitsNamedIn(row)[0] ||
    ![startOf(row), filledTexts(row)[0] ?? ""].some((name) => isSkipped(options, name));
  const rows = options.skip?.length ? sheet.rows.filter(isHeeded) : sheet.rows;
  if (!headers) return withStatedUnits(readings, rows);

  const { parts, closing } = partsOf(rows, headers, readings);
  const ofSheet = [...rivalsIn(closing), ...rivalsInName(sheet)];
  // A sheet that starts with such a line puts each above its table.
  const statesFirst = parts[0]?.above.some(statedUnits);
  let earlier: Earlier | undefined;
  const said = parts.map((part, at) => {
    const { above, below, subject } = part;
    const title = above.map(titleUnits).findLast(Boolean);
    const [stated, footnote] = [above, below].map((lines) => lines.map(statedUnits).findLast(Boolean));
    const units = stated ?? title ?? footnote;
    const loose = (parts[at + 1]?.loose ?? []).filter(
      (line) => !(title || statesFirst) || isAboutBounds(line),
    );
    const rivalUnits = rivalsIn([...above, ...below, ...loose]).concat(title || footnote ? [] : ofSheet);
    if (usual && !earlier && part.loose.some(statedUnits))
      rivalUnits.push({ units: usual, cause: MAY_BE_FOOTNOTE });
    if (units) earlier = { units, isTitle: !stated && title !== undefined, subject };
    else if (earlier) rivalUnits.push(...rivalOfEarlier(earlier, part, usual));
    return { statedUnits: units, rivalUnits };
  });

  const saidOf = new Map<number | undefined, (typeof said)[number] | undefined>();
  let at = 0;
  for (const { number } of rows) {
    while (number >= (parts[at + 1]?.from ?? Infinity)) at += 1;
    saidOf.set(number, said[at]);
  }
  return withStatedUnits(
    readings.map((reading) => ({ ...reading, ...saidOf.get(reading.place.row) })),
    rows,
  );
}

/** A line such as `Units: ppm` holds for the rows below it or, as a footnote, for those that have none above. */
function withStatedUnits(readings: SheetReading[], rows: readonly Row[]): SheetReading[] {
  if (readings.every(({ result }) => result.units)) return readings;
  const ofResults = new Set(readings.map(({ place }) => place.row));
  const above = new Map<number | undefined, string>();
  let [stated, footnote] = ["", ""];
  for (const row of rows) {
    const units = ofResults.has(row.number) ? "" : statedUnits(row);
    stated = units || stated;
    footnote = ofResults.has(row.number) ? "" : units || footnote;
    if (stated) above.set(row.number, stated);
  }
  if (!stated) return readings;
  return readings.map((reading) => ({
    ...reading,
    statedUnits: reading.statedUnits || above.get(reading.place.row) || footnote,
  }));
}

/** Short enough to quote whole, and to skip the line by. */
const startOf = (line: Row) => (filledTexts(line)[0] ?? "").slice(0, 60).trim();

/** Each unit once, however many lines name it. */
function rivalsIn(lines: readonly Row[]): RivalUnit[] {
  const keyOf = ({ units, isOfBounds }: RivalUnit) => `${units.toLowerCase()} ${isOfBounds}`;
  return [...new Map(lines.flatMap(rivalsInLine).map((rival) => [keyOf(rival), rival])).values()];
}

function rivalsInLine(line: Row): RivalUnit[] {
  const isOfBounds = isAboutBounds(line);
  return unitsNamedIn(line).map((units) => {
    const remedy = isOfBounds
      ? "Give each limit its unit in its heading, and"
      : "Give each result its unit, as in a column Units, or else";
    return {
      units,
      isOfBounds,
      cause: `row ${line.number} names ${units}. ${remedy} skip ${quote(startOf(line))}.`,
    };
  });
}

function rivalsInName({ place }: Sheet): RivalUnit[] {
  return unitsNamedIn({ number: 0, cells: [place.sheet ?? ""] }).map((units) => ({
    units,
    cause: `the sheet is named for ${units}. Give each result its unit, as in a column Units.`,
  }));
}

/** Whether an earlier part's unit reaches one that states none: `Units: ppb` usually does, and a title does not. */
function rivalOfEarlier({ units, isTitle, subject }: Earlier, part: Part, usual?: string): RivalUnit[] {
  const remedy = 'Put a "Units:" line above this table or, if all are alike, use the "units" option.';
  if (!isTitle) {
    const cause = `that is an earlier table's, and the import is in ${usual}. ${remedy}`;
    return usual && part.above.length > 0 ? [{ units: usual, cause }] : [];
  }
  const isOfOtherAssay = part.subject !== undefined && part.subject !== subject;
  return isOfOtherAssay ? [] : [{ units, cause: `an earlier table is in ${units}. ${remedy}` }];
}
