import type { CategoryName } from "../../catalog/category-names.ts";
import type { CategoryResult, CompoundResult, Results } from "../../results/lab-data.ts";
import type { Snapshot } from "../../samples/snapshot.ts";

/** All that a report is made from. */
export interface ReportSource {
  snapshot: Pick<Snapshot, "client" | "sample" | "test_types" | "version" | "date_published">;
  lab: { name: string; license_number: string | null; regulator: string | null };
  revision: number | null;
  results: Results | null;
  /** The earlier versions whose reports have gone out, may have, or are about to. */
  sentVersions: readonly number[];
}

export function categoriesOf(results: Results | null): [CategoryName, CategoryResult][] {
  return Object.entries(results?.categories ?? {}) as [CategoryName, CategoryResult][];
}

/** A total that the lab submitted stands in both lists, and must be filed once. */
export function rowsOf({ compounds, totals }: CategoryResult): CompoundResult[] {
  return [...compounds.filter(({ name }) => !totals.some((total) => total.name === name)), ...totals];
}
