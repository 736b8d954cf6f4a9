import type { Names } from "./compounds/names.ts";
import { MAX_RESULTS, tooLarge } from "./files/caps.ts";
import { type OpenedFile, openFiles } from "./files/open-files.ts";
import type { InputFile, Sheet } from "./files/sheet.ts";
import { hasNumber } from "./instruments/outline.ts";
import { type Context, POINT_AT_COLUMNS } from "./layouts/reading.ts";
import { doubtOfBasis, dryLinesIn, lacksBasis } from "./layouts/sheet-basis.ts";
import type { ReadOptions } from "./options.ts";
import { readSheet, type SheetReadings } from "./read-sheet.ts";
import { addNote, attempt, type Report } from "./report.ts";

const NO_HEADER =
  `No header was found, so the layout is unknown. ${POINT_AT_COLUMNS} Without one, a row a result needs ` +
  'columns such as "Analyte" and "Result", and a row a sample needs "Sample" and columns such as "Lead (ppb)".';
const NO_HEADINGS =
  "No header was found: no row names the columns, so a figure could be anything. Export it with headings, or point at its columns with a profile.";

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
    const { sheets, unrecognized } = readFile(file, context);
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
    if (file.isInArchive) strangers.push(...unrecognized);
    else noteEach(unrecognized, isExplained, report);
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
  const tableless: Sheet[] = [];
  for (const sheet of sheets) {
    const found = attempt(context.report, sheet.place, () => readSheet(sheet, sheets, context));
    if (found) read.push(found);
    else if (found === null) tableless.push(sheet);
  }
  // A sheet of notes speaks for the others.
  if (read.some(({ readings }) => readings.some(lacksBasis)))
    for (const { place, rows } of tableless) {
      const [line] = dryLinesIn(rows, context.options);
      if (line) addNote(context.report, "problems", place, doubtOfBasis(line));
    }
  const unrecognized = tableless.map(({ place, rows }) => ({
    place,
    cause: rows.every(hasNumber) ? NO_HEADINGS : NO_HEADER,
  }));
  return { sheets: read, unrecognized };
}
