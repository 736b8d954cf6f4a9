import type { Catalog } from "../../catalog/compound.ts";
import { readSheets } from "../files/read-sheets.ts";
import type { InputFile } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { addNote, emptyReport } from "../report.ts";
import { historyColumns } from "./header.ts";
import { type History, historyInSheet, unreadHistory } from "./history.ts";
import { remarksIn } from "./remarks.ts";

/** Reads a text file or a workbook that fits in memory. */
export function readHistory(file: InputFile, catalog: Catalog, options: ReadOptions, most: number): History {
  const report = emptyReport();
  const sheets = readSheets(file, report, options).filter(
    ({ place }) => !isSkipped(options, place.sheet ?? place.file),
  );
  const tables = sheets.filter(({ rows }) => rows.slice(0, 10).some((row) => historyColumns(row, options)));
  const [sheet = sheets[0], another] = tables;
  for (const other of sheets.filter((each) => each !== sheet)) {
    if (!tables.includes(other)) addNote(report, "set_aside", other.place, "The sheet has no samples.");
    else {
      const cause =
        'Another sheet has samples too, and a sample goes in whole. Put all rows on one sheet, or leave this one out with the "skip" option.';
      addNote(report, "problems", other.place, cause);
    }
  }

  if (!sheet || another) return unreadHistory(remarksIn(report));
  const history = historyInSheet(sheet, catalog, options, most);
  return { ...history, remarks: [...remarksIn(report), ...history.remarks] };
}
