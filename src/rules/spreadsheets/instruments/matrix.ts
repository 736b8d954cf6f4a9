import { MAX_RESULTS, tooLarge } from "../files/caps.ts";
import { filledTexts, type Row, type Sheet } from "../files/sheet.ts";
import { type Column, figureIn, findInstrumentColumns, textIn } from "../layouts/columns.ts";
import { failureFinder } from "../layouts/doubts.ts";
import type { Context, Found, SheetReading } from "../layouts/reading.ts";
import { roleIn } from "../layouts/row-role.ts";
import { hasSampleColumn, isAligned, placeOf, setAsideText } from "../layouts/table.ts";
import { isPrepared } from "../options.ts";
import { addNote } from "../report.ts";
import {
  concentrationOf,
  expectedIn,
  factorsIn,
  type InstrumentColumns,
  injectionIn,
  injectionLabel,
  isNoAnalyte,
  measured,
  NO_CONCENTRATION,
} from "./injection.ts";
import { hasNumber, isNumber, outlineOf } from "./outline.ts";
import { readStackedHeader, type StackedHeader } from "./stacked-header.ts";
import type { Vendor } from "./vendors.ts";

interface Matrix extends StackedHeader {
  readonly top: Row;
  readonly found: InstrumentColumns;
  readonly unread: readonly Column[];
  readonly rows: Row[];
}

const MOST_HEADER_ROWS = 5;
const SIDE_HEADINGS = { sampleName: "sample name, injection name, name" };
const GROUP_HEADINGS = { final: "final conc, conc" };

/** The matrix and its transpose: a group of columns for each compound, or for each sample. */
export function readMatrix(sheet: Sheet, vendor: Vendor, context: Context): Found | null {
  const matrices: Matrix[] = [];
  for (let at = 0; at < sheet.rows.length; at += 1) {
    const row = sheet.rows[at] as Row;
    const isTop = (vendor.shape === "transposed" || !hasNumber(row)) && vendor.signs[0].test(outlineOf(row));
    const matrix = isTop && matrixAt(sheet.rows.slice(at, at + MOST_HEADER_ROWS), vendor);
    if (matrix) {
      matrices.push(matrix);
      at += matrix.depth - 1;
    } else matrices.at(-1)?.rows.push(row);
  }
  if (matrices.length === 0) return null;
  // Chromeleon prints the same summary once for each compound.
  const contentOf = ({ groups, rows }: Matrix) =>
    JSON.stringify([
      [...groups],
      rows.flatMap((row) => (row.cells[0] && row.cells.length > 1 ? [row.cells] : [])),
    ]);
  const distinct =
    vendor.names === "below"
      ? [...new Map(matrices.map((each) => [contentOf(each), each])).values()]
      : matrices;
  return {
    header: vendor.shape === "transposed" ? matrices[0]?.headings : matrices[0]?.top,
    readings: distinct.flatMap((each) => readRows(sheet, each, vendor, context)),
  };
}

function matrixAt(rows: readonly Row[], vendor: Vendor): Matrix | null {
  const header = readStackedHeader(rows, vendor);
  if (!header || !rows[0] || header.groups.size === 0) return null;
  const isTransposed = vendor.shape === "transposed";
  const { found, rest } = findInstrumentColumns(header.side, isTransposed ? undefined : SIDE_HEADINGS);
  // A title such as "Potency Results" may stand over a long table, which has a column of compounds.
  const isLong = () => findInstrumentColumns([...header.groups.values()].flat(), SIDE_HEADINGS).found.analyte;
  const fits = isTransposed
    ? found.analyte
    : (hasSampleColumn(found) || found.dataFile) && !found.analyte && !isLong();
  return fits ? { ...header, top: rows[0], found, unread: rest, rows: [] } : null;
}

function readRows(sheet: Sheet, matrix: Matrix, vendor: Vendor, context: Context): SheetReading[] {
  const { report } = context;
  const { found: side, headings: header, rows } = matrix;
  const groups = groupsOf(sheet, matrix, vendor, context);
  if (groups.length * rows.length > MAX_RESULTS) throw tooLarge("results");
  const isVialSheet = vendor.sheets?.vial?.test(sheet.place.sheet ?? "") ?? false;
  const failureIn = failureFinder(matrix.unread, context.options);
  const lastColumn = groups.reduce((last, { result }) => Math.max(last, result.index), 0);

  return rows.flatMap((row): SheetReading[] => {
    const place = placeOf(sheet, row);
    const [first = "", second] = filledTexts(row);
    if (second === undefined) {
      if (!isNumber(first)) setAsideText(sheet, row, report);
      return [];
    }
    // An empty row counts as results only for a vendor whose empty cell means "no peak".
    const isEmpty = !vendor.noFigure?.test("") && !groups.some(({ result }) => textIn(row, result));
    if (isEmpty || groups.length === 0 || !isAligned({ sheet, header, rows, report }, row)) return [];
    if (sheet.separator && row.cells.length <= lastColumn) {
      addNote(
        report,
        "problems",
        place,
        "The row stops before its last concentration. Export the file again.",
      );
      return [];
    }
    const rowSample = injectionIn(row, side);
    const [rowFactors, role, failedIn] = [factorsIn(row, side), roleIn(row, side), failureIn(row)];
    return groups.map(({ name, found, result, sample }) => {
      const units = textIn(row, found.units) || result.units || textIn(row, side.units);
      const figure = { ...figureIn(row, result, units), column: headingOf(name, result) };
      const factors = sample ? factorsIn(row, found) : rowFactors;
      const compound = sample ? textIn(row, side.analyte) : name;
      return {
        place,
        sample: sample ?? rowSample,
        name: compound,
        role: role ?? (sample && isNoAnalyte(compound) ? "no analyte" : undefined),
        failedIn,
        expected: expectedIn(row, found, figure),
        ...measured(row, found, figure, { factors, isVial: isVialSheet || result === found.vial, vendor }),
      };
    });
  });
}

const headingOf = (name: string, { printed }: Column): string =>
  printed.startsWith(name) ? printed : `${name} ${printed}`;

/** The groups that have a concentration. One without, beside others with, would be a result lost. */
function groupsOf(sheet: Sheet, matrix: Matrix, vendor: Vendor, { options, report, lacking }: Context) {
  const isTransposed = vendor.shape === "transposed";
  const headings = { ...GROUP_HEADINGS, ...vendor.columns };
  const all = [...matrix.groups].flatMap(([name, columns]) => {
    const place = placeOf(sheet, matrix.top, name);
    if (isNoAnalyte(name)) {
      addNote(
        report,
        "left_out",
        place,
        "A qualifier ion, an internal standard, or a mass that is summed into another.",
      );
      return [];
    }
    const { found } = findInstrumentColumns(columns, headings);
    const sample = isTransposed ? injectionLabel([], name, "") : undefined;
    return { name, place, found, sample, result: concentrationOf(found, isPrepared(options)) };
  });
  const groups = all.flatMap(({ result, ...group }) => (result ? { ...group, result } : []));
  if (groups.length === 0) lacking.push({ place: placeOf(sheet, matrix.top), cause: NO_CONCENTRATION });
  else if (vendor.names === "above") {
    for (const { place } of all.filter(({ result }) => !result))
      addNote(report, "problems", place, NO_CONCENTRATION);
  }
  return groups;
}
