import { z } from "zod";
import type { AssayCategory, CategoryName } from "../catalog/category-names.ts";
import { CATEGORY_NAMES } from "../catalog/category-names.ts";
import { verdictOf } from "../results/assays.ts";
import type { Results } from "../results/lab-data.ts";
import { PASSED } from "../results/statuses.ts";
import { countsDisagree, moistureDisagrees, rangeInverted, trackerConflict } from "./contradictions.ts";
import { datesOutOfOrder } from "./dates.ts";
import type { CheckFacts, Problem } from "./facts.ts";
import {
  limitsChanged,
  missingResults,
  noLimits,
  notApproved,
  staleCoa,
  unknownReference,
  warned,
} from "./gaps.ts";
import { verdictLifted } from "./lifts.ts";
import { limitsExpired } from "./limits-expired.ts";
import { noBatch, outOfDate, qcNotPassed, replicateMissing } from "./quality.ts";
import { testsRemoved } from "./removed-tests.ts";

interface CheckRule {
  /** When the check is open, as one sentence. */
  when: string;
  find(facts: CheckFacts): Problem[];
  /**
   * What it holds whatever the lab's settings: any publication, with no way past it; or a Pass, unless someone gives
   * a reason. Without either, it holds only under `hold_on_checks`.
   */
  holds?: "always" | "a Pass";
  /** The assays whose Pass it doubts, where it names none itself. */
  concerns?: readonly AssayCategory[];
  /** Not printed when it is overridden, since it tells of a draft. */
  isPrivate?: true;
}

const RULES = {
  qc_not_passed: {
    when: "A result is from a batch that is open, failed or invalidated, or whose controls do not cover it",
    find: qcNotPassed,
    holds: "always",
  },
  no_batch: {
    when: "The lab requires batches, and an assay was run in none",
    find: noBatch,
    holds: "always",
  },
  not_approved: {
    when: "The lab requires approval, and an assay has none",
    find: notApproved,
    holds: "always",
  },
  stale_coa: {
    when: "The figures, the client or a printed detail changed after the lab's own certificate was uploaded",
    find: staleCoa,
    holds: "always",
  },
  verdict_lifted: {
    when: "A change to the packages, or to a detail that was already set, improved a verdict",
    find: verdictLifted,
    holds: "a Pass",
    isPrivate: true,
  },
  other_thc: {
    when: "A THC that the formula leaves out would fail a limit on total THC",
    find: warned("other_thc"),
    holds: "a Pass",
  },
  limits_changed: {
    when: "A limit set or a lab setting has changed so that a verdict would differ",
    find: limitsChanged,
    holds: "a Pass",
  },
  limits_expired: {
    when: "The sample was received after the known end of a limit that judged it",
    find: limitsExpired,
    holds: "a Pass",
  },
  limit_overridden: {
    when: "A submitted limit is more lenient than the limit set's",
    find: warned("limit_overridden"),
    holds: "a Pass",
  },
  no_limits: { when: "A contaminant was found and has no limit", find: noLimits },
  missing_results: { when: "An ordered test or a required compound has no result", find: missingResults },
  tests_removed: {
    when: "A test was taken off the order after its results came",
    find: testsRemoved,
    holds: "a Pass",
  },
  undecided: { when: "A result can be neither passed nor failed", find: warned("undecided") },
  status_conflict: { when: "A submitted `status` hides a failing result", find: warned("status_conflict") },
  tracker_conflict: {
    when: "A `tracker_*_status` of the lab's state says failed while the sample passes",
    find: trackerConflict,
    holds: "a Pass",
  },
  moisture_disagrees: { when: "`moisture_percent` contradicts the moisture assay", find: moistureDisagrees },
  counts_disagree: {
    when: "A count in the info fields contradicts the sample's",
    find: countsDisagree,
    holds: "a Pass",
  },
  dates_out_of_order: {
    when: "Produced, collected, received, prepared, tested and issued are not in that order, or one is in the future",
    find: datesOutOfOrder,
  },
  range_inverted: { when: "`lod` is above `loq`, or `loq` is above `max`", find: rangeInverted },
  replicate_missing: {
    when: "A field replicate of the sample has no results yet, or its batch holds them",
    find: replicateMissing,
    holds: "a Pass",
    concerns: ["cannabinoids", "solvents"],
  },
  out_of_date: {
    when: "A batch was run with an instrument or a standard that was past its date",
    find: outOfDate,
    holds: "a Pass",
  },
  unknown_reference: { when: "`retest_sample_id` names no sample of the lab", find: unknownReference },
} satisfies Record<string, CheckRule>;

export type CheckCode = keyof typeof RULES;

/**
 * The checks that run before any publication. A new check is a row here, and perhaps a field of `CheckFacts`.
 */
export const CHECKS: Readonly<Record<CheckCode, CheckRule>> = RULES;

const CODES = Object.keys(CHECKS) as CheckCode[];

export const checkSchema = z
  .object({
    code: z.enum(CODES),
    message: z.string(),
    category: z.enum(CATEGORY_NAMES).nullable().describe("Null for the sample as a whole"),
  })
  .meta({ id: "Check" });

export type Check = z.output<typeof checkSchema>;

export function openChecks(facts: CheckFacts): Check[] {
  return CODES.flatMap((code) => CHECKS[code].find(facts).map((problem) => ({ code, ...problem })));
}

export function isBinding({ code }: Pick<Check, "code">): boolean {
  return CHECKS[code].holds === "always";
}

/** The open checks that doubt a Pass of the sample, or of an assay that they concern. */
function doubtsOfPass(checks: readonly Check[], results: Results | null): Check[] {
  const passes = (category: CategoryName) => {
    const assay = results?.categories[category];
    return assay !== undefined && verdictOf(assay) === PASSED;
  };
  return checks.filter(({ code, category }) => {
    const { holds, concerns = category ? [category] : [] } = CHECKS[code];
    return holds === "a Pass" && (results?.status === PASSED || concerns.some(passes));
  });
}

/** What a certificate states where it is issued in spite of these checks. */
export function departuresOf(checks: readonly Check[], results: Results | null): Check[] {
  return doubtsOfPass(checks, results).filter(({ code }) => !CHECKS[code].isPrivate);
}

/** The checks that stop a publication which carries no `override_reason`, the binding ones first. */
export function holdingChecks(
  checks: readonly Check[],
  results: Results | null,
  holdOnChecks: boolean,
): Check[] {
  return [
    ...new Set([
      ...checks.filter(isBinding),
      ...doubtsOfPass(checks, results),
      ...(holdOnChecks ? checks : []),
    ]),
  ];
}
