import { findCategory } from "../cells/category.ts";
import { isUntested, looksLikeResult } from "../cells/result.ts";
import type { Names } from "../compounds/names.ts";
import { filledTexts, type Row, type Sheet } from "../files/sheet.ts";
import { addNote, quote } from "../report.ts";
import { columnsOf, findPlainColumns, textIn } from "./columns.ts";
import { statedUnits } from "./lines.ts";
import { isLongHeader, readLong } from "./long.ts";
import { type Context, type Found, POINT_AT_COLUMNS } from "./reading.ts";
import { hasSampleColumn, placeOf, setAsideText } from "./table.ts";
import { createTitles } from "./titles.ts";
import { isListOfAnalytes, isWideHeader, namesCompounds, readWide } from "./wide.ts";

interface Section {
  readonly layout: "long" | "wide";
  readonly header: Row;
  readonly rows: Row[];
}

const LAYOUT_NAMES = { long: "One row a result", wide: "One row a sample" };

/** Headings that are also words of a result. */
const RESULT_WORDS = /^(?:pass(?:ed)?|fail(?:ed)?|detected|present|positive)$/i;

/** Reads tables that people lay out. Each header starts a new one, since its columns and units may differ. */
export function readSpreadsheet(sheet: Sheet, context: Context): Found | null {
  const { names, report } = context;
  const { above, sections } = findSections(sheet, names);
  if (!sections[0]) return null;
  if (!sections.some((section) => hasCompounds(section, names))) {
    const cause = `The layout is unknown: no column or heading names a compound. ${POINT_AT_COLUMNS}`;
    addNote(report, "problems", placeOf(sheet, sections[0].header), cause);
    return { readings: [] };
  }

  const titles = createTitles(context.options);
  for (const row of above) if (!titles.take(row)) setAsideText(sheet, row, report);
  const readings = sections.flatMap(({ layout, header, rows }) => {
    const table = { sheet, header, rows, report };
    return layout === "long" ? readLong(table, titles, context) : readWide(table, titles, context);
  });
  for (const [category, place] of new Map(readings.map(({ category, place }) => [category, place]))) {
    if (!category || findCategory(category)) continue;
    addNote(
      report,
      "left_out",
      place,
      `${quote(category)} is no category, so each compound's own was taken.`,
    );
  }
  const layouts = new Set(sections.map(({ layout }) => LAYOUT_NAMES[layout]));
  const headers = sections.map(({ header }) => header);
  return { layout: [...layouts].join("; "), header: headers[0], headers, readings };
}

/** Without them, headings or samples would be taken for misspelt compounds. */
function hasCompounds({ layout, header, rows }: Section, names: Names): boolean {
  const columns = columnsOf(header);
  if (layout === "wide") return namesCompounds(columns, names);
  const { found } = findPlainColumns(columns);
  // A lone column "Name" may as well hold samples.
  if (found.analyte?.key !== "name" || hasSampleColumn(found) || found.cas || rows.length === 0) return true;
  return rows.some((row) => names.knows(textIn(row, found.analyte)));
}

function findSections(sheet: Sheet, names: Names): { above: Row[]; sections: Section[] } {
  const above: Row[] = [];
  const sections: Section[] = [];
  for (const row of sheet.rows) {
    const current = sections.at(-1);
    const isResult = (text: string) => looksLikeResult(text) || isUntested(text);
    const texts = filledTexts(row);
    const hasFigures = texts.some((text) => !RESULT_WORDS.test(text) && isResult(text));
    const hasWords = texts.some((text) => RESULT_WORDS.test(text));
    const layout = hasFigures
      ? null
      : hasWords
        ? layoutDespiteWords(row, current, names)
        : layoutOf(row, current, names);
    if (layout) sections.push({ layout, header: row, rows: [] });
    else if (hasFigures || hasWords || !statedUnits(row)) (current?.rows ?? above).push(row);
  }
  return { above, sections };
}

/** A row such as `Sample, Salmonella, Pass` could be either, so it is a wide header only above every table. */
function layoutDespiteWords(row: Row, current: Section | undefined, names: Names): Section["layout"] | null {
  const columns = columnsOf(row);
  if (isLongHeader(columns)) return "long";
  return !current && isWideHeader(columns, names) ? "wide" : null;
}

function layoutOf(row: Row, current: Section | undefined, names: Names): Section["layout"] | null {
  const columns = columnsOf(row);
  if (isLongHeader(columns)) return "long";
  if (!current) return isWideHeader(columns, names) || isListOfAnalytes(columns, names) ? "wide" : null;
  // Within a long table, a row of type "Sample" with an analyte and no result looks just like a wide header.
  const before = current.rows.at(-1) ?? current.header;
  const standsApart = row.number > before.number + 1 || filledTexts(before).length === 1;
  return (current.layout === "wide" || standsApart) && isWideHeader(columns, names) ? "wide" : null;
}
