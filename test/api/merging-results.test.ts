import fc from "fast-check";
import { expect, test } from "vitest";
import { COMPOUND_KEYS } from "../../src/rules/results/compound-keys.ts";
import { assay, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();

async function newSample() {
  const lab = await service.newLab();
  const id = await lab.newSample();
  const path = `/v0/labs/sample/${id}/test_results`;
  const patch = async (categories: object, form = {}) =>
    (await lab.patch(path, { test_results: { categories }, ...form })).body;
  return { lab, id, path, patch, draft: async () => (await lab.read(id)).lab_data_draft };
}

const lc = { pesticides: assay("ppm", { spinosad: { value: "0.4", limit: "0.1" } }, { status: 2 }) };
const gc = {
  pesticides: assay("ppb", { chlordane: { value: "30", limit: "100" } }, { report_units: "ppm" }),
};
const names = (data) => data.categories.pesticides.compounds.map(({ name }) => name);

test("a second instrument's results join the published ones in a new draft, and erase no failure", async () => {
  const { lab, id, patch } = await newSample();
  await lab.submit(id, lc, { publish_data: true });
  expect(await patch(gc)).toMatchObject({
    revision: 2,
    published: false,
    status: 2,
    replaced: [],
  });
  const { lab_data, lab_data_draft } = await lab.read(id);
  expect([names(lab_data), names(lab_data_draft)]).toEqual([["spinosad"], ["spinosad", "chlordane"]]);
  expect(rowIn(lab_data_draft, "chlordane")).toMatchObject({ value: "0.03", status: 1 });
});

test("a rerun replaces its result, and a POST replaces everything", async () => {
  const { lab, id, patch, draft } = await newSample();
  await patch(gc);
  expect(
    await patch({ pesticides: assay("ppb", { chlordane: "130" }, { report_units: "ppm" }) }),
  ).toMatchObject({
    status: 2,
    replaced: [{ name: "chlordane", field: "value", previous: "30", units: "ppb" }],
  });
  await lab.submit(id, lc);
  expect(names(await draft())).toEqual(["spinosad"]);
});

test("a refused patch and a trial one change nothing", async () => {
  const { patch, draft } = await newSample();
  await patch(lc);
  const before = await draft();
  expect(await patch({ ...gc, metals: assay("ppb", { lead: "ND" }) })).toMatchObject({
    error_code: "conversion_error",
  });
  expect(await patch(gc, { validate_only: true })).toMatchObject({ success: true, revision: 2 });
  expect(await draft()).toEqual(before);
});

test("patches that arrive at once all survive", async () => {
  const { patch, draft } = await newSample();
  const compounds = ["acephate", "boscalid", "captan", "diazinon", "fipronil", "naled"];
  await Promise.all(compounds.map((name) => patch({ pesticides: assay("ppm", { [name]: "0.01" }) })));
  const merged = await draft();
  expect([merged.revision, names(merged).sort()]).toEqual([6, compounds]);
});

test("no payload gives a server error, by POST or by PATCH", async () => {
  const { lab, path } = await newSample();
  const text = fc.oneof(
    fc.constantFrom("0", "0.5", "1e-30", "\0", "\ud800", "detected"),
    fc.string({ unit: "binary" }),
  );
  const odd = fc.oneof({ arbitrary: text, weight: 3 }, fc.jsonValue({ maxDepth: 2 }));
  const keys = fc.dictionary(fc.constantFrom("name", "__proto__", ...COMPOUND_KEYS.keys()), odd, {
    maxKeys: 1,
  });
  const info = fc.dictionary(
    fc.constantFrom("footnote", "unit_weight", "digits", "status", "date_tested"),
    odd,
    { maxKeys: 1 },
  );
  const categories = fc.oneof(fc.dictionary(text, odd), {
    arbitrary: fc
      .tuple(keys, info)
      .map(([own, fields]) => ({ cannabinoids: assay("%", { cbd: { value: "1", ...own } }, fields) })),
    weight: 5,
  });
  const statuses = new Set();
  const property = fc.asyncProperty(
    fc.constantFrom("POST", "PATCH"),
    categories,
    async (method, categories) => {
      statuses.add((await lab.send(method, path, { test_results: { categories } })).status);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 150 });
  expect([...statuses].sort()).toEqual([200, 400]);
});

test("editing the sample's serving between two parts does not reinterpret the first", async () => {
  const { lab, id, patch, draft } = await newSample();
  const info = { unit_weight: "5", report_units: "mg/g" };
  await lab.ok.patch(`/v0/labs/sample/${id}`, { units_per_serving: "2" });
  await patch({ cannabinoids: assay("mg/serving", { cbd: "10" }, info) });
  await lab.ok.patch(`/v0/labs/sample/${id}`, { units_per_serving: "4" });
  await patch(gc);
  expect(rowIn(await draft(), "cbd").report.text).toBe("1.00");
});
