import type { Warning } from "../results/lab-data.ts";
import { entryWarning } from "../samples/entry-warnings.ts";
import { isSameName } from "../spreadsheets/spelling.ts";

/** A warning if one of the `others` of its kind has this name. */
export function namesakeWarnings(noun: string, name: string, others: readonly string[]): Warning[] {
  const twin = others.find((other) => isSameName(other, name));
  return twin ? [entryWarning("duplicate_name", "name", `Another ${noun} is named “${twin}”.`)] : [];
}
