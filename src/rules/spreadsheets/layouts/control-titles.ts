import { looksLikeResult } from "../cells/result.ts";
import { filledTexts, type Row, type Sheet } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { quote } from "../report.ts";
import { startOf } from "./lines.ts";
import type { SheetReading } from "./reading.ts";

const CONTROLS_TITLE =
  /^(?:(?:matrix|method|lab\w*|sample|quality|batch) )*(?:spike|duplicate|control|blank|qc|lcs)s?(?: (?:samples?|recover\w+|results?|data|summary|duplicates?))*(?: ?\(.*\))?:?$/i;

const isControlsTitle = (row: Row): boolean =>
  filledTexts(row).length === 1 && CONTROLS_TITLE.test(startOf(row));

/** A spike or a duplicate often bears its sample's id, and only the title of its table tells it from the result. */
export function withControlTitles(
  readings: SheetReading[],
  { rows }: Sheet,
  options: ReadOptions,
): SheetReading[] {
  if (!rows.some(isControlsTitle)) return readings;
  const read = new Set(readings.map(({ place }) => place.row));
  // These have no parent sample, so within a table they are a control's row without figures.
  const isEmptyControl = (row: Row) => /\b(?:blank|lcs)$/i.test(startOf(row)) && read.has(row.number + 1);
  const doubts = new Map<number | undefined, string | undefined>();
  let doubt: string | undefined;
  let hasBegun = false;
  for (const row of rows) {
    if (read.has(row.number) || filledTexts(row).some(looksLikeResult)) {
      doubts.set(row.number, doubt);
      hasBegun = true;
    } else if (isControlsTitle(row) && !isEmptyControl(row) && !isSkipped(options, startOf(row))) {
      doubt = `Row ${row.number} says that this is QC, and not the sample's result. Label it as a control, or else skip ${quote(startOf(row))}.`;
      hasBegun = false;
    } else if (hasBegun) doubt = undefined;
  }
  return readings.map((reading) => ({ ...reading, doubtAsSample: doubts.get(reading.place.row) }));
}
