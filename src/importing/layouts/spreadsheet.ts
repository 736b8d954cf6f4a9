import { isUntested, looksLikeResult } from "../cells/result.ts";
import { filledTexts, type Row, type Sheet, textOf } from "../files/sheet.ts";
import type { Names } from "../names.ts";
import type { Report } from "../report.ts";
import { columnsOf } from "./columns.ts";
import { isLongHeader, readLong } from "./long.ts";
import type { Reading } from "./reading.ts";
import { setAsideText } from "./table.ts";
import { createTitles } from "./titles.ts";
import { isListOfAnalytes, isWideHeader, readWide } from "./wide.ts";

interface Section {
  readonly layout: "long" | "wide";
  readonly header: Row;
  readonly rows: Row[];
}

/** Reads tables that people lay out. Each header starts a new one, since its columns and units may differ. */
export function readSpreadsheet(sheet: Sheet, names: Names, report: Report): Reading[] | null {
  const above: Row[] = [];
  const sections: Section[] = [];
  for (const row of sheet.rows) {
    const layout = layoutOf(row, sections.at(-1), names);
    if (layout) sections.push({ layout, header: row, rows: [] });
    else (sections.at(-1)?.rows ?? above).push(row);
  }
  if (sections.length === 0) return null;

  const titles = createTitles();
  for (const row of above) if (!titles.take(row)) setAsideText(sheet, row, report);
  return sections.flatMap(({ layout, header, rows }) => {
    const table = { sheet, header, rows, report };
    const titleUnits = titles.units;
    const readings = layout === "long" ? readLong(table, titles) : readWide(table, titles, names);
    // A unit stated above one table says nothing of the next.
    if (titles.units === titleUnits) titles.units = "";
    return readings;
  });
}

function layoutOf(row: Row, current: Section | undefined, names: Names): Section["layout"] | null {
  if (row.cells.map(textOf).some((text) => looksLikeResult(text) || isUntested(text))) return null;
  const columns = columnsOf(row);
  if (isLongHeader(columns)) return "long";
  if (!current) return isWideHeader(columns, names) || isListOfAnalytes(columns, names) ? "wide" : null;
  // Within a long table, a row of type "Sample" with an analyte and no result looks just like a wide header.
  const before = current.rows.at(-1) ?? current.header;
  const standsApart = row.number > before.number + 1 || filledTexts(before).length === 1;
  return (current.layout === "wide" || standsApart) && isWideHeader(columns, names) ? "wide" : null;
}
