import { expect, test } from "vitest";
import { SAMPLE_CATEGORIES, SAMPLE_TYPES } from "../../src/rules/catalog/taxonomy.ts";
import { useService } from "../support/service.ts";

const service = useService();

const numbered = (name: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${name}_${index + 1}`);
const all = (names: string[], value: (name: string) => unknown) =>
  Object.fromEntries(names.map((name) => [name, value(name)]));

const TEXTS =
  `strain_name manifest_id batch_id lot_id production_run_id unit_description container_description
  regulator_batch_id pre_transfer_batch_id pre_transfer_lot_id regulator_lot_id harvest_id notes lims_id custom_field
  sample_size sampler sampling_method producer_name producer_address producer_license report_heading`.split(
    /\s+/,
  );

const CLEARABLE = {
  ...all([...TEXTS, ...numbered("custom_text", 10)], (name) => `<b>${name}</b> Δ9 'x' "y" 😀`),
  ...all(
    ["production_date", "date_samples_collected", "due_date", "date_received", ...numbered("custom_date", 5)],
    () => "2024-02-29",
  ),
  ...all(
    ["batch_size", "lot_size", "production_run_size", "units_per_serving", "servings_per_container"],
    () => "12.50",
  ),
  ...all(["batch_size_unit", "lot_size_unit", "production_run_size_unit"], () => "lb"),
  ...all(numbered("custom_bool", 5), (name) => name.endsWith("1")),
  production_method_id: 1,
  classification_id: 4,
  metadata: '{"z": 1.10,  "a": [null]}',
};

async function placedSample(fields = {}) {
  const lab = await service.newLab();
  const { id: orderId, samples } = await lab.newOrder([fields]);
  return { lab, orderId, id: samples[0].id, path: `/v0/labs/sample/${samples[0].id}` };
}

test.each([false, true])(
  "every field is read back as written, and cleared by an empty value (multipart: %s)",
  async (multipart) => {
    const { lab, id, path } = await placedSample();
    const fields = { ...CLEARABLE, name: "Renamed", type_id: 2 };
    expect((await lab.ok.patch(path, fields, { multipart })).sample).toMatchObject({
      ...fields,
      classification_name: "Hybrid",
    });

    await lab.ok.patch(path, { notes: "Only this" }, { multipart });
    expect(await lab.read(id)).toMatchObject({ ...fields, notes: "Only this" });

    await lab.ok.patch(
      path,
      all(Object.keys(CLEARABLE), () => ""),
      { multipart },
    );
    expect(await lab.read(id)).toMatchObject({ ...all(Object.keys(CLEARABLE), () => null), name: "Renamed" });
  },
);

test("the client sees none of the lab's own fields", async () => {
  const { lab, id } = await placedSample(CLEARABLE);
  const { sample } = await lab.client.ok.get(`/v0/clients/sample/${id}`);
  expect(sample.batch_id).toBe(CLEARABLE.batch_id);
  expect(Object.keys(sample).filter((key) => /^custom_|^lims_id|^metadata|draft/.test(key))).toEqual([]);
});

test("an edit with faults names every one and changes nothing", async () => {
  const { lab, id, path } = await placedSample({ regulator_sample_id: "R-1" });
  const category = SAMPLE_CATEGORIES.find(({ industry_id }) => industry_id !== 1);
  const faults = {
    name: "",
    type_id: SAMPLE_TYPES.find((type) => type.category_id === category?.id)?.id,
    regulator_sample_id: "R-2",
    classification_id: 999,
    batch_size: "-1",
    lot_size: "1,5",
    lot_size_unit: "kg",
    due_date: "2025-02-29",
    custom_bool_1: "yes",
    metadata: "{oops",
    lims_id: "x".repeat(256),
    notes: "x".repeat(10_001),
    constructor: "unknown",
  };
  const before = await lab.read(id);
  const { body } = await lab.patch(path, { ...faults, strain_name: "Fine" });
  expect(Object.keys(body.error_details).sort()).toEqual(Object.keys(faults).sort());
  expect(await lab.read(id)).toEqual(before);
  expect((await lab.patch(path, { regulator_sample_id: "R-1", name: "😀".repeat(255) })).status).toBe(200);
});

test("a field sent twice is refused", async () => {
  const { lab, path } = await placedSample();
  const { body } = await lab.patch(path, [
    ["notes", "a"],
    ["notes", "b"],
  ]);
  expect(body.error_details).toEqual({ notes: ["Send this field once."] });
});

test.each([[["cancel"]], [["verify", "complete"]]])("after %j a sample cannot be edited", async (actions) => {
  const { lab, orderId, path } = await placedSample();
  for (const action of actions) await lab.ok.post(`/v0/labs/order/${orderId}/status/${action}`);
  const { status, body } = await lab.patch(path, { notes: "Late" });
  expect([status, body.error_code]).toEqual([400, "invalid_order_status"]);
});
