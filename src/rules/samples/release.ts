/** What can keep a published version from its client. */
export const HOLD_CODES = [
  "decision",
  "payment",
  "filing",
  "first_result",
  "suspended",
  "outdated",
  "failing_draft",
] as const;

/** What a sample's client has had. */
export interface Release {
  /** The newest version that was ever released to it. */
  last_released: number | null;
  /** Why it no longer has that version. Only a suspension can end without another release. */
  taken_back: "suspended" | "replaced" | "withdrawn" | null;
}

/** Where the lab's own, published version stands. */
interface Issued {
  version: number | null;
  isSuspended: boolean;
  isHeld: boolean;
  /** It has just been issued, and does more than add assays to what the client has. */
  amends: boolean;
}

/** A hold keeps back only what is new, and bad news never waits for it. */
export function nextRelease({ last_released, taken_back }: Release, issued: Issued): Release {
  if (issued.version !== null && issued.version !== last_released && !issued.isHeld)
    return { last_released: issued.version, taken_back: null };
  if (last_released === null) return { last_released, taken_back: null };
  if (issued.version === null || taken_back === "withdrawn")
    return { last_released, taken_back: "withdrawn" };
  if (issued.amends || taken_back === "replaced") return { last_released, taken_back: "replaced" };
  return { last_released, taken_back: issued.isSuspended ? "suspended" : null };
}

/** The client must not rely on the last version that it had, and the lab has yet to release or withdraw anything. */
export function isSuspendedForClient({ taken_back }: Pick<Release, "taken_back">): boolean {
  return taken_back === "suspended" || taken_back === "replaced";
}

/** The event that tells the client of this step, if it can see one. */
export function newsOfRelease(before: Release, after: Release) {
  if (after.last_released !== before.last_released) return "sample.published";
  if (after.taken_back === before.taken_back) return null;
  if (after.taken_back === "withdrawn") return "sample.withdrawn";
  if (after.taken_back === null) return "sample.reinstated";
  return before.taken_back === null ? "sample.suspended" : null;
}
