import { isDeepStrictEqual } from "node:util";
import { ApiError } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { ASSAY_CATEGORIES } from "../../rules/catalog/category-names.ts";
import { assaysIn, rowsIn, severityOf, verdictOf } from "../../rules/results/assays.ts";
import { changedVerdicts, sameFigures } from "../../rules/results/compare.ts";
import { NO_FIGURES, union } from "../../rules/results/figures/figure-set.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { listed } from "../../rules/results/remarks.ts";
import { PASSED } from "../../rules/results/statuses.ts";
import { batchName, hasFallen } from "../quality/batch-rows.ts";
import { batchesBehindResults, batchesPublished } from "../quality/batches-behind.ts";
import { qualifierOf } from "../quality/stamps.ts";
import { getPublication } from "../samples/publications.ts";
import { formerLots, publishedReplicates } from "../samples/replicates.ts";
import type { ReissueCause } from "../samples/review-schemas.ts";
import { getRevision, readResults } from "../samples/revisions.ts";
import { readSnapshot, type Snapshot } from "../samples/snapshot.ts";
import type { SampleRow, VerdictInputs } from "../samples/tables.ts";
import { JUDGING_EDITION, verdictInputs } from "../samples/verdict-inputs.ts";
import { judgeAgain, warnsOfThc } from "../submissions/judge-again.ts";
import { type Description, describeSample, saysTheSame } from "./freeze.ts";

export function suspends({ code }: ReissueCause): boolean {
  return code === "qc_fallen" || code === "no_longer_passes";
}

/** Why the published version no longer stands, by the records as they are now. Empty while it stands. */
export async function causesOfReissue(db: Db, lab: LabRow, sample: SampleRow): Promise<ReissueCause[]> {
  if (sample.published_version === null || sample.former_id !== null) return [];
  const columns = ["snapshot", "revision", "coa", "let_stand_reason"] as const;
  const { revision, coa, let_stand_reason, ...published } = await getPublication(
    db,
    sample,
    sample.published_version,
    columns,
  );
  const snapshot = readSnapshot(published.snapshot);
  const batches = await batchesPublished(db, sample);
  const causes = batches.filter(hasFallen).map((batch): ReissueCause => {
    const fate = batch.status === "invalidated" ? "was invalidated" : "has failed its QC";
    return { code: "qc_fallen", message: `It rests on batch ${batchName(batch)}, which ${fate}.` };
  });
  if (revision !== null) causes.push(...(await causesInResults(db, lab, sample, revision, snapshot)));
  if (revision !== null && batches.some(({ status }) => status === "accepted"))
    causes.push(...(await unstatedAcceptances(db, sample, revision, snapshot, coa === "generated")));
  const fields = fromJson(sample.fields);
  if (
    snapshot.custom_fields?.some(({ field, value }) => fields[field] !== value) ||
    !saysTheSame(printedOf(snapshot), printedOf(await describeSample(db, lab, sample)))
  )
    causes.push({ code: "outdated", message: "A detail that it prints has changed." });
  return causes.filter(({ code }) => code !== "new_rules" || let_stand_reason === null);
}

/** The batches that were accepted after the version had vouched for their QC, or had shown a result unqualified. */
async function unstatedAcceptances(
  db: Db,
  sample: SampleRow,
  revision: number,
  { accepted_batches = [], qc }: Snapshot,
  isGenerated: boolean,
): Promise<ReissueCause[]> {
  const issued = await readResults(db, sample, revision);
  const attests = isGenerated && issued.report_formats?.some(({ statement }) => statement);
  return (await batchesBehindResults(db, sample, issued)).flatMap(({ batch }): ReissueCause | [] => {
    if (batch.status !== "accepted" || !batch.acceptance) return [];
    const [name, { reason }] = [batchName(batch), fromJson(batch.acceptance)];
    const qualifier = qualifierOf(batch, sample.id);
    const rows = assaysIn(issued).flatMap(([, { compounds }]) => compounds);
    const isUnstated =
      (attests && !accepted_batches.some((stated) => stated.name === name)) ||
      (isGenerated && qc.some((page) => page.name === name && page.accepted_because !== reason)) ||
      rows.some(
        (row) =>
          row.batch_id === batch.id &&
          qualifier?.compounds.includes(row.name) &&
          !row.qualifiers?.includes(qualifier.text),
      );
    const message = `It does not say that batch ${name} was accepted in spite of its QC.`;
    return isUnstated ? { code: "outdated", message, keepsHeld: true } : [];
  });
}

async function causesInResults(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  revision: number,
  snapshot: Snapshot,
): Promise<ReissueCause[]> {
  const stored = await getRevision(db, sample, revision, ["results", "judged_by"]);
  const { inputs = {}, edition } = stored.judged_by ? fromJson(stored.judged_by) : {};
  const now = verdictInputs(sample);
  // A replicate's draft must not show through to the client, so only published ones can suspend.
  const replicates = await publishedReplicates(db, sample);
  // A version that was issued after a replicate was dropped has been through `verdict_lifted`.
  const lotsSince = formerLots(sample).filter(({ version }) => version === sample.published_version);
  const isAlone = replicates.length === 0 && lotsSince.length === 0;
  if (edition === JUDGING_EDITION && isDeepStrictEqual(inputs, now) && isAlone) return [];
  const issued = fromJson(stored.results);
  const judge = (asIf?: Partial<VerdictInputs>) =>
    judgeAgain(db, lab, sample, asIf ? "as_issued" : "as_judged", { revision, asIf }).catch(
      (error: unknown) => {
        if (error instanceof ApiError) return error;
        throw error;
      },
    );

  // Today's Assay may judge the same figures otherwise, and that must not be blamed on an edit.
  const unedited =
    edition === JUDGING_EDITION
      ? { results: issued, warnings: [] }
      : await judge({ ...inputsShownBy(snapshot, issued), ...inputs });
  if (unedited instanceof ApiError)
    return issued.status === PASSED ? [{ code: "new_rules", message: unedited.message }] : [];
  const causes: ReissueCause[] = [];
  const lost =
    issued.status === PASSED && (unedited.results.status_reasons?.join(" ") ?? warnsOfThc(unedited.warnings));
  if (lost) causes.push({ code: "new_rules", message: `It would no longer pass. ${lost}` });

  const edited = await judge({ replicates });
  const after = edited instanceof ApiError ? null : edited.results;
  const fallen = after ? noLongerPassing(unedited.results, after) : ["its results"];
  if (fallen.length > 0) {
    const others = union(
      after?.replicates?.flatMap((row) => (row.status === PASSED ? [] : row.sample_ids)) ?? [],
    );
    const counted =
      others.length > 0
        ? ` The published results of ${listed(others)} count, even if withdrawn or unlinked since.`
        : "";
    const message = `By the sample as it is now, ${listed(fallen)} would no longer pass.${counted}`;
    return [...causes, { code: "no_longer_passes", message, replicates }];
  }
  const reissued = await judge();
  // Beside a draft only verdicts count, since the draft's batch may fill in other details.
  const isSame =
    !(reissued instanceof ApiError) &&
    (sample.draft_revision === null
      ? sameFigures(unedited.results, reissued.results)
      : changedVerdicts(unedited.results, reissued.results).length === 0);
  if (!isSame)
    return [...causes, { code: "outdated", message: "A reissue would print other figures or verdicts." }];
  for (const lot of lotsSince) {
    const compared = await judge({ replicates: lot.replicates });
    if (compared instanceof ApiError || noLongerPassing(unedited.results, compared.results).length > 0) {
      const message = `It passes only because it is no longer compared with field replicate ${listed(lot.dropped)}.`;
      return [...causes, { code: "outdated", message }];
    }
  }
  return causes;
}

/** What passed and now fails or is undecided. */
function noLongerPassing(before: Results, after: Results): string[] {
  const rows = assaysIn(before).flatMap(([category, assay]) => {
    const now = new Map(rowsIn(after.categories[category] ?? assay).map((row) => [row.name, row]));
    return rowsIn(assay).filter(({ name, status }) => status === PASSED && severityOf(now.get(name)) > 0);
  });
  const disagreeing = (after.replicates ?? []).filter(({ category, status }) => {
    const assay = before.categories[category];
    return status !== PASSED && (before.status === PASSED || (assay && verdictOf(assay) === PASSED));
  });
  return union(
    rows.map((row) => row.display_name),
    disagreeing.map((row) => `the field replicates' ${row.display_name}`),
  );
}

/** Earlier releases recorded the inputs of the latest revision alone, but a version shows most of its own. */
function inputsShownBy({ sample, test_types }: Snapshot, results: Results): Partial<VerdictInputs> {
  return {
    sample: results.sample_counts ?? NO_FIGURES.counts,
    labelClaims: [],
    receivedOn: typeof sample.date_received === "string" ? sample.date_received : null,
    orderedCategories: ASSAY_CATEGORIES.filter((name) =>
      test_types.some(({ category }) => category === name),
    ),
    ...(!results.replicates && { replicates: [] }),
  };
}

/** What a certificate prints about the sample itself. A new logo or address does not make it outdated. */
function printedOf({ sample, test_types, photo }: Description): object {
  return { sample: { ...sample, due_date: null }, test_types, photo };
}
