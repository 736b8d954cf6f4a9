import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import type { StateFacts } from "../../rules/checks/facts.ts";
import { catalogAsJudged } from "../../rules/results/assays.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { labProfile } from "../accounts/profile.ts";
import { causesOfReissue } from "../publishing/standing.ts";
import { batchStandings } from "../quality/quality-facts.ts";
import { getRevision } from "../samples/revisions.ts";
import type { Snapshot } from "../samples/snapshot.ts";
import type { SampleRow } from "../samples/tables.ts";

/** A version, or a draft as it would be published. */
export interface Filed {
  snapshot: Pick<Snapshot, "client" | "sample" | "test_types" | "version" | "date_published">;
  revision: number | null;
}

/** Gathers what the table of checks needs for any road to a state. */
export async function stateFacts(
  { db, lab }: { db: Db; lab: LabRow },
  sample: SampleRow,
  { snapshot, revision = null }: Partial<Filed>,
  catalog: Catalog,
): Promise<StateFacts> {
  const { regulator, license_number } = labProfile(lab);
  const stored = revision === null ? null : await getRevision(db, sample, revision, ["results", "warnings"]);
  const results = stored && fromJson(stored.results);
  const purposes = [snapshot?.sample.purpose, fromJson(sample.fields).purpose];
  const version = snapshot?.version ?? null;
  return {
    regulator,
    license: license_number,
    tag: sample.regulator_sample_id,
    isCanceled: sample.order_status_id === CANCELED,
    isResearch: purposes.includes("r_and_d"),
    isProficiency: purposes.includes("proficiency"),
    version,
    reissueCauses: version === sample.published_version ? await reissueCauses(db, lab, sample) : [],
    orderedCategories: (results && snapshot?.test_types.map(({ category }) => category)) ?? [],
    results,
    warnings: stored ? fromJson(stored.warnings) : [],
    batches: await batchStandings(db, lab, sample, results),
    catalog: catalogAsJudged(catalog, results),
  };
}

/** A large lab's upgrade goes on in the background, and may not have reached this sample. */
export async function reissueCauses(db: Db, lab: LabRow, sample: SampleRow) {
  return sample.awaits_upgrade ? causesOfReissue(db, lab, sample) : fromJson(sample.reissue_causes);
}

/** Whether the version's verdicts are in question, and not only a detail that it prints. */
export function isOverturned(causes: StateFacts["reissueCauses"]): boolean {
  return causes.some(({ code }) => code !== "outdated");
}
