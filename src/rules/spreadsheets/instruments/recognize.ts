import { filledTexts, type Row, type Sheet, textOf } from "../files/sheet.ts";
import type { Context, Found } from "../layouts/reading.ts";
import { isPrepared } from "../options.ts";
import { addNote, quote } from "../report.ts";
import { readBlocks } from "./blocks.ts";
import { readMatrix } from "./matrix.ts";
import { hasNumber, outlineOf } from "./outline.ts";
import { VENDORS, type Vendor } from "./vendors.ts";

/** A list of injections or peaks may stand above the first heading that tells the program. */
const MOST_ROWS = 5000;
const MOST_CHARACTERS = 100_000;

/** Reads a sheet as the first vendor's export that it fits. Null where it fits none. */
export function readExport(sheet: Sheet, workbook: readonly Sheet[], context: Context): Found | null {
  const outline = sheetOutline(sheet.rows.slice(0, MOST_ROWS));
  for (const vendor of VENDORS.filter(({ signs }) => signs.every((sign) => sign.test(outline)))) {
    const chosen = sheetOfResults(vendor, workbook, context);
    if (chosen && chosen !== sheet) {
      const cause = `The results are read from the sheet ${quote(chosen.place.sheet ?? "")}.`;
      addNote(context.report, "set_aside", sheet.place, cause);
      return { readings: [] };
    }
    const found =
      vendor.shape === "long"
        ? readBlocks(sheet, factsIn(workbook, vendor), vendor, context)
        : readMatrix(sheet, vendor, context);
    if (found) return { ...found, layout: vendor.name };
  }
  return null;
}

function sheetOutline(rows: readonly Row[]): string {
  let outline = "";
  for (const row of rows) {
    if (outline.length > MOST_CHARACTERS) break;
    if (!hasNumber(row) || /^ID#?$/i.test(textOf(row.cells[0]))) outline += `${outlineOf(row)}\n`;
  }
  return outline;
}

/** With a preparation the vial's own figures are taken, so that no dilution counts twice. */
function sheetOfResults({ sheets }: Vendor, workbook: readonly Sheet[], { options }: Context) {
  const [final, vial] = [sheets?.final, sheets?.vial].map((name) =>
    workbook.find(({ place }) => name?.test(place.sheet ?? "")),
  );
  return isPrepared(options) ? (vial ?? final) : (final ?? vial);
}

function factsIn(workbook: readonly Sheet[], { sheets }: Vendor): Row[] {
  return workbook
    .filter(({ place }) => sheets?.facts?.test(place.sheet ?? ""))
    .flatMap(({ rows }) => rows.filter((row) => filledTexts(row).length === 2));
}
