import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { CLIENT_FIELDS, pickFields } from "../../rules/samples/fields.ts";
import { taxonomyNames } from "../../rules/samples/taxonomy-names.ts";
import { dateReceived } from "./details/dates.ts";
import { getPublication } from "./publications.ts";
import { findSampleRow } from "./sample-rows.ts";
import type { FrozenSample } from "./snapshot.ts";
import type { SampleRow } from "./tables.ts";

/**
 * The sample as a certificate describes it. Keys that earlier releases lacked are there only when set, so that
 * their snapshots still compare as unchanged.
 */
export async function frozenSample(db: Db, sample: SampleRow): Promise<FrozenSample> {
  const fields = fromJson(sample.fields);
  const { purpose, retest_of, ...details } = pickFields(CLIENT_FIELDS, fields);
  const frozen: FrozenSample = {
    id: sample.id,
    order_id: sample.order_id,
    regulator_sample_id: sample.regulator_sample_id,
    ...(sample.former_id && { former_id: sample.former_id }),
    ...details,
    date_received: dateReceived(sample),
    ...taxonomyNames(fields),
    ...(purpose && purpose !== "compliance" && { purpose }),
    ...(retest_of && (await firstResult(db, sample, retest_of))),
  };
  // The client's text moves to separate keys, so that it cannot be printed as the lab's statement.
  for (const name of fromJson(sample.client_stated)) {
    if (name === "notes" || name === "report_heading")
      Object.assign(frozen, { [name]: null, [`client_${name}`]: details[name] });
  }
  return frozen;
}

/** Uses only the first sample's published result, and only if both have one client. While that is held, so is the retest. */
async function firstResult(
  db: Db,
  retest: SampleRow,
  id: string,
): Promise<Pick<FrozenSample, "retest_of" | "retest_of_status" | "retest_of_published">> {
  const first = await findSampleRow(db, { labId: retest.lab_id, clientId: retest.client_id }, id);
  if (!first?.published_version || first.suspended) return { retest_of: id };
  const { status, date_published } = await getPublication(db, first, first.published_version, [
    "status",
    "date_published",
  ]);
  return { retest_of: id, retest_of_status: status, retest_of_published: date_published };
}
