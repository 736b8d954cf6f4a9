import { useEffect, useEffectEvent, useRef } from "react";

const TAKES_TYPING = "input:not([type=checkbox]), textarea, select, dialog, [role=menu]";
const LONGEST_GAP_MS = 1000;
const SHORTEST_CODE = 4;

interface Handlers {
  onSearch(): void;
  onScan(code: string): void;
}

/** Ctrl+K or / searches. A barcode scanner is a keyboard that types its code and Enter, wherever the focus is. */
export function useGlobalKeys({ onSearch, onScan }: Handlers): void {
  const typed = useRef({ code: "", at: 0 });

  const listen = useEffectEvent((event: KeyboardEvent) => {
    const { key, timeStamp, ctrlKey, metaKey } = event;
    const take = (act: () => void): void => {
      event.preventDefault();
      act();
    };
    if (ctrlKey || metaKey) return key === "k" ? take(onSearch) : undefined;
    if (event.defaultPrevented || key === "Shift" || (event.target as Element).closest(TAKES_TYPING)) return;

    const code = timeStamp - typed.current.at < LONGEST_GAP_MS ? typed.current.code : "";
    typed.current = { code: "", at: timeStamp };
    if (key === "Enter" && code.length >= SHORTEST_CODE) take(() => onScan(code));
    else if (key === "/" && code === "") take(onSearch);
    else if (key.length === 1) typed.current.code = (code + key).trimStart();
    // A space within a code must not press the button that has the focus.
    if (key === " " && code !== "") event.preventDefault();
  });

  useEffect(() => {
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  }, []);
}
