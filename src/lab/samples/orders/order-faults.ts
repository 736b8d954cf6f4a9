import type { FieldErrors } from "../../../platform/api-error.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { SAMPLE_INDUSTRIES } from "../../../rules/catalog/taxonomy.ts";
import { industryOf } from "../../../rules/samples/taxonomy-names.ts";
import { findClient } from "../../accounts/clients.ts";
import { licenses } from "../../accounts/licenses.ts";
import type { TestPackageRow } from "../../methods/tables.ts";
import { testPackages } from "../../methods/test-packages/test-packages.ts";
import { claimFaults } from "../details/label-claims.ts";
import { hiddenTypeFault, packageFault } from "../details/offer-faults.ts";
import { priorityFaults } from "../details/priority.ts";
import { retestFault } from "../details/retests.ts";
import { replicateFault } from "../replicates.ts";
import type { OrderRow } from "../tables.ts";
import type { NewSample } from "./order-schema.ts";

/** More than any lab offers, and few enough for one query. */
const MAX_PACKAGES = 1000;

export async function clientFaults(change: Change, clientId: number): Promise<FieldErrors> {
  const client = await findClient(change.db, change, clientId);
  if (!client) return { client_id: ["There is no such client."] };
  return client.archived
    ? { client_id: ["The lab has archived this client, so it takes no new orders or samples."] }
    : {};
}

/** Another client's license gets the same answer as one that does not exist. */
export async function licenseFaults(
  change: Change,
  clientId: number,
  id: number | null | undefined,
): Promise<FieldErrors> {
  if (id === undefined || id === null) return {};
  const license = await licenses.find(change.db, change.labId, id);
  const isOwn = license?.client_id === (change.clientId ?? clientId) && !license.archived;
  return isOwn ? {} : { license_id: ["Choose among the client's current licenses."] };
}

/**
 * Looks up the packages that new samples ask for, and finds the errors that prevent adding them to this
 * order.
 */
export async function checkSamples(
  change: Change,
  order: Pick<OrderRow, "client_id" | "industry_id" | "priority_id">,
  samples: readonly NewSample[],
): Promise<{ packages: TestPackageRow[]; faults: FieldErrors }> {
  const packageIds = [...new Set(samples.flatMap((sample) => sample.test_package_ids ?? []))];
  const packages = await testPackages.all(change.db, change.labId, packageIds.slice(0, MAX_PACKAGES));
  const industry = SAMPLE_INDUSTRIES.find(({ id }) => id === order.industry_id)?.name;
  const owner = { lab_id: change.labId, client_id: change.clientId ?? order.client_id };

  const faults: FieldErrors = {};
  for (const [index, sample] of samples.entries()) {
    if (industryOf(sample.type_id).id !== order.industry_id)
      faults[`samples.${index}.type_id`] = [
        `An order's samples share one industry. Use a type of ${industry}.`,
      ];
    const hidden = hiddenTypeFault(change, sample.type_id);
    if (hidden) faults[`samples.${index}.type_id`] = hidden;
    const test_package_ids = packageFault(
      change,
      { ...owner, type_id: sample.type_id },
      sample.test_package_ids ?? [],
      packages,
    );
    if (test_package_ids) faults[`samples.${index}.test_package_ids`] = test_package_ids;
    const { priority_id } = await priorityFaults(change, sample.priority_id, order.priority_id);
    if (priority_id) faults[`samples.${index}.priority_id`] = priority_id;
    const retest_of = await retestFault(change.db, owner, sample.retest_of);
    if (retest_of) faults[`samples.${index}.retest_of`] = retest_of;
    const unsaved = samples.slice(0, index).filter((other) => other.replicate_of === sample.replicate_of);
    const replicate_of = await replicateFault(change.db, owner, sample.replicate_of, unsaved.length);
    if (replicate_of) faults[`samples.${index}.replicate_of`] = replicate_of;
    const label_claims = await claimFaults(change.db, change.labId, sample.label_claims);
    if (label_claims) faults[`samples.${index}.label_claims`] = label_claims;
  }
  return { packages, faults };
}
