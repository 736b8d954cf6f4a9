import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Upload } from "../../platform/http/request/multipart.ts";
import { CATEGORIES } from "../../rules/catalog/categories.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import type { Unit } from "../../rules/catalog/units.ts";
import { extraDilution } from "../../rules/qc/dilution.ts";
import { categoryOfTest, type NominalPreparation } from "../../rules/qc/method.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import type { Assays } from "../../rules/results/figures/figure-set.ts";
import type { CompoundResult, Results, Warning } from "../../rules/results/lab-data.ts";
import { PASSED } from "../../rules/results/statuses.ts";
import {
  askForNominal,
  type Dilutions,
  isUnbounded,
  scaleForDilution,
} from "../../rules/spreadsheets/figures/dilutions.ts";
import { hidingLimit } from "../../rules/spreadsheets/figures/unread-lod.ts";
import { tidy } from "../../rules/spreadsheets/files/sheet.ts";
import type { CategoryPayload, Payload } from "../../rules/spreadsheets/payload.ts";
import type { FileSample } from "../../rules/spreadsheets/read-results.ts";
import type { Vials } from "../../rules/spreadsheets/read-sample.ts";
import type { Place } from "../../rules/spreadsheets/report.ts";
import { isSameCell } from "../../rules/worksheet/cells.ts";
import { batchesOf, batchName, isBatched } from "../quality/batch-rows.ts";
import type { BatchRow, WorksheetRow } from "../quality/tables.ts";
import { cellsOf, extraDilutionOf } from "../quality/worksheet-rows.ts";
import { readResults } from "../samples/revisions.ts";
import { recordIdsOf } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import type { SharedRecords } from "./shared-records.ts";

export interface FileFigure extends Pick<CompoundResult, "name" | "value" | "finding"> {
  category: AssayCategory;
  /** The batch that it goes into. */
  batch_id: number | null;
  place: Place | undefined;
}

interface Dilution {
  payload: Payload;
  /** What the analyst must say before the judged results can be taken. */
  question(results: Results): string | undefined;
  /** The preparation that each assay's dilution was worked out against. */
  nominals: Partial<Record<AssayCategory, NominalPreparation>>;
  /** For the assays whose dilution could not be worked out, given the judged results. */
  warnings(results: Results): Warning[];
}

export interface DilutionOptions {
  batch?: BatchRow | undefined;
  nominal_dilution?: string | undefined;
}

/** Why the file's results for this sample cannot go into the batch, if they cannot. */
export function notInBatch(batch: BatchRow, sample: SampleRow, { payload }: FileSample): string | null {
  const isOfBatch = categoryOfTest(batch.test_type_id) in payload.categories;
  if (!isOfBatch || fromJson(batch.sample_ids).includes(sample.id)) return null;
  return `${sample.id} is not in batch ${batchName(batch)}. Add it to the batch, or skip it.`;
}

/** Why the batch's worksheet cannot serve the file's other assays. It does where they came from the same extract and run. */
export async function notOfWorksheet(
  db: Db,
  shared: SharedRecords,
  batch: BatchRow,
  sample: SampleRow,
  { payload: { categories }, preparation, vials, places }: FileSample,
): Promise<string | null> {
  const filesIn = (category: AssayCategory) =>
    (categories[category]?.compounds ?? []).flatMap(({ name }) => (vials[name] ? places[name]?.file : []));
  const ofBatch = categoryOfTest(batch.test_type_id);
  const run = new Set(filesIn(ofBatch));
  for (const category of Object.keys(categories) as AssayCategory[]) {
    const files = filesIn(category);
    if (!preparation || category === ofBatch || files.length === 0) continue;
    const own = lastBatchFor(await batchesOf(db, sample), category);
    const cells = own ? cellsOf(await shared.worksheetOf(own), sample.id) : {};
    if (files.every((file) => run.has(file)) && extraDilutionOf(cells, preparation) === "1") continue;
    const remedy = own ? `into batch ${batchName(own)}` : 'with the "preparation" option';
    return `The worksheet of batch ${batchName(batch)} is not that of the ${CATEGORIES[category].title} of ${sample.id}. Import those by themselves, ${remedy}.`;
  }
  return null;
}

function lastBatchFor(batches: readonly BatchRow[], category: AssayCategory): BatchRow | undefined {
  return batches.findLast(({ test_type_id }) => categoryOfTest(test_type_id) === category);
}

/** Gives each assay its `extra_dilution`, from the sample's preparation or the file's dilution against the nominal one. */
export async function withDilution(
  db: Db,
  shared: SharedRecords,
  sample: SampleRow,
  { payload, preparation, vials, unreadLods, isFinal, dilutions: inFile }: FileSample,
  earlier: Assays,
  { batch, nominal_dilution }: DilutionOptions,
): Promise<Dilution> {
  const isAllOfBatch =
    batch && Object.keys(payload.categories).every((name) => name === categoryOfTest(batch.test_type_id));
  const batches = [...(isAllOfBatch ? [] : await batchesOf(db, sample)), ...(batch ? [batch] : [])];
  const dilutions = { ...inFile };
  const categories = { ...payload.categories };
  const unknown: { category: AssayCategory; cause: string; unscaled: CategoryPayload["compounds"] }[] = [];
  const nominals: Dilution["nominals"] = {};
  for (const category of Object.keys(categories) as AssayCategory[]) {
    const read = categories[category] as CategoryPayload;
    const own = lastBatchFor(batches, category);
    const nominal = own && (await shared.methodOf(own)).preparation;
    const isPrepared = read.compounds.some(({ name }) => vials[name]);
    const isFromInstrument = isPrepared || isFinal || (!preparation && Object.keys(inFile).length > 0);
    if (nominal && preparation && isPrepared) {
      nominals[category] = nominal;
      categories[category] = withExtraDilution(read, vials, extraDilution(preparation, nominal));
      continue;
    }
    // A row that has given figures is of that run, and may not be of this one.
    const isUsed = earlier[category]?.figures.some(
      ({ origin }) => origin.readings && origin.batch_id === own?.id,
    );
    const atBench =
      own &&
      !isPrepared &&
      !isUsed &&
      dilutionInWorksheet(await shared.worksheetOf(own), sample, nominal, nominal_dilution);
    if (atBench) for (const { name } of read.compounds) dilutions[name] ??= atBench;
    else if (!isFromInstrument) continue;
    const { assay, unscaled } = scaleForDilution(read, dilutions, nominal?.dilution);
    categories[category] = assay;
    const cause = isPrepared
      ? "the sample is in no batch whose method has a nominal preparation"
      : "the file has no preparation";
    if (unscaled.length > 0 || !read.compounds.some(({ name }) => dilutions[name]))
      unknown.push({ category, cause, unscaled });
  }

  function question(results: Results): string | undefined {
    const [first] = unknown.flatMap(({ category, unscaled }) => {
      const { compounds = [], totals = [] } = results.categories[category] ?? {};
      const hasPass = [...compounds, ...totals].some(({ status }) => status === PASSED);
      // A preparation's dilution is usually the method's own, so it is asked about only where a Pass rests on it.
      return unscaled.filter((sent) =>
        isRangeFilledIn(category, sent, results)
          ? hasPass || !vials[sent.name]
          : hasPass && isUnbounded(sent),
      );
    });
    const dilution = first && dilutions[first.name];
    if (dilution) return askForNominal(dilution);
    return assaysIn(results).flatMap(([, { info_fields, compounds }]) =>
      compounds.flatMap(
        (row) => hidingLimit(row, info_fields.input_units as Unit, unreadLods[row.name]) ?? [],
      ),
    )[0];
  }

  const warnings = (results: Results) =>
    unknown
      .filter(
        ({ category, unscaled }) =>
          unscaled.some(isUnbounded) ||
          payload.categories[category]?.compounds.some((sent) => isRangeFilledIn(category, sent, results)),
      )
      .map(({ category, cause }) => ({
        code: "dilution_unknown",
        message: `The LODs and LOQs of ${CATEGORIES[category].title} were not scaled for dilution, since ${cause}. If it was diluted more than usual, set extra_dilution.`,
        error_category: category,
        error_field: "extra_dilution",
      }));
  return { payload: { ...payload, categories }, nominals, question, warnings };
}

/** A result that the preparation did not go into may be of another extract, so its LOD is never lowered. */
function withExtraDilution(assay: CategoryPayload, vials: Vials, extra_dilution: string): CategoryPayload {
  const compounds = assay.compounds.map((result) =>
    vials[result.name] || Number(extra_dilution) >= 1 ? result : { ...result, extra_dilution: "1" },
  );
  return { info_fields: { ...assay.info_fields, extra_dilution }, compounds };
}

/** Figures that come with their preparation applied still have the LODs of the extract that the worksheet describes. */
function dilutionInWorksheet(
  worksheet: readonly WorksheetRow[],
  { id }: SampleRow,
  nominal: NominalPreparation | null | undefined,
  usualFold: string | undefined,
): Dilutions[string] | undefined {
  const cells = cellsOf(worksheet, id);
  const fold = cells.dilution?.value;
  if (!fold) return undefined;
  if (!nominal) return isSameCell(fold, "1") ? undefined : { fold, nominal: usualFold, hasMultiplier: false };
  return { fold: extraDilutionOf(cells, nominal), nominal: "1", hasMultiplier: false };
}

/** The file's figures for a sample, as they stand in its judged results. */
export function figuresFrom({ payload, places }: FileSample, results: Results): FileFigure[] {
  return (Object.keys(payload.categories) as AssayCategory[]).flatMap((category) =>
    (payload.categories[category]?.compounds ?? []).map(({ name }) => {
      const { batch_id = null, value, finding } = rowOf(results, category, name) ?? {};
      return { category, name, batch_id, value, finding, place: places[name] };
    }),
  );
}

const selectImported = prepared((db, { labId, ids }: { labId: number; ids: string[] }) =>
  ofLab(db, labId)
    .selectFrom("revisions")
    .innerJoin("sources", "sources.id", "revisions.source_id")
    .select(["sample_id", "revision", "files"])
    .where("sample_id", "in", ids)
    .orderBy("sources.id"),
);

/** A file that gave a sample's results in one batch does not count as a rerun in another. */
export async function isEarlierRun(
  db: Db,
  sample: SampleRow,
  uploads: readonly Upload[],
  { places }: FileSample,
  figures: readonly FileFigure[],
): Promise<boolean> {
  const isFirst = sample.revision_count === 0 && sample.in_place_of === null;
  if (isFirst || !isBatched(sample)) return false;
  const revisions = await selectImported(db, { labId: sample.lab_id, ids: await recordIdsOf(db, sample) });
  for (const file of filesOf(places)) {
    // A file within a zip has no upload of its name.
    const named = uploads.filter(({ filename }) => tidy(filename) === file);
    const own = named.length > 0 ? named : uploads;
    const first = revisions.find(({ files }) => own.every(({ sha256 }) => files.includes(sha256)));
    if (!first) continue;
    const earlier = await readResults(db, { ...sample, id: first.sample_id }, first.revision);
    const hasMoved = figures.some(({ category, name, batch_id }) => {
      const then = rowOf(earlier, category, name)?.batch_id;
      return places[name]?.file === file && then !== undefined && then !== batch_id;
    });
    if (hasMoved) return true;
  }
  return false;
}

export function filesOf(places: FileSample["places"]): string[] {
  return [...new Set(Object.values(places).map(({ file }) => file))];
}

function isRangeFilledIn(
  category: AssayCategory,
  sent: CategoryPayload["compounds"][number],
  results: Results,
): boolean {
  const row = rowOf(results, category, sent.name);
  return (["lod", "loq", "max"] as const).some((key) => row?.[key] !== undefined && !(key in sent));
}

function rowOf(results: Results, category: AssayCategory, name: string) {
  return results.categories[category]?.compounds.find((row) => row.name === name);
}
