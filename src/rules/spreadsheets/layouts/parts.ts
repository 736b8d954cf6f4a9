import { findCategory } from "../cells/category.ts";
import { looksLikeResult } from "../cells/result.ts";
import { filledTexts, type Row, textOf } from "../files/sheet.ts";
import { isAboutBounds, statedUnits, titleUnits } from "./lines.ts";
import type { SheetReading } from "./reading.ts";

/** A table, or the rows under one of its subheadings, with the lines of text around them. */
export interface Part {
  /** The number of its first row. */
  readonly from: number;
  readonly above: readonly Row[];
  /** The lines among its rows, and its footnotes. */
  readonly below: Row[];
  /** Those of `above` that could as well be the footnotes of the part before. */
  readonly loose: readonly Row[];
  /** The assay that a line above it names. */
  readonly subject: string | undefined;
}

const ALSO_ANALYTES = ["moisture", "water_activity", "ph", "foreign_matter"];

/** `closing` are the lines after the sheet's last result, which may be about any part. */
export function partsOf(
  rows: readonly Row[],
  headers: readonly Row[],
  readings: readonly SheetReading[],
): { parts: Part[]; closing: Row[] } {
  const ofHeaders = new Set(headers.map(({ number }) => number));
  const ofResults = new Set<number | undefined>();
  for (const { place, result } of readings)
    if (!ofResults.has(place.row) && looksLikeResult(textOf(result.cell))) ofResults.add(place.row);

  const parts: Part[] = [];
  let lines: Row[] = [];
  let last = 0;
  for (const row of rows) {
    const isHeader = ofHeaders.has(row.number);
    if (!isHeader && !ofResults.has(row.number)) {
      lines.push(row);
      continue;
    }
    const current = parts.at(-1);
    const heading = current && lines.find((line) => isSubheading(line, current));
    const goesOn = current && !heading && !isHeader;
    const footnotes = new Set(goesOn ? lines : footnotesAmong(lines, last, row.number));
    for (const line of footnotes) current?.below.push(line);
    if (!goesOn) {
      // Only a statement is surely no title of what follows.
      const above = lines.filter((line) => !(current && footnotes.has(line) && statedUnits(line)));
      const from = current ? (heading ?? row).number : 0;
      const loose = current ? above.filter((line, at) => mayBeFootnote(line, above[at + 1] ?? row)) : [];
      const subject = above.map(subjectOf).findLast(Boolean);
      parts.push({ from, above: isHeader ? above.concat(titlesIn(row)) : above, below: [], loose, subject });
    }
    [lines, last] = [[], row.number];
  }
  for (const line of lines) parts.at(-1)?.below.push(line);
  return { parts, closing: lines };
}

function mayBeFootnote(line: Row, next: Row): boolean {
  const standsApart = next.number > line.number + 1 || subjectOf(next) !== undefined;
  return isAboutBounds(line) || (standsApart && statedUnits(line) !== "");
}

/** A header may hold its table's unit in its corner, as `Analyte (ppm)`, or at its side, as `Units: ppm`. */
function titlesIn(header: Row): Row[] {
  const corner = { ...header, cells: filledTexts(header).slice(0, 1) };
  if (statedUnits(header)) return [header];
  return /^(?:analyte|compound|parameter|sample)/i.test(corner.cells.join()) && titleUnits(corner)
    ? [corner]
    : [];
}

export function subjectOf(line: Row): string | undefined {
  return findCategory(filledTexts(line)[0]?.replace(/\(.*/, "") ?? "");
}

/** Among a table's rows, `Lead (ppb)` may be an analyte with no result, and `Metals` a part of `Contaminants`. */
function isSubheading(line: Row, { subject }: Part): boolean {
  if (statedUnits(line)) return true;
  const own = filledTexts(line).length === 1 && subjectOf(line);
  return Boolean(own && !ALSO_ANALYTES.includes(own) && (titleUnits(line) || (subject && own !== subject)));
}

/** The lines that follow a table directly, if an empty row parts them from the next. */
function footnotesAmong(lines: readonly Row[], last: number, next: number): Row[] {
  const attached = lines.filter(({ number }, at) => number === last + 1 + at);
  return last + 1 + attached.length < next ? attached.filter((line) => !titleUnits(line)) : [];
}
