import { describe, expect, test } from "vitest";
import { gummy, TEN_SERVINGS } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();

const metals = (keys: object, info: object = {}) => ({
  metals: assay("ppb", { lead: { value: "100", limit: "500", ...keys } }, info),
});
const moistures = (moisture_percent: number) => ({
  cannabinoids: assay("%", { d9_thc: "0.1" }, { moisture_percent }),
  moisture: assay("%", { percent_moisture: "12.04" }),
});
const BENZENE = { ...lead(100), solvents: assay("ppm", { benzene: "900" }) };
const hemp = (saturated: string) => ({
  cannabinoids: assay("%", {
    d9_thc: "0.01",
    thca: "0.1",
    total_thc: { limit: "0.3" },
    [saturated]: { value: "0.25", max: "0.2" },
  }),
});
const RECEIVED = { date_received: "2024-03-05" };

test.each<[string, string[], object, object?]>([
  ["plain results", [], lead(100)],
  ["a failure", [], lead(900)],
  ["benzene with no limit", ["no_limits solvents"], BENZENE],
  ["no benzene and no limit", [], { solvents: assay("ppm", { benzene: { value: "0", lod: "1" } }) }],
  [
    "an LOQ above the limit",
    ["undecided metals"],
    metals({ value: undefined, finding: "below_loq", loq: "900" }),
  ],
  ["a declared pass", ["status_conflict metals"], metals({ value: "900" }, { status: 1 })],
  ["a failure for the lab's state", ["tracker_conflict metals"], metals({}, { tracker_or_metals_status: 2 })],
  ["a failure for another state", [], metals({}, { tracker_mi_metals_status: 2 })],
  ["two moistures", ["moisture_disagrees cannabinoids"], moistures(1.2)],
  ["one moisture, rounded", [], moistures(12)],
  ["two counts", ["counts_disagree cannabinoids"], gummy({}, { servings_per_container: 5 }), TEN_SERVINGS],
  ["one count, twice", [], gummy({}, { servings_per_container: "10.0" }), TEN_SERVINGS],
  [
    "a test before receipt",
    ["dates_out_of_order metals"],
    metals({}, { date_tested: "2024-03-04" }),
    RECEIVED,
  ],
  ["a test on the day of receipt", [], metals({}, { date_tested: "2024-03-05" }), RECEIVED],
  ["a test in the future", ["dates_out_of_order metals"], metals({}, { date_tested: "2999-01-01" })],
  [
    "a harvest after receipt",
    ["dates_out_of_order null"],
    lead(1),
    { ...RECEIVED, production_date: "2024-04-01" },
  ],
  ["an LOD above the LOQ", ["range_inverted metals"], metals({ lod: "20", loq: "10" })],
  ["a number above the top", ["above_range metals"], metals({ value: "12", max: "10" })],
  ["a part of a passing total above the top", ["above_range cannabinoids"], hemp("thca")],
  ["another cannabinoid above the top", [], hemp("cbda")],
  ["an LOQ above the top", ["range_inverted metals"], metals({ value: "1", loq: "20", max: "10" })],
  [
    "a retest of nothing",
    ["unknown_reference general"],
    { general: { info_fields: { retest_sample_id: "X" } } },
  ],
])("%s opens %j", async (_case, expected, categories, fields) => {
  const lab = await service.newLab({ regulator: "or" });
  const id = await lab.newSample(fields);
  await lab.submit(id, categories);
  const { checks } = await lab.ok.get(`/v0/labs/sample/${id}/checks`);
  expect(checks.map(({ code, category }) => `${code} ${category}`)).toEqual(expected);
  expect((await lab.ok.post(`/v0/labs/sample/${id}/publish`, { override_reason: "Known" })).checks).toEqual(
    checks,
  );
  const { blockers } = (await lab.ok.get(`/v0/labs/sample/${id}/regulator_report`)).report;
  expect(blockers.some(({ code }) => code === "tracker_conflict")).toBe(
    expected[0] === "tracker_conflict metals",
  );
});

test("a package's tests and limits open checks, and page one marks the lenient limit", async () => {
  const lab = await service.newLab();
  const limits = ["lead", "mercury"].map((name) => ({
    category: "metals",
    name,
    units: "ppm",
    limit: "0.2",
  }));
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Metals", limits });
  const fields = { name: "Safety", test_type_ids: "5,7", limit_set_ids: limit_set.id };
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", fields);
  const id = await lab.newSample({ test_package_ids: [test_package.id] });
  const first = { general: { info_fields: { retest_sample_id: await lab.newSample() } } };
  const { checks } = await lab.submit(id, { ...lead(300), ...first }, { publish_data: true });
  expect(checks.map(({ code, message }) => `${code}: ${message}`)).toEqual([
    "limit_overridden: Lead was held to the submitted limit, which is more lenient than its limit set's.",
    "missing_results: Pesticides was ordered and has no results.",
    "missing_results: Heavy Metals has no result for Mercury, which its limit set requires.",
  ]);
  const page = await (await fetch((await lab.read(id)).public_url)).text();
  expect(page).toMatch(/more lenient limit .* for Lead \(the set has 200 ppb\)/);
  expect(page).toContain("Pending: Pesticides.");
});

describe("hold_on_checks", () => {
  const test_results = { categories: BENZENE };

  test.each([
    ["publish", "POST", (id: string) => `/v0/labs/sample/${id}/publish`, {}],
    ["complete", "POST", (id: string) => `/v0/labs/order/${id.split(".")[0]}/status/complete`, {}],
    [
      "a submission",
      "POST",
      (id: string) => `/v0/labs/sample/${id}/test_results`,
      { test_results, publish_data: true },
    ],
    [
      "a merge",
      "PATCH",
      (id: string) => `/v0/labs/sample/${id}/test_results`,
      { test_results, publish_data: true },
    ],
  ])("holds %s, until it gives a reason", async (_way, method, pathOf, form) => {
    const lab = await service.newLab({ hold_on_checks: true });
    const id = await lab.newSample();
    await lab.submit(id, BENZENE);
    const before = await lab.read(id);
    const checks = [{ code: "no_limits", category: "solvents" }];
    for (const override_reason of [undefined, "  ", "\u200b"]) {
      const held = await lab.send(method, pathOf(id), { ...form, override_reason });
      expect(held).toMatchObject({ status: 409, body: { error_code: "publication_held", checks } });
    }
    const after = await lab.read(id);
    expect(after).toMatchObject({ lab_data: null, order_status_id: 3 });
    // Results that came with a held request are kept as the draft.
    if (!("test_results" in form)) expect(after).toEqual(before);

    const passed = await lab.send(method, pathOf(id), { ...form, override_reason: "For information" });
    expect(passed.body).toMatchObject({ success: true, checks });
    const { entries } = await lab.ok.get(`/v0/labs/sample/${id}/audit`);
    expect(entries.filter(({ action }) => action === "sample.checks_overridden")).toMatchObject([
      { reason: "For information", details: { checks } },
    ]);
  });

  test("a held order names every sample's checks, and publishes none", async () => {
    const lab = await service.newLab({ hold_on_checks: true });
    const order = await lab.newOrder([{}, {}, {}], { status_id: 3 });
    const ids = order.samples.map(({ id }) => id);
    for (const [at, id] of ids.entries()) await lab.submit(id, at === 0 ? lead(1) : BENZENE);
    const { body } = await lab.post(`/v0/labs/order/${order.id}/status/complete`);
    expect(body.checks.map(({ sample_id }) => sample_id)).toEqual(ids.slice(1));
    expect(await lab.read(ids[0])).toMatchObject({ lab_data: null, order_status_id: 3 });
  });
});

test("complete publishes only the drafts that its If-Match saw", async () => {
  const lab = await service.newLab();
  const id = await lab.newSample();
  const path = `/v0/labs/order/${id.split(".")[0]}`;
  const seen = async () => ({ headers: { "if-match": String((await lab.get(path)).headers.get("etag")) } });
  await lab.submit(id, lead(1));
  const stale = await seen();
  await lab.submit(id, lead(900));
  expect((await lab.post(`${path}/status/complete`, {}, stale)).status).toBe(412);
  expect((await lab.post(`${path}/status/complete`, {}, await seen())).status).toBe(200);
});
