import { requirePermission } from "../../platform/actor.ts";
import { type FieldErrors, invalidFields } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { refuseErrors } from "../../platform/forms/read-fields.ts";
import { changesBetween, isEmpty } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { CATEGORIES } from "../../rules/catalog/categories.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import { listed, quote } from "../../rules/results/remarks.ts";
import { hasResults } from "../../rules/samples/test-progress.ts";
import { methods } from "../methods/analytical/methods.ts";
import type { MethodRow } from "../methods/analytical/tables.ts";
import { today } from "../samples/details/dates.ts";
import { requireLive } from "../samples/orders/status-guards.ts";
import { findSampleRow } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { isStarted, methodOf, requireNotInvalidated, saveBatch, unauthorizedIn } from "./batch-rows.ts";
import { joinBatch, leaveBatch, restampSamples } from "./membership.ts";
import { reevaluate } from "./reevaluate.ts";
import type { BatchRow } from "./tables.ts";
import { chooseEquipment, type EquipmentChoice, indexEquipment } from "./used-equipment.ts";

/** Each batch is read whenever the sample's results are judged. */
const MAX_BATCHES_OF_A_SAMPLE = 100;

type Details = Pick<BatchRow, "name" | "analyst" | "date_prepared" | "date_tested" | "notes">;
type BatchEdit = Partial<Details & { method_id: number; sample_ids: string[] }> & EquipmentChoice;

/** The details that the batch's results carry. */
const STAMPED = ["name", "date_prepared", "date_tested"];

export async function createBatch(
  change: Change,
  {
    method_id,
    sample_ids = [],
    instrument_id,
    balance_id,
    lot_ids,
    ...details
  }: BatchEdit & { method_id: number },
): Promise<BatchRow> {
  const method = await usableMethod(change, method_id);
  const { equipment, errors } = await chooseEquipment(change, [], { instrument_id, balance_id, lot_ids });
  const fields = {
    analyst: change.actor.name,
    date_prepared: details.date_tested ?? today(change),
    ...details,
  };
  refuseErrors({
    ...errors,
    ...dateErrors({ date_tested: null, ...fields }, today(change)),
    ...(await sampleErrors(
      change,
      method.test_type_id,
      sample_ids,
      sample_ids,
      fromJson(method.definition).max_samples,
    )),
  });

  const batch = await change.db
    .insertInto("batches")
    .values({
      ...fields,
      lab_id: change.labId,
      status: "open",
      test_type_id: method.test_type_id,
      method_id,
      created_at: change.now,
      last_modified: change.now,
      sample_ids: toJson(sample_ids),
      equipment,
      authorized_analysts: toJson([]),
      evaluation: toJson({ missing: [], findings: [], covered: {}, qualified: [] }),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  change.audit({ action: "batch.created", id: batch.id, changes: changesBetween({}, auditedFields(batch)) });
  await indexEquipment(change, batch);
  for (const id of sample_ids) await joinBatch(change, batch, id);
  return reevaluate(change, batch);
}

export async function editBatch(
  change: Change,
  before: BatchRow,
  { sample_ids, instrument_id, balance_id, lot_ids, ...details }: BatchEdit,
  reason?: string,
): Promise<BatchRow> {
  requireNotInvalidated(before);
  const { equipment, errors } = await chooseEquipment(change, fromJson(before.equipment), {
    instrument_id,
    balance_id,
    lot_ids,
  });
  const [had, has] = [fromJson(before.sample_ids), sample_ids ?? fromJson(before.sample_ids)];
  const takesAnalysts = isStarted(before) && details.analyst !== undefined;
  const { authorized_analysts } = takesAnalysts
    ? await methods.get(change.db, change.labId, before.method_id)
    : before;
  const columns = { ...details, equipment, authorized_analysts, sample_ids: toJson(has) };
  const after = { ...before, ...columns };
  const changes = changesBetween(auditedFields(before), auditedFields(after));
  refuseErrors(errors);
  if (isEmpty(changes)) return before;

  const [joining, leaving] = [has.filter((id) => !had.includes(id)), had.filter((id) => !has.includes(id))];
  const method = changes.method_id && (await usableMethod(change, after.method_id));
  const { max_samples } = await methodOf(change.db, after);
  refuseErrors({
    ...dateErrors(after, today(change)),
    ...((method || joining.length > 0) &&
      (await sampleErrors(change, before.test_type_id, has, joining, max_samples))),
    ...(method &&
      method.test_type_id !== before.test_type_id && { method_id: ["Use a method of the same test."] }),
    ...(isStarted(before) && fixedErrors(before, after, leaving)),
  });

  await guardRecall(change, before, after, reason);
  guardAuthorization(change, before, after);

  const batch = await saveBatch(change, before, columns);
  change.audit({ action: "batch.edited", id: batch.id, reason, changes });
  await indexEquipment(change, batch);
  for (const sampleId of leaving) await leaveBatch(change, batch, sampleId);
  for (const sampleId of joining) await joinBatch(change, batch, sampleId);
  if (method || STAMPED.some((field) => field in changes)) await restampSamples(change, batch);
  return reevaluate(change, batch);
}

/** Taking an instrument or a lot off a published batch hides its certificates from a recall. */
async function guardRecall(
  change: Change,
  before: BatchRow,
  after: BatchRow,
  reason: string | undefined,
): Promise<void> {
  const kept = fromJson(after.equipment).map(({ id }) => id);
  if (fromJson(before.equipment).every(({ id }) => kept.includes(id))) return;
  const publications = ofLab(change.db, change.labId).selectFrom("publication_batches").select("version");
  if (!(await publications.where("batch_id", "=", before.id).limit(1).executeTakeFirst())) return;
  requirePermission(change.actor, "results.publish");
  if (!reason)
    throw invalidFields({
      reason: ["The batch has published results. Say why an instrument or a lot is taken off it."],
    });
}

/** Naming another analyst or an earlier day would lift the hold that only a reviewer may override. */
function guardAuthorization(change: Change, before: BatchRow, after: BatchRow): void {
  const day = today(change);
  const isHeld = (batch: BatchRow) => unauthorizedIn(batch, day) !== null;
  if (isHeld({ ...before, authorized_analysts: after.authorized_analysts }) && !isHeld(after))
    requirePermission(change.actor, "results.publish");
}

async function usableMethod({ db, labId }: Change, id: number): Promise<MethodRow> {
  const method = await methods.find(db, labId, id);
  if (method && !method.archived) return method;
  throw invalidFields({ method_id: ["Choose one of the lab's methods that is not archived."] });
}

async function sampleErrors(
  change: Change,
  testTypeId: number,
  all: string[],
  joining: string[],
  max: number,
): Promise<FieldErrors> {
  if (all.length > max)
    return { sample_ids: [`The method takes at most ${max} samples in a batch, not ${all.length}.`] };
  const messages: string[] = [];
  for (const id of joining) {
    const sample = await findSampleRow(change.db, change, id);
    if (!sample) messages.push(`There is no sample ${quote(id)}.`);
    else if (fromJson(sample.batches).length >= MAX_BATCHES_OF_A_SAMPLE) {
      messages.push(`${id} is in ${MAX_BATCHES_OF_A_SAMPLE} batches, which is the limit.`);
    } else if (!mayBeTested(sample, testTypeId)) {
      const { title } = CATEGORIES[categoryOfTest(testTypeId)];
      messages.push(`${id} has no ${title} test ordered. Add a package that has it first.`);
    } else requireLive(sample);
  }
  return messages.length > 0 ? { sample_ids: messages } : {};
}

/** A sample with no packages takes any test, and moisture is run for a dry basis without being ordered. */
function mayBeTested({ test_type_ids, progress }: SampleRow, testTypeId: number): boolean {
  const ordered = fromJson(test_type_ids);
  if (ordered.length === 0 || ordered.includes(testTypeId)) return true;
  return categoryOfTest(testTypeId) === "moisture" || hasResults(fromJson(progress), testTypeId);
}

function dateErrors(
  { date_prepared, date_tested }: Pick<Details, "date_prepared" | "date_tested">,
  latest: string,
) {
  const errors: FieldErrors = {};
  if (date_tested !== null && date_tested < date_prepared)
    errors.date_tested = ["This is before the day of preparation."];
  for (const [field, day] of Object.entries({ date_prepared, date_tested })) {
    if (day !== null && (day > latest || day < "2012")) errors[field] = ["Give a day from 2012 to today."];
  }
  return errors;
}

function fixedErrors(before: BatchRow, after: BatchRow, leaving: string[]): FieldErrors {
  const why = "The batch has QC or results, so";
  return {
    ...(after.method_id !== before.method_id && { method_id: [`${why} its method is fixed.`] }),
    ...(after.date_tested === null && { date_tested: [`${why} it needs the day of the test.`] }),
    ...(leaving.length > 0 && {
      sample_ids: [`${why} ${listed(leaving)} cannot leave it. Rerun in another batch.`],
    }),
  };
}

function auditedFields(batch: BatchRow) {
  const { name, method_id, analyst, date_prepared, date_tested, notes } = batch;
  const [sample_ids, equipment] = [fromJson(batch.sample_ids), fromJson(batch.equipment)];
  return {
    name,
    method_id,
    sample_ids,
    analyst,
    date_prepared,
    date_tested,
    notes,
    equipment,
    authorized_analysts: fromJson(batch.authorized_analysts),
  };
}
