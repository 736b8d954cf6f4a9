import { degrees, PDFDocument } from "@cantoo/pdf-lib";
import { describe, expect, test } from "vitest";
import { FULL_PANEL } from "../support/certificate-cases.ts";
import { lead } from "../support/lab.ts";
import { download, hasPoppler, pdfPages, pdfText, pixelsOf, plainPng } from "../support/pdf.ts";
import { metals, newBatch, newMethod } from "../support/quality.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();
const HEADING = "Regulatory Compliance Testing";
const DRY = { cannabinoids: { report_units: "%", secondary_report_units: "mg/g", digits: 2, basis: "dry" } };
const MOISTURE = { moisture: assay("%", { percent_moisture: "12" }) };
const hemp = (thca = "0.29") => ({
  cannabinoids: assay(
    "%",
    { d9_thc: "0.03", thca, total_thc: { limit: "0.3" } },
    { report_units: undefined },
  ),
});

async function labWith(format: object = { assays: DRY }) {
  const lab = await service.newLab();
  const { report_format } = await lab.ok.post("/v0/labs/reportformats", { name: "Flower", ...format });
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
    name: "Potency",
    test_type_ids: "1",
    report_format_id: report_format.id,
  });
  const order = (fields = {}) => lab.newSample({ test_package_ids: [test_package.id], ...fields });
  const edit = async (fields: object) =>
    (await lab.ok.patch(`/v0/labs/reportformat/${report_format.id}`, fields)).report_format;
  const merge = (id: string, categories: object) =>
    lab.ok.patch(`/v0/labs/sample/${id}/test_results`, { test_results: { categories } });
  const checks = async (id: string) =>
    (await lab.ok.get(`/v0/labs/sample/${id}/checks`)).checks.map(({ code }) => code);
  return { lab, order, edit, merge, checks, packagePath: `/v0/labs/testpackage/${test_package.id}` };
}

const totalThc = (data) => data.categories.cannabinoids.totals.find(({ name }) => name === "total_thc");

test.each([
  [{ assays: "{" }, "assays"],
  [{ assays: { potency: {} } }, "assays"],
  [{ assays: { metals: { report_units: "%" } } }, "assays.metals.report_units"],
  [{ assays: { moisture: { basis: "dry" } } }, "assays.moisture.basis"],
  [{ assays: { metals: { digits: 11 } } }, "assays.metals.digits"],
  [{ assays: { metals: { total_thc_includes_d8: true } } }, "assays.metals.total_thc_includes_d8"],
  [{ headline: '["total_thc", "unobtainium"]' }, "headline.1"],
  [{ heading: "Two\nlines" }, "heading"],
])("%j is refused by the name %s, and nothing is stored", async (fields, name) => {
  const lab = await service.newLab();
  const { status, body } = await lab.post("/v0/labs/reportformats", { name: "Bad", ...fields });
  expect([status, Object.keys(body.error_details)]).toEqual([400, [expect.stringContaining(name)]]);
  expect((await lab.ok.get("/v0/labs/reportformats")).report_formats).toEqual([]);
});

test("a package takes only a format of its own lab", async () => {
  const [{ edit }, other] = [await labWith(), await service.newLab()];
  const { body } = await other.post("/v0/labs/testpackages", {
    name: "P",
    report_format_id: (await edit({})).id,
  });
  expect(Object.keys(body.error_details)).toEqual(["report_format_id"]);
});

test("a moisture that comes later decides the verdict, and the client reads the dry figure", async () => {
  const { lab, order, merge } = await labWith();
  const id = await order();
  await lab.submit(id, hemp());
  expect((await lab.read(id)).lab_data_draft.status).toBe(3);
  await merge(id, MOISTURE);
  await lab.ok.post(`/v0/labs/sample/${id}/publish`);
  const { lab_data } = (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample;
  expect(totalThc(lab_data)).toMatchObject({
    status: 2,
    report: { text: "0.28" },
    dry_report: { text: "0.32" },
  });
  expect(lab_data.report_formats).toMatchObject([{ name: "Flower", version: 1 }]);
  expect((await lab.get("/v0/labs/results/export")).text).toMatch(/total_thc,Total THC,0\.32,.*,dry,0\.28/);
});

test("results keep their version until they are judged again, and a changed verdict holds a Pass", async () => {
  const { lab, order, edit, checks } = await labWith({ assays: { cannabinoids: { report_units: "%" } } });
  const [published, draft] = [await order(), await order()];
  await lab.submit(published, { ...hemp(), ...MOISTURE }, { publish_data: true });
  await lab.submit(draft, { ...hemp(), ...MOISTURE });
  expect([(await edit({ archived: true })).version, (await edit({ assays: DRY })).version]).toEqual([1, 2]);

  await lab.ok.patch(`/v0/labs/sample/${published}`, { units_per_serving: "2" });
  expect(await lab.read(published)).toMatchObject({
    suspended: false,
    lab_data: { status: 1, report_formats: [{ version: 1 }] },
  });
  expect(await checks(draft)).toEqual(["limits_changed", "format_changed"]);
  expect((await lab.post(`/v0/labs/sample/${draft}/publish`)).body.error_code).toBe("publication_held");
  await lab.ok.post(`/v0/labs/sample/${draft}/rejudge`);
  expect((await lab.read(draft)).lab_data_draft).toMatchObject({
    status: 2,
    report_formats: [{ version: 2 }],
  });
});

test("results that relied on a format can still be added to once it is taken off", async () => {
  const { lab, order, merge, packagePath } = await labWith({
    assays: { cannabinoids: { report_units: "mg/g" } },
  });
  const id = await order();
  await lab.submit(id, hemp());
  await lab.ok.patch(packagePath, { report_format_id: "" });
  await merge(id, {
    cannabinoids: { info_fields: { input_units: "%" }, compounds: [{ name: "cbd", value: "1" }] },
  });
  expect(totalThc((await lab.read(id)).lab_data_draft).report).toMatchObject({ text: "0.28", units: "%" });
});

test("a lab's own sum can be headlined, and is dried", async () => {
  const { lab, order, edit } = await labWith();
  const parts = JSON.stringify([
    { name: "d9_thc", factor: "1" },
    { name: "thca", factor: "1" },
  ]);
  await lab.ok.post("/v0/labs/sums", {
    name: "our_blend",
    display_name: "Our Blend",
    category: "cannabinoids",
    parts,
  });
  await edit({ headline: '["our_blend"]' });
  const id = await order();
  await lab.submit(id, { ...hemp(), ...MOISTURE });
  expect((await lab.read(id)).lab_data_draft.categories.cannabinoids.totals.at(-1)).toMatchObject({
    name: "our_blend",
    dry_report: { text: "0.36" },
  });
});

test("an import is reported in the format's unit and digits, and otherwise in sensible ones", async () => {
  const { lab, order } = await labWith({ assays: { cannabinoids: { report_units: "%", digits: 3 } } });
  const id = await order();
  const bytes = `Sample,CBD (mg/g),Water activity (aw)\n${id},123.456,0.55`;
  await lab.ok.post(
    "/v0/labs/results/import",
    { submit: true },
    { files: { file: { filename: "run.csv", bytes } } },
  );
  const { cannabinoids, water_activity } = (await lab.read(id)).lab_data_draft.categories;
  expect([cannabinoids, water_activity].map(({ compounds }) => compounds[0].report.text)).toEqual([
    "12.346",
    "0.550",
  ]);
});

describe.skipIf(!hasPoppler)("the certificate", () => {
  const certificate = async (lab, id: string) => download((await lab.read(id)).coa.url);

  test("has the heading first on every page, additions too, and leads with dry weight", async () => {
    const { lab, order } = await labWith({
      heading: HEADING,
      statement: "All QC passed.",
      assays: DRY,
      headline: '["total_thc", "cbga"]',
    });
    const id = await order();
    const addition = await PDFDocument.create();
    for (const turn of [0, 90, 180, 270]) addition.addPage([400, 500]).setRotation(degrees(turn));
    await lab.ok.post(
      `/v0/labs/sample/${id}/coa_addition`,
      {},
      { files: { file: { filename: "a.pdf", bytes: await addition.save() } } },
    );
    await lab.submit(id, FULL_PANEL, { publish_data: true });
    const pdf = await certificate(lab, id);
    const pages = pdfPages(pdf);
    expect(pages.length).toBeGreaterThan(6);
    expect(new Set(pages.map((page) => page.trimStart().split("\n")[0]))).toEqual(new Set([HEADING]));
    expect(pages[0]).toMatch(/Total THC +CBGA\s+24\.68 % +1\.26 %/);
    expect(pdfText(pdf)).toMatch(
      /THCA 27\.27 272\.68 24\.31 .*a moisture of 10\.84 %.*Attestation All QC passed\./,
    );
  });

  test("qualifies the attestation where a batch was accepted in spite of its QC, and only there", async () => {
    const { lab, order, packagePath } = await labWith({ statement: "All QC passed." });
    await lab.ok.patch(packagePath, { test_type_ids: "7" });
    const method = await newMethod(lab);
    async function attested(recovered: string) {
      const id = await order();
      const batch = await newBatch(lab, method, [id]);
      // The sample has no result for lead, so none of its rows is qualified.
      await lab.submit(id, metals({ arsenic: "0.1" }));
      if ((await batch.run(recovered)).status === "failed")
        await lab.ok.post(`${batch.path}/accept`, { reason: "Slightly low" });
      await lab.ok.post(`/v0/labs/sample/${id}/publish`);
      return pdfText(await certificate(lab, id));
    }
    expect(await attested("0.3")).toMatch(
      /All QC passed\. Exception: the quality control of batch \S+ \(.*Metals\) did not meet/,
    );
    expect(await attested("0.5")).toMatch(/All QC passed\. (?!Exception)/);
  });

  test.each([
    ["an attestation", { statement: "All QC passed." }, {}, "arsenic", true],
    ["a QC page", {}, { print_qc: true }, "arsenic", true],
    ["a result that now has a qualifier", {}, {}, "lead", true],
    ["no word of its QC", {}, {}, "arsenic", false],
  ])("with %s follows a batch that is accepted later", async (_, format, settings, compound, isUntrue) => {
    const { lab, order, packagePath } = await labWith(format);
    await lab.ok.patch("/v0/labs/lab", { print_qc: false, ...settings });
    await lab.ok.patch(packagePath, { test_type_ids: "7" });
    const id = await order();
    const batch = await newBatch(lab, await newMethod(lab), [id]);
    await batch.run();
    await lab.submit(id, metals({ [compound]: "0.1" }), { publish_data: true });
    // A newer draft must not hide it.
    await lab.submit(id, metals({ [compound]: "0.11" }));
    await batch.control("lcs", { lead: "0.3" }, { reason: "Checked again" });
    await lab.ok.post(`${batch.path}/accept`, { reason: "Slightly low" });
    expect(await lab.read(id)).toMatchObject({
      suspended: false,
      needs_reissue: isUntrue,
      reissue_causes: isUntrue ? [{ code: "outdated", message: expect.stringContaining("accepted") }] : [],
    });
    await lab.ok.post(`/v0/labs/sample/${id}/publish`, { reason: "QC" });
    expect((await lab.read(id)).needs_reissue).toBe(false);
  });

  test.each([
    ["flower", /Total THC\s.*21\.86 %/s],
    ["gummy", /Total THC\s.*9\.85 mg\/serving/s],
  ])("of a made-up %s previews a format that is not saved", async (product, headline) => {
    const lab = await service.newLab();
    const { bytes } = await lab.get("/v0/labs/reportformats/preview", {
      product,
      heading: HEADING,
      assays: DRY,
    });
    expect(pdfPages(bytes)[0]).toMatch(headline);
    expect(pdfPages(bytes)[0]).toContain(HEADING);
  });

  test("of a research sample is not headed as one for compliance", async () => {
    const { lab, order } = await labWith({ heading: HEADING });
    const id = await order({ purpose: "r_and_d" });
    await lab.submit(id, lead(1), { publish_data: true });
    expect(pdfText(await certificate(lab, id))).not.toContain(HEADING);
  });

  test("states the THCs that a named formula leaves out, and is not held for them", async () => {
    const { lab, order } = await labWith({ assays: { cannabinoids: { total_thc_includes_d8: false } } });
    const id = await order();
    const cannabinoids = assay("%", { d9_thc: "0.1", thca: "0", d8_thc: "5", total_thc: { limit: "0.3" } });
    await lab.submit(id, { cannabinoids }, { publish_data: true });
    expect(pdfPages(await certificate(lab, id))[0]).toMatch(
      /Other THCs +Total THC leaves out Δ8-THC \(5\.00 %\)/,
    );
  });

  test("shows the accreditation mark, and only those custom fields that the lab prints", async () => {
    const custom_fields = {
      custom_text_1: { label: "Grow room", print: true },
      custom_text_2: { label: "Shelf" },
    };
    const lab = await service.newLab({ custom_fields });
    await lab.ok.post(
      "/v0/labs/lab/accreditation_mark",
      {},
      { files: { file: { filename: "mark.png", bytes: plainPng([200, 10, 10]) } } },
    );
    const id = await lab.newSample();
    await lab.ok.patch(`/v0/labs/sample/${id}`, { custom_text_1: "North 4", custom_text_2: "Secret shelf" });
    await lab.submit(id, lead(1), { publish_data: true });
    const pdf = await certificate(lab, id);
    expect(pdfText(pdf)).toContain("Grow room North 4");
    expect(pdfText(pdf) + (await lab.client.get("/v0/clients/lab")).text).not.toMatch(/shelf/i);
    expect(pixelsOf(pdf, 1, [200, 10, 10], 3)).toBeGreaterThan(500);
    await lab.ok.patch(`/v0/labs/sample/${id}`, { custom_text_2: "Another" });
    expect((await lab.read(id)).needs_reissue).toBe(false);
    await lab.ok.patch(`/v0/labs/sample/${id}`, { custom_text_1: "North 5" });
    expect((await lab.read(id)).needs_reissue).toBe(true);
  });

  test("names a changed verdict by the word that each version printed", async () => {
    const { lab, order, merge } = await labWith();
    const id = await order();
    await lab.submit(id, lead(1), { publish_data: true });
    await merge(id, { ...hemp("0.1"), ...MOISTURE, ...lead(2) });
    await lab.ok.post(`/v0/labs/sample/${id}/publish`);
    expect(pdfText(await certificate(lab, id))).toContain("Sample: Preliminary → Pass");
  });
});

test.each([
  [{ total_thc_dry: { limit: "0.3" } }, "0.323 % dry"],
  [{ total_thc_dry: { limit: "0.5" } }, "0.323 % dry"],
  [{ d8_thc: "0.088", total_thcs_dry: { limit: "0.3" } }, "0.423 % dry (all THCs)"],
  [{ total_thc: { limit: "0.2" }, total_thc_dry: { limit: "0.5" } }, "0.284 %"],
  [{}, "0.284 %"],
])("without a format, a list has the total THC that was judged: %j", async (limits, shown) => {
  const lab = await service.newLab();
  const rows = { d9_thc: "0.03", thca: "0.29", ...limits };
  const cannabinoids = assay("%", rows, { moisture_percent: 12, digits: 3 });
  await lab.submit(await lab.newSample(), { cannabinoids }, { publish_data: true });
  expect((await lab.client.get("/v0/clients/samples/export")).text).toContain(`,${shown},`);
});
