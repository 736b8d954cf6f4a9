import { Unreadable } from "../../../../src/rules/spreadsheets/report.ts";
import { isSameCell } from "../../../../src/rules/worksheet/cells.ts";
import type { Column, Sheet, Values } from "../../../../src/rules/worksheet/kinds.ts";
import {
  flatCells,
  keyOf,
  nestedCells,
  type RowKey,
  withCells,
} from "../../../../src/rules/worksheet/rows.ts";
import { type Assessment, assess, columnsOf, headingOf } from "../../../../src/rules/worksheet/sheet.ts";
import type { WorksheetEntry, WorksheetRow } from "../../api/client.ts";

/** What is typed and not saved, by `addressOf`, each with what the cell held then. */
export type Edits = Readonly<Record<string, { text: string; was: string; compound: string | null }>>;

export type Typing = readonly [row: WorksheetRow, column: Column, text: string];

/** A row with what is typed laid over it. */
export interface Entry extends Pick<Assessment, "missing" | "keys"> {
  row: WorksheetRow;
  values: Values;
  /** The names of the cells that a save would change. */
  changed: string[];
  /** By cell. That of the row as a whole is under "". */
  faults: ReadonlyMap<string, string>;
  doubts: string[];
}

export function addressOf(row: RowKey, { name }: Column): string {
  return `${keyOf(row)} ${name}`;
}

export function compoundsIn(edits: Edits): string[] {
  return Object.values(edits).flatMap(({ compound }) => compound ?? []);
}

export function savedValues(sheet: Sheet, row: WorksheetRow): Values {
  const { mass_g, volume_ml, dilution, pan_g, wet_g, dry_g, plates, result } = row;
  return withCells(
    {},
    flatCells(sheet, { mass_g, volume_ml, dilution, pan_g, wet_g, dry_g, plates, result }),
  );
}

export function withTyping(sheet: Sheet, edits: Edits, typed: readonly Typing[]): Edits {
  const more = typed.map(([row, column, text]) => [
    addressOf(row, column),
    { text, was: savedValues(sheet, row)[column.name] ?? "", compound: row.compound },
  ]);
  return { ...edits, ...Object.fromEntries(more) };
}

/** The text as it would be stored, or why it cannot be. */
export function readTyped(column: Column, text: string): { value: string | null } | { fault: string } {
  try {
    return { value: text.trim() ? column.read(text.trim()) : null };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { fault: error.message };
  }
}

export function entryOf(sheet: Sheet, row: WorksheetRow, edits: Edits): Entry {
  const saved = savedValues(sheet, row);
  const cells: Record<string, string | null> = {};
  const faults = new Map<string, string>();
  const doubts: string[] = [];
  for (const column of columnsOf(sheet)) {
    const [edit, { name }] = [edits[addressOf(row, column)], column];
    if (!edit) continue;
    const read = readTyped(column, edit.text);
    if ("fault" in read) faults.set(name, read.fault);
    else if (isSameCell(read.value, saved[name])) continue;
    cells[name] = "value" in read ? read.value : null;
    if (saved[name] && saved[name] !== edit.was)
      doubts.push(
        `${headingOf(column)} was saved as ${saved[name]} meanwhile, by ${row.entered[name]?.by ?? "the method"}.`,
      );
  }
  const values = withCells(saved, cells);
  const { missing, keys, fault, doubt } = assess(sheet, values);
  if (fault) faults.set("", fault);
  return {
    row,
    values,
    changed: Object.keys(cells),
    missing,
    keys,
    faults,
    doubts: doubt ? [doubt, ...doubts] : doubts,
  };
}

/** Only the changed cells, except that a list of plates goes whole. */
export function toSend(sheet: Sheet, { row, values, changed }: Entry): WorksheetEntry {
  const { sample_id, control, compound } = row;
  const cells = Object.entries(nestedCells(sheet, values)).filter(
    ([name]) => name === "plates" || changed.includes(name),
  );
  return { sample_id, control, compound, ...Object.fromEntries(cells) };
}
