import { fullPanel } from "../src/demo/full-panel.ts";
import { TEST_TYPES } from "../src/rules/catalog/test-types.ts";
import { type Call, labApi } from "./load.ts";
import { type BenchLab, submission } from "./setting.ts";

// What labs do: the limits are in a set that the sample's package names, and the client sends an idempotency key.

const ASSAYS = Object.entries(fullPanel().categories);

export const PANEL_TESTS = TEST_TYPES.filter((type) =>
  ASSAYS.some(([category]) => category === type.category),
);

const LIMITS = ASSAYS.flatMap(([category, { info_fields, compounds }]) =>
  compounds.map(({ value: _value, finding: _finding, ...limits }) => ({
    category,
    units: info_fields.input_units,
    ...limits,
  })),
);

/** The full panel's results alone, without the LODs, LOQs and limits that the set fills in. */
export function everydaySubmission(lab: BenchLab, sampleId: string, batch: number, more: object = {}): Call {
  const categories = Object.entries(fullPanel(batch).categories).map(
    ([category, { info_fields, compounds }]) => [
      category,
      { info_fields, compounds: compounds.map(({ name, value, finding }) => ({ name, value, finding })) },
    ],
  );
  return {
    ...submission(lab, sampleId, { categories: Object.fromEntries(categories), ...more }),
    idempotent: true,
  };
}

/** Gives the lab a limit set and a package for the full panel, and answers with a way to order it. */
export async function equip(
  url: string,
  { key }: BenchLab,
): Promise<(samples: number) => Promise<{ id: string; sampleIds: string[] }>> {
  const call = labApi(url, key);
  const { clients } = await call("GET", "clients", {});
  const { limit_set } = await call("POST", "limitsets", {
    name: "Full panel",
    limits: JSON.stringify(LIMITS),
  });
  const { test_package } = await call("POST", "testpackages", {
    name: "Full panel",
    test_type_ids: PANEL_TESTS.map(({ id }) => id).join(),
    limit_set_ids: String(limit_set.id),
  });

  return async (count) => {
    const samples = Array(count).fill({ name: "Flower", type_id: 1, test_package_ids: [test_package.id] });
    const { order } = await call("POST", "order", {
      order: JSON.stringify({ client_id: clients[0].id, status_id: 3, samples }),
    });
    return { id: order.id, sampleIds: order.samples.map(({ id }: { id: string }) => id) };
  };
}
