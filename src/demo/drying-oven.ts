import { methods } from "../lab/methods/analytical/methods.ts";
import { equipment } from "../lab/methods/equipment/equipment.ts";
import { testPackages } from "../lab/methods/test-packages/test-packages.ts";
import { createBatch } from "../lab/quality/batches.ts";
import { createOrder } from "../lab/samples/orders/create-order.ts";
import { samplesOfOrder } from "../lab/samples/sample-rows.ts";
import { editWorksheet } from "../lab/worksheets/edit-worksheet.ts";
import type { Change } from "../platform/writer/change.ts";
import { ASSAYS } from "../rules/catalog/assays.ts";
import { BUILT_IN_CATALOG as catalog } from "../rules/catalog/catalog.ts";

const WEIGHED = [
  { pan_g: "1.512", wet_g: "3.512" },
  { pan_g: "1.498", wet_g: "3.527" },
  { pan_g: "1.505", wet_g: "3.481" },
];

/** A batch whose pans are in the oven: its worksheet waits for their dry weights. */
export async function fillOven(change: Change, client_id: number): Promise<void> {
  const test_type_id = ASSAYS.moisture.testType.id;
  const offer = await testPackages.create(change, {
    name: "Routine Moisture",
    price: "20.00",
    test_type_ids: [test_type_id],
  });
  const samples = WEIGHED.map((_, place) => ({
    name: `Routine lot 201-${place + 1}`,
    type_id: 1,
    test_package_ids: [offer.id],
  }));
  const order = await createOrder(change, { client_id, status_id: 3, samples });
  const sample_ids = (await samplesOfOrder(change.db, order)).map(({ id }) => id);
  const preparation = { mass_g: "2", volume_ml: "1", dilution: "1" };
  const method = await methods.create(change, { name: "Loss on Drying", test_type_id, preparation }, catalog);
  const balance = await equipment.instrument.create(change, { name: "Balance 1", number: "DEMO-3" });
  const batch = await createBatch(change, {
    method_id: method.id,
    balance_id: balance.id,
    sample_ids,
    analyst: "Demo Analyst",
  });
  const rows = sample_ids.map((sample_id, place) => ({ sample_id, ...WEIGHED[place] }));
  await editWorksheet(change, { batchId: batch.id, rows, catalog });
}
