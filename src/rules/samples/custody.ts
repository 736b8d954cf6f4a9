import { decimal, type Fraction, isZero, subtract, ZERO } from "../results/fraction.ts";

/** What a person can record. Receiving, rejecting and restoring add their own entries. */
export const RECORDED_EVENTS = [
  "collected",
  "moved",
  "aliquot",
  "returned",
  "disposed",
  "recovered",
] as const;
/** What can be recorded for several samples at once. */
export const SHARED_EVENTS = ["moved", "returned", "disposed"] as const;
export const CUSTODY_EVENTS = [
  ...RECORDED_EVENTS,
  "received",
  "checked",
  "receipt_corrected",
  "rejected",
  "restored",
  "logged_again",
] as const;

export type CustodyEvent = (typeof CUSTODY_EVENTS)[number];

export const CUSTODY_LABELS: Record<CustodyEvent, string> = {
  collected: "Collected",
  moved: "Moved",
  aliquot: "Aliquot taken",
  returned: "Returned",
  disposed: "Disposed of",
  recovered: "Back in the lab",
  received: "Received",
  checked: "Checked",
  receipt_corrected: "Receipt corrected",
  rejected: "Rejected",
  restored: "Restored",
  logged_again: "Logged again",
};

/** The `weight` of these is what leaves the sample. That of any other is what the sample weighed. */
export const TAKING_EVENTS: readonly CustodyEvent[] = ["aliquot", "returned", "disposed"];

/** The grams that are left after an entry, or null while the sample has not been weighed. */
export function weightAfter(
  left: Fraction | null,
  { event, weight }: { event: CustodyEvent; weight: string | null },
): Fraction | null {
  if (TAKING_EVENTS.includes(event)) return weight === null ? ZERO : left && subtract(left, decimal(weight));
  if (event === "recovered" && weight === null) return null;
  // Collection is often written down late, and must not undo what was taken since.
  if (weight === null || (event === "collected" && left !== null)) return left;
  return decimal(weight);
}

interface Entry {
  event: CustodyEvent;
  at: string;
  occurred_at: string | null;
  weight: string | null;
  location: string | null;
}

/** The `location` of these is where the sample is kept. That of an aliquot is where the aliquot went. */
const PLACING_EVENTS: readonly CustodyEvent[] = ["received", "checked", "moved", "recovered"];

/** Where a sample is by its entries, oldest first, and whether all of it has left the lab. */
export function whereabouts(entries: readonly Entry[]): { gone: boolean; location: string | null } {
  let left: Fraction | null = null;
  let gone = false;
  let place: { location: string; since: string } | undefined;
  for (const entry of entries) {
    const { event, location } = entry;
    const since = entry.occurred_at ?? entry.at;
    left = weightAfter(left, entry);
    if ((event === "returned" || event === "disposed") && left && isZero(left))
      [gone, place] = [true, undefined];
    if (event === "recovered") gone = false;
    // A move that is written down late does not undo one that came after it.
    if (location && PLACING_EVENTS.includes(event) && since >= (place?.since ?? ""))
      place = { location, since };
  }
  return { gone, location: gone ? null : (place?.location ?? null) };
}
