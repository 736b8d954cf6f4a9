// The unit of a figure that has none in its own row or column.

import { findCategory } from "../cells/category.ts";
import { looksLikeResult } from "../cells/result.ts";
import { filledTexts, type Row, type Sheet, textOf } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { quote } from "../report.ts";
import type { Found, SheetReading } from "./reading.ts";
import { statedUnits, titleUnits, unitsNamedIn } from "./titles.ts";

type Said = Pick<SheetReading, "statedUnits" | "rivalUnits">;

/** The last unit that was given to a table. */
interface Earlier {
  units: string;
  isTitle: boolean;
}

/** A line such as `Units: ppm` holds for the rows below it or, as a footnote, for those that have none above. */
export function withStatedUnits(readings: SheetReading[], { rows }: Sheet): SheetReading[] {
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

/**
 * What the lines that lead up to each table say. `usual` is the import's unit, or else the profile's. Only tables that
 * people lay out have `headers`: the lines of an instrument's export name many units that are not the results'.
 */
export function withTitleUnits(
  { readings, headers }: Found,
  { rows }: Sheet,
  options: ReadOptions,
  usual: string | undefined,
): SheetReading[] {
  if (!headers || readings.every(({ result }) => result.units)) return readings;
  const ofHeaders = new Set<number | undefined>(headers.map(({ number }) => number));
  const ofResults = new Set<number | undefined>();
  for (const { place, result } of readings)
    if (!ofResults.has(place.row) && looksLikeResult(textOf(result.cell))) ofResults.add(place.row);
  // A table without headings starts at its first result.
  if (ofHeaders.has(0)) ofHeaders.add([...ofResults][0]);

  const saidOf = new Map<number | undefined, Said>();
  let said: Said = {};
  let earlier: Earlier | undefined;
  let lines: Row[] = [];
  for (const row of rows) {
    const isHeader = ofHeaders.has(row.number);
    if (!isHeader && !ofResults.has(row.number)) {
      lines.push(row);
      if (statedUnits(row)) said = {};
    } else if (isHeader || lines.length > 0) {
      const stated = lines.map(statedUnits).findLast(Boolean);
      // Among a table's rows, a line such as `Lead (ppb)` may be no title.
      const title = isHeader ? lines.map(titleUnits).findLast(Boolean) : undefined;
      const units = stated ?? title;
      const rival = namedIn(lines, options) ?? (isHeader && earlier && inDoubt(earlier, lines, usual));
      said = units ? { statedUnits: units } : { ...(!isHeader && said), ...(rival && { rivalUnits: rival }) };
      if (units) earlier = { units, isTitle: !stated };
      lines = [];
    }
    saidOf.set(row.number, said);
  }
  return readings.map((reading) => ({ ...reading, ...saidOf.get(reading.place.row) }));
}

/** A line that only names a unit may be about the results, or about something else, such as their limits. */
function namedIn(lines: readonly Row[], options: ReadOptions): Said["rivalUnits"] {
  const line = lines.findLast((row) => unitsNamedIn(row) && !isSkipped(options, filledTexts(row)[0] ?? ""));
  if (!line) return undefined;
  const units = unitsNamedIn(line);
  const remedy = `If the results are in ${units}, put "Units: ${units}" above them. If not, skip ${quote(filledTexts(line)[0] ?? "")}.`;
  return { units, cause: `row ${line.number} names ${units}. ${remedy}` };
}

/** Whether an earlier table's unit reaches one that states none: `Units: ppb` usually does, and a title does not. */
function inDoubt({ units, isTitle }: Earlier, lines: readonly Row[], usual = ""): Said["rivalUnits"] {
  const isOfOtherAssay = lines.some((line) => findCategory(filledTexts(line)[0] ?? ""));
  if (!usual || (isTitle ? isOfOtherAssay : lines.length === 0)) return undefined;
  const cause =
    `an earlier table is in ${units}, the import is in ${usual}, and this table states no unit. ` +
    'Put a "Units:" line above it or, if the tables are all alike, use the "units" option.';
  return { units: isTitle ? units : usual, cause };
}
