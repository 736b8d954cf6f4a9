import { readHeading } from "../cells/heading.ts";
import { looksLikeResult } from "../cells/result.ts";
import type { Names } from "../compounds/names.ts";
import { MAX_RESULTS, tooLarge } from "../files/caps.ts";
import { filledTexts, type Row, type Sheet, textAt } from "../files/sheet.ts";
import { expectedIn, factorsIn, withoutFactors } from "../instruments/injection.ts";
import { boundsIn, refuseUnreadLimits, withBoundUnits } from "./bounds.ts";
import {
  type Column,
  columnsOf,
  figureIn,
  figuresIn,
  findInstrumentColumns,
  findPlainColumns,
  INFO_HEADINGS,
  textIn,
} from "./columns.ts";
import { doubtFinder, doubtOfUnits, failureFinder } from "./doubts.ts";
import { isFromInstrument } from "./instrument-signs.ts";
import { statedUnits, titleUnits } from "./lines.ts";
import { type Context, type Found, type SheetReading, sampleLabel, UNKNOWN_INJECTION } from "./reading.ts";
import { roleIn } from "./row-role.ts";
import {
  hasSampleColumn,
  isAligned,
  noteUnreadColumns,
  placeOf,
  setAsideText,
  type Table,
  withUnitsRow,
} from "./table.ts";
import { createTitles, type Titles } from "./titles.ts";

const MOST_TITLE_ROWS = 50;

/** Headings of figures that are no sample's, numbered or not. */
const NO_SAMPLE =
  /^(?:peak)?(?:|no|area|height|resp(?:onse)?|rt|rettime|rtime|retentiontime|cps|intensity|rep(?:licate)?|run|inj(?:ection)?|trial|mass|mz|r?sd|cv|recovery|accuracy|dil(?:ution)?(?:factor)?|r|level)\d*$/;

/** A sheet with a row an analyte and a column a sample. It is tried last, since any heading could be an id. */
export function readTransposed(sheet: Sheet, context: Context): Found | null {
  const { rows } = sheet;
  const start = rows
    .slice(0, MOST_TITLE_ROWS)
    .findIndex((row, at) => isHeader(row, rows.slice(at + 1, at + 6), context.names));
  const header = rows[start];
  if (!header) return null;
  const tables: (Table & { rows: Row[] })[] = [];
  const titles = createTitles(context.options);
  for (const [at, row] of rows.entries()) {
    if (at >= start && filledTexts(row)[0] === filledTexts(header)[0])
      tables.push({ sheet, header: row, rows: [], report: context.report });
    else if (statedUnits(row) || titleUnits(row)) continue;
    else if (at >= start) tables.at(-1)?.rows.push(row);
    else if (!titles.take(row, true)) setAsideText(sheet, row, context.report);
  }
  return {
    layout: "One column a sample",
    // A profile must find the sheet again with other samples in it.
    header: {
      ...header,
      cells: columnsOf(header).flatMap((column) => (hasId(column) ? [] : column.printed)),
    },
    headers: tables.map((table) => table.header),
    readings: tables.flatMap((table) => readTable(table, titles, context)),
  };
}

/** The analytes stand under a heading of their own or, in a sheet that was simply turned, under "Sample". */
function sortColumns(columns: readonly Column[]) {
  const { found, rest } = findPlainColumns(columns);
  const corner = [found.sample, found.sampleName].find(
    (column) => column && column.index === columns[0]?.index,
  );
  const isLong = found.analyte && hasSampleColumn(found);
  return {
    found: withBoundUnits({ ...found, analyte: isLong ? undefined : (found.analyte ?? corner) }),
    rest,
  };
}

const hasId = ({ label, key }: Column): boolean =>
  /\d/.test(label) && !NO_SAMPLE.test(key.replace(/^\d+$/, "id"));

function isHeader(row: Row, below: readonly Row[], names: Names): boolean {
  const { found, rest } = sortColumns(columnsOf(row));
  const { analyte } = found;
  return (
    analyte !== undefined &&
    rest.some(hasId) &&
    below.some((each) => names.knows(textAt(each, analyte.index)))
  );
}

function readTable(table: Table, titles: Titles, { options }: Context): SheetReading[] {
  const { sheet, report } = table;
  const { columns, rows } = withUnitsRow(table, columnsOf(table.header));
  const { found, rest } = sortColumns(columns);
  const isSample = (column: Column) =>
    !/limit|actionlevel/.test(column.key) &&
    (hasId(column) ||
      (!NO_SAMPLE.test(column.key) &&
        rows.some((row) => /^\d/.test(textIn(row, column)) && looksLikeResult(textIn(row, column)))));
  const samples = rest
    .filter(isSample)
    .map((column) => ({ column, sample: sampleLabel([column.label], []) }));
  const unread = rest.filter((column) => !isSample(column));
  if (samples.length * rows.length > MAX_RESULTS) throw tooLarge("results");
  const { found: factorColumns } = findInstrumentColumns(unread);
  noteUnreadColumns(table, withoutFactors(unread, factorColumns));
  refuseUnreadLimits(table, unread, found.limit);
  const doubtIn = doubtFinder(unread, options, factorColumns.dilution);
  const failureIn = failureFinder(unread.concat(found.qualifier ?? []), options);
  const isInjection = isFromInstrument(unread, rows) || titles.factors().length > 0;

  return rows.flatMap((row): SheetReading[] => {
    if (!samples.some(({ column }) => textIn(row, column))) {
      setAsideText(sheet, row, report);
      return [];
    }
    if (!isAligned(table, row)) return [];
    const name = textIn(row, found.analyte);
    const shared = {
      place: placeOf(sheet, row),
      name,
      otherName: textIn(row, found.cas),
      category: textIn(row, found.category),
      role: roleIn(row, found),
      qualifier: textIn(row, found.qualifier),
      bounds: boundsIn(row, found),
      info: figuresIn(row, found, INFO_HEADINGS),
      failedIn: failureIn(row),
      injection: isInjection
        ? { ...UNKNOWN_INJECTION, factors: [...titles.factors(), ...factorsIn(row, factorColumns)] }
        : undefined,
    };
    const rowUnits = [textIn(row, found.units), /[([]/.test(name) ? readHeading(name).units : ""];
    return samples.map(({ column, sample }) => {
      const [units = "", ...others] = [...rowUnits, column.units].filter(Boolean);
      const doubt = doubtOfUnits(units, others) ?? doubtIn(row, textIn(row, column), units, name);
      const result = figureIn(row, column, units);
      return { ...shared, sample, doubt, result, expected: expectedIn(row, found, result) };
    });
  });
}
