import type { AssayCategory } from "../catalog/category-names.ts";
import type { Catalog } from "../catalog/compound.ts";
import type { Unit } from "../catalog/units.ts";
import type { BatchOf, MethodRange } from "./batch-stamp.ts";
import type { LimitSet } from "./limits/limit-set.ts";
import type { ReportFormat } from "./report-format-schema.ts";

/** A sample's amounts in mg/g, by compound, as ratios: "1000/93", or "<1/10" and ">5/1" for bounds. */
export type Levels = Record<string, string>;

export interface Replicate {
  id: string;
  levels: Levels;
  /** Rejected, or of a canceled order: it neither counts nor is waited for. */
  isOut?: true;
}

/** In percent. */
export interface ReplicateBounds {
  replicate_max_rpd: string;
  replicate_max_rsd: string;
  replicate_solvents_max_rpd: string;
}

/** What a product's label says that it holds of a compound or total. */
export interface LabelClaim {
  name: string;
  value: string;
  units: Unit;
  /** In percent of the claim. */
  tolerance?: string | undefined;
}

/** What judging knows of the sample. An optional key is there only when it is set, as stored inputs are compared. */
export interface SampleContext {
  sample: {
    units_per_serving: string | null;
    servings_per_container: string | null;
    unit_weight?: string;
    ml_weight?: string;
  };
  labelClaims?: readonly LabelClaim[] | undefined;
  orderedCategories: readonly AssayCategory[];
  /** YYYY-MM-DD. Null until the sample is received. */
  receivedOn: string | null;
  plantMaterial: boolean;
  /** The other samples of its lot. */
  replicates?: readonly Replicate[];
}

/** The lab's settings that judging reads. */
export interface JudgingSettings extends Partial<ReplicateBounds> {
  assume_default_units: boolean;
  total_thc_includes_d8: boolean;
  dry_weight_potency?: boolean;
}

/** What the sample's test packages bring. */
export interface PackageRules {
  limitSets: readonly LimitSet[];
  /** As `formatsInUse` gives them. */
  formats?: readonly ReportFormat[] | undefined;
}

/** Everything outside a payload that bears on its meaning. */
export interface EvaluationContext extends SampleContext, PackageRules {
  catalog: Catalog;
  /** YYYY-MM-DD in the lab's time zone. */
  today: string;
  settings: JudgingSettings;
  /** The two letters of the state that the lab reports to. */
  regulator: string | null;
  /** Absent for a sample in no analytical batch. */
  batchOf?: BatchOf | undefined;
  /** The range that a figure was entered under, where the limit sets have changed since. */
  rangeOf?(category: AssayCategory, compound: string): MethodRange | undefined;
}
