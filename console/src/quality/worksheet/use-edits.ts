import { useEffect, useState } from "react";
import { keepUnsaved } from "../../api/sign-out.ts";
import type { Edits } from "./entries.ts";

export interface EditHistory {
  edits: Edits;
  /** False if the browser refuses to store them. */
  isKept: boolean;
  canUndo: boolean;
  /** The keystrokes in the cell at `typing` are undone as one. */
  setEdits(edits: Edits, typing?: string): void;
  undo(): void;
  /** Drops these, and keeps whatever has been typed since. */
  markSaved(sent: Edits): void;
}

interface Held {
  edits: Edits;
  past: readonly Edits[];
  typing?: string | undefined;
}

const MOST_UNDOS = 100;

/** A weight cannot be read off the balance twice, so the browser keeps it under `key` until it is saved. */
export function useEdits(key: string, isChanged: (edits: Edits) => boolean): EditHistory {
  const [{ edits, past }, hold] = useState<Held>(() => ({ edits: recall(key), past: [] }));
  const [isKept, setKept] = useState(true);
  const toKeep = isChanged(edits) ? JSON.stringify(edits) : null;
  useEffect(() => setKept(keepUnsaved(key, toKeep)), [key, toKeep]);

  return {
    edits,
    isKept,
    canUndo: past.length > 0,
    setEdits: (next, typing) =>
      hold((now) => ({
        edits: next,
        typing,
        past:
          typing !== undefined && typing === now.typing
            ? now.past
            : [now.edits, ...now.past.slice(0, MOST_UNDOS)],
      })),
    undo: () => past[0] && hold({ edits: past[0], past: past.slice(1) }),
    markSaved: (sent) =>
      hold((now) => ({
        edits: Object.fromEntries(
          Object.entries(now.edits).filter(([address, edit]) => sent[address] !== edit),
        ),
        past: [],
      })),
  };
}

function recall(key: string): Edits {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "{}");
  } catch {
    return {};
  }
}
