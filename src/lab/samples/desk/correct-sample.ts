import { requirePermission } from "../../../platform/actor.ts";
import { invalidFields, invalidRequest } from "../../../platform/api-error.ts";
import { fromJson, toJson } from "../../../platform/database/json.ts";
import { changesBetween, isEmpty } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { hasResults } from "../../../rules/samples/test-progress.ts";
import { getClient } from "../../accounts/clients.ts";
import { testPackages } from "../../methods/test-packages/test-packages.ts";
import { frozenPrices } from "../charges.ts";
import { packageFault } from "../details/offer-faults.ts";
import { eventAbout } from "../events.ts";
import { saveOrder } from "../orders/order-queries.ts";
import { requireEditable, requireNotRejected } from "../orders/status-guards.ts";
import { editedBy } from "../review-columns.ts";
import { fieldColumns, saveSample } from "../sample-rows.ts";
import type { SampleRow } from "../tables.ts";
import { packageColumns, packageIdsOf } from "../tests/sample-tests.ts";

export interface Correction {
  test_package_ids?: number[] | undefined;
  regulator_sample_id?: string | null | undefined;
}

/** Changes what a plain edit cannot: the tests, and a regulator's id that is still empty. */
export async function correctSample(
  change: Change,
  sample: SampleRow,
  { test_package_ids: packageIds, regulator_sample_id: tag }: Correction,
  reason: string | null,
): Promise<SampleRow> {
  requireEditable(sample.order_status_id);
  requireNotRejected(sample);
  if (packageIds === undefined && tag === undefined)
    throw invalidRequest("Change the test packages, the regulator's sample id or both.");

  const columns = {
    ...(tag !== undefined && tagColumns(sample, tag)),
    ...(packageIds !== undefined && (await testColumns(change, sample, packageIds))),
  };
  const changes = changesBetween(correctable(sample), correctable({ ...sample, ...columns }));
  if (isEmpty(changes)) return sample;

  change.audit({ action: "sample.corrected", id: sample.id, changes, reason });
  change.emit({ type: "sample.corrected", ...eventAbout(sample) });
  await saveOrder(change, sample.order_id, {}, "both");
  return saveSample(change, sample, { ...columns, ...editedBy(change, sample) }, "both");
}

function correctable({ test_packages, test_type_ids, regulator_sample_id }: SampleRow): object {
  const ascending = (ids: number[]) => ids.sort((a, b) => a - b);
  return {
    test_package_ids: ascending(packageIdsOf({ test_packages })),
    test_type_ids: ascending(fromJson(test_type_ids)),
    regulator_sample_id,
  };
}

function tagColumns(sample: SampleRow, regulator_sample_id: string | null): Partial<SampleRow> {
  if (sample.regulator_sample_id !== null && sample.regulator_sample_id !== regulator_sample_id) {
    const message = "Once set, this never changes. The lab can reject the sample and log it again.";
    throw invalidFields({ regulator_sample_id: [message] });
  }
  return {
    regulator_sample_id,
    ...fieldColumns({ ...sample, regulator_sample_id }, fromJson(sample.fields)),
  };
}

async function testColumns(change: Change, sample: SampleRow, ids: number[]): Promise<Partial<SampleRow>> {
  const had = packageIdsOf(sample);
  const found = await testPackages.all(change.db, change.labId, ids);
  const packages = ids.flatMap((id) => found.filter((row) => row.id === id));
  const added = ids.filter((id) => !had.includes(id));
  const client = await getClient(change.db, change, sample.client_id);
  const fault =
    added.length > 0 && client.archived && change.clientId !== null
      ? ["The lab has archived your account, so ask the lab to add tests."]
      : packageFault(
          change,
          { client_id: client.id, type_id: fromJson(sample.fields).type_id },
          added,
          found,
        );
  if (fault) throw invalidFields({ test_package_ids: fault });

  const columns = packageColumns(packages);
  const isGone = (id: number) => !fromJson(columns.test_type_ids).includes(id);
  const removed = fromJson(sample.test_type_ids).filter(
    (id) => isGone(id) && hasResults(fromJson(sample.progress), id),
  );
  // A client is not refused, since that would reveal a draft. The lab's reviewer still sees the check.
  if (removed.length > 0 && change.clientId === null) requirePermission(change.actor, "results.publish");
  return {
    ...columns,
    prices: frozenPrices(client, packages, sample),
    removed_tests: toJson([...fromJson(sample.removed_tests).filter(isGone), ...removed]),
  };
}
