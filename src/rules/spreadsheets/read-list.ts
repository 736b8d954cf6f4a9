import { CLIENT_FIELDS } from "../samples/fields.ts";
import { dateReader } from "./cells/date.ts";
import { readSheets } from "./files/read-sheets.ts";
import { cellAt, filledTexts, type InputFile, type Row, type Sheet, textAt } from "./files/sheet.ts";
import { type Column, columnFinder, columnsOf } from "./layouts/columns.ts";
import type { ListKind } from "./lists.ts";
import { HIDDEN_CAUSE, type ReadOptions } from "./options.ts";
import { addNote, emptyReport, type Place, quote, type Report } from "./report.ts";

/** A row of a list, with the text of each known column that it fills, and that column's heading. */
export interface ListRow {
  place: Place;
  cells: Record<string, { text: string; column: string }>;
}

/** A title may stand above the headings. */
const ROWS_ABOVE_HEADINGS = 10;

type ListOptions = Pick<ReadOptions, "encoding" | "dateOrder" | "hidden">;

const COUNTED = "(?:samples?|items?|packages?|clients?|customers?|count|weight)";
const TOTAL = new RegExp(
  `^(?:(?:grand |sub-? ?)?totals?|sum)(?: ${COUNTED})?(?: ?[:=].*| \\(\\d.*| \\d+ ${COUNTED})?$`,
  "i",
);
/** As Excel's Subtotal command names a group's row. */
const GROUP_TOTAL = / (?:total|count)$/i;

/** A spreadsheet keeps 15 digits of a number, and writes the rest as zeros. */
const LONG_NUMBER = /^[1-9]\d{15,}$/;
const ZERO_FILLED = /^\d{15}0+$/;

const DATE_FIELDS = Object.entries(CLIENT_FIELDS).flatMap(([field, { kind }]) =>
  kind === "date" ? field : [],
);

/** Reads a spreadsheet with a row of headings and then a row for each record. */
export function readList(
  kind: ListKind,
  file: InputFile,
  options: ListOptions,
): { items: ListRow[]; report: Report } {
  const report = emptyReport();
  const [sheet, ...others] = readSheets(file, report, options);
  for (const { place } of others) addNote(report, "set_aside", place, "Only the first sheet is read.");
  const items = sheet ? rowsOf(kind, withoutHidden(sheet, options, report), options, report) : [];
  return { items, report };
}

/** A hidden row may be one that its author dropped, or one that a filter happens to cover. */
function withoutHidden(sheet: Sheet, { hidden }: ListOptions, report: Report): Sheet {
  if (hidden === "read") return sheet;
  const rows = sheet.rows.filter(({ number }) => !sheet.hiddenRows?.has(number));
  for (const row of sheet.hiddenRows ?? []) noteHidden({ ...sheet.place, row }, hidden, report);
  return { ...sheet, rows };
}

function noteHidden(place: Place, choice: ListOptions["hidden"], report: Report): void {
  if (choice) addNote(report, "set_aside", place, "It is hidden, and was skipped, as asked.");
  else addNote(report, "problems", place, HIDDEN_CAUSE);
}

/** The words that make this a row of sums, if it is one. */
function totalIn(row: Row, name: string): string | undefined {
  const [first = "", ...rest] = filledTexts(row);
  const hasOnlySums = rest.length > 0 && rest.every((text) => /^[\d.,]+$/.test(text));
  return hasOnlySums && GROUP_TOTAL.test(first) ? first : [first, name].find((text) => TOTAL.test(text));
}

/** Says why a column's cell may have lost digits. A text file shows it only in that all its long numbers end in zeros. */
function roundingFinder(sheet: Sheet, body: readonly Row[], index: number): (row: Row) => string | undefined {
  const long = body.map((row) => textAt(row, index)).filter((text) => LONG_NUMBER.test(text));
  const looksRounded = sheet.separator !== undefined && long.every((text) => ZERO_FILLED.test(text));
  return (row) => {
    const text = textAt(row, index);
    if (!LONG_NUMBER.test(text)) return undefined;
    if (typeof cellAt(row, index) !== "string")
      return `${quote(text)} has lost digits, since a spreadsheet keeps only 15 of a number. Format the column as text, and type it again.`;
    return looksRounded
      ? `${quote(text)} may have lost digits, since a spreadsheet writes zeros after the first 15. Check it, format the column as text, and save the file as a workbook.`
      : undefined;
  };
}

function rowsOf(
  { headings, most, what }: ListKind,
  sheet: Sheet,
  { dateOrder, hidden }: ListOptions,
  report: Report,
): ListRow[] {
  const { place, rows } = sheet;
  function refuse(cause: string): never[] {
    addNote(report, "problems", place, cause);
    return [];
  }
  const findColumns = columnFinder(headings);
  const at = rows.slice(0, ROWS_ABOVE_HEADINGS).findIndex((row) => findColumns(columnsOf(row)).found.name);
  const [header, ...below] = at < 0 ? [] : rows.slice(at);
  if (!header) return refuse('No column is headed "Name". Add a row of headings.');

  const shown = columnsOf(header).filter((column) => {
    if (hidden === "read" || !sheet.hiddenColumns?.has(column.index)) return true;
    if (findColumns([column]).rest.length > 0) return true;
    noteHidden({ ...place, column: column.printed }, hidden, report);
    return !hidden;
  });
  const { found, rest } = findColumns(shown);
  const body = below.filter((row) => {
    const total = totalIn(row, textAt(row, found.name?.index));
    if (total)
      addNote(report, "set_aside", { ...place, row: row.number }, `${quote(total)} is a row of sums.`);
    return !total;
  });
  if (body.length === 0) return refuse(`There are no ${what} below the headings.`);
  if (body.length > most) return refuse(`A file can hold at most ${most} ${what}. Split it.`);

  for (const { printed } of rest)
    addNote(
      report,
      "left_out",
      { ...place, column: printed },
      "This column is not known, so it is not read.",
    );
  const columns = (Object.entries(found) as [string, Column][]).map(([field, column]) => {
    const texts = DATE_FIELDS.includes(field) && body.map((row) => textAt(row, column.index));
    const readDate = texts ? dateReader(texts, dateOrder) : undefined;
    return { field, ...column, readDate, roundingIn: roundingFinder(sheet, body, column.index) };
  });
  return body.map((row) => {
    const here = { ...place, row: row.number };
    if (row.cells.slice(header.cells.length).some((cell) => cell !== ""))
      addNote(report, "problems", here, "This row has more cells than there are headings. Check its commas.");
    const cells: ListRow["cells"] = {};
    for (const { field, index, printed: column, readDate, roundingIn } of columns) {
      const text = textAt(row, index);
      if (text) cells[field] = { text: readDate?.(text) ?? text, column };
      const rounding = roundingIn(row);
      if (rounding) addNote(report, "problems", { ...here, column }, rounding);
    }
    return { place: here, cells };
  });
}
