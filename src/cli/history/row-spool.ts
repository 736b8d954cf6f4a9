import { closeSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { scratchPath } from "../../platform/files/scratch.ts";
import { addTo } from "../../rules/spreadsheets/add-to.ts";
import type { Row } from "../../rules/spreadsheets/files/sheet.ts";

export interface RowSpool {
  keep(index: number, row: Row): void;
  rowsOf(index: number): Row[];
  close(): void;
}

/** Keeps each sample's rows in a temporary file, since a table may be sorted by analyte and larger than memory. */
export function openRowSpool(): RowSpool {
  const path = scratchPath(tmpdir(), "assay-history");
  const file = openSync(path, "wx+", 0o600);
  // It lasts while it is open, so that a run that is killed leaves nothing behind.
  rmSync(path);
  /** By sample: where each run of its rows starts and ends, in turn. */
  const offsets = new Map<number, number[]>();
  let run = { index: 0, rows: [] as Row[] };
  let size = 0;

  function endRun(index: number): void {
    if (run.rows.length > 0) {
      const bytes = Buffer.from(JSON.stringify(run.rows));
      writeFileSync(file, bytes);
      addTo(offsets, run.index, size);
      size += bytes.length;
      addTo(offsets, run.index, size);
    }
    run = { index, rows: [] };
  }

  return {
    keep(index, row) {
      if (index !== run.index) endRun(index);
      run.rows.push(row);
    },
    rowsOf(index) {
      endRun(index);
      const ends = offsets.get(index) ?? [];
      const rows: Row[] = [];
      for (let at = 0; at < ends.length; at += 2) {
        const [start = 0, end = 0] = ends.slice(at, at + 2);
        const bytes = Buffer.allocUnsafe(end - start);
        readSync(file, bytes, 0, bytes.length, start);
        rows.push(...JSON.parse(bytes.toString()));
      }
      return rows;
    },
    close: () => closeSync(file),
  };
}
