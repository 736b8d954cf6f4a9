import type { BoundName } from "../cells/bound.ts";
import { keyOf } from "../cells/heading.ts";
import { looksLikeResult } from "../cells/result.ts";
import { findMeasure } from "../cells/unit.ts";
import type { Names } from "../compounds/names.ts";
import { MAX_RESULTS, tooLarge } from "../files/caps.ts";
import type { Row } from "../files/sheet.ts";
import { expectedIn, factorsIn, isNoAnalyte, withoutFactors } from "../instruments/injection.ts";
import { isSkipped } from "../options.ts";
import { addNote } from "../report.ts";
import { BOUND_KEYS, readBoundRows } from "./bound-rows.ts";
import {
  ANALYTE_HEADINGS,
  BOUND_HEADINGS,
  type Column,
  type Columns,
  columnFinder,
  columnsOf,
  EXPECTED_HEADINGS,
  figureIn,
  figuresIn,
  findInstrumentColumns,
  INFO_HEADINGS,
  keysOf,
  ROLE_HEADINGS,
  SAMPLE_HEADINGS,
  textIn,
} from "./columns.ts";
import { doubtFinder, failureFinder } from "./doubts.ts";
import { isFromInstrument, isMeasurement } from "./instrument-signs.ts";
import { type Context, type SheetReading, UNKNOWN_INJECTION } from "./reading.ts";
import { isResultColumn } from "./result-column.ts";
import { roleIn } from "./row-role.ts";
import {
  hasSampleColumn,
  isAligned,
  noteUnreadColumns,
  placeOf,
  sampleIn,
  setAsideText,
  type Table,
  withoutEmptyIds,
  withUnitsRow,
} from "./table.ts";
import type { Titles } from "./titles.ts";

const findColumns = columnFinder({
  ...SAMPLE_HEADINGS,
  ...INFO_HEADINGS,
  ...ROLE_HEADINGS,
  category: ANALYTE_HEADINGS.category,
  units: ANALYTE_HEADINGS.units,
  expected: EXPECTED_HEADINGS,
});

/** What a column such as `Lead LOQ` or `Lead Exp. Conc.` can say of its analyte. */
const COMPANION_KEYS = new Map<string, BoundName | "expected">([
  ...BOUND_KEYS,
  ...keysOf(EXPECTED_HEADINGS).map((key) => [key, "expected"] as const),
]);

/** Columns that often hold numbers or verdicts and are never an analyte. */
const BOOKKEEPING =
  /^(?:|no|row|vial|well|position|tray|inj|injection|run|rep|replicate|status|result|verdict|pass|passed|passfail|detected|dil|df|multiplier|other|pan|tare)$|^(?:pan|tare|wet|dry|dried)+(?:weight|wt|mass)$|^(?:batch|lot|order|client|customer|analyst|date|time|note|comment|sample|dilution|weight|mass|volume)/;

interface Analyte {
  readonly column: Column;
  /** Columns such as `Lead LOQ (ppb)`. */
  readonly bounds: Columns<BoundName | "expected">;
}

export const isKnownAnalyte = (column: Column, names: Names): boolean =>
  !BOOKKEEPING.test(column.key) && names.knows(column.label);

/** One row a sample. */
export function isWideHeader(columns: readonly Column[], names: Names): boolean {
  const { found, rest } = findColumns(columns);
  if (!hasSampleColumn(found) || columns[0]?.printed.endsWith(":")) return false;
  return rest.some((column) => findMeasure(column.units) || isKnownAnalyte(column, names));
}

/** Whether some heading is, or may well be, a compound. A unit alone also heads `%Diff` and `Conc. (ppm)`. */
export function namesCompounds(columns: readonly Column[], names: Names): boolean {
  const { rest } = findColumns(columns);
  if (rest.some((column) => isKnownAnalyte(column, names))) return true;
  const others = rest.filter(({ key }) => !BOOKKEEPING.test(key));
  const mayBe = others.filter((column) => column.units && !isMeasurement(column) && !isResultColumn(column));
  return (
    (mayBe.length > 0 && mayBe.length === others.length) || mayBe.some(({ label }) => names.resembles(label))
  );
}

/** The header of one sample's results, with no column to name it. */
export function isListOfAnalytes(columns: readonly Column[], names: Names): boolean {
  return columns.filter((column) => isKnownAnalyte(column, names)).length >= 2;
}

export function readWide(
  table: Table,
  titles: Titles,
  { names, options }: Context,
  pointedResults?: ReadonlySet<number>,
): SheetReading[] {
  const { sheet, report } = table;
  const { columns, rows } = withUnitsRow(table, table.pointed ?? columnsOf(table.header));
  const isPointedAt = ({ index }: Column) => pointedResults?.has(index) ?? false;
  const { found: all, rest } = findColumns(columns.filter((column) => !isPointedAt(column)));
  const { dataFile } = findInstrumentColumns(rest).found;
  const isByFile = !hasSampleColumn(all) && new Set(rows.map((row) => textIn(row, dataFile))).size > 1;
  const found = withoutEmptyIds(isByFile ? { ...all, sampleName: dataFile } : all, rows);
  const { analytes, unread } = pointedResults
    ? sortColumns([...columns.filter(isPointedAt), ...rest], isPointedAt)
    : sortColumns(rest, analyteTest(rest, rows, names));
  const isInjection = pointedResults !== undefined || isFromInstrument(columns, rows);
  const { found: factorColumns } = findInstrumentColumns(unread);
  const doubtIn = doubtFinder(unread, options, factorColumns.dilution);
  const failureIn = failureFinder(unread, options);
  if (analytes.length * rows.length > MAX_RESULTS) throw tooLarge("results");
  noteUnreadColumns(
    table,
    withoutFactors(unread, factorColumns).filter(({ index }) => index !== found.sampleName?.index),
  );
  refuseStrayBounds(
    table,
    unread.filter(({ printed }) => !isSkipped(options, printed)),
  );
  const named = hasSampleColumn(found);
  const common = readBoundRows(
    { ...table, rows },
    analytes.map(({ column }) => column),
    found,
    options,
  );

  return rows.flatMap((row): SheetReading[] => {
    if (common.rows.has(row) || titles.take(row, named)) return [];
    if (!analytes.some(({ column }) => textIn(row, column))) {
      setAsideText(sheet, row, report);
      return [];
    }
    if (!isAligned(table, row)) return [];
    const rowUnits = textIn(row, found.units);
    const factors = [...titles.factors(), ...factorsIn(row, factorColumns)];
    const shared = {
      place: placeOf(sheet, row),
      sample: named ? sampleIn(row, found) : titles.sample(),
      category: textIn(row, found.category),
      info: figuresIn(row, found, INFO_HEADINGS),
      failedIn: failureIn(row),
      injection: isInjection || titles.factors().length > 0 ? { ...UNKNOWN_INJECTION, factors } : undefined,
    };
    const role = roleIn(row, found);
    return analytes.map(({ column, bounds }) => {
      const ofColumn = common.byColumn.get(column);
      const result = figureIn(row, column, column.units || rowUnits);
      return {
        ...shared,
        name: column.label,
        role: role ?? (isNoAnalyte(column.label) ? "no analyte" : undefined),
        doubt:
          (named ? undefined : titles.doubt?.()) ??
          doubtIn(row, textIn(row, column), column.units || rowUnits, column.label) ??
          ofColumn?.doubt,
        result,
        expected: expectedIn(row, { expected: bounds.expected ?? found.expected }, result),
        bounds: { ...ofColumn?.bounds, ...figuresIn(row, bounds, BOUND_HEADINGS) },
      };
    });
  });
}

/** A limit that was ignored would fail nothing, and an LOD that was ignored would give way to the method's. */
function refuseStrayBounds({ sheet, header, rows, report }: Table, unread: readonly Column[]): void {
  for (const column of unread) {
    const isBound = BOUND_KEYS.has(column.key) || /limit|actionlevel|l?loq$|lod$/.test(column.key);
    if (!isBound || !rows.some((row) => /\d/.test(textIn(row, column)))) continue;
    const cause =
      'It is unclear which analyte this is for. Head it as in "Lead Limit", after that analyte, or leave it out with the "skip" option.';
    addNote(report, "problems", placeOf(sheet, header, column.printed), cause);
  }
}

/** A column that might be an analyte counts as one, so that a misspelt name is a problem and not an omission. */
function analyteTest(
  columns: readonly Column[],
  rows: readonly Row[],
  names: Names,
): (column: Column) => boolean {
  const unitsInHeadings = columns.some((column) => findMeasure(column.units));
  return (column) => {
    if (BOOKKEEPING.test(column.key)) return column.units !== "" && names.knows(column.label);
    if (names.knows(column.label)) return true;
    if (isMeasurement(column) || BOUND_KEYS.has(column.key)) return false;
    if (!rows.some((row) => looksLikeResult(textIn(row, column)))) return false;
    return column.units !== "" || !unitsInHeadings || names.resembles(column.label);
  };
}

function sortColumns(
  columns: readonly Column[],
  isAnalyte: (column: Column) => boolean,
): { analytes: Analyte[]; unread: Column[] } {
  const analytes: Analyte[] = [];
  const unread: Column[] = [];
  for (const column of columns) {
    const owner = analytes.findLast((analyte) => boundOf(column, analyte.column));
    const bound = owner && boundOf(column, owner.column);
    if (owner && bound && !owner.bounds[bound]) owner.bounds[bound] = column;
    else if (isAnalyte(column)) analytes.push({ column, bounds: {} });
    else unread.push(column);
  }
  return { analytes, unread };
}

function boundOf(column: Column, analyte: Column): BoundName | "expected" | undefined {
  const [whole, name] = [keyOf(column.label), keyOf(analyte.label)];
  if (whole.startsWith(name)) return COMPANION_KEYS.get(whole.slice(name.length));
  return whole.endsWith(name) ? COMPANION_KEYS.get(whole.slice(0, -name.length)) : undefined;
}
