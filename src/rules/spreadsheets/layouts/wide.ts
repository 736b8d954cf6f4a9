import type { Figure } from "../cells/amount.ts";
import { BOUND_NAMES, type BoundName } from "../cells/bound.ts";
import { keyOf } from "../cells/heading.ts";
import { looksLikeResult } from "../cells/result.ts";
import { findMeasure } from "../cells/unit.ts";
import type { Names } from "../compounds/names.ts";
import { MAX_RESULTS, tooLarge } from "../files/caps.ts";
import { filledTexts, type Row } from "../files/sheet.ts";
import { factorsIn, isNoAnalyte } from "../instruments/injection.ts";
import { addNote } from "../report.ts";
import {
  ANALYTE_HEADINGS,
  BOUND_HEADINGS,
  type Column,
  type Columns,
  columnFinder,
  columnsOf,
  figureIn,
  figuresIn,
  findInstrumentColumns,
  INFO_HEADINGS,
  keysOf,
  ROLE_HEADINGS,
  SAMPLE_HEADINGS,
  textIn,
} from "./columns.ts";
import { doubtFinder } from "./doubts.ts";
import { isFromInstrument } from "./instrument-signs.ts";
import { type Context, type SheetReading, UNKNOWN_INJECTION } from "./reading.ts";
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
});

const BOUND_KEYS = new Map(
  BOUND_NAMES.flatMap((name) => keysOf(BOUND_HEADINGS[name]).map((key) => [key, name] as const)),
);

/** Columns that often hold numbers or verdicts and are never an analyte. */
const BOOKKEEPING =
  /^(?:|no|row|vial|well|position|tray|inj|injection|run|rep|replicate|status|result|verdict|pass|passed|passfail|detected|dil|df|multiplier|other)$|^(?:batch|lot|order|client|customer|analyst|date|time|note|comment|sample|dilution|weight|mass|volume)/;

interface Analyte {
  readonly column: Column;
  /** Columns such as `Lead LOQ (ppb)`. */
  readonly bounds: Columns<BoundName>;
}

const isKnownAnalyte = (column: Column, names: Names): boolean =>
  !BOOKKEEPING.test(column.key) && names.knows(column.label);

/** One row a sample. */
export function isWideHeader(columns: readonly Column[], names: Names): boolean {
  const { found, rest } = findColumns(columns);
  if (!hasSampleColumn(found) || columns[0]?.printed.endsWith(":")) return false;
  return rest.some((column) => findMeasure(column.units) || isKnownAnalyte(column, names));
}

/** The header of one sample's results, with no column to name it. */
export function isListOfAnalytes(columns: readonly Column[], names: Names): boolean {
  return columns.filter((column) => isKnownAnalyte(column, names)).length >= 2;
}

export function readWide(
  table: Table,
  titles: Titles,
  tableUnits: string,
  { names, options }: Context,
): SheetReading[] {
  const { sheet, report } = table;
  const { columns, rows } = withUnitsRow(table, columnsOf(table.header));
  const { found: all, rest } = findColumns(columns);
  const found = withoutEmptyIds(all, rows);
  const { analytes, unread } = findAnalytes(rest, rows, names);
  const factorColumns = isFromInstrument(columns, rows) && findInstrumentColumns(unread).found;
  const doubtIn = doubtFinder(unread, options);
  if (analytes.length * rows.length > MAX_RESULTS) throw tooLarge("results");
  noteUnreadColumns(table, unread);
  const named = hasSampleColumn(found);
  const boundRows = findBoundRows(table, rows);

  return rows.flatMap((row): SheetReading[] => {
    if (boundRows.has(row) || (!named && titles.take(row))) return [];
    if (!analytes.some(({ column }) => textIn(row, column))) {
      setAsideText(sheet, row, report);
      return [];
    }
    if (!isAligned(table, row)) return [];
    const rowUnits = textIn(row, found.units) || tableUnits;
    const shared = {
      place: placeOf(sheet, row),
      sample: named ? sampleIn(row, found) : titles.sample(),
      category: textIn(row, found.category),
      info: figuresIn(row, found, INFO_HEADINGS),
      injection: factorColumns ? { ...UNKNOWN_INJECTION, factors: factorsIn(row, factorColumns) } : undefined,
    };
    const role = roleIn(row, found);
    return analytes.map(({ column, bounds }) => {
      const common: Partial<Record<BoundName, Figure>> = {};
      for (const [boundRow, name] of boundRows) common[name] = figureIn(boundRow, column);
      return {
        ...shared,
        name: column.label,
        role: role ?? (isNoAnalyte(column.label) ? "no analyte" : undefined),
        doubt: doubtIn(row, textIn(row, column), column.units || rowUnits),
        result: figureIn(row, column, column.units || rowUnits),
        bounds: { ...common, ...figuresIn(row, bounds, BOUND_HEADINGS) },
      };
    });
  });
}

/** Rows labelled `LOQ` or `Action limit`, which hold for every sample of the table. */
function findBoundRows({ sheet, report }: Table, rows: readonly Row[]): Map<Row, BoundName> {
  const boundRows = new Map<Row, BoundName>();
  for (const row of rows) {
    const name = BOUND_KEYS.get(keyOf(filledTexts(row)[0] ?? ""));
    if (!name) continue;
    if ([...boundRows.values()].includes(name)) {
      addNote(
        report,
        "problems",
        placeOf(sheet, row),
        `This is the table's second row of ${name}. Keep one.`,
      );
    } else boundRows.set(row, name);
  }
  return boundRows;
}

/** A column that might be an analyte counts as one, so that a misspelt name is a problem and not an omission. */
function findAnalytes(
  columns: readonly Column[],
  rows: readonly Row[],
  names: Names,
): { analytes: Analyte[]; unread: Column[] } {
  const analytes: Analyte[] = [];
  const unread: Column[] = [];
  const unitsInHeadings = columns.some((column) => findMeasure(column.units));
  for (const column of columns) {
    const owner = analytes.findLast((analyte) => boundOf(column, analyte.column));
    const bound = owner && boundOf(column, owner.column);
    const holdsResults = () => rows.some((row) => looksLikeResult(textIn(row, column)));
    const mayBeAnalyte = () => column.units !== "" || !unitsInHeadings || names.resembles(column.label);
    if (owner && bound && !owner.bounds[bound]) owner.bounds[bound] = column;
    else if (BOOKKEEPING.test(column.key) && !(column.units && names.knows(column.label)))
      unread.push(column);
    else if (names.knows(column.label) || (holdsResults() && mayBeAnalyte()))
      analytes.push({ column, bounds: {} });
    else unread.push(column);
  }
  return { analytes, unread };
}

function boundOf(column: Column, analyte: Column): BoundName | undefined {
  const [whole, name] = [keyOf(column.label), keyOf(analyte.label)];
  if (whole.startsWith(name)) return BOUND_KEYS.get(whole.slice(name.length));
  return whole.endsWith(name) ? BOUND_KEYS.get(whole.slice(0, -name.length)) : undefined;
}
