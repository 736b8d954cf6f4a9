import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import type { BatchStanding, QualityFacts } from "../../rules/checks/facts.ts";
import { qcNotPassed } from "../../rules/checks/quality.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import { levelsOf } from "../../rules/results/judging/replicates.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { labSettings } from "../accounts/profile.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { today } from "../samples/details/dates.ts";
import { publishedRevision } from "../samples/publications.ts";
import { draftFiles } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { batchesOf, batchName, methodOf, readingsOf, unauthorizedIn, unbracketedOf } from "./batch-rows.ts";
import { type BatchBehind, batchesBehindReplicate, batchesBehindResults } from "./batches-behind.ts";
import { lacking } from "./coverage.ts";
import { unbatchedAssays } from "./membership.ts";
import { unscaledResults } from "./unscaled.ts";
import { outOfDate } from "./used-equipment.ts";

/** What the checks need to know of QC. It costs no query for a sample in no batch. */
export async function qualityFacts(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  results: Results | null,
  behind: readonly BatchBehind[],
  catalog: Catalog,
): Promise<QualityFacts> {
  return {
    batches: standingsOf(catalog, lab, sample.id, behind),
    unbatched: labSettings(lab).require_batches ? await unbatched(db, sample, results, behind) : [],
    unscaled: await unscaledResults(db, sample, results, behind),
    awaitedReplicates: await awaitedReplicates(db, catalog, lab, sample, results),
    awaitedBatches: await awaitedBatches(db, sample, results, behind),
  };
}

/** The batches that these results came from, which can fail or be invalidated after they were published. */
export async function batchStandings(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  results: Results | null,
): Promise<BatchStanding[]> {
  const behind = await batchesBehindResults(db, sample, results);
  return behind.length === 0 ? [] : standingsOf(await readCatalog(db, lab.id), lab, sample.id, behind);
}

function standingsOf(
  catalog: Catalog,
  lab: LabRow,
  sampleId: string,
  behind: readonly BatchBehind[],
): BatchStanding[] {
  return behind.map(({ batch, compounds }) => {
    const { missing, qualified } = fromJson(batch.evaluation);
    const uncovered = [...lacking(batch, compounds, catalog)].filter(([name]) => !qualified.includes(name));
    const own = unbracketedOf(batch).find(({ sample_id, accepted }) => sample_id === sampleId && !accepted);
    const isUnbracketed = compounds.length === 0 || compounds.some((name) => own?.compounds.includes(name));
    return {
      name: batchName(batch),
      category: categoryOfTest(batch.test_type_id),
      status: batch.status,
      hasResults: compounds.length > 0,
      missing,
      uncovered: uncovered.map(([name, kinds]) => ({
        compound: catalog.find(name)?.displayName ?? name,
        kinds,
      })),
      outOfDate: outOfDate(batch, today({ lab })),
      unbracketed: own && isUnbracketed ? own.fault : null,
      unauthorized: unauthorizedIn(batch, today({ lab })),
    };
  });
}

/** Results that are published already, and those of a subcontractor, need no batch of the lab's. */
async function unbatched(
  db: Db,
  sample: SampleRow,
  results: Results | null,
  behind: readonly BatchBehind[],
): Promise<QualityFacts["unbatched"]> {
  const entered = await unbatchedAssays(db, sample, (await publishedRevision(db, sample)) ?? 0);
  const assays = assaysIn(results).filter(([, { compounds }]) => compounds.length > 0);
  const loose = assays
    .filter(([name, assay]) => !assay.info_fields.subcontractor && entered.includes(name))
    .map(([name]) => name);
  if (!draftFiles(sample).some(({ kind }) => kind === "coa")) return loose;

  // An uploaded certificate counts as covering every ordered test.
  const known = new Set([
    ...assays.map(([name]) => name),
    ...behind.map(({ batch }) => categoryOfTest(batch.test_type_id)),
  ]);
  const unknown = fromJson(sample.test_type_ids)
    .map(categoryOfTest)
    .filter((name) => !known.has(name));
  return known.size + unknown.length === 0 ? [null] : [...loose, ...unknown];
}

/** A replicate's figures go into this sample's verdict, so they count only once their own batch releases them. */
async function awaitedReplicates(
  db: Db,
  catalog: Catalog,
  lab: LabRow,
  { replicates }: SampleRow,
  results: Results | null,
): Promise<string[]> {
  const compared =
    replicates && results ? Object.keys(levelsOf(results.categories, results.sample_counts)) : [];
  if (!replicates || compared.length === 0) return [];
  const awaited: string[] = [];
  for (const { id, levels } of fromJson(replicates).filter(({ isOut }) => !isOut)) {
    const batches = standingsOf(catalog, lab, id, await batchesBehindReplicate(db, lab.id, id, results));
    if (!compared.some((name) => name in levels) || qcNotPassed({ batches }).length > 0) awaited.push(id);
  }
  return awaited;
}

/** Controls are often recorded before results, so a batch is awaited whatever its QC says. */
async function awaitedBatches(
  db: Db,
  sample: SampleRow,
  results: Results | null,
  behind: readonly BatchBehind[],
): Promise<QualityFacts["awaitedBatches"]> {
  if (sample.draft_revision === null || fromJson(sample.batches).length === behind.length) return [];
  const joined = await batchesOf(db, sample);
  const awaited = [];
  for (const [at, batch] of joined.entries()) {
    const category = categoryOfTest(batch.test_type_id);
    if (batch.status === "invalidated" || !results?.categories[category]) continue;
    const since = joined
      .slice(at)
      .flatMap(({ id, test_type_id }) => (test_type_id === batch.test_type_id ? id : []));
    const later = behind.filter((each) => since.includes(each.batch.id));
    if (later[0]?.batch.id === batch.id) continue;
    // A later batch takes its place, unless the two share the assay's compounds between them.
    const own = (await methodOf(db, batch)).analytes.map(({ name }) => name);
    const isReplaced = later.some(
      ({ compounds }) =>
        own.length === 0 || compounds.length === 0 || compounds.some((name) => own.includes(name)),
    );
    const readings = (await readingsOf(db, batch, [sample.id])).get(sample.id) ?? [];
    if (!isReplaced && readings.length === 0) awaited.push({ name: batchName(batch), category });
  }
  return awaited;
}
