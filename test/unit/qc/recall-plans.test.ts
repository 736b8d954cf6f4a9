import { expect, test } from "vitest";
import { affectedByBatch, affectedByEquipment } from "../../../src/lab/quality/inquiries/affected.ts";
import { indexForRecall } from "../../../src/lab/quality/inquiries/equipment-samples.ts";
import { planOf } from "../../support/query-plan.ts";

test.each([
  ["a batch", (db) => affectedByBatch(db, { lab_id: 1, id: 1 } as never), []],
  [
    "an instrument over a period",
    (db) => affectedByEquipment(db, 1, 1, { from: "2026-03-01", to: "2026-03-07" }),
    [/batches_by_day .*<expr>>\? AND <expr><\?/, /equipment_id=\? AND batch_id=\?/],
  ],
])("the recall of %s reads only its own batches and their samples", async (_, query, ofBatches) => {
  const steps = [/publication_batches .*batch_id=\?\)/, ...ofBatches, /samples .* AND id=\?\)/];
  expect(await planOf(query)).toEqual(steps.map((step) => expect.stringMatching(step)));
});

test.each([{}, { cursor: "c64" }])(
  "a page %j of a lot's recall reads its own samples, in order",
  async (page) => {
    const steps = [
      /equipment_samples .*equipment_id=\?/,
      /samples .* AND seq=\?\)/,
      /publication_batches .*sample_id=\? AND version=\?\)/,
      /batch_equipment .*batch_id=\?/,
    ];
    expect(await planOf((db) => affectedByEquipment(db, 1, 1, page), /^SEARCH|^SCAN|TEMP B-TREE/)).toEqual(
      steps.map((step) => expect.stringMatching(step)),
    );
  },
);

test.each([
  ["batch_id", 1],
  ["sample_id", "2601AB0001.0001"],
] as const)("noting what rests on what reads only the rows of one %s", async (column, id) => {
  const steps = [`${column}=?`, "batch_id=?", "AND id=?"];
  expect(await planOf((db) => indexForRecall({ db, labId: 1 } as never, { [column]: id } as never))).toEqual(
    steps.map((step) => expect.stringContaining(step)),
  );
});
