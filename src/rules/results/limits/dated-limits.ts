import type { AssayCategory } from "../../catalog/category-names.ts";
import type { CitedLimitSet } from "../lab-data.ts";
import type { LimitEntry, LimitSet } from "./limit-set.ts";

function compoundKey({ category, name }: LimitEntry): string {
  return `${category}.${name}`;
}

/** Tells entries apart: a compound may be listed once for each day on which its limits change. */
export function entryKey(entry: LimitEntry): string {
  return `${compoundKey(entry)}${entry.valid_from ? `@${entry.valid_from}` : ""}`;
}

/**
 * For each compound, the entry that began last on or before the day. One past its `valid_until` still
 * applies, since an old limit catches more than none; the check `limits_expired` tells the lab.
 */
export function entriesInForce(limits: LimitEntry[], day: string): LimitEntry[] {
  if (limits.every(({ valid_from }) => valid_from === undefined)) return limits;
  const latest = new Map<string, LimitEntry>();
  for (const entry of limits) {
    const { valid_from = "" } = entry;
    const key = compoundKey(entry);
    if (valid_from <= day && valid_from >= (latest.get(key)?.valid_from ?? "")) latest.set(key, entry);
  }
  return [...latest.values()];
}

/** The entry that an added one follows: its compound's, in force on its first day or else today. */
export function entryBefore(limits: LimitEntry[], added: LimitEntry, today: string): LimitEntry | undefined {
  const own = limits.filter((entry) => compoundKey(entry) === compoundKey(added));
  return entriesInForce(own, added.valid_from ?? today)[0];
}

/**
 * Adds entries, each in place of its compound's entry of the same day. One without a day is for every sample,
 * whenever that was received, so it takes the place of all that have begun. Those scheduled for later stay.
 */
export function addEntries(
  limits: readonly LimitEntry[],
  added: readonly LimitEntry[],
  today: string,
): LimitEntry[] {
  const undated = new Map(added.flatMap((entry) => (entry.valid_from ? [] : [[compoundKey(entry), entry]])));
  const replaced = limits.map((entry) => {
    const hasBegun = (entry.valid_from ?? today) <= today;
    return (hasBegun && undated.get(compoundKey(entry))) || entry;
  });
  return [...new Map([...replaced, ...added].map((entry) => [entryKey(entry), entry])).values()];
}

/** A set's entries once all of them are sent anew. An older entry must not hide one that is new. */
export function replaceEntries(before: LimitEntry[], sent: LimitEntry[], today: string): LimitEntry[] {
  const known = new Set(before.map(entryKey));
  const isNew = (entry: LimitEntry) => !known.has(entryKey(entry));
  const older = sent.filter((entry) => !isNew(entry));
  const standing = new Set(addEntries(older, sent.filter(isNew), today));
  return sent.filter((entry) => standing.has(entry));
}

export function startingOn(day: string, entries: readonly LimitEntry[]): LimitEntry[] {
  return entries.map((entry) => ({ ...entry, valid_from: day }));
}

/** How results name a set that judged these assays by its entries in force on a day. */
export function citeLimitSet(
  { id, name, version, limits }: LimitSet,
  day: string,
  assays: readonly AssayCategory[],
): CitedLimitSet {
  const cited: CitedLimitSet = { id, name, version };
  if (!limits.some((entry) => entry.valid_from || entry.valid_until || entry.citation)) return cited;

  const used = entriesInForce(limits, day).filter(({ category }) => assays.includes(category));
  const begun = distinct(used, "valid_from").sort();
  const citations = distinct(used, "citation");
  const ended = used.filter((entry) => hasEnded(entry, day));
  const expired = assays.flatMap((category) => {
    const own = ended.filter((entry) => entry.category === category);
    const [valid_until] = distinct(own, "valid_until").sort();
    return valid_until ? { category, valid_until } : [];
  });
  if (limits.some((entry) => entry.valid_from || entry.valid_until)) cited.in_force_on = day;
  if (begun.length > 0) cited.valid_from = begun.at(-1);
  if (citations.length > 0) cited.citations = citations;
  if (expired.length > 0) cited.expired = expired;
  return cited;
}

/** The entries in force on the day that are past their known end, since nothing follows them. */
export function endedEntries(limits: LimitEntry[], day: string): LimitEntry[] {
  return entriesInForce(limits, day).filter((entry) => hasEnded(entry, day));
}

function hasEnded({ valid_until }: LimitEntry, day: string): boolean {
  return valid_until !== undefined && valid_until < day;
}

function distinct(entries: readonly LimitEntry[], key: "valid_from" | "valid_until" | "citation"): string[] {
  return [...new Set(entries.map((entry) => entry[key]))].filter((text) => text !== undefined);
}
