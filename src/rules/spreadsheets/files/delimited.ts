import { CsvError, type Options, parse } from "csv-parse/sync";
import { Unreadable } from "../report.ts";
import { MAX_CELL_LENGTH, MAX_COLUMNS, tooLarge, type Usage, use } from "./caps.ts";
import { type Row, tidy } from "./sheet.ts";

/** In order of preference: a comma also occurs in numbers and names, so it wins no tie. */
const SEPARATORS = ["\t", ";", "|", ","];
const SEPARATOR_LINE = /^"?sep=(.)"?[^\n]*/i;
/** Excel writes one for each row of a sheet that is formatted to its bottom. */
const EMPTY_ROW = /^(?:[ \t;|,]+|""(?:[ \t;|,]""){0,500})$/gm;

interface Dialect {
  separator: string;
  isSpaced: boolean;
}

export function readDelimited(raw: string, usage: Usage): { rows: Row[]; separator: string } {
  const { body, ...dialect } = dialectOf(raw);
  const rows: Row[] = [];
  const { options, explain } = rowParsing(dialect, (row) => rows.push(row), usage);
  try {
    parse(body, options);
  } catch (error) {
    explain(error);
  }
  return { rows, separator: dialect.separator };
}

/** How a file separates its cells, which its first lines are enough to tell. */
export function dialectOf(raw: string): Dialect & { body: string } {
  const declared = SEPARATOR_LINE.exec(raw)?.[1];
  const body = (declared ? raw.replace(SEPARATOR_LINE, "") : raw).replace(EMPTY_ROW, "");
  const unquoted = body
    .trimStart()
    .slice(0, 200_000)
    .replace(/"[^"]*"/g, "q");
  const separator = declared ?? findSeparator(unquoted.split("\n", 200));
  return { body, separator, isSpaced: unquoted.includes(`${separator} `) };
}

/** The separator that most of the first lines hold equally often, commas between digits counting for little. */
function findSeparator(lines: readonly string[]): string {
  const scores = SEPARATORS.map((separator) => {
    const linesByCount = new Map<number, number>();
    for (const line of lines) {
      const count = line.split(separator).length - 1;
      if (count > 0 && /[^\d,.\s]/.test(line)) linesByCount.set(count, (linesByCount.get(count) ?? 0) + 1);
    }
    const holding = [...linesByCount.values()].reduce((sum, count) => sum + count, 0);
    return Math.max(0, ...linesByCount.values()) + holding;
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))] ?? ",";
}

/** The parser's options, for a whole text or a stream. A stream has no `usage`, since it keeps no row. */
export function rowParsing(
  { separator: delimiter, isSpaced }: Dialect,
  take: (row: Row) => void,
  usage?: Usage,
): { options: Options; explain(error: unknown): never } {
  let last = 0;
  const keep = (record: string[], number: number): null => {
    last = number;
    if (usage) use(usage, 1, record.length);
    if (record.length > MAX_COLUMNS) throw tooLarge("columns");
    if (record.some((cell) => cell.length > MAX_CELL_LENGTH)) throw tooLarge("cellLength");
    if (record.some((cell) => swallowsRows(cell, delimiter, isSpaced, record.length)))
      throw strayQuote(number);
    const cells = record.map(unwrap);
    if (cells.some(Boolean)) take({ number, cells });
    return null;
  };
  return {
    options: {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      ltrim: delimiter !== "\t",
      on_record: (record, { records, empty_lines }) => keep(record, records + empty_lines),
    },
    explain(error) {
      throw error instanceof CsvError ? strayQuote(last + 1) : error;
    },
  };
}

/**
 * Two stray quotes, such as ditto marks, would hide the rows between them inside one cell. A comma that a space
 * follows is taken for the cell's own, as in an address, unless the file separates its cells that way too.
 */
function swallowsRows(cell: string, delimiter: string, isSpaced: boolean, width: number): boolean {
  if (!cell.includes("\n")) return false;
  const text = isSpaced ? cell : cell.replaceAll(`${delimiter} `, "");
  return text.split(delimiter).length >= Math.max(width, 3);
}

function strayQuote(row: number): Unreadable {
  return new Unreadable(
    `A quotation mark in row ${row} is not closed within its cell. Remove it or close it.`,
  );
}

/** `="0012"` is how an export keeps a spreadsheet from changing text. */
function unwrap(cell: string): string {
  return tidy(cell.startsWith('="') && cell.endsWith('"') ? cell.slice(2, -1) : cell);
}
