import { expect, test } from "vitest";
import { affectedByBatch, affectedByEquipment } from "../../../src/lab/quality/affected.ts";
import { planOf } from "../../support/query-plan.ts";

test.each([
  ["a batch", (db) => affectedByBatch(db, { lab_id: 1, id: 1 } as never), []],
  ["a lot", (db) => affectedByEquipment(db, 1, 1, {}), [/equipment_id=\?\)/, /rowid=/]],
  [
    "a lot, on a later page",
    (db) => affectedByEquipment(db, 1, 1, { cursor: "c64" }),
    [/equipment_id=\?\)/, /rowid=/],
  ],
  [
    "an instrument over a period",
    (db) => affectedByEquipment(db, 1, 1, { from: "2026-03-01", to: "2026-03-07" }),
    [/batches_by_day .*<expr>>\? AND <expr><\?/, /equipment_id=\? AND batch_id=\?/],
  ],
])("the recall of %s reads only its own batches and their samples", async (_, query, ofBatches) => {
  const steps = [/publication_batches .*batch_id=\?\)/, ...ofBatches, /samples .* AND id=\?\)/];
  expect(await planOf(query)).toEqual(steps.map((step) => expect.stringMatching(step)));
});
