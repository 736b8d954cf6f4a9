import type { AssayCategory } from "../catalog/category-names.ts";
import type { Results } from "../results/lab-data.ts";
import { FAILED } from "../results/statuses.ts";
import type { Entry } from "./compounds/identify-compounds.ts";
import { quote } from "./report.ts";

/** Results of which the file says, in a column such as `Status`, that at least one fails. */
export interface StatedFailure {
  readonly column: string;
  readonly compounds: { category: AssayCategory; name: string; title: string }[];
}

/** A Fail on every row of a sample's sheet, or of one of its assays, is the verdict on that whole. */
export function statedFailures(assays: ReadonlyMap<AssayCategory, readonly Entry[]>): StatedFailure[] {
  if (![...assays.values()].some((entries) => entries.some(({ reading }) => reading.failedIn))) return [];
  const rows = [...assays].flatMap(([category, entries]) =>
    entries.map(({ compound, reading: { place, failedIn } }) => {
      const sheet = `${place.file}\n${place.sheet}`;
      const scopes = [sheet, `${sheet}\n${category}`, `${sheet}\n${place.row}`];
      return { failedIn, scopes, compound: { category, name: compound.name, title: compound.displayName } };
    }),
  );
  const partlySound = new Set(rows.flatMap(({ failedIn, scopes }) => (failedIn ? [] : scopes)));
  const failures = new Map<string | undefined, StatedFailure>();
  for (const { failedIn, scopes, compound } of rows) {
    if (!failedIn) continue;
    const scope = scopes.find((each) => !partlySound.has(each)) ?? scopes.at(-1);
    const failure = failures.get(scope) ?? { column: failedIn, compounds: [] };
    failures.set(scope, failure);
    failure.compounds.push(compound);
  }
  return [...failures.values()];
}

/** Why the judged results cannot be taken, where the file fails one that no limit does. */
export function disputedFailure(failures: readonly StatedFailure[], results: Results): string | undefined {
  const fails = ({ category, name }: StatedFailure["compounds"][number]) => {
    const { compounds = [], totals = [] } = results.categories[category] ?? {};
    return [...compounds.filter((row) => row.name === name), ...totals].some((row) => row.status === FAILED);
  };
  const disputed = failures.find(({ compounds }) => !compounds.some(fails));
  return disputed && describeDispute(disputed, "limit");
}

export function describeDispute({ column, compounds }: StatedFailure, judge: "limit" | "rule"): string {
  const what = compounds.length === 1 ? compounds[0]?.title : "a result";
  return `The column ${quote(column)} says that ${what} fails, and no ${judge} fails it. Correct the ${judge} or the result, or leave the column out with the "skip" option.`;
}
