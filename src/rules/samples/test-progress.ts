import { TEST_TYPES } from "../catalog/test-types.ts";

export const TEST_STATES = ["waiting", "in_batch", "results", "approved", "published"] as const;
export type TestState = (typeof TEST_STATES)[number];

/**
 * How far a sample's work has come, as sets of test type ids. It does not depend on what was ordered, so a
 * test that is added after its results came starts in the right state.
 */
export interface Progress {
  /** In an analytical batch whose result has not come yet. */
  in_batch?: number[];
  /** Its results are from a batch that was invalidated, and no others have come. */
  to_rerun?: number[];
  /** Has results in the latest revision. */
  results?: number[];
  /** Published, and not submitted again since. */
  published?: number[];
  /** When each was first published. An amendment or a withdrawal leaves this as it is. */
  first_published?: Record<number, string>;
}

/** The first two come first, since a test that must be rerun starts again whatever its earlier state. */
const PRECEDENCE = ["in_batch", "to_rerun", "published", "approved", "results"] as const;

export function stateOf(progress: Progress & { approved: number[] }, testTypeId: number): TestState {
  const state = PRECEDENCE.find((each) => progress[each]?.includes(testTypeId));
  return state === undefined || state === "to_rerun" ? "waiting" : state;
}

export function hasResults({ results = [], published = [] }: Progress, testTypeId: number): boolean {
  return results.includes(testTypeId) || published.includes(testTypeId);
}

export function testTypeIdsOf(categories: readonly string[]): number[] {
  return TEST_TYPES.filter((type) => categories.includes(type.category)).map((type) => type.id);
}

/** The test types that have a compound in a payload's or a revision's `categories`. */
export function testedIn(results: unknown): number[] {
  const { categories } = results as { categories?: Record<string, { compounds?: unknown[] } | null> };
  return TEST_TYPES.filter((type) => categories?.[type.category]?.compounds?.length).map((type) => type.id);
}

/** `sent` came with this submission. After a merge, `held` also has what earlier ones brought. */
export function afterSubmission(progress: Progress, tested: { sent: number[]; held: number[] }): Progress {
  const notSent = (ids?: number[]) => ids?.filter((id) => !tested.sent.includes(id));
  return {
    in_batch: notSent(progress.in_batch),
    to_rerun: notSent(progress.to_rerun),
    results: tested.held,
    published: notSent(progress.published),
    first_published: progress.first_published,
  };
}

export function afterPublication(progress: Progress, published: number[], now: string): Progress {
  return {
    in_batch: progress.in_batch?.filter((id) => !published.includes(id)),
    to_rerun: progress.to_rerun?.filter((id) => !published.includes(id)),
    results: progress.results,
    published,
    first_published: { ...Object.fromEntries(published.map((id) => [id, now])), ...progress.first_published },
  };
}

/** Withdrawn results do not become a draft again, so only those of a draft beside them are left. */
export function afterWithdrawal(progress: Progress, hasDraft: boolean): Progress {
  const { in_batch, to_rerun, results, first_published } = progress;
  return { in_batch, to_rerun, first_published, ...(hasDraft && { results }) };
}
