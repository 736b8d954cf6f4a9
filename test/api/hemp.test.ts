import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import type { TestLab } from "../support/lab.ts";
import { download, hasPoppler, pdfText } from "../support/pdf.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { assay, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { sending } from "../support/uploads.ts";

const service = useService();
const PUBLISH = { publish_data: true };

/** At 20 % moisture, 0.256 is 0.32 dry. */
const plant = (d9_thc = "0.256") => ({
  cannabinoids: assay("%", { d9_thc, thca: "0", d8_thc: "0" }, { date_tested: "2026-12-20" }),
  moisture: assay("%", { percent_moisture: "20" }),
});

/** Gives a function that makes a sample of a package with the federal pack for plants and these further entries. */
async function hempPackage(lab: TestLab, ...more: object[]) {
  const { id, limits } = (await lab.ok.post("/v0/labs/limitpack/us-hemp-plant/load")).limit_set;
  await lab.ok.patch(`/v0/labs/limitset/${id}`, { limits: [...limits, ...more] });
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Hemp", limit_set_ids: id });
  return (fields = {}) =>
    lab.newSample({ test_package_ids: [test_package.id], date_received: "2026-12-15", ...fields });
}

const uncertain = (name: string, uncertainty_percent = "10") => ({
  category: "cannabinoids",
  name,
  units: "%",
  uncertainty_percent,
});

test("without an uncertainty, the certificate claims no subtraction", async () => {
  const lab = await service.newLab();
  const id = await (await hempPackage(lab))();
  await lab.submit(id, plant(), PUBLISH);
  const { status, public_url } = await lab.read(id);
  expect(status).toBe(2);
  expect(await (await fetch(public_url)).text()).toContain("Simple acceptance");
});

test.skipIf(!hasPoppler)(
  "0.32 % with 10 % passes 0.3, typed or imported, and the certificate says why",
  async () => {
    const lab = await service.newLab();
    const newSample = await hempPackage(lab, uncertain("d9_thc"), uncertain("total_thcs", "12"));
    const [typed, imported] = [await newSample({ sampler: "A. Agent" }), await newSample()];
    expect(await lab.submit(typed, plant(), PUBLISH)).toMatchObject({ status: 1, checks: [], warnings: [] });

    const rows = ["Δ9-THC,0.256", "THCA,0", "Δ8-THC,0", "Moisture,20"].map((row) => `${imported},${row},%`);
    const file = Buffer.from(["Sample ID,Analyte,Result,Units", ...rows].join("\n"));
    await lab.ok.post("/v0/labs/results/import", { submit: true }, sending(file, "run.csv"));
    expect((await lab.read(imported)).lab_data_draft.status).toBe(1);

    const pdf = await download((await lab.read(typed)).coa.url);
    const text = pdfText(pdf).replace(/\s+/g, " ");
    for (const words of [
      "Sampled by A. Agent",
      "Total THCs = Δ9-THC + 0.877 × THCA + Δ8-THC",
      "Total THC (dry weight): root sum of squares of the parts' (Δ9-THC)",
      "Total THCs (dry weight): 12 % of the result",
      "Total THC (dry weight), Total THCs (dry weight): the stated measurement uncertainty is subtracted",
    ])
      expect(text).toContain(words);
  },
);

test("a method's uncertainty, of a compound or of a total, comes before a limit set's", async () => {
  const lab = await service.newLab();
  const id = await (await hempPackage(lab, uncertain("d9_thc"), uncertain("total_thcs")))();
  const analytes = [
    { name: "thc", uncertainty_percent: "5" },
    { name: "total_thcs", uncertainty_percent: "20" },
  ];
  await newBatch(lab, await newMethod(lab, { test_type_id: 1, analytes }), [id]);
  await lab.submit(id, plant());
  const draft = (await lab.read(id)).lab_data_draft;
  expect(rowIn(draft, "total_thc_dry")).toMatchObject({ status: 2, report: { uncertainty: "0.016" } });
  expect(rowIn(draft, "total_thcs_dry")).toMatchObject({ status: 1, report: { uncertainty: "0.064" } });

  const method = { name: "HPLC", test_type_id: 1, rules: [{ kind: "blank" }] };
  const refused = await lab.post("/v0/labs/methods", {
    ...method,
    analytes: [{ name: "thc", uncertainty_percent: "100" }],
  });
  expect(refused.body.error_message).toContain("uncertainty_percent");
});

test("a spreadsheet of limits gives a relative uncertainty and a citation", async () => {
  const lab = await service.newLab();
  async function read(uncertainty: string) {
    const file = `Analyte,Units,Limit,Relative Uncertainty (%),Citation\nTotal THCs,%,0.3,${uncertainty},Rule 7\n`;
    return lab.ok.post("/v0/labs/limitsets/import", {}, sending(Buffer.from(file), "limits.csv"));
  }
  for (const written of ["10", "10 %"])
    expect((await read(written)).limits).toEqual([
      { ...uncertain("total_thcs"), limit: "0.3", citation: "Rule 7" },
    ]);
  expect((await read("0.1")).problems).toMatchObject([
    { message: expect.stringContaining("needs a percentage") },
  ]);
});

test("the hemp report has each current compliance result, and names what a row lacks", async () => {
  const lab = await service.newLab({ dea_registration: "RX0000000" });
  const newSample = await hempPackage(lab, uncertain("d9_thc"));
  async function published(fields: object, categories: object = plant()) {
    const id = await newSample(fields);
    await lab.submit(id, categories, PUBLISH);
    return id;
  }
  const grower = {
    producer_name: "=Field Farm",
    producer_license: "H-1",
    producer_address: "1 Lane",
    lot_id: "7",
  };
  const first = await published(grower, plant("0.1"));
  await lab.submit(first, plant("0.4"), PUBLISH);
  await lab.submit(first, plant("0.01"));
  const dates = { production_date: "2026-12-01", date_samples_collected: "2026-12-14" };
  const inMilligrams = { ...plant(), cannabinoids: assay("mg/g", { d9_thc: "2.56", thca: "0" }) };
  const retest = await published({ purpose: "retest", retest_of: first, ...dates }, inMilligrams);
  await published({ purpose: "r_and_d" });
  await lab.ok.post(`/v0/labs/sample/${await published(grower)}/withdraw`, { reason: "Wrong lot" });
  await lab.submit(await newSample(), plant());
  await lab.submit(await lab.newSample(), plant(), PUBLISH);

  const report = async (period = {}) =>
    parse((await lab.get("/v0/labs/hemp_report.csv", period)).text, { columns: true, bom: true });
  expect(await report()).toMatchObject([
    {
      ...grower,
      sample_id: first,
      version: "2",
      producer_name: "'=Field Farm",
      lab_dea_registration: "RX0000000",
      date_tested: "2026-12-20",
      retest: "no",
      result_percent: "0.50",
      uncertainty_percent_points: "0.05",
      verdict: "Fail",
      lacks: "",
    },
    {
      sample_id: retest,
      producer_name: "Made-up Farm",
      retest: "post-harvest",
      result_percent: "0.32",
      uncertainty_percent_points: "0.032",
      verdict: "Undecided",
      lacks: expect.stringMatching(/producer_address, lot_id, date_tested, a result for Δ8-THC, a verdict$/),
    },
  ]);
  expect(await report({ from: "2020-01-01", to: "2020-12-31" })).toEqual([]);
  expect(
    (await lab.get("/v0/labs/hemp_report.csv", { from: "2021-01-01", to: "2020-12-31" })).body.error_details,
  ).toHaveProperty("from");
});

test("under a dry format, every THC and a sum are dried with their uncertainty, headlined and reported", async () => {
  const lab = await service.newLab();
  const parts = [{ name: "total_thcs", factor: "0.5" }];
  await lab.ok.post("/v0/labs/sums", { name: "half", display_name: "Half", category: "cannabinoids", parts });
  const { report_format } = await lab.ok.post("/v0/labs/reportformats", {
    name: "Hemp",
    assays: { cannabinoids: { basis: "dry" } },
    headline: '["half"]',
  });
  const limits = [{ ...uncertain("total_thcs"), limit: "0.3", decision_rule: "subtract_uncertainty" }];
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Hemp", limits });
  const fields = { name: "Hemp", limit_set_ids: limit_set.id, report_format_id: report_format.id };
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", fields);
  const id = await lab.newSample({ test_package_ids: [test_package.id] });
  expect((await lab.submit(id, plant(), PUBLISH)).status).toBe(1);

  const { lab_data, public_url } = await lab.read(id);
  expect(rowIn(lab_data, "half").dry_report).toMatchObject({ text: "0.16", uncertainty: "0.016" });
  expect(await (await fetch(public_url)).text()).toMatch(/Key results"><li>Half/);
  const undried = await lab.newSample({ test_package_ids: [test_package.id] });
  await lab.submit(undried, { cannabinoids: plant().cannabinoids }, PUBLISH);
  const { text } = await lab.get("/v0/labs/hemp_report.csv");
  expect(text).toMatch(/,Total THCs,,,0.30,Undecided,.*result_percent/);
  expect(text).toContain(",Total THCs,0.32,0.032,0.30,Pass,");
});

test.each([
  ["a submitted limit", { d9_thc: "0.4", total_thc: { limit: "1" } }, {}, "more lenient"],
  ["other THCs", { d8_thc: "0.5" }, {}, "leaves out Δ8-THC"],
  ["a named formula", { d8_thc: "0.5" }, { total_thc_includes_d8: false }, "leaves out Δ8-THC"],
])(
  "a draft that outlasts a stricter limit only by %s is held, or else marked",
  async (_by, compounds, format, doubt) => {
    const lab = await service.newLab();
    const limits = (limit: string) => [{ category: "cannabinoids", name: "total_thc", units: "%", limit }];
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Hemp", limits: limits("1") });
    const assays = { cannabinoids: { basis: "dry", ...format } };
    const { report_format } = await lab.ok.post("/v0/labs/reportformats", { name: "Dry", assays });
    const fields = { name: "Hemp", limit_set_ids: limit_set.id, report_format_id: report_format.id };
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", fields);
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    await lab.submit(id, {
      ...plant(),
      cannabinoids: assay("%", { d9_thc: "0.1", thca: "0", ...compounds }),
    });
    await lab.ok.patch(`/v0/labs/limitset/${limit_set.id}`, { limits: limits("0.3") });

    const publish = `/v0/labs/sample/${id}/publish`;
    const checks = [{ code: "limits_changed", message: expect.stringContaining(doubt) }];
    expect((await lab.post(publish)).body).toMatchObject({ error_code: "publication_held", checks });
    const { sample } = await lab.ok.post(publish, { override_reason: "Received under the old rule" });
    expect(sample).toMatchObject({ status: 1, departures: checks });
    expect((await lab.get("/v0/labs/hemp_report.csv")).text).toContain("a certificate without departures");
  },
);

test("the CSV of results leads with a dry figure, says so, and has the one as received", async () => {
  const lab = await service.newLab();
  const assays = { cannabinoids: { basis: "dry", digits: 3 } };
  const { report_format } = await lab.ok.post("/v0/labs/reportformats", { name: "Dry", assays });
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
    name: "Dry",
    report_format_id: report_format.id,
  });
  await lab.submit(await lab.newSample({ test_package_ids: [test_package.id] }), plant(), PUBLISH);
  expect(parse(await lab.ok.get("/v0/labs/results/export"), { columns: true, bom: true })).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ result: "0.320", basis: "dry", as_received_result: "0.256" }),
      expect.objectContaining({ category: "moisture", basis: "as_received", as_received_result: "" }),
    ]),
  );
});
