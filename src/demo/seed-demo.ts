import { createClient } from "../accounts/clients.ts";
import { TEST_TYPES } from "../catalog/test-types.ts";
import type { Links } from "../files/links.ts";
import { EXAMPLE_LIMIT_SET } from "../limits/example.ts";
import { createLimitSet } from "../limits/limit-sets.ts";
import { createTestPackage } from "../orders/test-packages.ts";
import type { Change } from "../writing/change.ts";
import { CLIENTS, PACKAGES } from "./demo-lab.ts";
import { ORDERS } from "./demo-orders.ts";
import { type DemoIds, playOrder } from "./play-order.ts";

/** Gives the demo's lab its clients, packages and history. */
export async function seedDemo(change: Change, links: Links): Promise<DemoIds> {
  const limitSet = await createLimitSet(change, EXAMPLE_LIMIT_SET);
  const ids = {
    clients: await createEach(CLIENTS, (profile) => createClient(change, profile)),
    packages: await createEach(PACKAGES, ({ name, description, categories, withLimits }) =>
      createTestPackage(change, {
        name,
        description,
        test_type_ids: TEST_TYPES.filter((type) => categories.includes(type.category)).map((type) => type.id),
        limit_set_ids: withLimits ? [limitSet.id] : [],
      }),
    ),
  };
  for (const order of ORDERS) await playOrder(change, links, ids, order);
  return ids;
}

async function createEach<Key extends string, Row>(
  table: Record<Key, Row>,
  create: (row: Row) => Promise<{ id: number }>,
): Promise<Record<Key, number>> {
  const ids = {} as Record<Key, number>;
  for (const key in table) ids[key] = (await create(table[key])).id;
  return ids;
}
