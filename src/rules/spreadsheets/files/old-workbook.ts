import { createRequire } from "node:module";
import type { CellObject, WorkBook, WorkSheet } from "@e965/xlsx";
import { Unreadable } from "../report.ts";
import { MAX_CELL_LENGTH, type Usage, use } from "./caps.ts";
import { formatOf, type NumberFormat } from "./number-formats.ts";
import { type Cell, type InputFile, type Sheet, tidy, UNCALCULATED } from "./sheet.ts";
import { uncalculatedCells } from "./uncalculated.ts";

/** Every sheet of an .xls file, with its cells read as those of an .xlsx file are. */
export function readOldWorkbook(file: InputFile, usage: Usage): Sheet[] {
  const book = open(file.bytes);
  const formats = new Map<string, NumberFormat>();

  function contentOf({ t: type, v: value, z }: CellObject): Cell {
    if (type === "e") return "#ERROR!";
    if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
    if (typeof value !== "number") return tidy(String(value ?? "").slice(0, MAX_CELL_LENGTH));
    if (!Number.isFinite(value)) return "#NUM!";
    const code = String(z ?? "");
    const format = formats.get(code) ?? formatOf(code, book.Workbook?.WBProps?.date1904 === true);
    formats.set(code, format);
    return format(value);
  }

  return book.SheetNames.map((name, index) => {
    const sheet = book.Sheets[name] ?? {};
    return {
      place: { file: file.name, sheet: tidy(name) },
      rows: rowsOf(sheet, contentOf, usage),
      hidden: Boolean(book.Workbook?.Sheets?.[index]?.Hidden),
      hiddenRows: new Set(sheet["!rows"]?.flatMap((row, at) => (row?.hidden ? at + 1 : []))),
      hiddenColumns: new Set(sheet["!cols"]?.flatMap((column, at) => (column?.hidden ? at : []))),
    };
  });
}

function open(bytes: Uint8Array): WorkBook {
  // Loaded late, since it doubles the time that a reader takes to start. This build has Excel 95's code pages.
  const { CFB, read }: typeof import("@e965/xlsx") = createRequire(import.meta.url)("@e965/xlsx");
  try {
    // Without `cellStyles`, the library does not say which rows are hidden.
    const options = { dense: true, cellNF: true, cellStyles: true, cellFormula: false, cellText: false };
    const book: WorkBook & { cfb?: unknown } = read(Buffer.from(bytes), {
      type: "buffer",
      bookFiles: true,
      ...options,
    });
    const stream = CFB.find(book.cfb, "/Workbook") ?? CFB.find(book.cfb, "/Book");
    for (const { sheet, row, column } of uncalculatedCells(Buffer.from(stream?.content ?? []))) {
      const cells = book.Sheets[book.SheetNames[sheet] ?? ""]?.["!data"]?.[row];
      if (cells) cells[column] = { t: "s", v: UNCALCULATED };
    }
    return book;
  } catch {
    throw new Unreadable(
      "This workbook has a password, or is damaged. Open it and save as .xlsx, without a password.",
    );
  }
}

function rowsOf(sheet: WorkSheet, contentOf: (cell: CellObject) => Cell, usage: Usage): Sheet["rows"] {
  const grid: ((CellObject | undefined)[] | undefined)[] = sheet["!data"] ?? [];
  // A sample's name merged down over its rows belongs to each of them.
  for (const { s: first, e: last } of sheet["!merges"] ?? []) {
    for (const row of grid.slice(first.r + 1, last.r + 1)) {
      use(usage, 0, 1);
      if (row?.some((cell) => cell?.v !== undefined)) row[first.c] = grid[first.r]?.[first.c];
    }
  }
  return grid.flatMap((row = [], index) => {
    use(usage, 0, row.length);
    const cells = Array.from(row, (cell) => (cell ? contentOf(cell) : ""));
    while (cells.at(-1) === "") cells.pop();
    if (cells.length === 0) return [];
    use(usage, 1, 0);
    return { number: index + 1, cells };
  });
}
