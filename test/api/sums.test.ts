import { expect, test } from "vitest";
import type { TestLab } from "../support/lab.ts";
import { download, hasPoppler, pdfText } from "../support/pdf.ts";
import { assay, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();
const PUBLISH = { publish_data: true };

const partsOf = (factors: Record<string, string>) =>
  Object.entries(factors).map(([name, factor]) => ({ name, factor }));
const COMBINED = {
  name: "combined_thc",
  display_name: "Combined THC",
  category: "cannabinoids",
  parts: partsOf({ total_thcs: "1", hhc: "0.5" }),
};
const THCS = { d9_thc: "0.1", thca: "0.1", d8_thc: "0" };
const GUMMY = { unit_weight: "4", units_per_serving: "1", servings_per_container: "10", digits: 4 };
const potency = (more: object = { "9r_hhc": "0.1", "9s_hhc": "0.1" }) => ({
  cannabinoids: assay("%", { ...THCS, ...more }, GUMMY),
});

/** Adds a sum, and gives a function that makes a sample whose package limits it. */
async function limited(lab: TestLab, sent: typeof COMBINED, limit: object) {
  const { sum } = await lab.ok.post("/v0/labs/sums", sent);
  const limits = [{ category: sum.category, name: sum.name, ...limit }];
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "House", limits });
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
    name: "House",
    limit_set_ids: limit_set.id,
  });
  const newSample = (fields = {}) => lab.newSample({ test_package_ids: [test_package.id], ...fields });
  return { path: `/v0/labs/sum/${sum.id}`, packageId: test_package.id, newSample };
}

test.skipIf(!hasPoppler)(
  "a sum is limited, counted by portion and printed where a limit names it",
  async () => {
    const lab = await service.newLab();
    const unnamed = await lab.newSample();
    await lab.submit(unnamed, potency());
    const { newSample } = await limited(lab, COMBINED, {
      units: "%",
      limit: "0.3",
      limit_per_container: "120",
    });
    await lab.submit(unnamed, potency());
    expect(rowIn((await lab.read(unnamed)).lab_data_draft, "combined_thc")).toBeUndefined();
    await lab.submit(unnamed, potency({ hhc: "1", combined_thc: { limit: "0.3" } }));
    expect((await lab.read(unnamed)).lab_data_draft.status).toBe(2);

    const id = await newSample();
    expect(await lab.submit(id, potency(), PUBLISH)).toMatchObject({ status: 1, warnings: [] });
    const { sample } = await lab.client.ok.get(`/v0/clients/sample/${id}`);
    expect(rowIn(sample.lab_data, "combined_thc")).toMatchObject({
      report: { text: "0.2877" },
      per_container: { text: "115.0800", status: 1 },
    });
    const text = pdfText(await download(sample.coa.url)).replace(/\s+/g, " ");
    expect(text).toContain("Combined THC = Total THCs + 0.5 × HHC");
    expect(text).toContain("Total THCs = Δ9-THC + 0.877 × THCA + Δ8-THC");

    const lacking = await newSample();
    expect((await lab.submit(lacking, potency({}), PUBLISH)).status).toBe(3);
    expect(pdfText(await download((await lab.read(lacking)).coa.url)).replace(/\s+/g, " ")).toMatch(
      /Combined THC at least 0.1877.*HHC was not tested, so Combined THC may be higher/,
    );
  },
);

test("a changed sum holds a draft whose verdict it would change, and leaves a certificate and its filing alone", async () => {
  const lab = await service.newLab({ regulator: "or", license_number: "LAB-1" });
  const { path, packageId, newSample } = await limited(lab, COMBINED, { units: "%", limit: "0.3" });
  const tests = [{ name: "Combined THC (%)", compound: "combined_thc", units: "%" }];
  await lab.ok.post("/v0/labs/metrc/mappings", { test_package_id: packageId, tests });
  const [issued, draft] = [
    await newSample({ regulator_sample_id: "1A4FF0100000022000000517" }),
    await newSample(),
  ];
  await lab.submit(issued, potency(), PUBLISH);
  await lab.submit(draft, potency());
  await lab.ok.patch(path, { parts: partsOf({ total_thcs: "1", hhc: "1" }) });

  await lab.ok.patch(`/v0/labs/sample/${issued}`, { lims_id: "A-1" });
  expect(await lab.read(issued)).toMatchObject({ status: 1, suspended: false, needs_reissue: false });
  const { filing } = await lab.ok.get(`/v0/labs/sample/${issued}/filing`);
  expect(filing).toMatchObject({ blockers: [], rows: [{ Quantity: 0.2877, Passed: true }] });

  const held = await lab.post(`/v0/labs/sample/${draft}/publish`);
  expect(held.body.checks).toMatchObject([
    { code: "limits_changed", message: expect.stringContaining("Combined THC") },
  ]);
  await lab.ok.post(`/v0/labs/sample/${draft}/rejudge`);
  expect((await lab.read(draft)).lab_data_draft.status).toBe(2);
});

test("a limit on a sum of contaminants is the limit of its parts", async () => {
  const lab = await service.newLab();
  const pair = {
    name: "heavy_pair",
    display_name: "Heavy pair",
    category: "metals",
    parts: partsOf({ lead: "1", cadmium: "1" }),
  };
  const id = await (await limited(lab, pair, { units: "ppb", limit: "500" })).newSample();
  const answer = await lab.submit(id, { metals: assay("ppb", { lead: "200", cadmium: "200" }) }, PUBLISH);
  expect(answer).toMatchObject({ status: 1, checks: [] });
  expect(await (await fetch((await lab.read(id)).public_url)).text()).not.toMatch(/no limit/i);
});

test("a sum is its own lab's, and one that makes no sense is refused by its field", async () => {
  const [lab, other] = [await service.newLab(), await service.newLab()];
  const { path } = await limited(lab, COMBINED, { units: "%", limit: "0.3" });
  const limits = [{ category: "cannabinoids", name: "combined_thc", units: "%", limit: "1" }];
  expect((await other.post("/v0/labs/limitsets", { name: "House", limits })).status).toBe(400);

  const next = { ...COMBINED, name: "next", display_name: "Next" };
  for (const [field, value] of [
    ["name", "combined_thc"],
    ["name", "thc"],
    ["name", "Not a key"],
    ["display_name", "Total THC"],
    ["category", "general"],
    ["parts", []],
    ["parts", partsOf({ hhc: "0" })],
    ["parts", partsOf({ hhc: "-1" })],
    ["parts", partsOf({ lead: "1" })],
    ["parts", partsOf({ thc: "1", d9_thc: "1" })],
    ["parts", partsOf({ "9r_hhc": "1", hhc: "1" })],
    ["parts", partsOf({ total_thc: "1", total_thcs: "1" })],
    ["parts", partsOf({ total_thc_dry: "1" })],
    ["parts", partsOf({ combined_thc: "1" })],
  ] as const) {
    const { status, body } = await lab.post("/v0/labs/sums", { ...next, [field]: value });
    expect([status, Object.keys(body.error_details)], JSON.stringify(value)).toEqual([400, [field]]);
  }
  expect((await lab.patch(path, { name: "renamed" })).status).toBe(400);
  expect((await lab.ok.get("/v0/labs/sums")).sums).toMatchObject([COMBINED]);
});
