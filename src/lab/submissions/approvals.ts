import { hash } from "node:crypto";
import { fromJson } from "../../platform/database/json.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { inKeyOrder } from "../../rules/results/read-values.ts";
import type { Approval } from "../samples/review-schemas.ts";
import type { SampleRow } from "../samples/tables.ts";

/** A hash of an assay's results, independent of the order of their keys. */
export function assayDigest(results: Results, category: AssayCategory): string {
  return hash(
    "sha256",
    JSON.stringify(results.categories[category] ?? null, (_key, value) => inKeyOrder(value)),
  );
}

/** The sample's approvals that were given for exactly these results. */
export function approvalsOf(sample: SampleRow, results: Results | null): Approval[] {
  if (!results) return [];
  return fromJson(sample.approvals).filter(
    ({ category, digest }) => digest === assayDigest(results, category),
  );
}
