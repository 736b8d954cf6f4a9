import { type DecimalMark, inferNumberStyle, type Notation } from "./cells/number.ts";
import type { Names } from "./compounds/names.ts";
import { MAX_RESULTS, tooLarge } from "./files/caps.ts";
import { type OpenedFile, openFiles } from "./files/open-files.ts";
import { type Cell, type InputFile, type Sheet, textOf } from "./files/sheet.ts";
import { hasNumber } from "./instruments/outline.ts";
import { readExport } from "./instruments/recognise.ts";
import { withDatesSettled, withStatedUnits, withWordsRead } from "./layouts/own-words.ts";
import { findProfile, readPointed, withProfile } from "./layouts/profiled.ts";
import { type Context, type Found, POINT_AT_COLUMNS, type SheetReading } from "./layouts/reading.ts";
import { readSpreadsheet } from "./layouts/spreadsheet.ts";
import { readTransposed } from "./layouts/transposed.ts";
import { HIDDEN_CAUSE, type ReadOptions } from "./options.ts";
import { addNote, attempt, type Place, type Report } from "./report.ts";
import type { Layout } from "./report-schema.ts";

export interface SheetReadings {
  readonly readings: readonly SheetReading[];
  readonly notation: Notation;
  readonly layout: Layout;
}

const NO_HEADER =
  `No header was found, so the layout is unknown. ${POINT_AT_COLUMNS} Without one, a row a result needs ` +
  'columns such as "Analyte" and "Result", and a row a sample needs "Sample" and columns such as "Lead (ppb)".';
const NO_HEADINGS =
  "No header was found: no row names the columns, so a figure could be anything. Export it with headings, or point at its columns with a profile.";

/** Sheets that have the shape of results and hold other figures. */
const NEVER_RESULTS =
  /(?:^|[ %_])RSDs?$|intensities|^(?:peak )?(?:areas?|heights?)$|^internal standards$|^calibration\b/i;

/** Finds each sheet's layout. A sheet that has none is set aside, or is a problem where its file has no other. */
export function findReadings(
  files: readonly InputFile[],
  options: ReadOptions,
  names: Names,
  report: Report,
): SheetReadings[] {
  const found: SheetReadings[] = [];
  const strangers: Context["lacking"] = [];
  let count = 0;
  for (const file of openFiles(files, options, report)) {
    const context: Context = { options, names, report, lacking: [] };
    const problemsBefore = report.counts.problems;
    const { sheets, unrecognised } = readFile(file, context);
    count += sheets.reduce((sum, { readings }) => sum + readings.length, 0);
    if (count > MAX_RESULTS) {
      addNote(report, "problems", { file: file.sheets[0]?.place.file ?? "" }, tooLarge("results").message);
      return [];
    }
    found.push(...sheets);
    const hasResults = sheets.some(({ readings }) => readings.length > 0);
    const isExplained =
      sheets.length > 0 || context.lacking.length > 0 || report.counts.problems > problemsBefore;
    noteEach(context.lacking, hasResults, report);
    if (file.isInArchive) strangers.push(...unrecognised);
    else noteEach(unrecognised, isExplained, report);
  }
  noteEach(strangers, found.length > 0, report);
  return found;
}

function noteEach(notes: Context["lacking"], isHarmless: boolean, report: Report): void {
  const bySheet = new Map(
    notes.toReversed().map((note) => [`${note.place.file} ${note.place.sheet} ${note.cause}`, note]),
  );
  for (const { place, cause } of [...bySheet.values()].reverse()) {
    addNote(report, isHarmless ? "set_aside" : "problems", place, cause);
  }
}

function readFile({ sheets }: OpenedFile, context: Context) {
  const read: SheetReadings[] = [];
  const unrecognised: { place: Place; cause: string }[] = [];
  for (const sheet of sheets) {
    const found = attempt(context.report, sheet.place, () => readSheet(sheet, sheets, context));
    if (found) read.push(found);
    else if (found === null)
      unrecognised.push({ place: sheet.place, cause: sheet.rows.every(hasNumber) ? NO_HEADINGS : NO_HEADER });
  }
  return { sheets: read, unrecognised };
}

/** Null where the sheet has no known layout; undefined where it is known to hold no results. */
function readSheet(
  sheet: Sheet,
  workbook: readonly Sheet[],
  context: Context,
): SheetReadings | null | undefined {
  const { options, report } = context;
  if (NEVER_RESULTS.test(sheet.place.sheet ?? "")) {
    context.lacking.push({
      place: sheet.place,
      cause: "The sheet holds RSDs, intensities or the like, which are never results.",
    });
    return undefined;
  }
  const profile = findProfile(sheet, options);
  const settings = profile?.settings;
  const own = {
    ...context,
    options: { ...options, skip: [...(options.skip ?? []), ...(settings?.skip ?? [])] },
  };
  const found: Found | null = settings?.columns
    ? readPointed(sheet, settings, own)
    : (readExport(sheet, workbook, own) ?? readSpreadsheet(sheet, own) ?? readTransposed(sheet, own));
  if (!found?.layout) return found && undefined;

  let readings = withStatedUnits(found.readings, sheet);
  readings = withWordsRead(readings, { ...settings?.words, ...options.words });
  readings = withDatesSettled(readings, options.dateOrder ?? settings?.date_order);
  if (settings) readings = withProfile(readings, settings, options);
  readings = withHiddenSettled(readings, sheet, options, report);
  const decimalMark =
    options.decimalMark ?? unlessContradicted(settings?.decimal_mark, figuresOf(sheet, readings));
  return {
    readings,
    notation: notationOf(sheet, figuresOf(sheet, readings), { decimalMark }),
    layout: {
      ...sheet.place,
      name: found.layout,
      encoding: sheet.encoding,
      profile: profile?.name,
      headings: found.header?.cells.slice(0, 1000).map((cell) => textOf(cell).slice(0, 255)) ?? [],
    },
  };
}

/** A profile's decimal mark yields to figures that show the other. */
function unlessContradicted(
  saved: DecimalMark | undefined,
  figures: Iterable<Cell>,
): DecimalMark | undefined {
  // Between semicolons, no mark is assumed.
  return saved && [saved, "unknown"].includes(inferNumberStyle(figures, ";")) ? saved : undefined;
}

/** A hidden result may be one that the analyst discarded, or one that a filter happens to cover. */
function withHiddenSettled(
  readings: SheetReading[],
  sheet: Sheet,
  { hidden }: ReadOptions,
  report: Report,
): SheetReading[] {
  const { hiddenRows, hiddenColumns } = sheet;
  if (hidden === "read" || !(hiddenRows?.size || hiddenColumns?.size)) return readings;
  const noted = new Set<string>();
  return readings.flatMap((reading) => {
    const { place, result } = reading;
    const inRow = hiddenRows?.has(place.row ?? 0);
    if (!inRow && !hiddenColumns?.has(result.index ?? -1)) return reading;
    if (!hidden) return { ...reading, doubt: HIDDEN_CAUSE };
    const where = inRow ? place : { ...sheet.place, column: result.column };
    if (!noted.has(`${where.row} ${where.column}`))
      addNote(report, "set_aside", where, "It is hidden, and was skipped, as asked.");
    noted.add(`${where.row} ${where.column}`);
    return [];
  });
}

export function notationOf(sheet: Sheet, figures: Iterable<Cell>, { decimalMark }: ReadOptions): Notation {
  return {
    style: decimalMark ?? inferNumberStyle(figures, sheet.separator),
    stated: decimalMark !== undefined,
  };
}

/** How many rows of an instrument's other measurements are sampled to infer its decimal mark. */
const MOST_ROWS_OF_EVIDENCE = 200;

/** Ids and notes are no evidence of a decimal mark, but an instrument's other measurements are. */
function* figuresOf(sheet: Sheet, readings: readonly SheetReading[]): Iterable<Cell> {
  for (const { result, bounds } of readings) {
    yield result.cell;
    for (const bound of Object.values(bounds ?? {})) yield bound.cell;
  }
  if (!readings[0]?.injection) return;
  const numbers = new Set(readings.slice(0, MOST_ROWS_OF_EVIDENCE).map(({ place }) => place.row));
  for (const row of sheet.rows.filter(({ number }) => numbers.has(number))) {
    yield* row.cells.filter(
      (cell) => typeof cell === "string" && /^-?[\d.,]+$/.test(cell) && !/^\d{4,}\./.test(cell),
    );
  }
}
