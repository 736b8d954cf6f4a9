// The unit of a figure that has none in its own row or column. One line gives it, and any other that names a
// different unit is its rival: the file is then refused, since a wrong guess is a thousandfold error.

import { filledTexts, type Row, type Sheet } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { quote } from "../report.ts";
import { isAboutBounds, startOf, statedUnits, titleUnits, unitsNamedIn } from "./lines.ts";
import { type Part, partsOf, subjectOf } from "./parts.ts";
import type { Found, RivalUnit, SheetReading } from "./reading.ts";

const MAY_BE_FOOTNOTE =
  'that may be the footnote of the table above. Put its "Units:" line right above the header.';

/** The last unit that a part was given. */
interface Earlier extends Pick<Part, "subject"> {
  units: string;
  by: "statement" | "title" | "footnote";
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
  // A footnote is its own table's, and a statement its own assay's if it stands under that assay's title.
  let carried: Omit<Earlier, "by"> | undefined;
  const closingUnits = closing.map(statedUnits).findLast(Boolean);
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
    if (stated) {
      const leading = above.slice(0, above.findLastIndex(statedUnits));
      carried = { units: stated, subject: leading.map(subjectOf).findLast(Boolean) };
    }
    if (units) {
      earlier = { units, by: stated ? "statement" : title ? "title" : "footnote", subject };
      return { statedUnits: units, rivalUnits };
    }
    const inherited = subject && carried?.subject && subject !== carried.subject ? undefined : carried?.units;
    if (earlier) rivalUnits.push(...rivalOfEarlier(earlier, part, inherited, usual));
    return { statedUnits: inherited ?? closingUnits, rivalUnits };
  });

  const saidOf = new Map<number | undefined, (typeof said)[number] | undefined>();
  let at = 0;
  for (const { number } of rows) {
    while (number >= (parts[at + 1]?.from ?? Infinity)) at += 1;
    saidOf.set(number, said[at]);
  }
  return readings.map((reading) => ({ ...reading, ...saidOf.get(reading.place.row) }));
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
    statedUnits: above.get(reading.place.row) || footnote,
  }));
}

/** Each unit once, however many lines name it. */
function rivalsIn(lines: readonly Row[]): RivalUnit[] {
  const keyOf = ({ units, isOfBounds }: RivalUnit) => `${units.toLowerCase()} ${isOfBounds}`;
  return [...new Map(lines.flatMap(rivalsInLine).map((rival) => [keyOf(rival), rival])).values()];
}

function rivalsInLine(line: Row): RivalUnit[] {
  // A footnote's mark may stand on any heading.
  const isOfBounds = isAboutBounds(line) || /^[*†‡¹²³]/.test(startOf(line));
  return unitsNamedIn(line).map((units) => {
    const remedy = isAboutBounds(line)
      ? "Give each limit its unit in its heading, and"
      : "Give each result and limit its unit, as in a column Units, or else";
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

/** For a part that states no unit. Only another assay's title says nothing of it. */
function rivalOfEarlier(
  { units, by, subject }: Earlier,
  part: Part,
  inherited: string | undefined,
  usual: string | undefined,
): RivalUnit[] {
  const remedy = 'Put a "Units:" line above this table or, if all are alike, use the "units" option.';
  if (by === "statement" && inherited) {
    const cause = `that is an earlier table's, and the import is in ${usual}. ${remedy}`;
    return usual && part.above.length > 0 ? [{ units: usual, cause }] : [];
  }
  const isOfOtherAssay = by === "title" && part.subject !== undefined && part.subject !== subject;
  return isOfOtherAssay ? [] : [{ units, cause: `an earlier table is in ${units}. ${remedy}` }];
}
