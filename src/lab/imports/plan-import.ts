import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { Caller } from "../../platform/actor.ts";
import { ApiError, invalidRequest, tooLarge } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { Upload } from "../../platform/http/multipart.ts";
import { RawJson, rawObject } from "../../platform/http/raw-json.ts";
import type { Services } from "../../platform/services.ts";
import type { Fault } from "../../rules/results/fault.ts";
import { replacedSchema } from "../../rules/results/figures/merge-assay.ts";
import { statusSchema, type Warning, warningSchema } from "../../rules/results/lab-data.ts";
import { testResultsSchema } from "../../rules/results/payload-schema.ts";
import { groupProblems } from "../../rules/spreadsheets/group-problems.ts";
import { noteFaults } from "../../rules/spreadsheets/note-faults.ts";
import type { FileSample } from "../../rules/spreadsheets/read-results.ts";
import type { Payload } from "../../rules/spreadsheets/read-sample.ts";
import { addNote, quote, type Report } from "../../rules/spreadsheets/report.ts";
import { type PendingResults, submitResults } from "../publishing/submit-results.ts";
import type { NewControl } from "../quality/check-control.ts";
import type { BatchRow } from "../quality/tables.ts";
import { etagOf } from "../samples/etag.ts";
import { resultsWereWithdrawn } from "../samples/publications.ts";
import { getRevision, resultsIn } from "../samples/revisions.ts";
import type { SampleRow } from "../samples/tables.ts";
import { planControls } from "./batch-controls.ts";
import { isEarlierRun, notInBatch, withDilution } from "./fit-to-batches.ts";
import { ID_FIELDS, type Match, matchSample } from "./match-sample.ts";
import type { ReaderAnswer } from "./reader-process.ts";

/** One request's submissions are one transaction, which holds the lab's lock. */
const MAX_SUBMITTED = 500;

export const importedSampleSchema = z
  .object({
    named: z.string().describe("What the file calls it"),
    row: z.int().optional().describe("Its first row in the file"),
    sample_id: z.string(),
    name: z.string().nullable(),
    matched_by: z.enum(ID_FIELDS),
    etag: z.string().describe("The sample's before the import, for `If-Match`"),
    test_results: testResultsSchema,
    merged: z.boolean().describe("False where the results start afresh, as a withdrawn sample's do"),
    revision: z.int().describe("The revision that submitting makes"),
    status: statusSchema.describe("The sample's verdict once merged"),
    status_reasons: z.array(z.string()),
    replaced: z.array(replacedSchema),
    warnings: z.array(warningSchema),
  })
  .meta({ id: "ImportedSample" });

type ImportedSample = z.infer<typeof importedSampleSchema>;

interface PlannedSubmission {
  prepared: PendingResults;
  etag: string;
  /** Warnings to store with the revision. */
  notes: Warning[];
  withdrawn: boolean;
}

export interface ImportPlan {
  samples: RawJson<ImportedSample>[];
  /** Empty for a preview, unless that is to show what becomes of a batch. */
  submissions: PlannedSubmission[];
  batchId: number | undefined;
  controls: NewControl[];
  /** Why controls were run again. */
  reason: string | undefined;
  report: Report;
  /** A hash of everything that the preview shows of its samples and controls. */
  digest: string;
}

interface PlanOptions {
  submit?: boolean | undefined;
  keep_withdrawn?: boolean | undefined;
  final_concentrations?: boolean | undefined;
  batch?: BatchRow | undefined;
  reason?: string | undefined;
  files: readonly Upload[];
  /** The time by which the caller must have an answer. */
  deadline: number;
}

/** Matches a file's samples with the lab's and judges each merge, storing nothing. */
export async function planImport(
  services: Services,
  caller: Caller,
  read: ReaderAnswer<"results">,
  options: PlanOptions,
): Promise<ImportPlan> {
  const { items, report } = read;
  const { batch, reason, deadline } = options;
  const submit = options.submit || batch !== undefined;
  const db = services.database.read;
  const finish = groupProblems(report);
  const matches: Awaited<ReturnType<typeof matchSample>>[] = [];
  let matched = 0;
  // Matching is fast and judging is slow, so a file with too many samples is refused before judging.
  for (const item of items) {
    await letOthersRun(deadline);
    const match = await matchSample(db, caller, (JSON.parse(item) as FileSample).ids);
    matches.push(match);
    if ("sample" in match && ++matched > MAX_SUBMITTED && submit) throw tooManySamples(items.length);
  }

  const planned = new Map<string, { view: RawJson<ImportedSample>; submission: ImportPlan["submissions"] }>();
  const namedAs = new Map<string, string>();
  for (const [at, match] of matches.entries()) {
    await letOthersRun(deadline);
    const inFile: FileSample = JSON.parse(items[at] as string);
    const [named = ""] = inFile.ids;
    const refuse = (cause: string) => addNote(report, "problems", inFile.place, cause, named);
    if ("problem" in match) {
      refuse(match.problem);
      continue;
    }
    const { sample } = match;
    const twin = namedAs.get(sample.id);
    if (twin !== undefined) {
      planned.delete(sample.id);
      refuse(
        `${quote(named)} and ${quote(twin)} are both the sample ${sample.id}. Give it one name, or skip one.`,
      );
      continue;
    }
    namedAs.set(sample.id, named);
    try {
      const judged = await judgeSample(services, caller, sample, inFile, options);
      if (typeof judged === "string") refuse(judged);
      else
        planned.set(sample.id, { view: viewOf(inFile, match, judged), submission: submit ? [judged] : [] });
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 400) throw error;
      if (error.details.errors) noteFaults(inFile, error.details.errors as Fault[], report);
      else refuse(error.message);
    }
  }
  const controls = batch ? await planControls(db, await services.catalog.current(), batch, read, reason) : [];
  finish();

  const samples = Array.from(planned.values(), ({ view }) => view);
  const digest = samples
    .reduce((hash, { text }) => hash.update(text), createHash("sha256").update(JSON.stringify(controls)))
    .digest("hex");
  return {
    samples,
    submissions: [...planned.values()].flatMap(({ submission }) => submission),
    batchId: batch?.id,
    controls,
    reason,
    report,
    digest,
  };
}

/** The sample's results, judged and ready to store, or why they cannot be taken. */
async function judgeSample(
  services: Services,
  caller: Caller,
  sample: SampleRow,
  inFile: FileSample,
  options: PlanOptions,
): Promise<PlannedSubmission | string> {
  const db = services.database.read;
  const { batch, files, keep_withdrawn } = options;
  const stray = batch && notInBatch(batch, sample, inFile);
  if (stray) return stray;
  const diluted = await withDilution(db, sample, inFile, options);
  const text = JSON.stringify(await keepingReportUnits(db, sample, diluted.payload));
  const withdrawn = await resultsWereWithdrawn(db, sample);
  const submission = { text, merge: true, keepWithdrawn: keep_withdrawn, batchId: batch?.id };
  const prepared = await submitResults(services, caller, sample.id, submission);
  const results = resultsIn(prepared.judgement);
  if (await isEarlierRun(db, sample, files, inFile, results)) {
    return `This file gave the results of ${sample.id} in another batch, so it is no rerun. Import the rerun's file, or skip it.`;
  }
  return { prepared, etag: etagOf(sample, "lab"), notes: diluted.warnings(results), withdrawn };
}

async function letOthersRun(deadline: number): Promise<void> {
  if (Date.now() > deadline)
    throw tooLarge("The file has too many samples to preview in time. Split it into smaller files.");
  await setImmediate();
}

function tooManySamples(count: number): ApiError {
  return invalidRequest(
    `One request submits at most ${MAX_SUBMITTED} samples, and the file has ${count}. Split it, or use \`assay results import\`.`,
  );
}

/** The unit of today's file must not change the unit and digits that the lab chose for the certificate. */
async function keepingReportUnits(db: Db, sample: SampleRow, payload: Payload): Promise<Payload> {
  if (sample.revision_count === 0) return payload;
  const earlier = fromJson(
    (await getRevision(db, sample, sample.revision_count, ["results"])).results,
  ).categories;
  const categories = Object.entries(payload.categories).map(([name, { info_fields, compounds }]) => {
    const report_units = earlier[name as keyof typeof earlier]?.info_fields.report_units;
    const kept = report_units && { report_units, digits: undefined };
    return [name, { info_fields: { ...info_fields, ...kept }, compounds }];
  });
  return { categories: Object.fromEntries(categories) };
}

function viewOf(
  inFile: FileSample,
  { sample, by }: Match,
  { prepared: { submission, judgement }, notes, withdrawn }: PlannedSubmission,
): RawJson<ImportedSample> {
  const merged = !withdrawn || submission.keepWithdrawn === true;
  return rawObject<ImportedSample>({
    named: inFile.ids[0] ?? "",
    row: inFile.place.row,
    sample_id: sample.id,
    name: fromJson(sample.fields).name ?? null,
    matched_by: by,
    etag: etagOf(sample, "lab"),
    test_results: new RawJson(submission.text),
    merged,
    revision: sample.revision_count + 1,
    status: judgement.status,
    status_reasons: resultsIn(judgement).status_reasons ?? [],
    replaced: judgement.replaced,
    warnings: [...judgement.warnings, ...notes],
  });
}
