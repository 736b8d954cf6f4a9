import { sql } from "kysely";
import { expect, test } from "vitest";
import { affectedByEquipment } from "../../src/lab/quality/inquiries/affected.ts";
import { migrate } from "../../src/platform/database/migrate.ts";
import { openRelease } from "../support/open-release.ts";

test("a recall finds what an earlier release published", async () => {
  const database = await openRelease("0.17.0");
  await migrate(database);

  const used = sql<{ lab_id: number; equipment_id: number }>`select * from batch_equipment`;
  let found = 0;
  for (const { lab_id, equipment_id } of (await used.execute(database.read)).rows) {
    const recall = (days) => affectedByEquipment(database.read, lab_id, equipment_id, days);
    const throughBatches = await recall({ from: "2000-01-01" });
    expect(await recall({})).toEqual(throughBatches);
    found += throughBatches.items.length;
  }
  expect(found).toBeGreaterThan(0);
});
