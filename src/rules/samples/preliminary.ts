import { CATEGORIES } from "../catalog/categories.ts";
import type { CategoryName } from "../catalog/category-names.ts";
import type { Status } from "../results/lab-data.ts";
import { FAILED, STATUS_WORDS } from "../results/statuses.ts";
import { COMPLETED } from "./order-statuses.ts";

/** A published verdict in a list, where "Completed" would say that no test is to come. */
export function wordFor(sample: { status: Status; preliminary: boolean; order_status_id: number }): string {
  if (!sample.preliminary || sample.status === FAILED) return STATUS_WORDS[sample.status];
  return sample.order_status_id === COMPLETED ? "Incomplete" : "Preliminary";
}

/** Why a preliminary version is no pass, apart from the assays that are pending. Their gaps begin with their titles. */
export function reasonsBesides(pending: readonly CategoryName[], reasons: readonly string[] = []): string[] {
  const gaps = pending.flatMap((name) =>
    [" was ordered", " has no result"].map((end) => CATEGORIES[name].title + end),
  );
  return reasons.filter((reason) => !gaps.some((gap) => reason.startsWith(gap)));
}
