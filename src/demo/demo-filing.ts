import { confirmMapping } from "../lab/filing/metrc/mappings.ts";
import { editSettings } from "../lab/filing/metrc/settings.ts";
import { EXAMPLE_LIMIT_SET } from "../lab/methods/limit-sets/example.ts";
import type { Caller } from "../platform/actor.ts";
import type { Vault } from "../platform/secrets/vault.ts";
import type { Writer } from "../platform/writer/writer.ts";
import { BUILT_IN_CATALOG } from "../rules/catalog/catalog.ts";
import { CATEGORIES } from "../rules/catalog/categories.ts";
import { ASSAY_CATEGORIES } from "../rules/catalog/category-names.ts";
import { dayIn } from "../rules/dates.ts";
import { startingOn } from "../rules/results/limits/dated-limits.ts";
import type { LimitEntry } from "../rules/results/limits/limit-set.ts";
import type { MappedTest } from "../rules/states/metrc/mapping.ts";
import { LAB, PACKAGES } from "./demo-lab.ts";
import { ORDERS } from "./demo-orders.ts";
import { type DemoIds, daysAgo } from "./order-steps.ts";

const DEADLINE_HOURS = 5 * 24;

/** The example set, with dates and citations, and with a stricter limit on lead that begins in a month. */
export function datedLimitSet(): typeof EXAMPLE_LIMIT_SET {
  const day = (days: number) => dayIn(LAB.time_zone, daysAgo(-days));
  const cited = EXAMPLE_LIMIT_SET.limits.map(
    (entry): LimitEntry => ({ ...entry, citation: "Made-up Rule 12" }),
  );
  const stricter = cited
    .filter(({ name }) => name === "lead")
    .map((entry) => ({ ...entry, limit: "0.3", citation: "Made-up Rule 12, as amended" }));
  return {
    ...EXAMPLE_LIMIT_SET,
    limits: [...startingOn(day(-365), cited), ...startingOn(day(30), stricter)],
  };
}

/** Maps each package to made-up names. The demo has no connection, so its queue is filed by CSV. */
export async function setUpFiling(
  writer: Writer,
  operator: Caller,
  vault: Vault,
  ids: DemoIds,
): Promise<void> {
  await writer.write(operator, (change) => editSettings(change, vault, { deadline_hours: DEADLINE_HOURS }));
  await writer.write(operator, async (change) => {
    for (const key of Object.keys(PACKAGES) as (keyof typeof PACKAGES)[]) {
      const batch = `Demo ${key}`;
      await confirmMapping(change, ids.packages[key], testsOf(key, batch), batch);
    }
  });
}

function testsOf(key: keyof typeof PACKAGES, batch: string): MappedTest[] {
  const { results = {} } =
    ORDERS.flatMap(({ samples }) => samples).find((sample) => sample.package === key && sample.results) ?? {};
  return ASSAY_CATEGORIES.flatMap((category) => {
    const units = category === "metals" ? "ppm" : CATEGORIES[category].defaults.units;
    const names = results[category]?.compounds.map(({ name }) => name) ?? [];
    return [...new Set(category === "cannabinoids" ? ["total_thc", "total_cbd", ...names] : names)].map(
      (compound) => {
        const name = `${BUILT_IN_CATALOG.find(compound)?.displayName} (${units}) ${batch}`;
        return { name, category, compound, units, required: true };
      },
    );
  });
}
