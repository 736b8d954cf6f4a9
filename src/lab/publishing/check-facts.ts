import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { openChecks } from "../../rules/checks/checks.ts";
import type { CheckFacts } from "../../rules/checks/facts.ts";
import { dayIn } from "../../rules/dates.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import { withdrawnSince } from "../../rules/results/figures/withdrawn.ts";
import type { Results, Warning } from "../../rules/results/lab-data.ts";
import { PASSED } from "../../rules/results/statuses.ts";
import { labProfile, labSettings } from "../accounts/profile.ts";
import { type BatchBehind, batchesBehind } from "../quality/batches-behind.ts";
import { qualityFacts } from "../quality/quality-facts.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { readFigures } from "../samples/figures.ts";
import { publishedRevision } from "../samples/publications.ts";
import { findSampleRow, hasDraft } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { verdictInputs } from "../samples/verdict-inputs.ts";
import { approvalsOf } from "../submissions/approvals.ts";
import { rulesHaveChanged } from "../submissions/context.ts";
import { judgeAgain, resultsToIssue } from "../submissions/judge-again.ts";
import { liftsBehind } from "./lifts.ts";
import { staleUpload } from "./uploaded-coa.ts";

/** What a publication of the sample would hold. */
export interface Issue {
  /** Null where only files would be published. */
  results: Results | null;
  warnings: Warning[];
  behind: BatchBehind[];
  /** A timestamp. */
  date: string;
}

/** What would be published now, with its open checks. It stores nothing. */
export async function checkSample(db: Db, lab: LabRow, sample: SampleRow, date: string | null) {
  const now = new Date().toISOString();
  const { results = null, warnings = [], differs = false } = (await resultsToIssue(db, lab, sample)) ?? {};
  if (sample.published_version === null && !hasDraft(sample)) return { results, differs, checks: [] };
  const issue = { results, warnings, behind: await batchesBehind(db, sample, results), date: date ?? now };
  return { results, differs, checks: openChecks(await checkFacts(db, lab, sample, issue, now)) };
}

/** Gathers what the table of checks needs. A fact costs a query only in a lab that uses its feature. */
export async function checkFacts(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  { results, warnings, behind, date }: Issue,
  now: string,
): Promise<CheckFacts> {
  const { time_zone, regulator } = labProfile(lab);
  const { orderedCategories, receivedOn } = verdictInputs(sample);
  const catalog = await readCatalog(db, lab.id);
  return {
    today: dayIn(time_zone, now),
    issuedOn: dayIn(time_zone, date),
    regulator,
    fields: { ...fromJson(sample.fields), date_received: receivedOn },
    orderedCategories,
    removedTests: fromJson(sample.removed_tests),
    withdrawn: await withdrawnFrom(db, sample, results),
    results,
    warnings,
    byTodaysRules:
      results && rulesHaveChanged(lab, sample) ? await judgeAgain(db, lab, sample, "todays") : null,
    ...(await qualityFacts(db, lab, sample, results, behind, catalog)),
    lifts: results ? await liftsBehind(db, lab, sample, results) : [],
    staleUpload: await staleUpload(db, lab, sample, results),
    catalog,
    unknownRetest: await unknownRetest(db, lab, results),
    unapproved: labSettings(lab).require_approval ? unapproved(sample, results) : [],
  };
}

async function withdrawnFrom(
  db: Db,
  sample: SampleRow,
  results: Results | null,
): Promise<CheckFacts["withdrawn"]> {
  if (sample.publication_count === 0 || sample.draft_revision === null) return [];
  const draft = await readFigures(db, sample, sample.draft_revision);
  const withdrawn = withdrawnSince(draft, (await publishedRevision(db, sample)) ?? 0);
  // The lab has answered for a whole assay's absence once it has passed the sample without it.
  return withdrawn.filter(
    ({ category }) => results?.categories[category] || sample.published_status !== PASSED,
  );
}

async function unknownRetest(db: Db, lab: LabRow, results: Results | null): Promise<string | null> {
  const named = results?.categories.general?.info_fields.retest_sample_id;
  if (named === undefined) return null;
  const id = String(named).trim();
  return (await findSampleRow(db, wholeLab(lab.id), id)) ? null : id;
}

function unapproved(sample: SampleRow, results: Results | null): CheckFacts["unapproved"] {
  const approved = approvalsOf(sample, results).map(({ category }) => category);
  return assaysIn(results).flatMap(([category]) => (approved.includes(category) ? [] : category));
}
