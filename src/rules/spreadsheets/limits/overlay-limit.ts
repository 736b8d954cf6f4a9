import type { Unit } from "../../catalog/units.ts";
import { convert } from "../../results/convert.ts";
import { isZero, parseDecimal } from "../../results/fraction.ts";
import { hasLimit } from "../../results/judging/apply-limits.ts";
import type { LimitEntry } from "../../results/limits/limit-set.ts";
import { toDecimal } from "../../results/rounding.ts";

/** Together these say what fails, so an entry that gives one replaces them all. */
const CRITERIA = [
  "limit",
  "limitrangelow",
  "limitrangehigh",
  "limit_text",
  "no_limit",
  "option_limit_greater_than_or_equal",
];
/** These speak of the rule that set a limit, and go with it. */
const PROVENANCE = ["valid_from", "valid_until", "citation"];
const IN_ENTRY_UNITS = ["lod", "loq", "max", "max_loq", "limit", "limitrangelow", "limitrangehigh"];

/** The same entry in another unit. A figure that cannot be converted is left out. */
export function inUnits(entry: LimitEntry, units: Unit): LimitEntry {
  if (entry.units === units) return entry;
  const kept = Object.entries(entry).flatMap(([key, value]) => {
    const figure = IN_ENTRY_UNITS.includes(key) && parseDecimal(String(value));
    if (!figure || isZero(figure)) return [[key, value]];
    const converted = convert(figure, entry.units, units);
    return converted ? [[key, toDecimal(converted, 15)]] : [];
  });
  return { ...Object.fromEntries(kept), units };
}

/** Whether it is a new rule, and not only a method's LOD and LOQ. */
export function setsRule(entry: LimitEntry): boolean {
  return hasLimit(entry) || entry.no_limit === true;
}

/** Lays a new entry over the one that it follows, and keeps what it does not speak of, in its own unit. */
export function overlayLimit(before: LimitEntry | undefined, added: LimitEntry): LimitEntry {
  if (!before) return added;
  const dropped = [
    ...(CRITERIA.some((key) => added[key as keyof LimitEntry]) ? CRITERIA : []),
    ...(setsRule(added) ? PROVENANCE : []),
  ];
  const kept = Object.entries(inUnits(before, added.units)).filter(([key]) => !dropped.includes(key));
  return { ...Object.fromEntries(kept), ...added };
}
