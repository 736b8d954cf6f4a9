import { filledTexts, type Row, type Sheet } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { quote } from "../report.ts";
import { isWater, mentionsDry, startOf } from "./lines.ts";
import type { Found, SheetReading } from "./reading.ts";

/** Only of all results: "Total THC is on a dry weight basis" leaves the others as they were received. */
const OF_ALL =
  /^\W*(?:notes?: )?(?:(?:\w+ )?basis:?|(?:all )?(?:results|values|concentrations)(?: are)?(?: reported| expressed)?(?: in \S*[%/p]\S*)?) (.*?)\.?$/i;
const DRY =
  /^(?:(?:(?:on|as|in) (?:a )?)?dry(?:[ -](?:weight|wt\.?|mass))?(?: basis)?|corrected for (?:% ?)?moisture)$/i;

const textOf = (row: Row) => filledTexts(row).join(" ").slice(0, 200);
const saysAllDry = (row: Row) =>
  /^dry[ -]weight basis\.?$/i.test(textOf(row)) || DRY.test(OF_ALL.exec(textOf(row))?.[1] ?? "");

/** The lines that may say that results are dry. One about a total does not, since Assay works totals out. */
export function dryLinesIn(rows: readonly Row[], options: ReadOptions): Row[] {
  return rows.filter(
    (row) =>
      (saysAllDry(row) || (mentionsDry(textOf(row)) && !/^\W*(?:notes?: )?total\b/i.test(textOf(row)))) &&
      !isSkipped(options, startOf(row)),
  );
}

export const lacksBasis = ({ info, name }: SheetReading): boolean => !info?.reported_as_wet && !isWater(name);

export const doubtOfBasis = (line: Row): string =>
  `Row ${line.number} says that results are dry, and not which. Add a column Basis, or else skip ${quote(startOf(line))}.`;

/** A line that says that the results are dry stands for a column Basis. Taken for wet, they would be dried twice. */
export function withSheetBasis(
  readings: SheetReading[],
  { headers }: Found,
  { rows }: Sheet,
  options: ReadOptions,
): SheetReading[] {
  if (!headers) return readings;
  const ofTables = new Set([
    ...headers.map(({ number }) => number),
    ...readings.map(({ place }) => place.row),
  ]);
  const lines = dryLinesIn(
    rows.filter(({ number }) => !ofTables.has(number)),
    options,
  );
  const line = lines.find(saysAllDry) ?? lines[0];
  if (!line) return readings;
  const sides = new Set(readings.map(({ place }) => (place.row ?? 0) < line.number));
  const isClear = saysAllDry(line) && headers.length === 1 && sides.size === 1;
  const reported_as_wet = { cell: "dry", column: "Basis", units: "" };
  const doubt = doubtOfBasis(line);
  return readings.map((reading) => {
    if (!lacksBasis(reading)) return reading;
    return isClear
      ? { ...reading, info: { ...reading.info, reported_as_wet } }
      : { ...reading, doubt: reading.doubt ?? doubt };
  });
}
