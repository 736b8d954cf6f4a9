import { useEffect, useEffectEvent } from "react";

/** Where the keys keep the browser's own meaning. */
const ELSEWHERE = "dialog, input[list], input:not(.editor input)";

/** Runs an action on Ctrl or ⌘ with its letter, which is a capital for Shift, wherever on the page the focus is. */
export function useShortcuts(actions: Readonly<Record<string, () => void>>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const action = actions[event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase()];
    if (!action || (event.target as Element).closest(ELSEWHERE)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKeyDown(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}
