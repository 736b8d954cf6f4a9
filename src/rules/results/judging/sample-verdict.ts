import type { Status } from "../lab-data.ts";
import { foundWithNoLimit } from "../reasons.ts";
import { listed } from "../remarks.ts";
import { COMPLETED, FAILED, PASSED } from "../statuses.ts";

/** What is known of one assay, ordered or submitted. Each text is a sentence. */
export interface Evidence {
  title: string;
  /** The lab's own verdict, if it sent one. */
  declared: Status | undefined;
  /** The names of what is outside its limit. */
  failing: readonly string[];
  /** Results that can be neither passed nor failed. */
  undecided: readonly string[];
  /** Tests and compounds that are required and have no result. */
  missing: readonly string[];
  /** The names of the contaminants that were found and have no limit. */
  unlimited: readonly string[];
  /** Some result is within its limit. */
  meetsALimit: boolean;
}

/** A sample passes only if its figures prove it. `reasons` say why it does not. */
export function sampleVerdict(assays: readonly Evidence[]): { status: Status; reasons: string[] } {
  const reasons = assays.flatMap((assay) => [...failureOf(assay), ...doubtsOf(assay)]);
  if (assays.some((assay) => failureOf(assay).length > 0)) return { status: FAILED, reasons };
  if (reasons.length > 0) return { status: COMPLETED, reasons };
  if (assays.some((assay) => (assay.declared ?? provenStatus(assay)) === PASSED))
    return { status: PASSED, reasons };
  return { status: COMPLETED, reasons: ["No assay was judged against a limit."] };
}

/** The lab may fail what the figures pass, but never pass what they fail. */
function failureOf({ title, failing, declared }: Evidence): string[] {
  if (failing.length > 0) return [`${title} failed on ${listed(failing)}.`];
  return declared === FAILED ? [`${title} failed by the lab's own verdict.`] : [];
}

/** The lab's own Pass stands in for a limit that is missing, and for nothing else. */
function doubtsOf({ title, undecided, missing, unlimited, declared }: Evidence): string[] {
  const needsLimit = unlimited.length > 0 && declared !== PASSED;
  return [...undecided, ...(needsLimit ? [foundWithNoLimit(title, unlimited)] : []), ...missing];
}

/** An assay's status by its figures. */
export function provenStatus(assay: Evidence): Status {
  if (failureOf(assay).length > 0) return FAILED;
  return doubtsOf(assay).length === 0 && (assay.meetsALimit || assay.declared === PASSED)
    ? PASSED
    : COMPLETED;
}
