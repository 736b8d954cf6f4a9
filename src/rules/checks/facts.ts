import type { AssayCategory, CategoryName } from "../catalog/category-names.ts";
import type { Catalog } from "../catalog/compound.ts";
import type { BatchStatus, ControlKind } from "../qc/kinds.ts";
import type { Results, Warning } from "../results/lab-data.ts";
import type { SampleFields } from "../samples/fields.ts";

/** The inputs of a verdict that someone can edit, by the words for them. */
export type Details = Record<string, string | null>;

/** An edit that improved a verdict without any new figure. */
export interface Lift {
  /** The details that it changed, as they were. */
  before: Details;
  /** The assays that it improved. Null stands for the sample, which it made a Pass. */
  improved: (AssayCategory | null)[];
}

/** A verdict that is better only since these field replicates have ceased to count. */
export interface ReplicateLift extends Pick<Lift, "improved"> {
  dropped: string[];
}

/** A batch that the publication would depend on. */
export interface BatchStanding {
  name: string;
  category: AssayCategory;
  status: BatchStatus;
  /** False where only an uploaded file depends on it. */
  hasResults: boolean;
  missing: readonly string[];
  /** The sample's compounds that a required control lacks, unless a reviewer has accepted that. */
  uncovered: readonly { compound: string; kinds: readonly ControlKind[] }[];
  /** A sentence for each instrument or lot that was past its date. */
  outOfDate: readonly string[];
  /** What the sample lacks of CCVs around it, unless a reviewer has accepted that. */
  unbracketed: string | null;
  /** A sentence, if its analyst was not authorized to run its method. */
  unauthorized: string | null;
}

/** Results without a number that were entered as less dilute than their batch's worksheet says. */
export interface Unscaled {
  category: AssayCategory;
  batch: string;
  /** The worksheet's dilution, against the method's. */
  fold: string;
  compounds: readonly string[];
}

export interface QualityFacts {
  batches: readonly BatchStanding[];
  unscaled: readonly Unscaled[];
  /** Under `require_batches`, the assays that came from no batch. Null stands for an uploaded certificate. */
  unbatched: readonly (AssayCategory | null)[];
  /** The field replicates that have no results to compare the sample's with, or whose batch holds them. */
  awaitedReplicates: readonly string[];
  /** The batches that have no results of the sample yet, in assays that have others. */
  awaitedBatches: readonly Pick<BatchStanding, "name" | "category">[];
}

/** What is known wherever results leave the lab. */
export interface ResultFacts extends Pick<QualityFacts, "batches"> {
  /** The two letters of the state that the lab reports to. */
  regulator: string | null;
  orderedCategories: readonly CategoryName[];
  /** Null where there are only files. */
  results: Results | null;
  warnings: readonly Warning[];
  catalog: Catalog;
}

/** All that the checks may know about what publishing a sample would issue. */
export interface CheckFacts extends ResultFacts, QualityFacts {
  /** YYYY-MM-DD in the lab's time zone, like `issuedOn`. */
  today: string;
  issuedOn: string;
  /** With `date_received` as the certificate prints it. */
  fields: Partial<SampleFields>;
  /** The ids of the test types that were taken off the order after their results came. */
  removedTests: readonly number[];
  /** What a withdrawal has taken out of the draft. */
  withdrawn: readonly { category: CategoryName; name: string; hadCriterion: boolean }[];
  /** The same results under today's limit sets and settings. Null if none of those has changed. */
  byTodaysRules: { results: Results; warnings: readonly Warning[] } | null;
  /** A `retest_sample_id` that names no sample of the lab. */
  unknownRetest: string | null;
  /** The changes to the sample that improved a verdict. */
  lifts: readonly (Lift | ReplicateLift)[];
  /** What has changed since the certificate that would go out was uploaded. */
  staleUpload: { filename: string; changed: "results" | "details"; isDraft: boolean } | null;
  /** The assays that need an approval and have none. */
  unapproved: readonly AssayCategory[];
}

/** What is known on every road to a state. */
export interface StateFacts extends ResultFacts {
  license: string | null;
  tag: string | null;
  isCanceled: boolean;
  isResearch: boolean;
  isProficiency: boolean;
  /** Null for what is not published. */
  version: number | null;
  reissueCauses: readonly { code: string; message: string }[];
}

export interface ReportFacts extends StateFacts {
  /** The earlier versions that have gone this way, may have, or are about to. */
  sentVersions: readonly number[];
  /** Whether the state would be told of a pass that this problem concerns. */
  statesPass(problem: Problem): boolean;
}

export interface MetrcFacts extends ReportFacts {
  faults: readonly RowFault[];
  /** The rows, once no name has a fault. */
  filed: readonly { Passed: boolean }[] | undefined;
  /** A mapped name that is not one for R&D. */
  complianceName: string | null;
  /** The other samples that went under the same tag and names. */
  filedUnderTag: readonly string[];
}

/** Why a name has no row for Metrc. */
export interface RowFault extends Problem {
  kind:
    | "no_mapping"
    | "conflicting_mapping"
    | "unfilled_name"
    | "unjudged_additive"
    | "cannot_convert"
    | "needs_quantity";
}

/** What a check has found: one plain sentence, and the assay that it is about, if any. */
export interface Problem {
  message: string;
  category: CategoryName | null;
  /** The assay's results that it leaves without a verdict. */
  compounds?: readonly string[] | "all" | undefined;
  /** Metrc's test name, where it is about one. */
  name?: string;
}
