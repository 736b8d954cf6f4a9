import { readHeading } from "../cells/heading.ts";
import { type Row, type Sheet, textOf } from "../files/sheet.ts";
import { readRows } from "../instruments/matrix.ts";
import type { Vendor } from "../instruments/vendors.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import type { Profile, ProfileSettings } from "../profile.ts";
import { type Column, findInstrumentColumns } from "./columns.ts";
import { readLong } from "./long.ts";
import type { Context, Found, SheetReading } from "./reading.ts";
import { createTitles } from "./titles.ts";

const MOST_ROWS_ABOVE = 500;

const spelling = (text: string): string => text.slice(0, 255).toLowerCase().replaceAll(" ", "");

/** Makes the test for a profile's header: a row with all of its headings, in any order. */
function headerTest({ headings }: ProfileSettings): (cells: ReadonlySet<string>) => boolean {
  const wanted = headings.filter(Boolean).map(spelling);
  return (cells) => wanted.length > 0 && wanted.every((heading) => cells.has(heading));
}

const spellingsIn = (row: Row) => new Set(row.cells.map((cell) => spelling(textOf(cell))));

/** The profile that was asked for, or else the saved one with the most headings that the sheet has. */
export function findProfile(sheet: Sheet, { profile, profiles = [] }: ReadOptions): Profile | undefined {
  if (profile || profiles.length === 0) return profile;
  const rows = sheet.rows.slice(0, MOST_ROWS_ABOVE).map(spellingsIn);
  const size = ({ settings }: Profile) => settings.headings.filter(Boolean).length;
  return profiles
    .filter(({ settings }) => rows.some(headerTest(settings)))
    .toSorted((a, b) => size(b) - size(a))[0];
}

/** The analyst has said what the columns are, so no heading can claim their roles. */
const POINTED: Vendor = {
  name: "Columns pointed at",
  shape: "long",
  signs: [/^/],
  columns: {
    sampleName: "pointed sample",
    sample: "-none",
    analyte: "pointed compound",
    final: "pointed result",
    vial: "-none",
  },
};

/** Reads a sheet by the columns that the analyst pointed at. Null where it lacks their header. */
export function readPointed(sheet: Sheet, settings: ProfileSettings, context: Context): Found | null {
  const { columns: pointed, headings } = settings;
  if (!pointed) return null;
  const isHeader = headerTest(settings);
  const titles = createTitles();
  const width = sheet.rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const blank = { number: 0, cells: Array<string>(width).fill("") };
  const tables = headings.some(Boolean) ? [] : [{ header: blank as Row, rows: [] as Row[] }];
  for (const row of sheet.rows) {
    if (isHeader(spellingsIn(row))) tables.push({ header: row, rows: [] });
    else if (tables.length > 0) tables.at(-1)?.rows.push(row);
    else titles.take(row);
  }
  if (tables.length === 0) return null;

  const vendor = {
    ...POINTED,
    columns: { ...POINTED.columns, ...(pointed.unit && { units: "pointed unit" }) },
  };
  const readings = tables.flatMap(({ header, rows }) => {
    const at = columnLocator(header, headings);
    const keyed = (number: number | undefined, key: string) => (number ? { ...at(number), key } : []);
    const results = pointed.results.map((number) => ({ ...at(number), key: "pointedresult", aside: "" }));
    const side = [
      keyed(pointed.sample, "pointedsample"),
      keyed(pointed.unit, "pointedunit"),
      keyed(pointed.compound, "pointedcompound"),
    ].flat();
    const taken = new Set([...side, ...results].map(({ index }) => index));
    const others = header.cells.flatMap((cell, index) =>
      cell === "" || taken.has(index) ? [] : { ...readHeading(textOf(cell)), index },
    );
    if (pointed.compound) {
      const table = {
        sheet,
        header,
        rows,
        report: context.report,
        pointed: [...side, ...results, ...others],
      };
      return readLong(table, titles, "", context, vendor);
    }
    const groups = new Map<string, Column[]>();
    // Two columns of one name both stay, to be refused as a compound given twice.
    for (const column of results)
      groups.set(groups.has(column.label) ? `${column.label} ` : column.label, [column]);
    const { found } = findInstrumentColumns([...side, ...others], vendor.columns);
    return readRows(
      sheet,
      { depth: 1, top: header, headings: header, side, groups, found, rows },
      vendor,
      context,
    );
  });
  return { layout: POINTED.name, header: tables[0]?.header, readings };
}

/** Finds a profile's column by its heading, so that it may move. One without a heading stays in its place. */
function columnLocator(header: Row, headings: readonly string[]): (number: number) => Column {
  const cells = header.cells.map((cell) => spelling(textOf(cell)));
  return (number) => {
    const heading = spelling(headings[number - 1] ?? "");
    const earlier = headings.slice(0, number - 1).filter((each) => spelling(each) === heading).length;
    const places = cells.flatMap((cell, index) => (cell === heading ? index : []));
    const index = (heading ? places[earlier] : undefined) ?? number - 1;
    return { ...readHeading(textOf(header.cells[index]) || `Column ${number}`), index };
  };
}

/**
 * Applies a profile's settings as defaults. The file's own content and this import's options take precedence.
 */
export function withProfile(
  readings: readonly SheetReading[],
  settings: ProfileSettings,
  options: ReadOptions,
): SheetReading[] {
  const isFinal = settings.final_concentrations && !options.preparation;
  return readings.map((reading) => ({
    ...reading,
    role: reading.role ?? (isSkipped(settings, reading.name) ? "no analyte" : undefined),
    category: reading.category || (options.category ? undefined : settings.category),
    result: {
      ...reading.result,
      units: reading.result.units || (options.units ? "" : (settings.units ?? "")),
    },
    injection: reading.injection && { ...reading.injection, isFinal },
    prefer: settings.prefer,
  }));
}
