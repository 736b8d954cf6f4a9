import type { AssayCategory, CategoryName } from "../catalog/category-names.ts";
import type { Catalog } from "../catalog/compound.ts";
import type { Results, Warning } from "../results/lab-data.ts";
import type { SampleFields } from "../samples/fields.ts";
import type { Lift } from "./lifts.ts";
import type { QualityFacts } from "./quality.ts";

/** All that the checks may know about what publishing a sample would issue. */
export interface CheckFacts extends QualityFacts {
  /** YYYY-MM-DD in the lab's time zone, like `issuedOn`. */
  today: string;
  issuedOn: string;
  /** The two letters of the state that the lab reports to. */
  regulator: string | null;
  /** With `date_received` as the certificate prints it. */
  fields: Partial<SampleFields>;
  orderedCategories: readonly AssayCategory[];
  /** The ids of the test types that were taken off the order after their results came. */
  removedTests: readonly number[];
  /** Null where only files would be published. */
  results: Results | null;
  warnings: readonly Warning[];
  /** The same results under today's limit sets and settings. Null if none of those has changed. */
  byTodaysRules: Results | null;
  /** A `retest_sample_id` that names no sample of the lab. */
  unknownRetest: string | null;
  /** The changes to the sample that improved a verdict. */
  lifts: readonly Lift[];
  /** What has changed since the certificate that would go out was uploaded. */
  staleUpload: { filename: string; changed: "results" | "details"; isDraft: boolean } | null;
  catalog: Catalog;
  /** The assays that need an approval and have none. */
  unapproved: readonly AssayCategory[];
}

/** What a check has found: one plain sentence, and the assay that it is about, if any. */
export interface Problem {
  message: string;
  category: CategoryName | null;
}
