import { type ReactNode, useState } from "react";

interface DialogSlot {
  /** To be rendered by the page, where it outlives the row that opened it. */
  dialog: ReactNode;
  show(dialog: ReactNode): void;
  close(): void;
}

/** A page's one open dialog. */
export function useDialog(): DialogSlot {
  const [dialog, show] = useState<ReactNode>(null);
  return { dialog, show, close: () => show(null) };
}
