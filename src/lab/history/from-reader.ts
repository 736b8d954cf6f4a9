import type { History } from "../../rules/spreadsheets/history/history.ts";
import type { ReaderAnswer } from "../imports/reader-process.ts";

/** A table that the reader's process has read whole. */
export function historyFromReader({ items, samples, remarks, report }: ReaderAnswer<"history">): History {
  return {
    samples,
    remarks,
    unknownNames: report.unknown_names,
    issued: (some) => some.map(({ index }) => JSON.parse(items[index] ?? "")),
  };
}
