import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { type Check, openChecks } from "../../rules/checks/checks.ts";
import type { CheckFacts } from "../../rules/checks/facts.ts";
import { dayIn } from "../../rules/dates.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import type { Results, Warning } from "../../rules/results/lab-data.ts";
import { labProfile, labSettings } from "../accounts/profile.ts";
import { qualityFacts } from "../quality/quality-facts.ts";
import { findSampleRow, hasDraft } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { verdictInputs } from "../samples/verdict-inputs.ts";
import { approvalsOf } from "../submissions/approvals.ts";
import { rulesHaveChanged } from "../submissions/context.ts";
import { judgeAgain, resultsToIssue } from "../submissions/judge-again.ts";

/** What a publication of the sample would hold. */
export interface Issue {
  /** Null where only files would be published. */
  results: Results | null;
  warnings: Warning[];
  /** A timestamp. */
  date: string;
}

/** Runs the pre-publication checks on what would be published now. It stores nothing. */
export async function checkSample(db: Db, lab: LabRow, sample: SampleRow): Promise<Check[]> {
  if (sample.published_version === null && !hasDraft(sample)) return [];
  const now = new Date().toISOString();
  const { results = null, warnings = [] } = (await resultsToIssue(db, lab, sample)) ?? {};
  return checkIssue(db, lab, sample, { results, warnings, date: now }, now);
}

/** Gathers the facts and runs the table of checks. A fact costs a query only in a lab that uses its feature. */
export async function checkIssue(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  { results, warnings, date }: Issue,
  now: string,
): Promise<Check[]> {
  const { time_zone, regulator } = labProfile(lab);
  const { orderedCategories, receivedOn } = verdictInputs(sample);
  const facts: CheckFacts = {
    today: dayIn(time_zone, now),
    issuedOn: dayIn(time_zone, date),
    regulator,
    fields: { ...fromJson(sample.fields), date_received: receivedOn },
    orderedCategories,
    removedTests: fromJson(sample.removed_tests),
    results,
    warnings,
    byTodaysRules:
      results && rulesHaveChanged(lab, sample) ? (await judgeAgain(db, lab, sample, "todays")).results : null,
    ...(await qualityFacts(db, lab, sample, results)),
    unknownRetest: await unknownRetest(db, lab, results),
    unapproved: labSettings(lab).require_approval ? unapproved(sample, results) : [],
  };
  return openChecks(facts);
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
