import { CATEGORIES } from "../catalog/categories.ts";
import type { CategoryName } from "../catalog/category-names.ts";
import type { Status } from "../results/lab-data.ts";
import { FAILED, PASSED } from "../results/statuses.ts";
import { COMPLETED } from "./order-statuses.ts";

interface Listed {
  status: Status | null;
  preliminary: boolean;
  order_status_id: number;
  test_types: readonly { category: CategoryName }[];
  lab_data: { categories: Partial<Record<CategoryName, unknown>> } | null;
}

/** What a list says in place of "Completed", which would tell that every ordered test was done. */
export function unfinishedWord({ status, preliminary, order_status_id, test_types, lab_data }: Listed) {
  if (status === null || status === FAILED) return null;
  if (preliminary) return order_status_id === COMPLETED ? "Incomplete" : "Preliminary";
  const lacksTests = test_types.some(({ category }) => !lab_data?.categories[category]);
  return status !== PASSED && lacksTests ? "Incomplete" : null;
}

/**
 * Whether completing the order issues a preliminary version again, as Incomplete. Not one that no longer stands, which
 * wants a review, nor a tagged sample's failure, since the state may have that and takes no second version.
 */
export function endsWithOrder(sample: {
  preliminary: boolean;
  status: Status | null;
  needs_reissue: boolean;
  regulator_sample_id: string | null;
}): boolean {
  const mayBeFiled = sample.status === FAILED && sample.regulator_sample_id !== null;
  return sample.preliminary && !sample.needs_reissue && !mayBeFiled;
}

/** Why a preliminary version is no pass, apart from the assays that are pending. Their gaps begin with their titles. */
export function reasonsBesides(pending: readonly CategoryName[], reasons: readonly string[] = []): string[] {
  const gaps = pending.flatMap((name) =>
    [" was ordered", " has no result"].map((end) => CATEGORIES[name].title + end),
  );
  return reasons.filter((reason) => !gaps.some((gap) => reason.startsWith(gap)));
}
