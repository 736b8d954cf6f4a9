import type { AssayCategory } from "../catalog/category-names.ts";
import { aboveRange, countsDisagree, moistureDisagrees, rangeInverted } from "./contradictions.ts";
import { datesOutOfOrder } from "./dates.ts";
import type { CheckFacts, MetrcFacts, Problem, ReportFacts } from "./facts.ts";
import * as filing from "./filing.ts";
import * as gaps from "./gaps.ts";
import { verdictLifted } from "./lifts.ts";
import { limitsExpired } from "./limits-expired.ts";
import {
  analystNotAuthorized,
  dilutionDisagrees,
  noBatch,
  outOfDate,
  qcNotPassed,
  replicateMissing,
  rerunPending,
} from "./quality.ts";
import { resultsWithdrawn, testsRemoved } from "./removals.ts";
import { trackerConflict, trackerUnproven } from "./trackers.ts";

/** What can be held, with the facts that are known there. */
interface Gates {
  publishing: CheckFacts;
  report: ReportFacts;
  metrc: MetrcFacts;
}

type Gate = keyof Gates;

/**
 * `always` holds any verdict. `a Pass` holds only what would state a pass that the problem concerns, and in
 * publishing a reason lifts it. `if asked` holds only under the setting `hold_on_checks`.
 */
type Hold = "always" | "a Pass" | "if asked";

interface Rule extends Partial<Record<Gate, Hold>> {
  /** When it is open, as one sentence. */
  when: string;
  /** Its code at a gate where that is not its key. */
  codes?: Partial<Record<Gate, string>>;
  /** The assays whose Pass it doubts, where it names none itself. */
  concerns?: readonly AssayCategory[];
  /** Not printed when it is overridden, since it tells of work that was not issued. */
  isPrivate?: true;
}

/** A row may hold a gate only if it can be decided from that gate's facts. */
type Fits<G extends Gate> = { [Key in G]?: never } | { find: (facts: Gates[G]) => Problem[] };

const FILINGS = { report: "always", metrc: "always" } as const;
const { warned } = gaps;
const { inRows } = filing;

// biome-ignore format: a table
const TABLE = {
  not_published: { ...FILINGS, find: filing.notPublished,
    when: "The results are a draft, or were withdrawn" },
  order_canceled: { ...FILINGS, find: filing.orderCanceled,
    when: "The order is canceled" },
  needs_reissue: { ...FILINGS, find: filing.needsReissue,
    when: "The certificate is suspended or outdated, or an upgrade would no longer pass it" },
  no_regulator: { report: "always", find: filing.noRegulator,
    when: "The lab's profile names no regulator" },
  no_license_number: { ...FILINGS, find: filing.noLicenseNumber,
    when: "The lab's profile has no license number" },
  no_regulator_sample_id: { ...FILINGS, find: filing.noTag,
    when: "The sample has no `regulator_sample_id`, which in Metrc is its tag" },
  research_sample: { ...FILINGS, find: filing.researchSample,
    when: 'The sample is for R&D. Metrc takes it if every mapped name has "R&D" or "research" in it' },
  proficiency_sample: { ...FILINGS, find: filing.proficiencySample,
    when: "The sample is a proficiency test" },
  no_results: { ...FILINGS, find: filing.noResults,
    when: "There is no result to file, as when only an uploaded certificate was published" },
  no_mapping: { metrc: "always", find: inRows("no_mapping"),
    when: "A test package is not mapped to Metrc's names" },
  conflicting_mapping: { metrc: "always", find: inRows("conflicting_mapping"),
    when: "Two packages give one name different meanings, or a name states another unit than its mapping" },
  unfilled_name: { metrc: "always", find: inRows("unfilled_name"), codes: { metrc: "missing_result" },
    when: "A required name has no result. Assay never invents a 0" },

  qc_not_passed: { publishing: "always", ...FILINGS, find: qcNotPassed,
    when: "A result is from a batch that is open, failed or invalidated, or whose controls do not cover it" },
  no_batch: { publishing: "always", find: noBatch,
    when: "The lab requires batches, and an assay was run in none" },
  not_approved: { publishing: "always", find: gaps.notApproved,
    when: "The lab requires approval, and an assay has none" },
  stale_coa: { publishing: "always", find: gaps.staleCoa,
    when: "The figures, the client or a printed detail changed after the lab's own certificate was uploaded" },
  verdict_lifted: { publishing: "a Pass", find: verdictLifted, isPrivate: true,
    when: "A change to the packages or to a detail that was already set, or dropping a field replicate, improved a verdict" },
  other_thc: { publishing: "a Pass", find: warned("other_thc"),
    when: "A THC that the formula leaves out would fail a limit on total THC" },
  limits_changed: { publishing: "a Pass", find: gaps.limitsChanged(false),
    when: "A limit set, report format or lab setting has changed so that a verdict would differ or be in doubt" },
  limits_now_fail: { publishing: "always", find: gaps.limitsChanged(true),
    when: "Such a change would fail a sample that has no verdict" },
  format_changed: { publishing: "if asked", find: gaps.formatChanged,
    when: "The sample's report format has changed since its results were judged" },
  limits_expired: { publishing: "a Pass", find: limitsExpired,
    when: "The sample was received after the known end of a limit that judged it" },
  limit_overridden: { publishing: "a Pass", find: warned("limit_overridden"),
    when: "A submitted limit is more lenient than the limit set's" },
  no_limits: { publishing: "if asked", report: "a Pass", metrc: "a Pass", find: gaps.noLimits(false),
    codes: { report: "no_limit", metrc: "no_limit" },
    when: "A contaminant was found and has no limit" },
  labs_own_pass: { publishing: "if asked", metrc: "a Pass", find: gaps.noLimits(true),
    codes: { publishing: "no_limits", metrc: "no_limit" },
    when: "The lab's own `status` of 1 stands in for such a limit" },
  missing_results: { publishing: "if asked", report: "always", metrc: "a Pass", find: gaps.missingTests,
    codes: { report: "missing_test", metrc: "missing_result" },
    when: "An ordered test has no result" },
  missing_compound: { publishing: "if asked", report: "always", metrc: "a Pass", find: gaps.missingCompounds,
    codes: { publishing: "missing_results", metrc: "missing_result" },
    when: "A compound that a limit set requires has no result" },
  tests_removed: { publishing: "a Pass", find: testsRemoved,
    when: "A test was taken off the order after its results came" },
  results_withdrawn: { publishing: "a Pass", find: resultsWithdrawn, isPrivate: true,
    when: "A withdrawn result or limit has not been replaced" },
  rerun_pending: { publishing: "a Pass", find: rerunPending, isPrivate: true,
    when: "The sample is in a further batch, which has no results of it" },
  undecided: { publishing: "if asked", ...FILINGS, find: warned("undecided"),
    codes: { report: "undecided_result", metrc: "undecided_result" },
    when: "A result can be neither passed nor failed" },
  status_conflict: { publishing: "if asked", ...FILINGS, find: warned("status_conflict"),
    when: "A submitted `status` hides a failing result" },
  tracker_unproven: { ...FILINGS, find: trackerUnproven,
    codes: { report: "status_conflict", metrc: "status_conflict" },
    when: "A `tracker_*_status` of the lab's state says passed of what failed or has no result" },
  tracker_conflict: { publishing: "a Pass", ...FILINGS, find: trackerConflict, codes: { metrc: "status_conflict" },
    when: "A `tracker_*_status` of the lab's state says failed while the sample passes" },
  moisture_disagrees: { publishing: "if asked", find: moistureDisagrees,
    when: "`moisture_percent` contradicts the moisture assay" },
  counts_disagree: { publishing: "a Pass", find: countsDisagree,
    when: "A count, weight or label claim in the results contradicts the sample's" },
  dates_out_of_order: { publishing: "if asked", find: datesOutOfOrder,
    when: "Produced, collected, received, prepared, tested and issued are not in that order, or one is in the future" },
  range_inverted: { publishing: "if asked", find: rangeInverted,
    when: "`lod` is above `loq`, or `loq` is above `max`" },
  above_range: { publishing: "a Pass", find: aboveRange,
    when: "A number that passes, alone or in a total, is above its `max`" },
  replicate_missing: { publishing: "a Pass", find: replicateMissing, concerns: ["cannabinoids", "solvents"],
    when: "A field replicate of the sample has no results yet, or its batch holds them" },
  out_of_date: { publishing: "a Pass", find: outOfDate,
    when: "A batch was run with an instrument or a standard that was past its date" },
  analyst_not_authorized: { publishing: "a Pass", find: analystNotAuthorized,
    when: "A batch's method lists who may run it, and its analyst was not among them on the day" },
  dilution_disagrees: { publishing: "a Pass", find: dilutionDisagrees,
    when: "An ND or <LOQ was entered with at most half of the extra dilution that its preparation gives" },
  unknown_reference: { publishing: "if asked", find: gaps.unknownReference,
    when: "`retest_sample_id` names no sample of the lab" },

  unjudged_additive: { metrc: "always", find: inRows("unjudged_additive"), codes: { metrc: "no_limit" },
    when: "A mapped additive, such as vitamin E acetate, was found and has no limit" },
  cannot_convert: { metrc: "always", find: inRows("cannot_convert"),
    when: "A factor, such as the unit weight, is missing" },
  needs_quantity: { metrc: "always", find: inRows("needs_quantity"),
    when: "A person must give the number" },
  failure_not_filed: { metrc: "always", find: filing.failureNotFiled,
    when: "The sample failed, and every row would pass" },
  earlier_version_sent: { ...FILINGS, find: filing.earlierVersionSent, codes: { metrc: "earlier_version_filed" },
    when: "An earlier version went the same way, may have, or is queued. This one is a correction" },
  tag_filed: { metrc: "always", find: filing.tagFiled,
    when: "Another sample went to Metrc under the same tag and names, or its CSV was downloaded" },
} as const satisfies Record<string, Rule & Fits<"publishing"> & Fits<"report"> & Fits<"metrc">>;

type Table = typeof TABLE;

type CodeAt<G extends Gate> = {
  [Key in keyof Table]: Table[Key] extends { codes: Record<G, infer Code> }
    ? Code
    : Table[Key] extends Record<G, Hold>
      ? Key
      : never;
}[keyof Table] &
  string;

/** The one table of what holds what. A new check or blocker is a row of it, and perhaps a new fact. */
export const RULES: Readonly<Record<keyof Table, Rule>> = TABLE;

/** The rows that hold this gate, each under the code that it has there. */
export function rulesAt<G extends Gate>(gate: G) {
  const rows = Object.entries(RULES) as [string, Rule & { find(facts: Gates[G]): Problem[] }][];
  return rows.flatMap(([key, rule]) =>
    rule[gate] ? { ...rule, code: (rule.codes?.[gate] ?? key) as CodeAt<G> } : [],
  );
}

export function codesAt<G extends Gate>(gate: G): CodeAt<G>[] {
  return [...new Set(rulesAt(gate).map(({ code }) => code))];
}

/** All that keeps a report or a filing from the state. */
export function blockersAt<G extends "report" | "metrc">(gate: G, facts: Gates[G]) {
  return rulesAt(gate).flatMap((rule) =>
    rule
      .find(facts)
      .filter((problem) => rule[gate] === "always" || facts.statesPass(problem))
      .map((problem) => ({ code: rule.code, ...problem })),
  );
}
