import type { FieldErrors } from "../api-error.ts";
import { changesBetween, isEmpty } from "../audit/entry.ts";
import { type Reading, refuseErrors } from "../fields/read-fields.ts";
import { requireEditable } from "../orders/statuses.ts";
import { fromJson } from "../storage/json.ts";
import type { SampleRow } from "../storage/tables/orders.ts";
import type { Change } from "../writing/change.ts";
import type { SampleEdit } from "./field-schemas.ts";
import { CLIENT_FIELDS } from "./fields.ts";
import { fieldColumns, saveSample } from "./sample-rows.ts";
import { reindexSample } from "./search-terms.ts";
import { industryOf } from "./taxonomy-names.ts";

/** Applies an edit whole, or names every field that stands in its way. */
export async function editSample(
  change: Change,
  sample: SampleRow,
  { values, errors }: Reading<SampleEdit>,
): Promise<void> {
  requireEditable(sample.order_status_id);
  refuseErrors({ ...errors, ...conflicts(sample, values) });

  const { regulator_sample_id: _unchanged, ...edit } = values;
  const fields = fromJson(sample.fields);
  const changes = changesBetween(fields, edit);
  if (isEmpty(changes)) return;

  const seenBy = Object.keys(changes).some((name) => name in CLIENT_FIELDS) ? "both" : "lab";
  const saved = await saveSample(change, sample, fieldColumns(sample, { ...fields, ...edit }), seenBy);
  await reindexSample(change.db, sample, saved);
  change.audit({ action: "sample.edited", id: sample.id, changes });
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
