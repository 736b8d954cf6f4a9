import type { CategoryName } from "../../../rules/catalog/category-names.ts";
import { TRACKER_FIELDS } from "../../../rules/catalog/tracker-fields.ts";
import type { Problem, ReportFacts } from "../../../rules/checks/facts.ts";
import { blockersAt } from "../../../rules/checks/table.ts";
import { trackersSaying } from "../../../rules/checks/trackers.ts";
import { distinctRows, verdictOf } from "../../../rules/results/assays.ts";
import type { CategoryResult, CompoundResult, Status } from "../../../rules/results/lab-data.ts";
import { flagValue } from "../../../rules/results/read-values.ts";
import { isByWeight } from "../../../rules/results/shown.ts";
import { COMPLETED, FAILED, PASSED } from "../../../rules/results/statuses.ts";
import { printsAsNumber } from "../../../rules/results/words.ts";
import { type Filed, isOverturned } from "../state-facts.ts";
import {
  type RegulatorReport,
  type ReportedResult,
  SAMPLE_IDS,
  type SampleId,
  type TrackerTest,
} from "./report-schema.ts";

type Facts = Omit<ReportFacts, "statesPass">;

export function regulatorReport(
  labName: string,
  { snapshot, revision }: Filed,
  facts: Facts,
): RegulatorReport {
  const blockers = blockersAt("report", { ...facts, statesPass: (problem) => statesPass(problem, facts) });
  const results = isOverturned(facts.reissueCauses) ? null : facts.results;
  const { sample, client } = snapshot;
  const categories = Object.entries(results?.categories ?? {}) as [CategoryName, CategoryResult][];
  const ids = Object.fromEntries(SAMPLE_IDS.map((id) => [id, textOf(sample[id])]));
  const tests = categories.flatMap(([, result]) => trackerTests(result, facts.regulator));
  for (const test of tests) {
    const isDoubted = blockers.some(
      ({ category }) => category && [category, "general"].includes(test.category),
    );
    if (test.status === PASSED && isDoubted) test.status = COMPLETED;
  }
  return {
    source: snapshot.version === null ? "draft" : "published",
    regulator: facts.regulator,
    lab: { name: labName, license_number: facts.license },
    client: { name: client.name, license_number: client.license_number },
    sample: {
      id: sample.id,
      order_id: sample.order_id,
      name: sample.name,
      ...(ids as Record<SampleId, string | null>),
    },
    revision,
    version: snapshot.version,
    date_published: snapshot.date_published,
    status: results?.status ?? null,
    status_reasons: results?.status_reasons ?? [],
    categories: categories.map(([category, result]) => ({
      category,
      status: verdictOf(result),
      date_tested: textOf(result.info_fields.date_tested),
    })),
    results: categories.flatMap(([name, result]) =>
      distinctRows(result).map((row) => reportedResult(name, row)),
    ),
    tests,
    blockers: blockers.map(({ code, message }) => ({ code, message })),
  };
}

/** The report of a failed sample still tells of the assays that passed. */
function statesPass({ category }: Problem, facts: Facts): boolean {
  const assay = category && facts.results?.categories[category];
  if (!assay || facts.results?.status !== FAILED || verdictOf(assay) === PASSED) return true;
  return trackersSaying(PASSED, facts).some((field) => [category, "general"].includes(field.category));
}

function reportedResult(category: CategoryName, row: CompoundResult): ReportedResult {
  const { dry_report, per_serving, per_container } = row;
  const report = dry_report ?? row.report;
  return {
    category,
    kind: "formula" in row ? "total" : "compound",
    name: row.name,
    display_name: row.display_name,
    units: report.units,
    ...(isByWeight(dry_report) && { basis: "dry" as const }),
    // The figure that is filed is the one that is printed, with any further digits that its limit calls for.
    value: printsAsNumber(report) ? report.text : report.value,
    text: report.text,
    finding: row.finding ?? null,
    lod: report.lod ?? null,
    loq: report.loq ?? null,
    limit: report.limit ?? null,
    limitrangelow: report.limitrangelow ?? null,
    limitrangehigh: report.limitrangehigh ?? null,
    ...(per_serving && { per_serving }),
    ...(per_container && { per_container }),
    status: row.status,
    verdict: verdictInWords(row),
    regulatornotes: row.regulatornotes ?? null,
  };
}

function verdictInWords({ status, undecided }: CompoundResult): ReportedResult["verdict"] {
  if (status === PASSED) return "pass";
  if (status === FAILED) return "fail";
  return undecided ? "undecided" : "no_limit";
}

/** One state's `tracker_*` fields, each read by its suffix and gathered under the test that it names. */
function trackerTests({ info_fields }: CategoryResult, regulator: string | null): TrackerTest[] {
  const tests = new Map<string, TrackerTest>();
  for (const [name, sent] of Object.entries(info_fields)) {
    const field = TRACKER_FIELDS.get(name);
    if (field?.state !== regulator) continue;
    const { test, category, suffix } = field;
    const empty = { test, category, status: null, value: null, bool: null, regulatornotes: null, fields: [] };
    const entry: TrackerTest = tests.get(test) ?? empty;
    if (suffix === "status") entry.status = Number(sent) as Status;
    else if (suffix === "bool") entry.bool = flagValue(sent) ?? null;
    else entry[suffix] = String(sent);
    entry.fields.push(name);
    tests.set(test, entry);
  }
  return [...tests.values()];
}

function textOf(value: string | number | boolean | null | undefined): string | null {
  return value === null || value === undefined ? null : String(value);
}
