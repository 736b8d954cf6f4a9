import { beforeAll, describe, expect, test } from "vitest";
import type { TestLab } from "../support/lab.ts";
import { download, hasPoppler, pdfText } from "../support/pdf.ts";
import { newPerson } from "../support/people.ts";
import { BLANK_AND_LCS, metals, newBatch, newMethod, tryPublishing } from "../support/quality.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { withoutTokens } from "../support/tokens.ts";
import { pdfSaying } from "../support/uploads.ts";

const service = useService();
const HELD = ["qc_not_passed"];
const CLEAN = metals({ lead: "0.1", arsenic: "0.1" });
const TERPENES = { terpenes: assay("%", { linalool: "0.2" }) };
const SPIKED = [{ kind: "spike", low: "70", high: "130" }];

let lab: TestLab;
let method: number;

beforeAll(async () => {
  lab = await service.newLab();
  method = await newMethod(lab);
});

const merge = (id: string, categories: object, form = {}) =>
  lab.patch(`/v0/labs/sample/${id}/test_results`, { test_results: { categories }, ...form });
const upload = async (id: string, kind = "coa") =>
  lab.ok.post(
    `/v0/labs/sample/${id}/${kind}`,
    {},
    { files: { file: { filename: "own.pdf", bytes: await pdfSaying("Pass") } } },
  );

/** A sample with results from a batch whose LCS failed. */
async function inFailedBatch() {
  const id = await lab.newSample();
  const batch = await newBatch(lab, method, [id]);
  await lab.submit(id, CLEAN);
  await batch.fail();
  return { id, batch };
}

async function passedBatch(ids: string[], fields = {}) {
  const batch = await newBatch(lab, method, ids, fields);
  await batch.run();
  return batch;
}

describe("a batch", () => {
  test("is open until its controls are in, then releases its results with its details filled in", async () => {
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7 });
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    const analytes = [{ name: "lead", lod: "10", loq: "30" }];
    const batch = await newBatch(lab, await newMethod(lab, { units: "ppb", analytes }), [id], {
      name: "M-1",
    });
    expect((await lab.read(id)).tests).toMatchObject([{ state: "in_batch" }]);
    expect(await batch.read()).toMatchObject({ status: "open", missing: ["Blank", "LCS"] });

    await lab.submit(id, metals({ lead: "0.1" }, { extra_dilution: 2 }));
    expect(await batch.control("blank", { lead: "0" })).toMatchObject({ status: "open", missing: ["LCS"] });
    expect(await tryPublishing(lab, id)).toEqual(HELD);
    expect(await batch.control("lcs", { lead: "0.46" })).toMatchObject({ status: "passed", findings: [] });
    expect(await tryPublishing(lab, id)).toEqual([]);

    const { date_prepared, date_tested } = await batch.read();
    const stamped = { method: "Metals by ICP-MS", analytical_batch_id: "M-1", date_prepared, date_tested };
    expect((await lab.read(id)).lab_data.categories.metals).toMatchObject({
      info_fields: { ...stamped, qc_blank_id: "BLANK-M-1", qc_lcs_id: "LCS-M-1" },
      compounds: [{ lod: "0.02", loq: "0.06", batch_id: batch.id }],
    });
    const { text } = await lab.client.get(`/v0/clients/sample/${id}`);
    expect(withoutTokens(text)).not.toMatch(/"batch_id":\d|qc_|BLANK/);
  });

  test("keeps its samples and its method's version once it has QC", async () => {
    const [a, b, c] = [await lab.newSample(), await lab.newSample(), await lab.newSample()];
    const own = await newMethod(lab);
    const batch = await newBatch(lab, own, [a, b]);
    await lab.ok.patch(batch.path, { sample_ids: a });
    await lab.submit(b, CLEAN, { publish_data: true });
    await lab.ok.patch(`/v0/labs/method/${own}`, { max_samples: 5 });
    await batch.fail();

    await lab.ok.patch(`/v0/labs/method/${own}`, { rules: [] });
    const refused = await lab.patch(batch.path, { sample_ids: c, method_id: method });
    expect(Object.keys(refused.body.error_details)).toEqual(["method_id", "sample_ids"]);
    const { batch: grown } = await lab.ok.patch(batch.path, { sample_ids: `${a},${c}` });
    expect(grown).toMatchObject({ status: "failed", method_version: 2, method: { rules: BLANK_AND_LCS } });
  });

  test("records a rerun beside the first run, and only with a reason", async () => {
    const { id, batch } = await inFailedBatch();
    const again = { kind: "lcs", units: "ppm", results: [{ name: "lead", value: "0.5", expected: "0.5" }] };
    expect((await lab.post(`${batch.path}/qc`, again)).body.error_details).toHaveProperty("reason");
    const { qc, status } = (await lab.ok.post(`${batch.path}/qc`, { ...again, reason: "Air in the line" }))
      .batch;
    expect(status).toBe("passed");
    expect(qc.slice(1)).toMatchObject([
      { status: "rerun", results: [{ figure: "60", status: "failed", stands: false }, { stands: true }] },
      { status: "passed", rerun_of: qc[1].id, reason: "Air in the line" },
    ]);
    expect(await tryPublishing(lab, id)).toEqual([]);
  });

  test("follows its parent's result, but not into another batch", async () => {
    const [parent, other] = [await lab.newSample(), await lab.newSample()];
    const spiked = await newMethod(lab, { rules: SPIKED });
    const batch = await newBatch(lab, spiked, [parent, other]);
    expect((await batch.control("spike", { lead: "0.45" }, { sample_id: parent })).status).toBe("open");
    await lab.submit(parent, metals({ lead: "0.01" }));
    await lab.submit(other, metals({ lead: "0.01" }), { publish_data: true });

    expect((await merge(parent, metals({ lead: "0.15" }), { publish_data: true })).status).toBe(409);
    await merge(parent, metals({ lead: "0.15" }));
    const failed = { status: "failed", findings: [{ kind: "spike", compound: "lead", figure: "60" }] };
    expect(await batch.read()).toMatchObject(failed);
    expect((await lab.read(other)).needs_reissue).toBe(true);

    await newBatch(lab, spiked, [parent]);
    await merge(parent, metals({ lead: "0.01" }));
    expect(await batch.read()).toMatchObject(failed);
  });

  test("holds only the sample that reports a compound which a control lacks", async () => {
    const [covered, uncovered] = [await lab.newSample(), await lab.newSample()];
    const batch = await passedBatch([covered, uncovered]);
    await lab.submit(covered, CLEAN);
    await lab.submit(uncovered, metals({ lead: "0.1", mercury: "0.1" }));
    expect(await batch.read()).toMatchObject({
      status: "passed",
      uncovered: [{ compound: "mercury", kinds: ["blank", "lcs"], sample_ids: [uncovered] }],
    });
    expect([await tryPublishing(lab, covered), await tryPublishing(lab, uncovered)]).toEqual([[], HELD]);

    await lab.ok.post(`${batch.path}/accept`, { reason: "Screened only" });
    await merge(uncovered, metals({ cadmium: "0.1" }));
    expect(await tryPublishing(lab, uncovered)).toEqual(HELD);
    await lab.ok.post(`${batch.path}/accept`, { reason: "Screened only" });
    expect(await tryPublishing(lab, uncovered)).toEqual([]);
    expect((await lab.read(covered)).needs_reissue).toBe(false);
  });
});

describe("accepting a failed batch", () => {
  test("is for a reviewer, and prints the reason on the affected results", async () => {
    const { id, batch } = await inFailedBatch();
    const reason = "Low bias, results far below the limit";
    const analyst = await newPerson(service, lab, "analyst");
    expect((await analyst.post(`${batch.path}/accept`, { reason })).status).toBe(403);
    expect((await lab.post(`${batch.path}/accept`, { reason: " " })).body.error_details).toHaveProperty(
      "reason",
    );
    expect(
      (await lab.post(`${batch.path}/accept`, { reason }, { headers: { "if-match": '"old"' } })).status,
    ).toBe(412);

    const headers = { "if-match": (await batch.read()).etag };
    expect((await lab.ok.post(`${batch.path}/accept`, { reason }, { headers })).batch.status).toBe(
      "accepted",
    );
    expect(await tryPublishing(lab, id)).toEqual([]);
    const { compounds } = (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample.lab_data.categories
      .metals;
    expect(compounds.map(({ qualifiers }) => qualifiers)).toEqual([`QC accepted: ${reason}`, undefined]);
  });

  test("covers no later finding, and no batch that is open or has passed", async () => {
    const { id, batch } = await inFailedBatch();
    await lab.ok.post(`${batch.path}/accept`, { reason: "Slightly low" });
    expect((await batch.control("blank", { arsenic: "0.4" }, { reason: "Checked again" })).status).toBe(
      "failed",
    );
    expect(await tryPublishing(lab, id)).toEqual(HELD);
    expect(JSON.stringify((await lab.read(id)).lab_data_draft)).not.toContain("Slightly low");

    for (const other of [await newBatch(lab, method, []), await passedBatch([])]) {
      expect((await lab.post(`${other.path}/accept`, { reason: "Why not" })).status).toBe(400);
    }
  });
});

describe("a result of a failed batch does not slip out", () => {
  test("by any route that publishes", async () => {
    const { id } = await inFailedBatch();
    const form = { test_results: { categories: CLEAN }, publish_data: true, override_reason: "Urgent" };
    for (const reply of [
      await lab.post(`/v0/labs/sample/${id}/test_results`, form),
      await lab.patch(`/v0/labs/sample/${id}/test_results`, {
        ...form,
        test_results: { categories: TERPENES },
      }),
      await lab.post(`/v0/labs/order/${id.split(".")[0]}/status/complete`, { override_reason: "Urgent" }),
    ]) {
      expect([reply.status, reply.body.checks[0].code]).toEqual([409, "qc_not_passed"]);
    }
    expect(await lab.read(id)).toMatchObject({ lab_data: null, order_status_id: 3 });
  });

  test("through the regulator's report, even if the batch is invalidated after publication", async () => {
    const blockers = async (id: string) =>
      (await lab.ok.get(`/v0/labs/sample/${id}/regulator_report`)).report.blockers.map(({ code }) => code);
    const { id, batch } = await inFailedBatch();
    expect(await blockers(id)).toContain("qc_not_passed");
    await lab.ok.post(`${batch.path}/accept`, { reason: "Slightly low" });
    await tryPublishing(lab, id);
    expect(await blockers(id)).not.toContain("qc_not_passed");
    await lab.ok.post(`${batch.path}/invalidate`, { reason: "Wrong standard" });
    expect(await blockers(id)).toContain("qc_not_passed");
    const { filing } = await lab.ok.get(`/v0/labs/sample/${id}/filing`);
    expect(filing.blockers.map(({ code }) => code)).toContain("needs_reissue");
  });

  test("by joining a batch that passed: each compound must be submitted again", async () => {
    const { id, batch } = await inFailedBatch();
    const rerun = await passedBatch([id]);
    const ways = [
      () => lab.ok.post(`/v0/labs/sample/${id}/rejudge`),
      () => lab.ok.patch(`/v0/labs/sample/${id}`, { servings_per_container: 3 }),
      () => merge(id, TERPENES),
      () => merge(id, metals({}, { notes: "No new figure" })),
      // The whole set, for the sake of another assay.
      () => lab.submit(id, { ...CLEAN, terpenes: assay("%", { linalool: "0.3" }) }),
      () => merge(id, metals({ lead: "0.2", arsenic: "0.2" }, { analytical_batch_id: batch.id })),
      () => merge(id, metals({ lead: "0.11" })),
    ];
    for (const way of ways) {
      await way();
      expect(await tryPublishing(lab, id), String(way)).toEqual(HELD);
    }
    await merge(id, metals({ arsenic: "0.2" }));
    expect(await tryPublishing(lab, id)).toEqual([]);
    expect((await lab.read(id)).lab_data.categories.metals.info_fields.analytical_batch_id).toBe(
      String(rerun.id),
    );
  });

  test("but a rerun may find the very same figures", async () => {
    const { id } = await inFailedBatch();
    await passedBatch([id]);
    expect((await merge(id, CLEAN, { publish_data: true })).body.published).toBe(true);
  });

  test("by having been submitted before its batch was made", async () => {
    const id = await lab.newSample();
    await lab.submit(id, CLEAN);
    const batch = await newBatch(lab, method, [id]);
    expect((await lab.patch(batch.path, { sample_ids: "" })).status).toBe(400);
    await batch.fail();
    await passedBatch([id]);
    expect(await tryPublishing(lab, id)).toEqual(HELD);
  });

  test.each(["coa", "coa_addition"])("inside an uploaded %s", async (kind) => {
    const id = await lab.newSample();
    await (await newBatch(lab, method, [id])).fail();
    const { file } = await upload(id, kind);
    await passedBatch([id]);
    expect(await tryPublishing(lab, id)).toEqual(HELD);
    await lab.ok.delete(`/v0/labs/sample/${id}/file/${file.id}`);
    await upload(id, kind);
    expect(await tryPublishing(lab, id)).toEqual([]);
  });

  test("while another assay, and results published before, are free", async () => {
    const [partial, earlier] = [await lab.newSample(), await lab.newSample()];
    await lab.submit(earlier, CLEAN, { publish_data: true });
    await (await newBatch(lab, method, [partial, earlier])).fail();
    await lab.submit(partial, TERPENES, { publish_data: true });
    await lab.ok.patch(`/v0/labs/sample/${earlier}`, { name: "Renamed" });
    expect(await tryPublishing(lab, earlier)).toEqual([]);
  });
});

test("a recall follows a lot that is put on a published batch, or taken off it, page by page", async () => {
  const ids = (await lab.newOrder([{}, {}, {}, {}], { status_id: 3 })).samples.map(({ id }) => id);
  const [early, withdrawn, elsewhere, late] = ids;
  const { lot } = await lab.ok.post("/v0/labs/lots", { name: "Forgotten mix" });
  const batch = await passedBatch([early, withdrawn, late]);
  await passedBatch([elsewhere]);
  for (const id of [early, withdrawn, elsewhere]) await lab.submit(id, CLEAN, { publish_data: true });
  async function recalled(query = {}): Promise<string[]> {
    const page = await lab.ok.get(`/v0/labs/lot/${lot.id}/affected`, { ...query, limit: 1 });
    const rest = page.more_results ? await recalled({ ...query, cursor: page.next_cursor }) : [];
    return [...page.affected.map(({ sample_id }) => sample_id), ...rest];
  }
  expect(await recalled()).toEqual([]);

  await lab.ok.patch(batch.path, { lot_ids: lot.id });
  await lab.submit(late, CLEAN, { publish_data: true });
  expect(await recalled()).toEqual([late, withdrawn, early]);
  await lab.ok.post(`/v0/labs/sample/${withdrawn}/withdraw`, { reason: "Wrong client" });
  for (const query of [{}, { from: "2020-01-01" }]) expect(await recalled(query)).toEqual([late, early]);

  await lab.ok.patch(batch.path, { lot_ids: "", reason: "Another lot was used" });
  expect(await recalled()).toEqual([]);
});

test("invalidating names and marks the published samples, and none can be reissued without a rerun", async () => {
  const [generated, uploaded, draft, rerun] = (
    await lab.newOrder([{}, {}, {}, {}], { status_id: 3 })
  ).samples.map(({ id }) => id);
  const { instrument } = await lab.ok.post("/v0/labs/instruments", { name: "ICP-MS" });
  const { lot } = await lab.ok.post("/v0/labs/lots", { name: "Metals mix" });
  const batch = await passedBatch([generated, uploaded, draft, rerun], {
    instrument_id: instrument.id,
    lot_ids: lot.id,
  });
  await lab.submit(draft, CLEAN);
  await upload(uploaded);
  await tryPublishing(lab, uploaded);
  for (const id of [generated, rerun]) await lab.submit(id, CLEAN, { publish_data: true });
  await passedBatch([rerun]);
  await lab.submit(rerun, metals({ lead: "0.2", arsenic: "0.2" }), { publish_data: true });

  const named = ({ affected }) => affected.map(({ sample_id }) => sample_id).sort();
  for (const path of [batch.path, `/v0/labs/instrument/${instrument.id}`, `/v0/labs/lot/${lot.id}`]) {
    expect(named(await lab.ok.get(`${path}/affected`))).toEqual([generated, uploaded]);
  }
  expect(named(await lab.ok.get(`/v0/labs/lot/${lot.id}/affected`, { to: "2020-01-01" }))).toEqual([]);
  const { date_tested: day } = (await lab.ok.get(batch.path)).batch;
  const ofDay = { from: day, to: day, limit: 1 };
  const first = await lab.ok.get(`/v0/labs/instrument/${instrument.id}/affected`, ofDay);
  const second = await lab.ok.get(`/v0/labs/instrument/${instrument.id}/affected`, {
    ...ofDay,
    cursor: first.next_cursor,
  });
  expect([named(first), named(second), second.more_results]).toEqual([[uploaded], [generated], false]);
  const listed = async (query) => (await lab.ok.get("/v0/labs/batches", query)).batches.map(({ id }) => id);
  expect(await listed({ instrument_id: instrument.id, lot_id: lot.id, from: day, to: day })).toEqual([
    batch.id,
  ]);
  expect(await listed({ sample_id: draft, from: day, to: day })).toEqual([batch.id]);
  for (const filter of [{}, { lot_id: lot.id }])
    expect(await listed({ ...filter, to: "2020-01-01" })).toEqual([]);
  expect(named(await lab.ok.post(`${batch.path}/invalidate`, { reason: "Wrong standard" }))).toEqual([
    generated,
    uploaded,
  ]);

  for (const id of [generated, uploaded, draft]) {
    expect((await lab.read(id)).needs_reissue).toBe(id !== draft);
    expect(await tryPublishing(lab, id)).toEqual(HELD);
  }
  expect((await lab.post(`${batch.path}/accept`, { reason: "Never mind" })).status).toBe(400);
  await passedBatch([generated]);
  await merge(generated, CLEAN, { publish_data: true });
  expect((await lab.read(generated)).needs_reissue).toBe(false);
});

test("require_batches holds what came from no batch, but not what was published before", async () => {
  const strict = await service.newLab();
  const [old, fresh] = [await strict.newSample(), await strict.newSample()];
  await strict.submit(old, CLEAN, { publish_data: true });
  await strict.ok.patch("/v0/labs/lab", { require_batches: true });
  await strict.ok.patch(`/v0/labs/sample/${old}`, { name: "Renamed" });
  await strict.submit(fresh, CLEAN);
  expect([await tryPublishing(strict, old), await tryPublishing(strict, fresh)]).toEqual([[], ["no_batch"]]);
  await (await newBatch(strict, await newMethod(strict), [fresh])).run();
  expect(await tryPublishing(strict, fresh)).toEqual([]);
});

test("an instrument or a lot that was out of date stays a check after it is renewed", async () => {
  const id = await lab.newSample();
  const { instrument } = await lab.ok.post("/v0/labs/instruments", {
    name: "ICP-MS",
    valid_until: "2020-01-31",
  });
  const { lot } = await lab.ok.post("/v0/labs/lots", {
    name: "Mix",
    number: "L7",
    valid_until: "2020-02-29",
  });
  await passedBatch([id], { instrument_id: instrument.id, lot_ids: lot.id });
  await lab.submit(id, CLEAN);
  await lab.ok.patch(`/v0/labs/instrument/${instrument.id}`, { valid_until: "2999-01-01" });
  expect((await lab.ok.get(`/v0/labs/sample/${id}/checks`)).checks).toMatchObject([
    { code: "out_of_date", message: expect.stringContaining("ICP-MS was due on 2020-01-31") },
    { code: "out_of_date", message: expect.stringContaining("Mix (L7) expired on 2020-02-29") },
  ]);
});

test.skipIf(!hasPoppler)(
  "the certificate's QC page has the controls and the reasons, and nothing of another client's parent",
  async () => {
    const printing = await service.newLab({ print_qc: true });
    const [id, parent] = [await printing.newSample(), await printing.newSample()];
    const batch = await newBatch(
      printing,
      await newMethod(printing, { rules: [...BLANK_AND_LCS, ...SPIKED] }),
      [id, parent],
    );
    await printing.submit(id, CLEAN);
    await printing.submit(parent, metals({ lead: "0.157", arsenic: "0" }));
    await batch.fail();
    await batch.control("lcs", { lead: "0.48" }, { reason: "Air in the line" });
    await batch.control("spike", { lead: "0.457", arsenic: "0.5" }, { sample_id: parent });
    await printing.ok.post(`${batch.path}/accept`, { reason: "Matrix effect" });
    await tryPublishing(printing, id);

    const pdf = await download((await printing.read(id)).coa.url);
    const text = pdfText(pdf);
    expect(text).toMatch(/Lead 0.001 ppm 96 60\*/);
    for (const words of [
      "QC accepted: Matrix effect",
      "run again: Air in the line",
      "Lead recovery 60 %",
      "70 to 130 %",
    ]) {
      expect(text).toContain(words);
    }
    for (const secret of [parent, "0.157", "0.457"]) expect(text).not.toContain(secret);
  },
);
