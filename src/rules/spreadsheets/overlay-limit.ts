import { convert } from "../results/convert.ts";
import { parseDecimal } from "../results/fraction.ts";
import type { LimitEntry } from "../results/limit-set.ts";
import { toDecimal } from "../results/rounding.ts";

/** Together these say what fails, so a file that gives one replaces them all. */
const CRITERIA = [
  "limit",
  "limitrangelow",
  "limitrangehigh",
  "limit_text",
  "no_limit",
  "option_limit_greater_than_or_equal",
];
const IN_ENTRY_UNITS = ["lod", "loq", "max", "max_loq", "limit", "limitrangelow", "limitrangehigh"];

/**
 * Merges a file's entry over the set's existing one, keeping what the file omits, converted to the file's
 * unit.
 */
export function overlayLimit(before: LimitEntry | undefined, loaded: LimitEntry): LimitEntry {
  if (!before) return loaded;
  const hasCriterion = CRITERIA.some((key) => loaded[key as keyof LimitEntry]);
  const kept = Object.entries(before).flatMap(([key, value]) => {
    if (hasCriterion && CRITERIA.includes(key)) return [];
    const figure =
      IN_ENTRY_UNITS.includes(key) && before.units !== loaded.units && parseDecimal(String(value));
    if (!figure) return [[key, value]];
    const converted = convert(figure, before.units, loaded.units);
    return converted ? [[key, toDecimal(converted, 15)]] : [];
  });
  return { ...Object.fromEntries(kept), ...loaded };
}
