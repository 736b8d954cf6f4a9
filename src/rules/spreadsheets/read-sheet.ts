import { type DecimalMark, inferNumberStyle, type Notation } from "./cells/number.ts";
import { type Cell, type Sheet, textOf } from "./files/sheet.ts";
import { readExport } from "./instruments/recognize.ts";
import { withControlTitles } from "./layouts/control-titles.ts";
import {
  withDatesSettled,
  withoutBoundsOfVial,
  withoutSkippedAmounts,
  withWordsRead,
} from "./layouts/own-words.ts";
import { findProfile, readPointed, withProfile } from "./layouts/profiled.ts";
import type { Context, Found, SheetReading } from "./layouts/reading.ts";
import { withSheetBasis } from "./layouts/sheet-basis.ts";
import { withSheetUnits } from "./layouts/sheet-units.ts";
import { readSpreadsheet } from "./layouts/spreadsheet.ts";
import { readTransposed } from "./layouts/transposed.ts";
import { HIDDEN_CAUSE, isPrepared, type ReadOptions } from "./options.ts";
import { addNote, type Report } from "./report.ts";
import type { Layout } from "./report-schema.ts";
import { timesIn } from "./runs/injection-times.ts";

export interface SheetReadings {
  readonly readings: readonly SheetReading[];
  readonly notation: Notation;
  readonly layout: Layout;
  /** By row number, where controls are read. */
  readonly times?: ReadonlyMap<number, string> | undefined;
}

/** Sheets that have the shape of results and hold other figures. */
const NEVER_RESULTS =
  /(?:^|[ %_])RSDs?$|intensities|^(?:peak )?(?:areas?|heights?)$|^internal standards$|^calibration\b/i;

/** Null where the sheet has no known layout; undefined where it is known to hold no results. */
export function readSheet(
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

  let readings = withSheetUnits(found, sheet, own.options, options.units || settings?.units);
  readings = withSheetBasis(readings, found, sheet, own.options);
  if (found.headers) readings = withControlTitles(readings, sheet, own.options);
  readings = withoutSkippedAmounts(readings, own.options);
  readings = withWordsRead(readings, { ...settings?.words, ...options.words });
  readings = withDatesSettled(readings, options.dateOrder ?? settings?.date_order);
  if (isPrepared(options)) readings = withoutBoundsOfVial(readings, sheet, report);
  if (settings) readings = withProfile(readings, settings, options);
  readings = withHiddenSettled(readings, sheet, options, report);
  const decimalMark =
    options.decimalMark ?? unlessContradicted(settings?.decimal_mark, figuresOf(sheet, readings));
  return {
    readings,
    notation: notationOf(sheet, figuresOf(sheet, readings), { decimalMark }),
    times: options.controls ? timesIn(sheet) : undefined,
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
