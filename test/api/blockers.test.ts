import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { ofLab } from "../../src/platform/database/scoped.ts";
import { filingLab, flowerResults } from "../support/filing.ts";
import { edibles, gummy } from "../support/gummy.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { eventually, LOOPBACK, subscribe } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });

const PUBLISH = { publish_data: true };
const codesOf = ({ blockers }) => blockers.map(({ code }) => code);
const FOUR = { lead: "0.1", arsenic: "0.1", cadmium: "0.1", mercury: "0.1" };
const metals = (values: Record<string, string | object>, info = {}) => ({
  metals: assay("ppm", values, { digits: 2, ...info }),
});
const benzene = (keys: object, info = {}) => ({
  solvents: assay("ppm", { benzene: { value: "9", ...keys } }, info),
});

/** A lab whose package limits four metals, and files their verdict and benzene. */
async function metalsLab(suffix = "") {
  const lab = await service.newLab({ regulator: "or", license_number: "LAB-1" });
  const limits = Object.keys(FOUR).map((name) => ({ category: "metals", name, units: "ppm", limit: "0.5" }));
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Metals", limits });
  const fields = { name: "Metals", test_type_ids: "7", limit_set_ids: limit_set.id };
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", fields);
  const tests = [
    suffix
      ? { name: `Lead${suffix}`, category: "metals", compound: "lead", units: "ppm" }
      : { name: "Heavy Metals", category: "metals", compound: null, units: "pass/fail" },
    { name: `Benzene${suffix}`, category: "solvents", compound: "benzene", units: "ppm", required: false },
  ];
  await lab.ok.post("/v0/labs/metrc/mappings", { test_package_id: test_package.id, tests });

  async function published(categories: object, sample = {}) {
    const id = await lab.newSample({
      regulator_sample_id: "1A4",
      test_package_ids: [test_package.id],
      ...sample,
    });
    await lab.submit(id, categories, PUBLISH);
    const root = `/v0/labs/sample/${id}`;
    const report = async () => (await lab.ok.get(`${root}/regulator_report`)).report;
    const filing = async () => (await lab.ok.get(`${root}/filing`)).filing;
    return {
      id,
      root,
      report,
      filing,
      codes: async () => [codesOf(await report()), codesOf(await filing())],
    };
  }
  return { lab, published };
}

test.each<[string, object, string[], string[], string?]>([
  ["a sound sample", metals(FOUR), [], [], "Heavy Metals,0,True"],
  ["an exempt solvent", { ...metals(FOUR), ...benzene({ no_limit: true }) }, [], [], "Benzene,9,True"],
  ["a plain failure", { ...metals(FOUR), ...benzene({ limit: "2" }) }, [], [], "Benzene,9,False"],
  ["one metal of four", metals({ lead: "0.1" }), ["missing_compound"], ["missing_result"]],
  ["one of four, declared", metals({ lead: "0.1" }, { status: 1 }), ["missing_compound"], ["missing_result"]],
  [
    "one of four, beside a failure",
    { ...metals({ lead: "0.1" }), ...benzene({ limit: "2" }) },
    ["missing_compound"],
    ["missing_result"],
  ],
  ["a solvent with no limit", { ...metals(FOUR), ...benzene({}) }, ["no_limit"], ["no_limit"]],
  [
    "the same, hidden by a swapped LOD",
    { ...metals(FOUR), ...benzene({ lod: "50", loq: "1" }) },
    ["no_limit"],
    ["no_limit"],
  ],
  ["the lab's word for a limit", { ...metals(FOUR), ...benzene({}, { status: 1 }) }, [], ["no_limit"]],
  [
    "an unmapped pesticide with no limit",
    { ...metals(FOUR), pesticides: assay("ppm", { myclobutanil: "40" }) },
    ["no_limit"],
    ["no_limit"],
  ],
  [
    "a blunt ND",
    metals({ ...FOUR, lead: { finding: "not_detected", loq: "5" } }),
    ["undecided_result"],
    ["undecided_result"],
  ],
])("%s: the report and Metrc agree", async (_case, categories, ofReport, ofMetrc, line) => {
  const { lab, published } = await metalsLab();
  const sample = await published(categories);
  expect(await sample.codes()).toEqual([ofReport, ofMetrc]);
  const csv = await lab.get(`${sample.root}/filing.csv`);
  expect([csv.status, await lab.ok.get("/v0/labs/filings.csv")]).toEqual(
    line ? [200, expect.stringContaining(line)] : [409, ""],
  );
});

test("a name that would pass unproved has no row, and one that fails is filed without the rest", async () => {
  const { lab, published } = await metalsLab();
  expect(await (await published(metals({ lead: "0.1" }))).filing()).toMatchObject({
    rows: [],
    blockers: [{ name: "Heavy Metals", message: expect.stringContaining("Mercury") }],
  });
  const failed = await published(metals({ lead: "5" }));
  await lab.ok.patch(`${failed.root}/filing`, { quantities: { "Heavy Metals": "1" } });
  expect(await lab.ok.get(`${failed.root}/filing.csv`)).toContain("Heavy Metals,1,False,Lead");
});

test("R&D results go only under R&D names, where part of a panel will do", async () => {
  const research = { purpose: "r_and_d" };
  const compliance = await (await metalsLab()).published(metals(FOUR), research);
  expect(await compliance.codes()).toEqual([["research_sample"], ["research_sample"]]);
  const { lab, published } = await metalsLab(" R&D");
  const { root } = await published(metals({ lead: "0.1" }), research);
  expect(await lab.ok.get(`${root}/filing.csv`)).toContain("Lead R&D,0.1,True");
});

test("a tag can be added as the blocker advises, and counts once it is on the certificate", async () => {
  const { lab, published } = await metalsLab();
  const { root, report, codes } = await published(metals(FOUR), { regulator_sample_id: undefined });
  expect((await report()).blockers).toMatchObject([
    { message: expect.stringContaining("Correct the sample") },
  ]);
  await lab.ok.post(`${root}/correct`, { regulator_sample_id: "1A4", reason: "It came late" });
  expect(await codes()).toEqual([["needs_reissue"], ["needs_reissue"]]);
  await lab.ok.post(`${root}/publish`);
  expect(await codes()).toEqual([[], []]);
});

test("a canceled order stops both", async () => {
  const { lab, published } = await metalsLab();
  const { id, root, codes } = await published(metals(FOUR));
  await lab.ok.post(`${root}/withdraw`, { reason: "Not wanted" });
  await lab.submit(id, metals({ ...FOUR, lead: "0.2" }));
  await lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/status/cancel`);
  expect(await codes()).toEqual(Array(2).fill(["not_published", "order_canceled"]));
});

test("the report and its CSV give what the figures prove, not the lab's word", async () => {
  const { lab, published } = await metalsLab();
  const { report } = await published(
    metals({ ...FOUR, lead: "5" }, { status: 1, tracker_or_metals_status: 1 }),
  );
  expect(await report()).toMatchObject({ status: 2, categories: [{ status: 2 }], tests: [{ status: 3 }] });
  const rows: any[] = parse(await lab.ok.get("/v0/labs/regulator_reports.csv"), { columns: true, bom: true });
  expect(rows.at(-1)).toMatchObject({ kind: "tracker", verdict: "completed", category_verdict: "fail" });
});

describe("a tracker_*_status of 1", () => {
  const hemp = (info: object) => ({
    cannabinoids: assay("%", { thca: "1", d9_thc: "0.1", cbd: "9", total_thc: { limit: "0.3" } }, info),
  });
  const container = (info: object) =>
    gummy({}, { units_per_serving: 1, servings_per_container: 10, ...info });
  const portions = (info: object) => {
    const categories = container(info);
    categories.cannabinoids.compounds.push({
      name: "total_thc",
      limit_per_serving: "11",
      limit_per_container: "100",
    } as any);
    return categories;
  };
  const captan = (info: object) => ({
    pesticides: assay("ppm", { captan: { value: "9", limit: "1" } }, info),
  });
  const general = (info_fields: object) => ({ ...captan({}), general: { info_fields } });
  const empty = (info: object) => ({ ...captan({}), ...metals({}, info) });

  test.each<[string, (info: object) => object, boolean, object?]>([
    ["or_total_thc", hemp, true],
    ["or_potency", hemp, true, { tracker_or_total_thc_status: 2 }],
    ["or_thc_rpd", hemp, false],
    ["mn_total_cbd", hemp, false],
    ["co_d9_thc", hemp, false],
    ["me_total_thc_mg_package", portions, true],
    ["me_total_thc_mg_serving", portions, false],
    ["mi_pesticides_chemical_residue", captan, true],
    ["co_other_pesticide", captan, true],
    ["co_other_pesticide", captan, false, { tracker_co_pesticide_status: 2 }],
    ["co_contaminants", general, true],
    ["or_metals", empty, true],
  ])("for %s on a failed sample (case %#)", async (name, categories, isBlocked, others = {}) => {
    const lab = await service.newLab({ regulator: name.slice(0, 2), license_number: "LAB-1" });
    const id = await lab.newSample({ regulator_sample_id: "1A4" });
    await lab.submit(id, categories({ [`tracker_${name}_status`]: 1, ...others }), PUBLISH);
    const { report } = await lab.ok.get(`/v0/labs/sample/${id}/regulator_report`);
    const { status } = report.tests.find((entry) => entry.test === name.slice(3));
    expect([report.status, status, codesOf(report)]).toEqual(
      isBlocked ? [2, 3, ["status_conflict"]] : [2, 1, []],
    );
  });
});

describe("a suspension that is put right", () => {
  test("keeps the report from every road meanwhile, and then sends it under the same id", async () => {
    const lab = await service.newLab({ regulator: "or", license_number: "LAB-1" });
    const id = await lab.newSample({ regulator_sample_id: "1A4", ...(await edibles(lab)).sample });
    const root = `/v0/labs/sample/${id}`;
    const bridge = await subscribe(lab, "regulator_report.ready", (response, _, count) =>
      response.writeHead(count === 1 ? 503 : 200, { "retry-after": "3600" }).end(),
    );
    await lab.submit(id, gummy(), PUBLISH);
    const [delivery] = await bridge.deliveries();
    await eventually(async () =>
      expect((await bridge.delivery(delivery.id)).attempts).toMatchObject([{ outcome: "failed" }]),
    );

    for (const typo of [{ batch_id: "Typo" }, { servings_per_container: "100" }]) {
      await lab.ok.patch(root, typo);
      expect(await bridge.deliveries()).toMatchObject([{ state: "canceled" }]);
      expect((await lab.post(`/v0/labs/delivery/${delivery.id}/resend`)).status).toBe(400);
    }
    const { report } = await lab.ok.get(`${root}/regulator_report`);
    expect(report).toMatchObject({ status: null, results: [], blockers: [{ code: "needs_reissue" }] });
    expect(
      parse(await lab.ok.get("/v0/labs/regulator_reports.csv"), { columns: true, bom: true }),
    ).toMatchObject([{ standing: "suspended", sample_verdict: "", verdict: "" }]);

    await lab.ok.patch(root, { batch_id: "", servings_per_container: "10" });
    expect((await bridge.settled())[1].data.report).toMatchObject({ status: 1, blockers: [] });
    await lab.ok.patch(root, { servings_per_container: "100" });
    await lab.ok.patch(root, { servings_per_container: "10" });
    await bridge.settled();
    expect(bridge.received.map(({ headers }) => headers["webhook-id"])).toEqual(
      Array(2).fill(bridge.received[0].headers["webhook-id"]),
    );
  });

  async function scene(settings = {}) {
    const { lab, metrc, published } = await filingLab(service, settings);
    const results = { ...flowerResults(), ...gummy({ limit_per_container: "110" }) };
    const sample = await published({
      results,
      type_id: 31,
      units_per_serving: "1",
      servings_per_container: "10",
    });
    const servings = (count: string) => lab.ok.patch(sample.root, { servings_per_container: count });
    return { lab, metrc, sample, results, suspend: () => servings("100"), reinstate: () => servings("10") };
  }

  test("leaves a filed sample filed", async () => {
    const { lab, metrc, sample, suspend, reinstate } = await scene();
    await sample.file();
    const { date_filed } = await sample.until({ state: "filed" });
    await suspend();
    expect((await sample.filing()).state).toBe("needs_person");
    await reinstate();
    expect(await sample.filing()).toMatchObject({ state: "filed", message: null, date_filed });
    expect([(await lab.ok.get("/v0/labs/filings")).filings, metrc.callsTo("record").length]).toEqual([[], 1]);
  });

  test.each(["results", "record"] as const)(
    "carries on a filing that it stopped at %s, and records once",
    async (route) => {
      const { metrc, sample, suspend, reinstate } = await scene();
      metrc.failNext(route, suspend);
      await sample.file();
      await sample.until({ state: "needs_person", message: expect.stringContaining("suspended") });
      expect(metrc.callsTo("release")).toEqual([]);
      await reinstate();
      await sample.until({ state: "filed" });
      expect([metrc.callsTo("record").length, metrc.callsTo("release").length]).toEqual([1, 1]);
    },
  );

  test("does not settle an amendment that needed a person before", async () => {
    const { sample, results, suspend, reinstate } = await scene();
    await sample.file();
    await sample.until({ state: "filed" });
    await sample.publish({ ...results, metals: flowerResults("42").metals });
    await suspend();
    await reinstate();
    expect(await sample.filing()).toMatchObject({
      state: "needs_person",
      message: expect.stringContaining("amended"),
    });
  });

  test("a sample that an upgrade has not reached is assessed on the spot", async () => {
    const { lab, sample, suspend } = await scene();
    await suspend();
    const unsettled = { awaits_upgrade: 1, suspended: 0, needs_reissue: 0, reissue_causes: "[]" } as any;
    await service.services.database.transaction((db) =>
      ofLab(db, lab.id).updateTable("samples").set(unsettled).execute(),
    );
    expect(await sample.codes()).toEqual(["needs_reissue"]);
  });
});
