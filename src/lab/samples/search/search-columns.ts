import { searchText } from "../../../platform/forms/search-text.ts";
import type { SampleFields } from "../../../rules/samples/fields.ts";
import type { SampleRow } from "../tables.ts";

export function searchColumns(
  sample: Pick<SampleRow, "id" | "regulator_sample_id" | "former_id">,
  fields: Partial<SampleFields>,
): Pick<SampleRow, "search_text" | "client_search_text"> {
  const seenByClient = [
    sample.id,
    sample.former_id,
    sample.regulator_sample_id,
    fields.name,
    fields.strain_name,
    fields.batch_id,
    fields.lot_id,
    fields.manifest_id,
    fields.production_run_id,
    fields.regulator_batch_id,
    fields.regulator_lot_id,
    fields.pre_transfer_batch_id,
    fields.pre_transfer_lot_id,
    fields.harvest_id,
  ];
  return {
    search_text: searchText(...seenByClient, fields.lims_id),
    client_search_text: searchText(...seenByClient),
  };
}
