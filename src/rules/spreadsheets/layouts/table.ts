import { isSameUnit, looksLikeUnit } from "../cells/unit.ts";
import { filledTexts, type Row, type Sheet, textAt } from "../files/sheet.ts";
import { addNote, type Place, type Report } from "../report.ts";
import { isTimeHeading } from "../runs/injection-times.ts";
import { type Column, type Columns, type SAMPLE_HEADINGS, textIn } from "./columns.ts";
import { type SampleLabel, sampleLabel } from "./reading.ts";

/** A header and the rows under it. A sheet may hold several. */
export interface Table {
  readonly sheet: Sheet;
  readonly header: Row;
  readonly rows: readonly Row[];
  readonly report: Report;
  /** Where a profile says what the header's columns are. */
  readonly pointed?: Column[];
  /** As an instrument's report states it above the table. */
  readonly units?: string | undefined;
}

type SampleColumns = Columns<keyof typeof SAMPLE_HEADINGS>;

export function placeOf(sheet: Sheet, row: Row, column?: string): Place {
  return { file: sheet.place.file, sheet: sheet.place.sheet, row: row.number, column };
}

export function hasSampleColumn({ sample, limsId, regulatorId, sampleName }: SampleColumns): boolean {
  return Boolean(sample ?? limsId ?? regulatorId ?? sampleName);
}

/** An export has its column of ids even where nobody typed one, and then the names identify. */
export function withoutEmptyIds<Found extends SampleColumns>(found: Found, rows: readonly Row[]): Found {
  const isEmpty = (role: keyof SampleColumns) => !rows.some((row) => textIn(row, found[role]));
  if (!found.sampleName) return found;
  const empty = (["sample", "limsId", "regulatorId"] as const).filter((role) => found[role] && isEmpty(role));
  return { ...found, ...Object.fromEntries(empty.map((role) => [role, undefined])) };
}

/** A sample's name identifies it only where the table has no column of ids. */
export function sampleIn(row: Row, columns: SampleColumns): SampleLabel {
  const idColumns = [columns.sample, columns.limsId, columns.regulatorId].filter(Boolean);
  const ids = idColumns.map((column) => textIn(row, column));
  const name = textIn(row, columns.sampleName);
  const type = textIn(row, columns.sampleType);
  return idColumns.length > 0 ? sampleLabel(ids, [name], type) : sampleLabel([name], [], type);
}

/** Moves a row of units that stands under the header into the headings. */
export function withUnitsRow(table: Table, columns: Column[]): { columns: Column[]; rows: readonly Row[] } {
  const [first] = table.rows;
  const unitsOf = (column: Column) => (first ? textIn(first, column).replace(/^(?:units?:?|-)$/i, "") : "");
  const given = columns.filter(unitsOf);
  const fits = (column: Column) =>
    looksLikeUnit(unitsOf(column)) && (!column.units || isSameUnit(column.units, unitsOf(column)));
  if (given.length === 0 || !given.every(fits)) return { columns, rows: table.rows };
  const withUnits = columns.map((column) => ({ ...column, units: column.units || unitsOf(column) }));
  return { columns: withUnits, rows: table.rows.slice(1) };
}

/** False, with a problem, for a row whose cells may have slipped out of their columns. */
export function isAligned({ sheet, header, report }: Table, row: Row): boolean {
  const width = header.cells.length;
  if (row.cells.length <= width || sheet.separator === undefined) return true;
  const isSplitNumber = (_: unknown, index: number) =>
    /^[<>-]?\d+$/.test(textAt(row, index)) && /^\d/.test(textAt(row, index + 1));
  const slipped =
    row.cells.slice(width).some(Boolean) || (sheet.separator === "," && row.cells.some(isSplitNumber));
  if (!slipped) return true;
  const cause = `The row has ${row.cells.length} cells and the header ${width}. Put quotes around any number or name that holds the separator.`;
  addNote(report, "problems", placeOf(sheet, row), cause);
  return false;
}

/** Lists the filled columns that nothing was read from, those without a heading too. */
export function noteUnreadColumns({ sheet, header, rows, report }: Table, unread: readonly Column[]): void {
  const filled = new Set<number>();
  for (const row of rows) row.cells.forEach((cell, index) => void (cell !== "" && filled.add(index)));
  for (const { printed } of unread.filter(({ index }) => filled.has(index))) {
    const cause = isTimeHeading(printed)
      ? "The column only puts a batch's run in order."
      : "The column was not read.";
    addNote(report, "left_out", placeOf(sheet, header, printed), cause);
  }
  for (const index of filled) {
    if (textAt(header, index)) continue;
    addNote(
      report,
      "left_out",
      placeOf(sheet, header),
      `Column ${index + 1} has no heading and was not read.`,
    );
  }
}

export function setAsideText(sheet: Sheet, row: Row, report: Report): void {
  const text = filledTexts(row).join(" ").slice(0, 60);
  addNote(report, "set_aside", placeOf(sheet, row), `Not a row of results ("${text}").`);
}
