import type { KeyboardEvent } from "react";

const STEPS = new Map<string, readonly [rows: number, columns: number]>([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
  ["Enter", [1, 0]],
  ["PageUp", [-10, 0]],
  ["PageDown", [10, 0]],
]);

/** The grid's controls carry `data-row` and `data-column`. */
export function positionOf(element: EventTarget): { row: number; column: number } | undefined {
  const { row, column } = (element as HTMLElement).dataset;
  return row === undefined ? undefined : { row: Number(row), column: Number(column) };
}

/** Moves between cells as a spreadsheet does. Left and right first run through the text that is being edited. */
export function moveFocus(event: KeyboardEvent, rowCount: number): void {
  const { key, target, shiftKey } = event;
  const from = positionOf(target);
  const step = STEPS.get(key);
  if (!from || !step || event.altKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing)
    return;
  const [rows, columns] = step;
  if (target instanceof HTMLInputElement) {
    if (columns !== 0 && (shiftKey || !leavesText(target, columns))) return;
  } else if (key === "Enter") return;

  event.preventDefault();
  const row = Math.min(Math.max(from.row + (key === "Enter" && shiftKey ? -1 : rows), 0), rowCount - 1);
  const selector = `[data-row="${row}"][data-column="${from.column + columns}"]`;
  const cell = event.currentTarget.querySelector<HTMLElement>(selector);
  cell?.focus();
  // The focus alone leaves a cell where it is, though the row's name may hide its first digits.
  cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function leavesText({ selectionStart, selectionEnd, value }: HTMLInputElement, direction: number): boolean {
  const isAllSelected = selectionStart === 0 && selectionEnd === value.length;
  return isAllSelected || (direction < 0 ? selectionEnd === 0 : selectionStart === value.length);
}
