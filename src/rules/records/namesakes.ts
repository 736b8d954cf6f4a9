import type { Warning } from "../results/lab-data.ts";
import { entryWarning } from "../samples/entry-warnings.ts";
import { tidy } from "../spreadsheets/files/sheet.ts";

/** A name without its letter case and spacing, which is how names are compared. */
export function spellingOf(name: string): string {
  return tidy(name).toLowerCase();
}

export function isSameName(a: string, b: string): boolean {
  return spellingOf(a) === spellingOf(b);
}

/** A warning if one of the `others` of its kind has this name. */
export function namesakeWarnings(noun: string, name: string, others: readonly string[]): Warning[] {
  const twin = others.find((other) => isSameName(other, name));
  return twin ? [entryWarning("duplicate_name", "name", `Another ${noun} is named “${twin}”.`)] : [];
}
