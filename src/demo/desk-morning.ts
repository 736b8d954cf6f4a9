import { licenses } from "../lab/accounts/licenses.ts";
import { priorities } from "../lab/methods/priorities.ts";
import { recordCustody } from "../lab/samples/custody/record.ts";
import { receiveSample } from "../lab/samples/desk/receive.ts";
import { rejectSample } from "../lab/samples/desk/reject.ts";
import { createOrder } from "../lab/samples/orders/create-order.ts";
import { samplesOfOrder } from "../lab/samples/sample-rows.ts";
import type { SampleRow } from "../lab/samples/tables.ts";
import type { Change } from "../platform/writer/change.ts";
import { RUSH, SECOND_KITCHEN } from "./demo-lab.ts";
import type { DemoIds } from "./order-steps.ts";

const GUMMY = 31;

/** A rush order of three jars: one is received and in use, one came broken, and one is still on its way. */
export async function deskMorning(change: Change, ids: DemoIds): Promise<void> {
  const samples = ["Lime", "Cherry", "Peach"].map((flavor, index) => ({
    name: `${flavor} gummies, trial`,
    type_id: GUMMY,
    purpose: "r_and_d" as const,
    regulator_sample_id: `DEMO-TAG-090${index}`,
    test_package_ids: [ids.packages.edible],
  }));
  const client_id = ids.clients.kitchen;
  const order = await createOrder(change, {
    client_id,
    license_id: (await licenses.create(change, { client_id, ...SECOND_KITCHEN })).id,
    priority_id: (await priorities.create(change, RUSH)).id,
    po_number: "DEMO-PO-17",
    samples,
  });
  const [sound, broken] = (await samplesOfOrder(change.db, order)) as [SampleRow, SampleRow];

  await rejectSample(change, broken, "The jar arrived cracked, with its seal broken.");
  await receiveSample(change, sound.id, {
    weight: "40.2",
    temperature: "18",
    condition: "Sealed",
    location: "Fridge 1",
  });
  await recordCustody(change, sound, {
    event: "aliquot",
    weight: "4",
    location: "Preparation bench",
    note: "For potency",
  });
  await recordCustody(change, sound, { event: "moved", location: "Freezer 2" });
}
