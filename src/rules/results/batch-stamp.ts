import type { AssayCategory } from "../catalog/category-names.ts";
import type { Unit } from "../catalog/units.ts";

/** The limits of detection and quantitation that a method or a limit set gives a compound. */
export interface MethodRange {
  units: Unit;
  lod?: string | undefined;
  loq?: string | undefined;
  max?: string | undefined;
}

/** What an analytical batch fills in on the results that came from it. */
export interface BatchStamp {
  id: number;
  name: string;
  /** Info fields that a submission may give for itself. */
  defaults: { method: string; date_prepared: string; date_tested: string };
  /** The `qc_*` info fields. */
  controlIds: Record<string, string>;
  /** The compounds that the method lists, each with its range where that is known. */
  ranges: ReadonlyMap<string, MethodRange | null>;
  /** In percent, for the compounds and totals that the method gives one. */
  uncertainties: ReadonlyMap<string, string>;
  /** Why a failed batch was accepted, and the compounds whose results say so. */
  qualifier: { text: string; compounds: readonly string[] } | null;
}

/** The batch that a result came from, if any. */
export type BatchOf = (category: AssayCategory, compound: string) => BatchStamp | undefined;
