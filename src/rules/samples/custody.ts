import { decimal, type Fraction, subtract, ZERO } from "../results/fraction.ts";

/** What a person can record. Receiving, rejecting and restoring add their own entries. */
export const RECORDED_EVENTS = ["collected", "moved", "aliquot", "returned", "disposed"] as const;
export const CUSTODY_EVENTS = [
  ...RECORDED_EVENTS,
  "received",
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
  received: "Received",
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
  // Collection is often written down late, and must not undo what was taken since.
  if (weight === null || (event === "collected" && left !== null)) return left;
  return decimal(weight);
}
