import { cannabinoids } from "../src/demo/potency-assays.ts";
import { metals } from "../src/demo/safety-assays.ts";
import { clients } from "../src/lab/accounts/clients.ts";
import { createKey } from "../src/lab/accounts/keys.ts";
import { createLab } from "../src/lab/accounts/labs.ts";
import { openLinks } from "../src/lab/attachments/links.ts";
import { testPackages } from "../src/lab/methods/test-packages/test-packages.ts";
import { completeOrder } from "../src/lab/publishing/complete-order.ts";
import { createLiveCatalog } from "../src/lab/reference/live-catalog.ts";
import { createOrder } from "../src/lab/samples/orders/create-order.ts";
import type { NewSample } from "../src/lab/samples/orders/order-schema.ts";
import { commitSubmission, prepareSubmission } from "../src/lab/submissions/submit.ts";
import { operatorOf } from "../src/platform/actor.ts";
import type { StoreOptions } from "../src/platform/store.ts";
import { addDays } from "../src/rules/dashboard/period.ts";
import { openStore } from "../src/store.ts";
import type { Key } from "../test/support/sign.ts";

const CLIENTS = 10;
const SAMPLES_IN_AN_ORDER = 10;
const SAMPLES_A_DAY = 100;
const STRAINS = [
  "Blue Dream",
  "Lemon Haze",
  "Sour Cherry",
  "Mint Kush",
  "Northern Glow",
  "Blue Cheese",
  "Mango Haze",
];

export interface LargeLab {
  labKey: Key;
  clientKey: Key;
}

function sampleNumber(number: number): NewSample {
  // Only the oldest order has another type and test, so that a list must look furthest for them.
  const isRare = number < SAMPLES_IN_AN_ORDER;
  return {
    name: `${STRAINS[number % STRAINS.length]} flower`,
    type_id: isRare ? 4 : 1,
    lims_id: `L${number}`,
    batch_id: `B${Math.floor(number / 5)}`,
    regulator_sample_id: `1A40${String(number).padStart(8, "0")}`,
    due_date: "2020-01-01",
    date_received: addDays("2016-01-01", Math.floor(number / SAMPLES_A_DAY)),
    test_package_ids: isRare ? [1, 2] : [1],
  };
}

/**
 * Fills a lab through the product's own use cases. Its oldest and newest 500 samples are alike at any size,
 * with results and in every queue, so that a page holds the same. Those between are Completed without results.
 */
export async function seedLargeLab(options: StoreOptions, samples: number): Promise<LargeLab> {
  const { writer, vault, database } = await openStore(options);
  const links = await openLinks({ database, vault, writer }, () => "https://lims.example", true);
  const catalog = createLiveCatalog(database.read);
  const caller = operatorOf((await createLab(writer, "BIG", { name: "Bench Lab" })).id);
  const keys = await writer.write(caller, async (change) => {
    for (let index = 0; index < CLIENTS; index++)
      await clients.create(change, { name: `Made-up Farm ${index}` });
    await testPackages.create(change, { name: "Potency and metals", test_type_ids: [1, 7] });
    await testPackages.create(change, { name: "Seldom ordered", test_type_ids: [2] });
    return {
      labKey: await createKey(change, vault, null, {}),
      clientKey: await createKey(change, vault, 1, {}),
    };
  });

  const orders = samples / SAMPLES_IN_AN_ORDER;
  for (let index = 0; index < orders; index++) {
    const stage =
      index < 50 || index >= orders - 50
        ? ["placed", "verified", "draft", "published", "published", "published", "published"][index % 7]
        : "old";
    const order = await writer.write(caller, async (change) => {
      const made = await createOrder(change, {
        client_id: 1 + (index % CLIENTS),
        status_id: stage === "placed" ? 2 : 3,
        lims_id: `O${index}`,
        samples: Array.from({ length: SAMPLES_IN_AN_ORDER }, (_, place) =>
          sampleNumber(index * SAMPLES_IN_AN_ORDER + place),
        ),
      });
      return stage === "old" ? (await completeOrder(change, links, made.id, null)).order : made;
    });
    if (stage !== "draft" && stage !== "published") continue;

    for (let place = 1; place <= SAMPLES_IN_AN_ORDER; place++) {
      const categories = {
        cannabinoids: cannabinoids("flower", place),
        metals: metals({ lead: place === 1 ? "9" : "0.06" }),
      };
      const text = JSON.stringify({ categories, skip_coa: true });
      const prepared = await prepareSubmission(
        database.read,
        catalog,
        caller,
        `${order.id}.${String(place).padStart(4, "0")}`,
        { text },
      );
      await writer.write(caller, (change) => commitSubmission(change, prepared));
    }
    if (stage === "published")
      await writer.write(caller, (change) => completeOrder(change, links, order.id, null));
  }
  await database.close();
  return keys;
}
