import type { AssayCategory } from "../catalog/category-names.ts";
import type { CitedLimitSet } from "./lab-data.ts";
import type { LimitEntry, LimitSet } from "./limit-set.ts";

/** Tells entries apart: a compound may be listed once for each day on which its limits change. */
export function entryKey({ category, name, valid_from }: LimitEntry): string {
  return `${category}.${name}${valid_from ? `@${valid_from}` : ""}`;
}

/**
 * For each compound, the entry that began last on or before the day. One past its `valid_until` still
 * applies, since an old limit catches more than none; the check `limits_expired` tells the lab.
 */
export function entriesInForce(limits: LimitEntry[], day: string): LimitEntry[] {
  if (limits.every(({ valid_from }) => valid_from === undefined)) return limits;
  const latest = new Map<string, LimitEntry>();
  for (const entry of limits) {
    const { category, name, valid_from = "" } = entry;
    const key = `${category}.${name}`;
    if (valid_from <= day && valid_from >= (latest.get(key)?.valid_from ?? "")) latest.set(key, entry);
  }
  return [...latest.values()];
}

/** Adds entries that begin on a day, in place of any for the same compounds that begin on that day. */
export function scheduleEntries(
  limits: readonly LimitEntry[],
  added: readonly LimitEntry[],
  day: string,
): LimitEntry[] {
  const dated = added.map((entry) => ({ ...entry, valid_from: day }));
  return [...new Map([...limits, ...dated].map((entry) => [entryKey(entry), entry])).values()];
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
  const begun = used.flatMap(({ valid_from }) => valid_from ?? []).toSorted();
  const citations = [...new Set(used.flatMap(({ citation }) => citation ?? []))];
  const expired = assays.flatMap((category) => {
    const [first] = used
      .flatMap((entry) => (entry.category === category && entry.valid_until) || [])
      .toSorted();
    return first !== undefined && first < day ? { category, valid_until: first } : [];
  });
  if (limits.some((entry) => entry.valid_from || entry.valid_until)) cited.in_force_on = day;
  if (begun.length > 0) cited.valid_from = begun.at(-1);
  if (citations.length > 0) cited.citations = citations;
  if (expired.length > 0) cited.expired = expired;
  return cited;
}

/** The entries in force on the day that are past their known end, since nothing follows them. */
export function endedEntries(limits: LimitEntry[], day: string): LimitEntry[] {
  return entriesInForce(limits, day).filter(
    ({ valid_until }) => valid_until !== undefined && valid_until < day,
  );
}
