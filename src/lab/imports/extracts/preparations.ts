// Whether a batch's worksheet has the preparations of an import, and what its figures keep of theirs.

import { wholeLab } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import { CONTROL_KINDS, controlId } from "../../../rules/qc/kinds.ts";
import { categoryOfTest, type NominalPreparation } from "../../../rules/qc/method.ts";
import type { Arrival } from "../../../rules/results/figures/batches.ts";
import type { Assays } from "../../../rules/results/figures/figure-set.ts";
import { union } from "../../../rules/results/figures/figure-set.ts";
import { restingOn } from "../../../rules/results/figures/readings.ts";
import { addTo } from "../../../rules/spreadsheets/add-to.ts";
import { VIAL_OR_PRODUCT } from "../../../rules/spreadsheets/figures/product-measure.ts";
import type { Sent } from "../../../rules/spreadsheets/payload.ts";
import type { FileSample } from "../../../rules/spreadsheets/read-results.ts";
import { isSameName } from "../../../rules/spreadsheets/spelling.ts";
import { asPreparation } from "../../../rules/worksheet/kinds.ts";
import { keyOf, type RowKey, subjectOf } from "../../../rules/worksheet/rows.ts";
import { assess } from "../../../rules/worksheet/sheet.ts";
import { batchName } from "../../quality/batch-rows.ts";
import type { BatchRow } from "../../quality/tables.ts";
import { cellsOf, extraDilutionOf } from "../../quality/worksheet-rows.ts";
import { getSampleRows } from "../../samples/sample-rows.ts";
import type { SampleRow } from "../../samples/tables.ts";
import { differs, readWorksheet, valuesOf, type Worksheet } from "../../worksheets/worksheet.ts";
import type { SharedRecords } from "../shared-records.ts";
import type { Diluted } from "./dilution.ts";
import { type Portion, portionsOf } from "./fit-to-batches.ts";

export interface Prepared {
  worksheet: Worksheet;
  /** The complete rows, by every name that a file may give their samples and controls, in lower case. */
  byName: ReadonlyMap<string, NominalPreparation>;
}

/** Undefined unless the batch's worksheet has a preparation. */
export async function preparedIn(db: Db, batch: BatchRow): Promise<Prepared | undefined> {
  const worksheet = await readWorksheet(db, batch);
  if (worksheet.sheet.kind !== "preparation" || worksheet.rows.size === 0) return undefined;
  const samples = worksheet.sampleIds.map(
    await getSampleRows(db, wholeLab(batch.lab_id), worksheet.sampleIds),
  );
  const byName = new Map<string, NominalPreparation>();
  for (const row of worksheet.rows.values()) {
    const [name, values] = [subjectOf(row), valuesOf(worksheet, row)];
    if (!assess(worksheet.sheet, values).keys) continue;
    const sample = samples.find(({ id }) => `${name} `.startsWith(`${id} `));
    const otherIds = [sample?.lims_id, sample?.regulator_sample_id].flatMap((id) => id || []);
    const kinds = CONTROL_KINDS.filter((kind) => isSameName(name, controlId(kind, batchName(batch))));
    for (const alias of [name, ...kinds, ...otherIds.map((id) => id + name.slice(sample?.id.length))])
      byName.set(alias.toLowerCase(), asPreparation(values));
  }
  return byName.size > 0 ? { worksheet, byName } : undefined;
}

/**
 * Why the batch's worksheet cannot serve results that are rather another batch's: another assay's, or a rerun's. It
 * does where they came from the same extract and run.
 */
export async function notOfWorksheet(
  shared: SharedRecords,
  batch: BatchRow,
  sample: SampleRow,
  { payload, preparation, vials, places }: FileSample,
  earlier: Assays,
): Promise<string | undefined> {
  const filesOf = (compounds: readonly Sent[] = []) =>
    compounds.flatMap(({ name }) => (vials[name] ? places[name]?.file : []));
  const ofBatch = categoryOfTest(batch.test_type_id);
  const run = new Set(filesOf(payload.categories[ofBatch]?.compounds));
  const hasRun = earlier[ofBatch]?.figures.some(({ origin }) => origin.batch_id === batch.id);
  for (const { category, batch: own, compounds } of await portionsOf(shared, sample, payload)) {
    const files = filesOf(compounds);
    if (!preparation || own?.id === batch.id || files.length === 0 || (category === ofBatch && !hasRun))
      continue;
    const cells = own ? cellsOf(await shared.worksheetOf(own), sample.id) : {};
    if (files.every((file) => run.has(file)) && extraDilutionOf(cells, preparation) === "1") continue;
    if (own && category === ofBatch)
      return `${sample.id} has results of batch ${batchName(batch)}, and has since been prepared another way for batch ${batchName(own)}. Import a rerun there. For the first run's file, use the "preparation" option.`;
    const remedy = own ? `into batch ${batchName(own)}` : 'with the "preparation" option';
    return `The worksheet of batch ${batchName(batch)} is not that of the ${CATEGORIES[category].title} of ${sample.id}. Import those by themselves, ${remedy}.`;
  }
  return undefined;
}

/** Why a plain table's figures cannot be taken as the product's, if a batch that they go into has weighed the sample. */
export async function mayBeUnprepared(
  shared: SharedRecords,
  sample: SampleRow,
  { unclear }: FileSample,
  portions: readonly Portion[],
): Promise<string | undefined> {
  for (const { batch, compounds } of portions) {
    const isWeighed = batch && cellsOf(await shared.worksheetOf(batch), sample.id).mass_g;
    if (isWeighed && compounds.some(({ name }) => unclear.includes(name))) return VIAL_OR_PRODUCT;
  }
  return undefined;
}

/** Has each of the file's prepared figures keep what it was worked out from. A string says why they cannot. */
export function originsOf(
  sample: SampleRow,
  { preparation, vials, places }: FileSample,
  portions: readonly Portion[],
  diluted: readonly Diluted[],
  prepared: Prepared | undefined,
): NonNullable<Arrival["origins"]> | string {
  if (!preparation) return {};
  const values = { ...asPreparation(preparation) };
  const cells = prepared?.worksheet.rows.get(keyOf(rowOf(sample)))?.cells ?? {};
  if (prepared && differs(valuesOf(prepared.worksheet, rowOf(sample)), values))
    return `The file's name for ${sample.id} is also that of another row of the worksheet. Use the sample's own id.`;
  if (cells.dilution?.replacedBy === "second_dilution")
    return `${sample.id} has been run at several dilutions, and the worksheet shows only the last. Give this run's with the "preparation" option.`;
  const typists = Object.values(cells).map(({ by }) => by);
  // The assays of one file came from one extract, so a correction in any of their worksheets holds for all.
  const batchesIn = new Map<string | undefined, number[]>();
  for (const { batch, compounds } of portions)
    for (const file of union(compounds.flatMap(({ name }) => (vials[name] ? places[name]?.file : []))))
      if (batch) addTo(batchesIn, file, batch.id);
  const origins = diluted.flatMap(({ category, sent: { name }, nominal }) => {
    const [vial, worksheets] = [vials[name], batchesIn.get(places[name]?.file)];
    const readings = { values, typists, worksheets, vial, nominal: nominal && { ...nominal } };
    return vial ? [[`${category}.${name}`, restingOn(readings)]] : [];
  });
  return Object.fromEntries(origins);
}

export function rowOf({ id }: SampleRow): RowKey {
  return { sample_id: id, control: null, compound: null };
}
