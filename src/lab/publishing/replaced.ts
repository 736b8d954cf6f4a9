import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { CategoryName } from "../../rules/catalog/category-names.ts";
import { rowsIn } from "../../rules/results/assays.ts";
import { changedVerdicts } from "../../rules/results/compare.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { assayWord, sampleWord } from "../../rules/results/shown.ts";
import { getPublication } from "../samples/publications.ts";
import { readSnapshot, type Snapshot } from "../samples/snapshot.ts";
import type { SampleRow } from "../samples/tables.ts";

/** What the words of a version's verdicts rest on. */
interface Printed extends Pick<Snapshot, "test_types" | "preliminary"> {
  results: Results | null;
}

interface EarlierVersion extends Printed, Pick<Snapshot, "reason" | "replaces"> {
  version: number;
  date_published: string;
  withdrawn: boolean;
}

export async function earlierVersion(db: Db, sample: SampleRow, version: number): Promise<EarlierVersion> {
  const columns = ["date_published", "withdrawn_at", "client_data", "snapshot"] as const;
  const { date_published, withdrawn_at, client_data, snapshot } = await getPublication(
    db,
    sample,
    version,
    columns,
  );
  const results = client_data && fromJson(client_data);
  return { ...readSnapshot(snapshot), version, date_published, withdrawn: withdrawn_at !== null, results };
}

/** Verdicts are compared with those that the client has had. Of a version that it never got, it learns none. */
export function describeReplaced(
  replaced: EarlierVersion,
  last: EarlierVersion,
  released: number | null,
  next: Printed,
): NonNullable<Snapshot["replaces"]> {
  const { version, date_published, withdrawn } = replaced;
  const changes = released === null ? [] : changedVerdicts(replaced.results, next.results);
  const reasons =
    released === null || last.withdrawn ? [] : [...(last.replaces?.unreleased?.reasons ?? []), last.reason];
  return {
    version,
    date_published,
    withdrawn,
    changed_verdicts: changes.map((change) => ({
      ...change,
      words: [wordFor(change, replaced), wordFor(change, next)],
    })),
    unreleased:
      released === last.version
        ? undefined
        : {
            from: (released ?? 0) + 1,
            to: last.version,
            reasons: [...new Set(reasons.flatMap((reason) => reason ?? []))],
          },
  };
}

/** What a certificate prints as the verdict of a sample, an assay or a row, where its status does not tell. */
function wordFor(
  { category, display_name }: { category: CategoryName | null; display_name: string | null },
  { results, ...version }: Printed,
): string | undefined {
  if (!results || category === "general") return undefined;
  if (category === null) return sampleWord(results, version);
  const assay = results.categories[category];
  if (!assay || display_name === null) return assay && assayWord(category, assay);
  return rowsIn(assay).some((row) => row.display_name === display_name && row.undecided)
    ? "Undecided"
    : undefined;
}
