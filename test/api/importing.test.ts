import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { lead } from "../support/lab.ts";
import { useService } from "../support/service.ts";
import { workbook } from "../support/workbook.ts";

const service = useService();

const upload = (bytes: string | Uint8Array, filename = "run.csv") => ({ filename, bytes });
const send = (who, content, form = {}, extras = {}) =>
  who.post("/v0/labs/results/import", form, { files: { file: upload(content) }, ...extras });
const valuesOf = (category) =>
  Object.fromEntries(category.compounds.map(({ name, report }) => [name, report.text]));

describe("importing results", () => {
  test("a preview shows each match, what it would replace and the verdict, and stores nothing", async () => {
    const lab = await service.newLab();
    const { samples } = await lab.newOrder([{}, { lims_id: "L-2" }, { regulator_sample_id: "1A40" }]);
    await lab.submit(samples[0].id, lead(12));
    const content = `Sample,Lead (ppm),Arsenic (ppm)\n${samples[0].id.toLowerCase()},0.6,NT\nL-2,ND,0.1\n1a40,<0.05,0.2\nBlank,0,0`;

    const { body } = await send(lab, content);
    expect(body).toMatchObject({ submitted: false, counts: { problems: 0, set_aside: 1, left_out: 1 } });
    expect(body.samples).toMatchObject([
      { sample_id: samples[0].id, matched_by: "id", row: 2, revision: 2, status: 2 },
      { sample_id: samples[1].id, matched_by: "lims_id", named: "L-2", revision: 1, replaced: [] },
      { sample_id: samples[2].id, matched_by: "regulator_sample_id" },
    ]);
    expect(body.samples[0].replaced).toEqual([
      { category: "metals", name: "lead", field: "value", previous: "12", units: "ppb" },
    ]);
    expect((await lab.read(samples[0].id)).lab_data_draft.revision).toBe(1);
    expect((await lab.read(samples[1].id)).lab_data_draft).toBeNull();
  });

  test("Tuesday's file wipes neither Monday's results nor the unit they are reported in", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const potency = {
      info_fields: { input_units: "%", report_units: "%" },
      compounds: [{ name: "thca", value: "20" }],
    };
    await lab.submit(id, { cannabinoids: potency, ...lead(600) });
    const rows = [
      ["Analyte", "Result", "Units"],
      ["Abamectin", 0.1, "µg/g"],
      ["As", 0.015, "mg/kg"],
    ];

    expect(
      (await send(lab, workbook({ name: "Tuesday", rows }), { sample: id, submit: true })).body.submitted,
    ).toBe(true);
    const { lab_data_draft: draft, lab_data } = await lab.read(id);
    expect(valuesOf(draft.categories.cannabinoids)).toEqual({ thca: "20.00" });
    expect(valuesOf(draft.categories.metals)).toEqual({ lead: "600", arsenic: "15" });
    expect(valuesOf(draft.categories.pesticides)).toEqual({ abamectin: "0.100" });
    expect(draft.status).toBe(2);
    expect(lab_data).toBeNull();
  });

  test("one problem stops the whole file, unless a partial import is asked for", async () => {
    const [lab, other] = [await service.newLab(), await service.newLab()];
    const { samples } = await lab.newOrder([
      { lims_id: "good" },
      { lims_id: "twin" },
      { lims_id: "twin" },
      { lims_id: "high" },
      { lims_id: "both" },
    ]);
    const canceled = await lab.newOrder([{ lims_id: "gone" }, { lims_id: "good" }]);
    await lab.ok.post(`/v0/labs/order/${canceled.id}/status/cancel`);
    const foreign = await other.newSample();
    const content = [
      "Sample,CBD (%)",
      "good,1",
      "twin,1",
      "high,101",
      "gone,1",
      `${foreign},1`,
      "both,1",
      `${samples[4].id},2`,
    ].join("\n");

    const refused = await send(lab, content, { submit: true });
    expect(refused).toMatchObject({ status: 400, body: { error_code: "invalid_request" } });
    expect(refused.body.error_details.file).toEqual([
      expect.stringMatching(/^run.csv, row 3: "twin" fits more than one sample/),
      expect.stringMatching(/^run.csv, row 4: .*100 %/),
      expect.stringMatching(/^run.csv, row 5: .*cancel/i),
      expect.stringMatching(/^run.csv, row 6: No sample has/),
      expect.stringMatching(/^run.csv, row 8: .* are both the sample/),
    ]);
    expect((await lab.read(samples[0].id)).lab_data_draft).toBeNull();

    const { body } = await send(lab, content, { submit: true, partial: true });
    expect(body.samples.map(({ sample_id }) => sample_id)).toEqual([samples[0].id]);
    expect((await lab.read(samples[0].id)).lab_data_draft.revision).toBe(1);
    expect((await lab.read(samples[4].id)).lab_data_draft).toBeNull();
    expect((await other.read(foreign)).lab_data_draft).toBeNull();
  });

  test("canceled orders with the same id hide no open one, however many there are", async () => {
    const lab = await service.newLab();
    const lot = { lims_id: "LOT-7" };
    const preview = async () => (await send(lab, "Sample,Lead (ppm)\nLOT-7,0.12")).body;
    const canceled = await lab.newOrder(Array(5).fill(lot));
    await lab.ok.post(`/v0/labs/order/${canceled.id}/status/cancel`);
    const open = await lab.newSample(lot);
    expect((await preview()).samples).toMatchObject([{ sample_id: open }]);

    const canceledToo = await lab.newOrder(Array(5).fill(lot));
    await lab.ok.post(`/v0/labs/order/${canceledToo.id}/status/cancel`);
    const another = await lab.newSample(lot);
    expect((await preview()).problems[0].message).toContain(
      `fits more than one sample: ${open} (by lims_id), ${another} (by lims_id).`,
    );
  });

  test("a preview that no longer holds is not submitted, and a repeated request submits once", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const content = `Sample,Lead (ppb)\n${id},5`;
    const stale = (await send(lab, content)).body.preview;
    await lab.submit(id, lead(900));
    expect((await send(lab, content, { submit: true, preview: stale })).status).toBe(412);

    const form = { submit: true, preview: (await send(lab, content)).body.preview };
    const once = () => send(lab, content, form, { headers: { "idempotency-key": "import-1" } });
    expect((await once()).body).toEqual((await once()).body);
    expect((await lab.read(id)).lab_data_draft.revision).toBe(2);
  });

  test("an instrument's export takes a preparation, which can be signed for", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample({ lims_id: "A-1" });
    const preparation = "Sample,Mass (g),Volume (mL),Dilution\nA-1,0.5,10,2";
    const files = {
      file: upload("Sample,,Abamectin Results\nName,Type,Calc. Conc.\nA-1,Sample,12.5"),
      preparation: upload(preparation, "prep.csv"),
    };
    const post = (preparation_sha256) =>
      lab.post("/v0/labs/results/import", { units: "ng/mL", submit: true, preparation_sha256 }, { files });

    expect((await post("0".repeat(64))).body.error_details).toHaveProperty("preparation_sha256");
    await post(createHash("sha256").update(preparation).digest("hex"));
    expect(valuesOf((await lab.read(id)).lab_data_draft.categories.pesticides)).toEqual({
      abamectin: "0.500",
    });
  });

  test("a file over 20 MiB, an unknown unit and a read-only key are refused", async () => {
    const lab = await service.newLab();
    expect((await send(lab, new Uint8Array(20 * 1024 * 1024 + 1))).body).toMatchObject({
      error_code: "request_too_large",
      error_message: expect.stringContaining("20 MiB"),
    });
    expect((await send(lab, "x", { units: "oz" })).body.error_details).toHaveProperty("units");
    expect((await send(await lab.newKey({ read_only: true }), "x")).status).toBe(403);
  });
});

describe("aliases", () => {
  test("a name is settled for one import, or saved for its lab alone", async () => {
    const [lab, other] = [await service.newLab(), await service.newLab()];
    await lab.newSample({ lims_id: "A" });
    const content = "Sample,Analyte,Result (%)\nA,Peak 7,1";
    const compoundOf = async (form = {}) =>
      (await send(lab, content, form)).body.samples[0]?.test_results.categories.cannabinoids.compounds[0]
        .name;

    await other.ok.post("/v0/labs/aliases", { printed: "Peak 7", compound: "cbg" });
    expect((await send(lab, content)).body.unknown_names).toMatchObject([{ printed: "Peak 7" }]);
    await lab.ok.post("/v0/labs/aliases", { printed: "PEAK  7", compound: "cannabidiol" });
    expect(await compoundOf()).toBe("cbd");
    expect(await compoundOf({ aliases: { "Peak 7": "cbn" } })).toBe("cbn");
  });

  test("are listed, changed by saving again, removed and audited", async () => {
    const [lab, other] = [await service.newLab(), await service.newLab()];
    const { alias } = await lab.ok.post("/v0/labs/aliases", { printed: "Peak 7", compound: "cbd" });
    await lab.ok.post("/v0/labs/aliases", { printed: "peak 7", compound: "cbn" });
    expect((await lab.ok.get("/v0/labs/aliases")).aliases).toEqual([
      { id: alias.id, printed: "peak 7", compound: "cbn", etag: expect.any(String) },
    ]);
    expect(
      (await lab.post("/v0/labs/aliases", { printed: "x", compound: "nope" })).body.error_details,
    ).toHaveProperty("compound");

    expect((await other.delete(`/v0/labs/alias/${alias.id}`)).status).toBe(404);
    await lab.ok.delete(`/v0/labs/alias/${alias.id}`);
    expect((await lab.ok.get("/v0/labs/aliases")).aliases).toEqual([]);
    const { entries } = await lab.ok.get("/v0/labs/audit");
    expect(entries.slice(0, 3).map(({ action }) => action)).toEqual([
      "alias.removed",
      "alias.saved",
      "alias.saved",
    ]);
  });
});

test("a limit set loads from a spreadsheet, and not while it has a problem", async () => {
  const lab = await service.newLab();
  const load = (content, form = {}) =>
    lab.ok.post("/v0/labs/limitsets/import", form, { files: { file: upload(content) } });

  expect(await load("Analyte,Limit\nLead,0.5\nLeed,1", { units: "ppm" })).toMatchObject({
    limits: [],
    counts: { problems: 1 },
  });
  const { limits } = await load("Analyte;Action level (µg/g)\nPb;0,5");
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Metals", limits });
  expect(limit_set.limits).toEqual([{ category: "metals", name: "lead", units: "ppm", limit: "0.5" }]);
});

test("a file in a larger unit than the category's usual one is printed as finely, unless the lab chose otherwise", async () => {
  const lab = await service.newLab();
  const [fresh, begun] = [await lab.newSample(), await lab.newSample()];
  const info_fields = { input_units: "ppm", report_units: "ppm", digits: 2 };
  await lab.submit(begun, { metals: { info_fields, compounds: [{ name: "arsenic", value: "1" }] } });
  await send(lab, `Sample,Lead (ppm)\n${fresh},0.55\n${begun},0.55`, { submit: true });
  const printed = async (id: string) => valuesOf((await lab.read(id)).lab_data_draft.categories.metals).lead;
  expect([await printed(fresh), await printed(begun)]).toEqual(["0.550", "0.55"]);
});
