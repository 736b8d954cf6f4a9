import { type KeyboardEvent, useRef } from "react";

const SHORTEST_CODE = 8;
/** Nobody types an id or a tag at this pace. */
const SLOWEST_KEY_MS = 70;
const LONGEST_GAP_MS = 300;
/** The names of the fields that are meant to be scanned into. */
const TAKES_SCANS = /(_ids?|_of|code|label|tag|location|number)$/;

/**
 * A barcode scanner types its code and Enter wherever the focus is. This keeps that Enter from pressing a button,
 * takes the code out of a field that is not meant for one, and then calls `onStray`.
 */
export function useStrayScan(onStray: (code: string) => void): (event: KeyboardEvent) => void {
  const burst = useRef({ code: "", before: "", start: 0, end: 0 });

  return (event) => {
    const { key, timeStamp, target } = event;
    const field = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement ? target : null;
    if (key === "Shift" || field?.type === "password") return;

    const last = burst.current;
    const goesOn = last.code !== "" && timeStamp - last.end < LONGEST_GAP_MS;
    const now = goesOn ? last : { code: "", before: field?.value ?? "", start: timeStamp };
    burst.current = { ...now, code: /^\S$/.test(key) ? now.code + key : "", end: timeStamp };

    const { code, before, start } = now;
    const isFast = timeStamp - start < code.length * SLOWEST_KEY_MS;
    if (key !== "Enter" || code.length < SHORTEST_CODE || !/\d{4}/.test(code) || !isFast) return;
    event.preventDefault();
    if (field && TAKES_SCANS.test(field.name)) return;
    if (field) {
      // Through the prototype's setter and an event, so that React sees the change.
      Reflect.set(Object.getPrototypeOf(field), "value", before, field);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    }
    onStray(code);
  };
}
