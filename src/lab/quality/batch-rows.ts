import type { Scope } from "../../platform/actor.ts";
import { type ApiError, invalidRequest, notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { etagFrom, requireMatch } from "../../platform/http/if-match.ts";
import type { Change } from "../../platform/writer/change.ts";
import { whyUnauthorized } from "../../rules/qc/analysts.ts";
import { areAccepted } from "../../rules/qc/evaluate-batch.ts";
import { releases } from "../../rules/qc/kinds.ts";
import type { MethodDefinition } from "../../rules/qc/method.ts";
import type { SampleReading } from "../../rules/qc/reading.ts";
import { methods } from "../methods/analytical/methods.ts";
import type { MethodRow } from "../methods/analytical/tables.ts";
import type { SampleRow } from "../samples/tables.ts";
import type { BatchRow, ControlRow } from "./tables.ts";

export function batchName({ id, name }: Pick<BatchRow, "id" | "name">): string {
  return name ?? String(id);
}

/** Whether the batch has QC or results, which fixes its samples and its method's version. */
export function isStarted(batch: BatchRow): boolean {
  return batch.method !== null;
}

export function isBatched(sample: SampleRow): boolean {
  return sample.batches !== "[]";
}

export function findBatch(db: Db, labId: number, id: number): Promise<BatchRow | undefined> {
  return ofLab(db, labId).selectFrom("batches").selectAll().where("id", "=", id).executeTakeFirst();
}

export async function getBatch(db: Db, { labId }: Pick<Scope, "labId">, id: number): Promise<BatchRow> {
  const batch = await findBatch(db, labId, id);
  if (!batch) throw notFound("batch");
  return batch;
}

export function batchEtag(batch: BatchRow): string {
  return etagFrom(batch.id, batch.last_modified, batch.evaluation);
}

/** Call this under the lab's lock, so that a reviewer accepts only the findings that they saw. */
export async function getUnchangedBatch(
  change: Change,
  id: number,
  ifMatch: string | undefined,
): Promise<BatchRow> {
  const batch = await getBatch(change.db, change, id);
  requireMatch(batchEtag(batch), ifMatch, "batch");
  return batch;
}

const selectBatches = prepared((db, { labId, ids }: { labId: number; ids: number[] }) =>
  ofLab(db, labId).selectFrom("batches").selectAll().where("id", "in", ids),
);

/** In the order that the sample joined them. A sample in no batch costs no query. */
export function batchesOf(db: Db, sample: SampleRow): Promise<BatchRow[]> {
  return inJoiningOrder(sample, (ids) => selectBatches(db, { labId: sample.lab_id, ids }));
}

export async function inJoiningOrder<Row extends BatchRow>(
  sample: SampleRow,
  read: (batchIds: number[]) => Promise<Row[]>,
): Promise<Row[]> {
  const ids = fromJson(sample.batches).map(({ id }) => id);
  if (ids.length === 0) return [];
  return (await read(ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

const updateBatch = prepared(
  (db, { lab_id, id, ...columns }: Partial<BatchRow> & Pick<BatchRow, "lab_id" | "id">) =>
    ofLab(db, lab_id).updateTable("batches").set(columns).where("id", "=", id),
);

export async function saveBatch(
  change: Change,
  batch: BatchRow,
  columns: Partial<BatchRow>,
): Promise<BatchRow> {
  const changed = { ...columns, last_modified: change.now };
  await updateBatch(change.db, { lab_id: batch.lab_id, id: batch.id, ...changed });
  return { ...batch, ...changed };
}

/** `known` spares a query for a batch that has not started, and so has no copy of its own. */
export async function methodOf(
  db: Db,
  batch: BatchRow,
  known: readonly MethodRow[] = [],
): Promise<MethodDefinition & { version: number }> {
  if (batch.method && batch.method_version)
    return { ...fromJson(batch.method), version: batch.method_version };
  const { definition, version } =
    known.find(({ id }) => id === batch.method_id) ?? (await methods.get(db, batch.lab_id, batch.method_id));
  return { ...fromJson(definition), version };
}

/** Oldest first. */
export function controlsOf(db: Db, batch: BatchRow): Promise<ControlRow[]> {
  return ofLab(db, batch.lab_id)
    .selectFrom("controls")
    .selectAll()
    .where("batch_id", "=", batch.id)
    .orderBy("id")
    .execute();
}

/** The results that these samples have from the batch, by sample id. */
export async function readingsOf(
  db: Db,
  batch: BatchRow,
  sampleIds: readonly string[],
): Promise<Map<string, SampleReading[]>> {
  if (sampleIds.length === 0) return new Map();
  const rows = await ofLab(db, batch.lab_id)
    .selectFrom("batch_samples")
    .select(["sample_id", "readings"])
    .where("batch_id", "=", batch.id)
    .where("sample_id", "in", sampleIds)
    .execute();
  return new Map(rows.map(({ sample_id, readings }) => [sample_id, fromJson(readings)]));
}

export function unbracketedOf({ evaluation }: BatchRow) {
  return fromJson(evaluation).unbracketed ?? [];
}

export function invalidBatchStatus(batch: BatchRow, remedy: string): ApiError {
  return invalidRequest(`Batch ${batchName(batch)} is ${batch.status}. ${remedy}`);
}

export function requireNotInvalidated(batch: BatchRow): void {
  if (batch.status === "invalidated") throw invalidBatchStatus(batch, "Rerun its samples in another batch.");
}

/** Whether its QC no longer bears out what was published on it. A control that is merely awaited does not count. */
export function hasFallen({ status, evaluation, acceptance }: BatchRow): boolean {
  if (status !== "open") return !releases(status);
  return !areAccepted(fromJson(evaluation).findings, acceptance && fromJson(acceptance));
}

/** A sentence, if the batch's analyst was not authorized on the day of its test. */
export function unauthorizedIn(batch: BatchRow, today: string): string | null {
  return whyUnauthorized(batch.analyst, fromJson(batch.authorized_analysts), batch.date_tested ?? today);
}
