import { useEffect, useMemo, useState } from "react";
import { keepUnsaved } from "../api/sign-out.ts";
import { type Cells, type Edit, textAt, withEdits } from "./sheet/cells.ts";
import { isSavedAlready, type Sides, sidesOf } from "./sheet/combine.ts";
import { enteredUnits, type Setting, type Sheet, sheetOf } from "./sheet/sheet.ts";

export interface Saved {
  revision: number;
  cells: Cells;
}

/** An analyst's edits, and the revision that they started from. */
interface Work {
  revision: number;
  base: Cells;
  edits: Cells;
}

interface History extends Work {
  past: readonly Cells[];
  future: readonly Cells[];
  /** The cell being typed in. Its keystrokes are undone as one. */
  typing?: string | undefined;
}

export interface Workbench extends Sheet {
  revision: number;
  /** That revision's cells, in its own units. */
  base: Cells;
  /** Set while a colleague's revision waits to be combined with the edits. */
  conflict: Sides | undefined;
  /** False if the browser refuses to store the edits. */
  isKept: boolean;
  canUndo: boolean;
  /** Adds to the edits. */
  enter(edits: readonly Edit[], typing?: string): void;
  setEdits(edits: Cells): void;
  undo(): void;
  redo(): void;
  /** Goes on from the latest revision with these edits. Undo then restores `undone`. */
  rebase(edits: Cells, undone?: Cells): void;
  /** Goes on from the revision that a sheet was saved as, with whatever has been typed meanwhile. */
  markSaved(revision: number, sent: Sheet): void;
}

const MOST_UNDOS = 100;

/** Follows the `saved` results until something is changed, and keeps the changes in the browser under `key`. */
export function useWork(key: string, saved: Saved, setting: Setting, isSaving: boolean): Workbench {
  const [held, hold] = useState(() =>
    begin(recall(key) ?? { revision: saved.revision, base: saved.cells, edits: new Map() }),
  );
  const [isKept, setKept] = useState(true);
  const { revision, base, edits, past, future } = held;
  const sheet = useMemo(() => sheetOf(base, edits, setting), [base, edits, setting]);
  const isBehind = !isSaving && revision !== saved.revision;
  const conflict = useMemo(
    () => (isBehind ? sidesOf(sheet, base, saved.cells, setting) : undefined),
    [isBehind, sheet, base, saved, setting],
  );

  function rebase(next: Cells, undone?: Cells): void {
    hold({
      revision: saved.revision,
      base: saved.cells,
      edits: next,
      past: undone ? [undone] : [],
      future: [],
    });
  }

  function setEdits(next: Cells, typing?: string): void {
    const goesOn = typing !== undefined && typing === held.typing;
    hold({
      ...held,
      edits: next,
      typing,
      future: [],
      past: goesOn ? past : [edits, ...past.slice(0, MOST_UNDOS)],
    });
  }

  if (conflict && isSavedAlready(conflict)) rebase(enteredUnits(sheet));
  // The server's version of a save has arrived, or a withdrawal has emptied the revision.
  if (revision === saved.revision && base !== saved.cells) {
    hold({ ...held, base: saved.cells, edits: withEdits(edits, [...enteredUnits(sheet)]) });
  }

  const isChanged = sheet.changes.length > 0;
  useEffect(() => {
    setKept(remember(key, isChanged ? { revision, base, edits } : null));
  }, [key, isChanged, revision, base, edits]);

  return {
    ...sheet,
    revision,
    base,
    conflict,
    isKept,
    canUndo: past.length > 0,
    enter: (more, typing) => setEdits(withEdits(edits, more), typing),
    setEdits,
    undo: () =>
      past[0] && hold({ revision, base, edits: past[0], past: past.slice(1), future: [edits, ...future] }),
    redo: () =>
      future[0] &&
      hold({ revision, base, edits: future[0], past: [edits, ...past], future: future.slice(1) }),
    rebase,
    markSaved: (to, sent) =>
      hold((now) => {
        const since = [...now.edits].filter(([address, edit]) => sent.edits.get(address) !== edit);
        const units = enteredUnits(sheetOf(now.base, now.edits, setting));
        // A dilution is for the results that were saved with it.
        const shown = [...sent.cells].filter(([address]) => !address.endsWith("||extra_dilution"));
        return begin({ revision: to, base: new Map(shown), edits: withEdits(units, since) });
      }),
  };
}

function begin(work: Work): History {
  return { ...work, past: [], future: [] };
}

function recall(key: string): Work | null {
  try {
    const { revision, edits, ...stored } = JSON.parse(localStorage.getItem(key) ?? "");
    const base: Cells = new Map(stored.base);
    // Up to 0.17.0 the browser kept every cell.
    const isEdit = ([address, value]: Edit) => String(value) !== textAt(base, address);
    return { revision, base, edits: new Map(edits ?? stored.cells.filter(isEdit)) };
  } catch {
    return null;
  }
}

function remember(key: string, work: Work | null): boolean {
  return keepUnsaved(key, work && JSON.stringify({ ...work, base: [...work.base], edits: [...work.edits] }));
}
