import { ApiError, type FieldErrors } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import { refuseErrors } from "../../../platform/forms/read-fields.ts";
import { changesBetween } from "../../../platform/writer/audit-note.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { isForClient } from "../../../rules/samples/offers.ts";
import { getClient } from "../../accounts/clients.ts";
import { testPackages } from "../../methods/test-packages/test-packages.ts";
import { frozenPrices } from "../charges.ts";
import { idsOfReplicates } from "../replicates.ts";
import { samplesOfOrder, saveSample } from "../sample-rows.ts";
import type { OrderRow, SampleRow } from "../tables.ts";
import { packageIdsOf } from "../tests/sample-tests.ts";
import { clientFaults } from "./order-faults.ts";
import { getOrder, saveOrder } from "./order-queries.ts";

/** Gives an order that was filed under the wrong client to the right one. */
export async function correctOrder(
  change: Change,
  id: string,
  client_id: number,
  reason: string,
): Promise<OrderRow> {
  const before = await getOrder(change.db, change, id);
  const samples = await samplesOfOrder(change.db, before);
  const published = samples.find((sample) => sample.publication_count > 0);
  if (published) {
    const message = `A certificate for ${published.id} has named this client, so the order cannot move. Withdraw its certificates, cancel it, and make a new one.`;
    throw new ApiError(400, "invalid_order_status", message);
  }
  if (client_id === before.client_id) return before;
  refuseErrors(await clientFaults(change, client_id));
  refuseErrors(await linkFaults(change.db, before, samples));

  const client = await getClient(change.db, change, client_id);
  const packages = await testPackages.all(change.db, change.labId, [
    ...new Set(samples.flatMap(packageIdsOf)),
  ]);
  const foreign = packages.find((row) => !isForClient(testPackages.view(row), client_id));
  if (foreign)
    refuseErrors({
      client_id: [`The package “${foreign.name}” is only for other clients. Take it off the samples first.`],
    });

  // The old client's prices and license are not the new one's to see.
  for (const sample of samples) {
    const ordered = packages.filter(({ id }) => packageIdsOf(sample).includes(id));
    await saveSample(change, sample, { client_id, prices: frozenPrices(client, ordered) }, "both");
  }
  // It was the old client who paid, or was let off paying first.
  const columns = { client_id, license_id: null, paid: 0 } as const;
  // The old client could otherwise still read these messages, or have them sent again.
  await ofLab(change.db, change.labId)
    .deleteFrom("deliveries")
    .where("client_id", "=", before.client_id)
    .where("order_id", "=", id)
    .execute();
  change.audit({ action: "order.corrected", id, changes: changesBetween(before, columns), reason });
  change.emit({
    type: "order.corrected",
    clientId: client_id,
    data: { order_id: id, status: before.status_id },
  });
  return saveOrder(change, id, { ...columns, released_unpaid: 0 }, "both");
}

/** A certificate names a retest's first sample and rests on its replicates, so those must have the same client. */
async function linkFaults(db: Db, order: OrderRow, samples: readonly SampleRow[]): Promise<FieldErrors> {
  const moving = new Set(samples.map(({ id }) => id));
  const retests = await ofLab(db, order.lab_id)
    .selectFrom("samples")
    .select(["id", "retest_of"])
    .where("retest_of", "in", [...moving])
    .execute();
  const faults = samples.flatMap((sample) => {
    const ownRetests = retests.filter(({ retest_of }) => retest_of === sample.id).map(({ id }) => id);
    const linked = [sample.retest_of, ...ownRetests, ...idsOfReplicates(sample)];
    const left = linked.find((id) => id && !moving.has(id));
    return left
      ? `${sample.id} is linked to ${left} as a retest or a field replicate. Unlink them first.`
      : [];
  });
  return faults.length > 0 ? { client_id: faults } : {};
}
