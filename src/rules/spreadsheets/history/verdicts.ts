import type { Status } from "../../results/lab-data.ts";
import { COMPLETED, FAILED, PASSED } from "../../results/statuses.ts";
import { keyOf } from "../cells/heading.ts";
import type { Row } from "../files/sheet.ts";
import { type Column, textIn } from "../layouts/columns.ts";
import { addNote, quote, type Report } from "../report.ts";
import type { HistoryTable } from "./header.ts";

const meaning = (status: Status, words: string) => words.split(" ").map((word) => [word, status] as const);

const WORDS = new Map<string, Status>([
  ...meaning(PASSED, "pass passed passes p"),
  ...meaning(FAILED, "fail failed fails f"),
  ...meaning(COMPLETED, "completed complete tested reported reportonly informational na nt nottested"),
]);

/** The verdicts that a sample's rows state. */
export interface Verdicts {
  sample: Status;
  /** By row number: what the table's finest column of verdicts says, and its column for assays. */
  rows: Map<number, { own: Status | undefined; assay: Status | undefined }>;
  /** There is a column for single results beside another. A lone column may repeat an assay's or the sample's. */
  isByResult: boolean;
}

/** Any Fail fails the sample. A word that is no verdict, such as Void or Pending, is a problem. */
export function readVerdicts(table: HistoryTable, rows: readonly Row[], report: Report): Verdicts {
  const { rowStatus, assayStatus, sampleStatus } = table.columns;
  const placeOf = (row: Row, column: string) => ({ ...table.sheet.place, row: row.number, column });
  function read(row: Row, column: Column): Status | undefined {
    const text = textIn(row, column);
    const status = WORDS.get(text.toLowerCase()) ?? WORDS.get(keyOf(text));
    if (!status && !/^[-–—]*$/.test(text)) {
      const cause = `${quote(text)} is no verdict. Write Pass or Fail, or nothing where neither was issued.`;
      addNote(report, "problems", placeOf(row, column.printed), cause);
    }
    return status;
  }
  const [ofSample, ofAssay, ofRow] = [sampleStatus, assayStatus, rowStatus].map(
    (column) => column && rows.map((row) => read(row, column)),
  );
  const stated = [ofSample, ofAssay, ofRow].filter((each) => each !== undefined);
  const hasFailed = stated.some((column) => column.includes(FAILED));
  const hasPassed = stated.find((column) => column.some(Boolean))?.includes(PASSED);

  return {
    sample: hasFailed ? FAILED : hasPassed ? PASSED : COMPLETED,
    rows: new Map(rows.map(({ number }, at) => [number, { own: stated.at(-1)?.[at], assay: ofAssay?.[at] }])),
    isByResult: ofRow !== undefined && stated.length > 1,
  };
}
