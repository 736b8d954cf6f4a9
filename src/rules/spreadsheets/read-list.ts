import { CLIENT_FIELDS } from "../samples/fields.ts";
import { type DateOrder, dateReader } from "./cells/date.ts";
import { readSheets } from "./files/read-sheets.ts";
import { cellAt, filledTexts, type InputFile, type Sheet, textAt } from "./files/sheet.ts";
import { type Column, columnFinder, columnsOf } from "./layouts/columns.ts";
import type { ListKind } from "./lists.ts";
import type { ReadOptions } from "./options.ts";
import { addNote, emptyReport, type Place, quote, type Report } from "./report.ts";

/** A row of a list, with the text of each known column that it fills, and that column's heading. */
export interface ListRow {
  place: Place;
  cells: Record<string, { text: string; column: string }>;
}

/** A title may stand above the headings. */
const ROWS_ABOVE_HEADINGS = 10;

const TOTAL = /^(?:(?:grand |sub-? ?)?totals?(?: samples| weight)?|sum)(?::.*)?$/i;
const DATE_FIELDS = Object.entries(CLIENT_FIELDS).flatMap(([field, { kind }]) =>
  kind === "date" ? field : [],
);

/** Reads a spreadsheet with a row of headings and then a row for each record. */
export function readList(
  kind: ListKind,
  file: InputFile,
  options: Pick<ReadOptions, "encoding" | "dateOrder">,
): { items: ListRow[]; report: Report } {
  const report = emptyReport();
  const [sheet, ...others] = readSheets(file, report, options);
  for (const { place } of others) addNote(report, "set_aside", place, "Only the first sheet is read.");
  const items = sheet ? rowsOf(kind, sheet, options.dateOrder, report) : [];
  return { items, report };
}

function rowsOf(
  { headings, most, what }: ListKind,
  { place, rows }: Sheet,
  dateOrder: DateOrder | undefined,
  report: Report,
): ListRow[] {
  function refuse(cause: string): never[] {
    addNote(report, "problems", place, cause);
    return [];
  }
  const findColumns = columnFinder(headings);
  const at = rows.slice(0, ROWS_ABOVE_HEADINGS).findIndex((row) => findColumns(columnsOf(row)).found.name);
  const [header, ...body] = at < 0 ? [] : rows.slice(at);
  if (!header) return refuse('No column is headed "Name". Add a row of headings.');
  if (body.length === 0) return refuse(`There are no ${what} below the headings.`);
  if (body.length > most) return refuse(`A file can hold at most ${most} ${what}. Split it.`);

  const { found, rest } = findColumns(columnsOf(header));
  for (const { printed } of rest)
    addNote(
      report,
      "left_out",
      { ...place, column: printed },
      "This column is not known, so it is not read.",
    );
  const columns = (Object.entries(found) as [string, Column][]).map(([field, column]) => {
    const texts = DATE_FIELDS.includes(field) && body.map((row) => textAt(row, column.index));
    return { field, ...column, readDate: texts ? dateReader(texts, dateOrder) : undefined };
  });
  return body.flatMap((row) => {
    const here = { ...place, row: row.number };
    const total = [filledTexts(row)[0] ?? "", textAt(row, found.name?.index)].find((text) =>
      TOTAL.test(text),
    );
    if (total) {
      addNote(report, "set_aside", here, `${quote(total)} is a row of sums.`);
      return [];
    }
    if (row.cells.slice(header.cells.length).some((cell) => cell !== ""))
      addNote(report, "problems", here, "This row has more cells than there are headings. Check its commas.");
    const cells: ListRow["cells"] = {};
    for (const { field, index, printed: column, readDate } of columns) {
      const text = textAt(row, index);
      if (text) cells[field] = { text: readDate?.(text) ?? text, column };
      if (typeof cellAt(row, index) === "string" || !/^[1-9]\d{15,}$/.test(text)) continue;
      const cause = `${quote(text)} has lost digits, since a workbook keeps only 15 of a number. Format the column as text, and type it again.`;
      addNote(report, "problems", { ...here, column }, cause);
    }
    return { place: here, cells };
  });
}
