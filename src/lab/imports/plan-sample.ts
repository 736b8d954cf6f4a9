import { z } from "zod";
import type { Caller } from "../../platform/actor.ts";
import { fromJson } from "../../platform/database/json.ts";
import { RawJson, type WithRaw } from "../../platform/http/raw-json.ts";
import type { Upload } from "../../platform/http/request/multipart.ts";
import type { Services } from "../../platform/services.ts";
import type { CategoryName } from "../../rules/catalog/category-names.ts";
import { type Assays, NO_FIGURES } from "../../rules/results/figures/figure-set.ts";
import { replacedSchema } from "../../rules/results/figures/replaced-schema.ts";
import { restoreWithdrawn } from "../../rules/results/figures/withdrawn.ts";
import { statusSchema, type Warning, warningSchema } from "../../rules/results/lab-data.ts";
import { testResultsSchema } from "../../rules/results/reading/payload-schema.ts";
import { formatOf } from "../../rules/results/report-format.ts";
import type { ReportFormat } from "../../rules/results/report-format-schema.ts";
import { withSharedDilution } from "../../rules/spreadsheets/figures/dilutions.ts";
import type { Payload } from "../../rules/spreadsheets/payload.ts";
import type { FileSample } from "../../rules/spreadsheets/read-results.ts";
import type { Place } from "../../rules/spreadsheets/report.ts";
import { disputedFailure } from "../../rules/spreadsheets/stated-failures.ts";
import { preparationSchema } from "../methods/analytical/schemas.ts";
import { type PendingResults, submitResults } from "../publishing/submit-results.ts";
import { isBatched } from "../quality/batch-rows.ts";
import type { BatchRow } from "../quality/tables.ts";
import { etagOf } from "../samples/etag.ts";
import { readFigures } from "../samples/figures.ts";
import { resultsWereWithdrawn } from "../samples/publications.ts";
import { resultsIn } from "../samples/revision-text.ts";
import type { SampleRow } from "../samples/tables.ts";
import { type Diluted, withDilution } from "./extracts/dilution.ts";
import { dilutionDoubt, dilutionWarnings } from "./extracts/dilution-doubts.ts";
import { type FileRow, fileRowsOf } from "./extracts/file-rows.ts";
import {
  type FileFigure,
  figuresFrom,
  filesOf,
  isEarlierRun,
  notInBatch,
  portionsOf,
} from "./extracts/fit-to-batches.ts";
import { mayBeUnprepared, notOfWorksheet, originsOf, type Prepared } from "./extracts/preparations.ts";
import type { Trial } from "./extracts/trial.ts";
import { withoutWeaker } from "./extracts/weaker-results.ts";
import { ID_FIELDS, type Match } from "./match-sample.ts";
import type { SharedRecords } from "./shared-records.ts";

export const importedSampleSchema = z
  .object({
    named: z.string().describe("What the file calls it"),
    files: z.array(z.string()).describe("Those that its results are in"),
    row: z.int().optional().describe("Its first row in the file"),
    sample_id: z.string(),
    name: z.string().nullable(),
    matched_by: z.enum(ID_FIELDS),
    etag: z.string().describe("The sample's before the import, for `If-Match`"),
    test_results: testResultsSchema,
    preparation: preparationSchema.optional().describe("What its figures were worked out with"),
    merged: z.boolean().describe("False where the results start afresh, as a withdrawn sample's do"),
    revision: z.int().describe("The draft's revision after the import"),
    status: statusSchema.describe("The sample's verdict after the import"),
    status_reasons: z.array(z.string()),
    replaced: z.array(replacedSchema),
    warnings: z.array(warningSchema),
  })
  .meta({ id: "ImportedSample" });

export type ImportedSample = z.infer<typeof importedSampleSchema>;

export interface PlannedSample {
  id: string;
  named: string;
  place: Place;
  /** As it was judged by itself, before its replicates and its batch have had their say. */
  view: WithRaw<ImportedSample> & Pick<ImportedSample, "etag" | "warnings">;
  /** Warnings to store with the revision, besides those of judging. */
  notes: Warning[];
  /** Empty where they have no bearing on a batch or a control. */
  figures: FileFigure[];
  /** For worksheets, from the preparation file. */
  rows: FileRow[];
  /** Left out of a preview that has no need to store it. */
  pending: PendingResults | undefined;
}

export interface SampleOptions {
  batch?: BatchRow | undefined;
  nominal_dilution?: string | undefined;
  submit?: boolean | undefined;
  keep_withdrawn?: boolean | undefined;
  /** The batch's worksheet, unless a file brings the preparations. */
  prepared?: Prepared | undefined;
  files: readonly Upload[];
}

/** Replicates and batches can change a sample's outcome as the import is settled, so its preview takes a dry run. */
export function mustBeStored(sample: SampleRow, { submit }: SampleOptions): boolean {
  return submit === true || sample.replicates !== null || isBatched(sample);
}

/** The sample's results, judged and ready to store, or why they cannot be taken. */
export async function planSample(
  services: Services,
  caller: Caller,
  { sample, by }: Match,
  inFile: FileSample,
  options: SampleOptions & { hasControls: boolean; shared: SharedRecords },
): Promise<PlannedSample | string> {
  const db = services.database.read;
  const { batch, files, keep_withdrawn, prepared, shared } = options;
  const merged = keep_withdrawn === true || !(await resultsWereWithdrawn(db, sample));
  const stored =
    sample.revision_count > 0 ? await readFigures(db, sample, sample.revision_count) : NO_FIGURES;
  const withWithdrawn = restoreWithdrawn(stored).assays;
  const earlier = keep_withdrawn ? withWithdrawn : merged ? stored.assays : {};
  const portions = await portionsOf(shared, sample, inFile.payload, batch);
  const misfit =
    (batch && (await notInBatch(shared, batch, sample, inFile))) ??
    (batch && prepared && (await notOfWorksheet(shared, batch, sample, inFile, withWithdrawn))) ??
    (await mayBeUnprepared(shared, sample, inFile, portions));
  if (misfit) return misfit;
  const filled = prepared ? undefined : await fileRowsOf(shared, sample, inFile, portions, withWithdrawn);
  if (typeof filled === "string") return filled;
  const diluted = await withDilution(shared, sample, inFile, portions, earlier, options.nominal_dilution);
  const origins = originsOf(sample, inFile, portions, diluted, prepared);
  if (typeof origins === "string") return origins;

  const formats = await shared.formatsOf(sample);
  const textOf = (results: readonly Diluted[]) =>
    JSON.stringify(payloadOf(inFile.payload, results, earlier, formats));
  const merge = { merge: true, keepWithdrawn: keep_withdrawn, batchId: batch?.id, origins };
  const submit = (text: string) =>
    submitResults(services, caller, sample.id, { text, ...merge }, { judging: shared.judging });
  const text = textOf(diluted);
  const pending = await submit(text);
  const { judgment } = pending;
  const results = resultsIn(judgment);
  const judge: Trial["judge"] = async (others) => resultsIn((await submit(textOf(others))).judgment);
  const trial = { inFile, diluted, results, judge };
  const rest = await withoutWeaker(trial, earlier, await shared.batchesOf(sample));
  if (rest) {
    if (Object.keys(rest.inFile.payload.categories).length === 0)
      return `${rest.warnings.map(({ message }) => message).join(" ")} Otherwise skip the sample.`;
    const planned = await planSample(services, caller, { sample, by }, rest.inFile, options);
    return typeof planned === "string"
      ? planned
      : { ...planned, notes: [...rest.warnings, ...planned.notes] };
  }
  const doubt = (await dilutionDoubt(trial)) ?? disputedFailure(inFile.failures, results);
  if (doubt) return doubt;
  const figures = options.hasControls || isBatched(sample) ? figuresFrom(inFile, results) : [];
  if (await isEarlierRun(db, sample, files, inFile, figures)) {
    return `This file gave the results of ${sample.id} in another batch, so it is no rerun. Import the rerun's file, or skip it.`;
  }
  const {
    ids: [named = ""],
    place,
  } = inFile;
  return {
    id: sample.id,
    named,
    place,
    view: {
      named,
      files: filesOf(inFile.places),
      row: place.row,
      sample_id: sample.id,
      name: fromJson(sample.fields).name ?? null,
      matched_by: by,
      etag: etagOf(sample, "lab"),
      test_results: new RawJson(text),
      preparation: inFile.preparation,
      merged,
      revision: sample.revision_count + 1,
      status: judgment.status,
      status_reasons: results.status_reasons ?? [],
      replaced: new RawJson(JSON.stringify(judgment.replaced)),
      warnings: judgment.warnings,
    },
    notes: [...dilutionWarnings(trial), ...(filled?.warnings ?? [])],
    rows: filled?.rows ?? [],
    figures,
    pending: mustBeStored(sample, options) ? pending : undefined,
  };
}

/** The unit of today's file must not change the unit and digits that the lab chose for the certificate. */
function payloadOf(
  read: Payload,
  results: readonly Diluted[],
  earlier: Assays,
  formats: readonly ReportFormat[],
): Payload {
  const categories = Object.entries(read.categories).map(([name, assay]) => {
    const own = results.flatMap(({ category, sent }) => (category === name ? sent : []));
    const { info_fields, compounds } = withSharedDilution({ ...assay, compounds: own });
    const [before, format] = [earlier[name as CategoryName], formatOf(name as CategoryName, formats)];
    const kept =
      before || format.report_units
        ? { report_units: before?.info.report_units, digits: undefined }
        : (format.digits !== undefined || format.digits_method) && { digits: undefined };
    return [name, { info_fields: { ...info_fields, ...kept }, compounds }];
  });
  return { categories: Object.fromEntries(categories) };
}
