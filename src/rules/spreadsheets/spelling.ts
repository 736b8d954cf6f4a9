import { tidy } from "./files/sheet.ts";

/** A name without its letter case and spacing, which is how names are compared. */
export function spellingOf(name: string): string {
  return tidy(name).toLowerCase();
}

export function isSameName(a: string, b: string): boolean {
  return spellingOf(a) === spellingOf(b);
}
