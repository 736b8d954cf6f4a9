import { readHeading } from "../cells/heading.ts";
import { filledTexts, type Row, type Sheet, textAt, textOf } from "../files/sheet.ts";
import type { Vendor } from "../instruments/vendors.ts";
import { isPrepared, isSkipped, type ReadOptions } from "../options.ts";
import type { Profile, ProfileSettings } from "../profile.ts";
import { addNote } from "../report.ts";
import { type Column, columnsOf, keysOf, SAMPLE_HEADINGS } from "./columns.ts";
import { statedUnits } from "./lines.ts";
import { readLong } from "./long.ts";
import type { Context, Found, SheetReading } from "./reading.ts";
import { placeOf, type Table } from "./table.ts";
import { createTitles, type Titles } from "./titles.ts";
import { isKnownAnalyte, readWide } from "./wide.ts";

type Pointed = NonNullable<ProfileSettings["columns"]>;

/** A table, with the lines that lead up to its header. */
interface Section {
  readonly above: readonly Row[];
  readonly header: Row;
  readonly rows: Row[];
}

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
  columns: { analyte: "pointed compound", final: "pointed result", vial: "-none" },
};

const SAMPLE_KEYS = keysOf(`${SAMPLE_HEADINGS.sample}, ${SAMPLE_HEADINGS.sampleName}`);
/** Headings that name a sample only if the analyst says so. */
const VAGUE_KEYS = ["id", "name"];

/** Reads a sheet by the columns that the analyst pointed at. Null where it lacks their header. */
export function readPointed(sheet: Sheet, settings: ProfileSettings, context: Context): Found | null {
  const { columns: pointed, headings } = settings;
  const sections = findSections(sheet, settings);
  if (!pointed || sections.length === 0) return null;
  const titles = createTitles(context.options);
  const readings = sections.flatMap(({ above, header, rows }) => {
    for (const row of above) titles.take(row);
    const table = { sheet, header, rows: rows.filter((row) => !statedUnits(row)), report: context.report };
    const compound = compoundOf(sheet, above, pointed);
    if (compound === "") {
      const cause = "The profile finds no compound for this table. Point at its columns again.";
      addNote(context.report, "problems", placeOf(sheet, header), cause);
      return [];
    }
    return readTable(table, { ...titles, compound }, headings, pointed, context);
  });
  const headers = sections.map(({ header }) => header);
  return { layout: POINTED.name, header: headers[0], headers, readings };
}

function findSections({ rows }: Sheet, settings: ProfileSettings): Section[] {
  if (!settings.headings.some(Boolean)) {
    const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
    return [{ above: [], header: { number: 0, cells: Array<string>(width).fill("") }, rows: [...rows] }];
  }
  const isHeader = headerTest(settings);
  const from = settings.columns?.compound_from;
  const sections: Section[] = [];
  let labels = new Set<string | undefined>();
  let pending: Row[] = [];
  for (const row of rows) {
    if (!isHeader(spellingsIn(row))) {
      pending.push(row);
      continue;
    }
    // A later table is led by its compound's line, and by any that start like those above the first table.
    let start =
      sections.length > 0
        ? Math.max(0, pending.length - (typeof from === "object" ? from.rows_above : 0))
        : 0;
    while (from && start > 0 && labels.has(filledTexts(pending[start - 1] as Row)[0])) start -= 1;
    const above = pending.splice(start);
    if (sections.length === 0) labels = new Set(above.map((line) => filledTexts(line)[0]));
    pending = [];
    sections.push({ above, header: row, rows: pending });
  }
  return sections;
}

/** Undefined where a column or the headings name the compounds. */
function compoundOf(
  { place }: Sheet,
  above: readonly Row[],
  { compound_from: from }: Pointed,
): string | undefined {
  if (from === undefined) return undefined;
  if (from === "sheet") return place.sheet ?? "";
  const row = above.at(-from.rows_above);
  return row
    ? textAt(row, from.column - 1).replace(/^(?:compound|component|analyte|name)[\w ]*: ?/i, "")
    : "";
}

function readTable(
  table: Table,
  titles: Titles,
  headings: readonly string[],
  pointed: Pointed,
  context: Context,
): SheetReading[] {
  const at = columnLocator(table.header, headings);
  const keyed = (number: number | undefined, key: string) => (number ? { ...at(number), key } : []);
  const results = pointed.results.map((number) => ({ ...at(number), key: "pointedresult", aside: "" }));
  const chosen = [
    keyed(pointed.sample, "sampleid"),
    keyed(pointed.unit, "units"),
    keyed(pointed.compound, "pointedcompound"),
    results,
  ].flat();
  const overruled = pointed.sample ? SAMPLE_KEYS : VAGUE_KEYS;
  const others = columnsOf(table.header)
    .filter(({ index }) => !chosen.some((column) => column.index === index))
    .map((column) => (overruled.includes(column.key) ? { ...column, key: "overruled" } : column));
  const whole = { ...table, pointed: [...chosen, ...others] };
  if (pointed.compound || titles.compound) return readLong(whole, titles, context, POINTED);

  // A compound that the method has gained since the profile was saved is read too.
  const saved = new Set(headings.map(spelling));
  const added = others.filter(
    (column) => !saved.has(spelling(column.printed)) && isKnownAnalyte(column, context.names),
  );
  return readWide(whole, titles, context, new Set([...results, ...added].map(({ index }) => index)));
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

const VIAL_BY_FILE =
  "The export marks its figures as the vial's, and its profile says that they are the product's. " +
  'Say which with the "final concentrations" option: no needs a preparation, such as the batch\'s worksheet.';

/**
 * Applies a profile's settings as defaults. The file's own content and this import's options take precedence.
 */
export function withProfile(
  readings: readonly SheetReading[],
  settings: ProfileSettings,
  options: ReadOptions,
): SheetReading[] {
  const isFinal = !options.preparation && (options.finalConcentrations ?? settings.final_concentrations);
  // A profile is found by one row of headings, so it may have been saved for an export of another column.
  const doubtsVial = isFinal && !options.finalConcentrations && !isPrepared(options);
  return readings.map((reading) => ({
    ...reading,
    doubt: doubtsVial && reading.injection?.factorsApplied === false ? VIAL_BY_FILE : reading.doubt,
    role: reading.role ?? (isSkipped(settings, reading.name) ? "no analyte" : undefined),
    usualCategory: settings.category,
    statedUnits: reading.statedUnits || (options.units ? undefined : settings.units),
    expected:
      reading.expected && !isSkipped(settings, reading.expected.column) ? reading.expected : undefined,
    injection: reading.injection && { ...reading.injection, nominalDilution: settings.nominal_dilution },
    isFinal,
    prefer: settings.prefer,
  }));
}
