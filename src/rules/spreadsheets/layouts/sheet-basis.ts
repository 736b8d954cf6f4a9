import { filledTexts, type Row, type Sheet } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { quote } from "../report.ts";
import { startOf } from "./lines.ts";
import type { Found, SheetReading } from "./reading.ts";

/** Only of all results: "Total THC is on a dry weight basis" leaves the others as they were received. */
const OF_ALL =
  /^\W*(?:notes?: )?(?:(?:\w+ )?basis:?|(?:all )?(?:results|values|concentrations)(?: are)?(?: reported| expressed)?(?: in \S*[%/p]\S*)?) (.*?)\.?$/i;
const DRY =
  /^(?:(?:(?:on|as|in) (?:a )?)?dry(?:[ -](?:weight|wt\.?|mass))?(?: basis)?|corrected for (?:% ?)?moisture)$/i;

const saysDry = (row: Row) => DRY.test(OF_ALL.exec(filledTexts(row).join(" ").slice(0, 200))?.[1] ?? "");

/** A line that says that the results are dry stands for a column Basis. Taken for wet, they would be dried twice. */
export function withSheetBasis(
  readings: SheetReading[],
  { headers }: Found,
  { rows }: Sheet,
  options: ReadOptions,
): SheetReading[] {
  const ofResults = new Set(readings.map(({ place }) => place.row));
  const line =
    headers &&
    rows.find((row) => !ofResults.has(row.number) && saysDry(row) && !isSkipped(options, startOf(row)));
  if (!line) return readings;
  const sides = new Set(readings.map(({ place }) => (place.row ?? 0) < line.number));
  const isClear = headers.length === 1 && sides.size === 1;
  const doubt = `Row ${line.number} says that results are dry, and not which. Add a column Basis, or else skip ${quote(startOf(line))}.`;
  const reported_as_wet = { cell: "dry", column: "Basis", units: "" };
  return readings.map((reading) => {
    if (reading.info?.reported_as_wet) return reading;
    return isClear
      ? { ...reading, info: { ...reading.info, reported_as_wet } }
      : { ...reading, doubt: reading.doubt ?? doubt };
  });
}
