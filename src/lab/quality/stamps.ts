import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { controlId, KINDS } from "../../rules/qc/kinds.ts";
import { categoryOfTest, type MethodDefinition } from "../../rules/qc/method.ts";
import type { BatchStamp } from "../../rules/results/batch-stamp.ts";
import type { Joined } from "../../rules/results/figures/batches.ts";
import { methods } from "../methods/analytical/methods.ts";
import type { SampleRow } from "../samples/tables.ts";
import { batchesOf, batchName, isStarted, methodOf, unbracketedOf } from "./batch-rows.ts";
import type { BatchRow } from "./tables.ts";

export interface BatchAndMethod {
  batch: BatchRow;
  method: MethodDefinition;
}

export async function joinedBatches(db: Db, sample: SampleRow, today: string): Promise<Joined[]> {
  return joinedBy(sample, await batchesAndMethods(db, sample), today);
}

export async function batchesAndMethods(db: Db, sample: SampleRow): Promise<BatchAndMethod[]> {
  const batches = await batchesOf(db, sample);
  const ofUnstarted = batches.flatMap((batch) => (isStarted(batch) ? [] : batch.method_id));
  const known = await methods.all(db, sample.lab_id, ofUnstarted);
  return Promise.all(batches.map(async (batch) => ({ batch, method: await methodOf(db, batch, known) })));
}

export function joinedBy({ id }: SampleRow, batches: readonly BatchAndMethod[], today: string): Joined[] {
  return batches.map(({ batch, method }) => ({
    stamp: stampOf(batch, method, id, today),
    category: categoryOfTest(batch.test_type_id),
  }));
}

export function qualifierOf(batch: BatchRow, sampleId: string): BatchStamp["qualifier"] {
  const { acceptance, evaluation } = batch;
  const own = unbracketedOf(batch).find(({ sample_id, accepted }) => accepted && sample_id === sampleId);
  const compounds = [...fromJson(evaluation).qualified, ...(own?.compounds ?? [])];
  if (!acceptance || compounds.length === 0) return null;
  return { text: `QC accepted: ${fromJson(acceptance).reason}`, compounds };
}

function stampOf(batch: BatchRow, definition: MethodDefinition, sampleId: string, today: string): BatchStamp {
  const { name: method, rules, analytes, units } = definition;
  const name = batchName(batch);
  const controlIds = rules.flatMap(({ kind }) => {
    const field = KINDS[kind].idField;
    return field ? [[field, controlId(kind, name)]] : [];
  });
  return {
    id: batch.id,
    name,
    defaults: { method, date_prepared: batch.date_prepared, date_tested: batch.date_tested ?? today },
    controlIds: Object.fromEntries(controlIds),
    ranges: new Map(analytes.map(({ name, ...range }) => [name, units && { ...range, units }])),
    uncertainties: new Map(
      analytes.flatMap(({ name, uncertainty_percent }) =>
        uncertainty_percent ? [[name, uncertainty_percent]] : [],
      ),
    ),
    qualifier: qualifierOf(batch, sampleId),
  };
}
