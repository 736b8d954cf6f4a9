import { CONTROL_KINDS, type ControlKind, controlId } from "../qc/kinds.ts";
import { SUFFIXES } from "../qc/run-order.ts";
import { PLATE_CELLS, plateCell, type Sheet, type Values } from "./kinds.ts";
import { columnsOf } from "./sheet.ts";

/** What a row is for: a sample or a control, and one compound where the worksheet gives results. */
export interface RowKey {
  sample_id: string | null;
  control: string | null;
  compound: string | null;
}

type Cells<Name extends string> = { [Cell in Name]?: string | null | undefined };

/** A row's cells as the API has them. */
export interface RowCells
  extends Cells<"mass_g" | "volume_ml" | "dilution" | "pan_g" | "wet_g" | "dry_g" | "result"> {
  plates?: Cells<(typeof PLATE_CELLS)[number]>[] | undefined;
}

/** A control's label is the same in any letter case, as it is in an instrument's file. */
export function keyOf({ sample_id, control, compound }: RowKey): string {
  return JSON.stringify([sample_id, control?.toLowerCase(), compound]);
}

export function subjectOf({ sample_id, control }: RowKey): string {
  return sample_id ?? control ?? "";
}

/** The control that a label of the run list stands for: `BLANK-7`, `CCV-7-2`, or a sample's id and `DUP`. */
export function controlNamed(
  label: string,
  sampleIds: readonly string[],
): { kind: ControlKind; sample_id: string | null } | undefined {
  const upper = label.toUpperCase();
  for (const kind of CONTROL_KINDS) {
    const suffix = SUFFIXES[kind];
    const parent = suffix && sampleIds.find((id) => upper === `${id} ${suffix}`);
    if (parent) return { kind, sample_id: parent };
    if (!suffix && `${upper}-`.startsWith(controlId(kind, ""))) return { kind, sample_id: null };
  }
  return undefined;
}

/** By their columns' names. A list of plates speaks for every plate, so those beyond it are null. */
export function flatCells(sheet: Sheet, { plates, ...cells }: RowCells): Record<string, string | null> {
  const flat: Record<string, string | null> = {};
  for (const [name, text] of Object.entries(cells)) if (text !== undefined) flat[name] = text;
  if (!plates) return flat;
  for (const { name, plate } of columnsOf(sheet)) if (plate !== undefined) flat[name] = null;
  for (const [place, plate] of plates.entries())
    for (const cell of PLATE_CELLS) flat[plateCell(place, cell)] = plate[cell] ?? null;
  return flat;
}

export function nestedCells(sheet: Sheet, values: Values): RowCells {
  const columns = columnsOf(sheet);
  if (sheet.kind !== "plate_count")
    return Object.fromEntries(columns.map(({ name }) => [name, values[name] ?? null]));
  const length = (columns.findLast(({ name }) => values[name])?.plate ?? -1) + 1;
  const plateAt = (place: number) =>
    PLATE_CELLS.map((cell) => [cell, values[plateCell(place, cell)] ?? null]);
  return { plates: Array.from({ length }, (_, place) => Object.fromEntries(plateAt(place))) };
}

/** The row's cells with these laid over them. Null empties one. */
export function withCells(values: Values, cells: Readonly<Record<string, string | null>>): Values {
  return Object.fromEntries(Object.entries({ ...values, ...cells }).filter(([, text]) => text)) as Values;
}
