import type { FieldErrors } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { type ParsedFields, refuseErrors } from "../../platform/forms/read-fields.ts";
import { changesBetween, isEmpty } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { CUSTOM_FIELDS } from "../../rules/samples/custom-fields.ts";
import { CLIENT_FIELDS, STATED_FIELDS, WISHED_DATES } from "../../rules/samples/fields.ts";
import { industryOf, taxonomyNames } from "../../rules/samples/taxonomy-names.ts";
import { testPackages } from "../methods/test-packages/test-packages.ts";
import { noteCorrectedReceipt } from "./desk/note-receipt.ts";
import { dateReceived } from "./details/dates.ts";
import type { SampleEdit } from "./details/field-schemas.ts";
import { claimFaults } from "./details/label-claims.ts";
import { hiddenTypeFault, misfitOf } from "./details/offer-faults.ts";
import { frozenPriority, priorityFaults, priorityIdOf } from "./details/priority.ts";
import { claimsProficiency, isProficiency, LAB_ONLY_PURPOSE } from "./details/purpose.ts";
import { retestFault } from "./details/retests.ts";
import { requireEditable, requireNotHistoric } from "./orders/status-guards.ts";
import { replicateFault } from "./replicates.ts";
import { editedBy } from "./review-columns.ts";
import { fieldColumns, saveSample } from "./sample-rows.ts";
import type { SampleRow } from "./tables.ts";
import { packageIdsOf } from "./tests/sample-tests.ts";

/** Applies the whole edit, or refuses it and names every field at fault. `packageIds` are those that it is to have. */
export async function editSample(
  change: Change,
  sample: SampleRow,
  { values, errors }: ParsedFields<SampleEdit>,
  packageIds?: readonly number[],
): Promise<void> {
  requireNotHistoric(sample);
  requireEditable(sample.order_status_id);
  const retest_of = await retestFault(change.db, sample, values.retest_of);
  const replicate_of = await replicateFault(change.db, sample, values.replicate_of);
  const label_claims = await claimFaults(change.db, change.labId, values.label_claims);
  refuseErrors({
    ...errors,
    ...(await typeFaults(change, sample, values.type_id, packageIds)),
    ...(await priorityFaults(change, values.priority_id, priorityIdOf(sample))),
    ...conflicts(sample, values),
    ...overwritesLabText(change, sample, values),
    ...(claimsProficiency(change, values.purpose) &&
      !isProficiency(sample) && { purpose: [LAB_ONLY_PURPOSE] }),
    ...(retest_of && { retest_of }),
    ...(replicate_of && { replicate_of }),
    ...(label_claims && { label_claims }),
  });

  const { regulator_sample_id: _unchanged, priority_id = priorityIdOf(sample), ...edit } = values;
  const fields = fromJson(sample.fields);
  const stated = fromJson(sample.client_stated);
  const changes = changesBetween({ ...fields, priority_id: priorityIdOf(sample) }, { ...edit, priority_id });
  // The lab confirms a date that the client sent by sending it too.
  for (const name of WISHED_DATES) {
    if (change.clientId === null && edit[name] && stated.includes(name))
      changes[name] = { from: name === "due_date" ? null : dateReceived(sample), to: edit[name] };
  }
  if (isEmpty(changes)) return;

  change.audit({ action: "sample.edited", id: sample.id, changes });
  const seenBy = Object.keys(changes).some((name) => name in CLIENT_FIELDS || name === "priority_id")
    ? "both"
    : "lab";
  const client_stated = toJson(
    STATED_FIELDS.filter((name) =>
      name in changes ? change.clientId !== null && edit[name] : stated.includes(name),
    ),
  );
  const columns = {
    ...fieldColumns(sample, { ...fields, ...edit }),
    ...editedBy(change, sample),
    ...(changes.priority_id && { priority: await frozenPriority(change, priority_id) }),
    client_stated,
  };
  await noteCorrectedReceipt(change, sample, await saveSample(change, sample, columns, seenBy));
  // Only the lab reads these, but they may bear on a certificate.
  if (changes.replicate_of || CUSTOM_FIELDS.some((name) => name in changes)) change.touch(sample.id);
}

/** A sample that moves to another category must not keep a package, and so limits, that are not for it. */
async function typeFaults(
  change: Change,
  sample: SampleRow,
  type_id: number | undefined,
  packageIds: readonly number[] | undefined,
): Promise<FieldErrors> {
  const before = fromJson(sample.fields);
  if (type_id === undefined || type_id === before.type_id) return {};
  const hidden = hiddenTypeFault(change, type_id);
  if (hidden) return { type_id: hidden };
  if (taxonomyNames({ type_id }).category_id === taxonomyNames(before).category_id) return {};
  const kept = packageIdsOf(sample).filter((id) => !packageIds || packageIds.includes(id));
  const misfit = misfitOf(await testPackages.all(change.db, change.labId, kept), type_id);
  return misfit ? { type_id: [`${misfit} Take it off the sample first.`] } : {};
}

/** A client cannot overwrite what the lab wrote. */
function overwritesLabText({ clientId }: Change, sample: SampleRow, edit: SampleEdit): FieldErrors {
  if (clientId === null) return {};
  const [fields, stated] = [fromJson(sample.fields), fromJson(sample.client_stated)];
  const names = STATED_FIELDS.filter(
    (name) =>
      fields[name] && !stated.includes(name) && edit[name] !== undefined && edit[name] !== fields[name],
  );
  return Object.fromEntries(names.map((name) => [name, ["The lab wrote this. Ask the lab to change it."]]));
}

function conflicts(sample: SampleRow, { type_id, regulator_sample_id }: SampleEdit): FieldErrors {
  const errors: FieldErrors = {};
  const industry = industryOf(fromJson(sample.fields).type_id);
  if (type_id !== undefined && industryOf(type_id) !== industry) {
    errors.type_id = [`Use a type of the order's industry, ${industry.name}.`];
  }
  if (regulator_sample_id !== undefined && regulator_sample_id !== sample.regulator_sample_id) {
    errors.regulator_sample_id = ["This cannot be changed. Leave it out."];
  }
  return errors;
}
