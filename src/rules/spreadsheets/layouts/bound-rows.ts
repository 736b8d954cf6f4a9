// Where each row is a sample, one labeled `LOQ` or `Action limit (ppm)` holds for every sample of the table.

import type { Figure } from "../cells/amount.ts";
import { BOUND_NAMES, type BoundName } from "../cells/bound.ts";
import { readHeading } from "../cells/heading.ts";
import { isSameUnit } from "../cells/unit.ts";
import { filledTexts, type Row } from "../files/sheet.ts";
import { isSkipped, type ReadOptions } from "../options.ts";
import { addNote } from "../report.ts";
import {
  BOUND_HEADINGS,
  type Column,
  type Columns,
  figureIn,
  keysOf,
  type SAMPLE_HEADINGS,
  textIn,
} from "./columns.ts";
import { doubtOfUnits } from "./doubts.ts";
import { unitsNamedIn } from "./lines.ts";
import { placeOf, sampleIn, type Table } from "./table.ts";

export const BOUND_KEYS = new Map(
  BOUND_NAMES.flatMap((name) => keysOf(BOUND_HEADINGS[name]).map((key) => [key, name] as const)),
);

interface ColumnBounds {
  readonly bounds: Partial<Record<BoundName, Figure>>;
  doubt?: string | undefined;
}

type Others = Columns<"units" | keyof typeof SAMPLE_HEADINGS>;

export function readBoundRows(
  table: Table,
  analytes: readonly Column[],
  others: Others,
  options: ReadOptions,
): { rows: ReadonlySet<Row>; byColumn: ReadonlyMap<Column, ColumnBounds> } {
  const byColumn = new Map(analytes.map((column): [Column, ColumnBounds] => [column, { bounds: {} }]));
  const rows = new Set<Row>();
  const seen = new Set<BoundName>();
  for (const row of table.rows) {
    const [printed = ""] = filledTexts(row);
    const label = readHeading(printed);
    const name = BOUND_KEYS.get(label.key);
    if (!name && !/(?:limits?|actionlevels?)$/.test(label.key)) continue;
    const filled = analytes.filter((column) => textIn(row, column));
    const isOfSample = sampleIn(row, others).ids.some((id) => id !== printed);
    if (!name && (filled.length === 0 || isOfSample || isSkipped(options, printed))) continue;
    rows.add(row);
    if (!name || seen.has(name)) {
      const cause = name
        ? `This is the table's second row of ${name}. Keep one.`
        : 'It is unclear which limit this row holds. Label it "Limit", "LOD" or "LOQ", or leave it out with the "skip" option.';
      addNote(table.report, "problems", placeOf(table.sheet, row), cause);
      continue;
    }
    seen.add(name);
    const named = [label.units, textIn(row, others.units), ...unitsBeside(row, analytes)].filter(Boolean);
    // A label cannot speak for columns in several units.
    const overrules = label.units && filled.every(({ units }) => isSameUnit(units, filled[0]?.units ?? ""));
    for (const [column, own] of byColumn) {
      const [units = "", ...rivals] = overrules || !column.units ? named : [column.units, ...named];
      // Left empty where it is simply the result's, so that a note on the limits' unit can dispute it.
      own.bounds[name] = figureIn(row, column, named.length > 0 ? units : "");
      if (textIn(row, column)) own.doubt ??= doubtOfUnits(units, rivals);
    }
  }
  return { rows, byColumn };
}

function unitsBeside(row: Row, analytes: readonly Column[]): string[] {
  const figures = new Set(analytes.map(({ index }) => index));
  return row.cells.flatMap((cell, index) =>
    figures.has(index) ? [] : unitsNamedIn({ ...row, cells: [cell] }),
  );
}
