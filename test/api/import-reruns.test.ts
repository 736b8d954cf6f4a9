import { beforeAll, describe, expect, test } from "vitest";
import { AssayClient } from "../../src/sdk/index.ts";
import type { TestLab } from "../support/lab.ts";
import { metals, newBatch, newMethod, tryPublishing } from "../support/quality.ts";
import { assay, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { workbook } from "../support/workbook.ts";
import { draftOf } from "../support/worksheets.ts";

const service = useService();
const HELD = ["qc_not_passed"];
const LCS = { kind: "lcs", low: "70", high: "130", expected: "0.5" };
const METHOD = { units: "ppm", rules: [LCS] };

let lab: TestLab;
let method: number;

beforeAll(async () => {
  lab = await service.newLab();
  method = await newMethod(lab, METHOD);
});

const sheet = (rows: Record<string, string>, columns = "Lead (ppm)") =>
  `Sample,${columns}\n${Object.entries(rows).join("\n")}\n`;

async function send(bytes: string | Uint8Array, form: object = {}, files = {}) {
  const file = { filename: typeof bytes === "string" ? "run.csv" : "run.xlsx", bytes };
  return (await lab.post("/v0/labs/results/import", { ...form }, { files: { file, ...files } })).body;
}

const store = (bytes: string | Uint8Array, form = {}) => send(bytes, { ...form, submit: true });
const leadOf = async (id: string) => rowIn(await draftOf(lab, id), "lead").value;

/** Two samples with 0.9 ppm of lead, from one run of their batch. */
async function firstRun(lcs = "0.48") {
  const [id, other] = [await lab.newSample(), await lab.newSample()];
  const batch = await newBatch(lab, method, [id, other]);
  await store(sheet({ LCS: lcs, [id]: "0.9", [other]: "0.9" }), { batch_id: batch.id });
  return { id, other, batch };
}

describe("without batch_id, a file's controls", () => {
  test("go to their samples' batch, so a rerun does not take the first run's QC", async () => {
    const { id, batch } = await firstRun();
    const rerun = sheet({ LCS: "0.05", [id]: "0.09" });
    expect((await store(rerun)).error_message).toContain("why it was run again");
    const { preview, ...shown } = await send(rerun, { reason: "Carryover" });
    expect(shown).toMatchObject({
      controls: [{ batch_id: batch.id, kind: "lcs" }],
      batch: { status: "failed" },
    });
    expect((await batch.read()).status).toBe("passed");

    await store(rerun, { reason: "Carryover", preview });
    expect([await leadOf(id), await tryPublishing(lab, id)]).toEqual(["0.09", HELD]);
    expect((await lab.ok.get(`${batch.path}/sources`)).source_files).toHaveLength(2);
  });

  test.each([false, true])("go to each assay's batch, also where one is named: %s", async (isNamed) => {
    const id = await lab.newSample();
    const ofMetals = await newBatch(lab, method, [id]);
    const ofPesticides = await newBatch(lab, await newMethod(lab, { ...METHOD, test_type_id: 5 }), [id]);
    const content = sheet({ LCS: "0.5,0.05,20", [id]: "0.1,0.1,20" }, "Lead (ppm),Boscalid (ppm),CBD (%)");
    expect(await store(content, isNamed ? { batch_id: ofMetals.id } : {})).toMatchObject({
      batch: { id: ofMetals.id, status: "passed" },
      other_batches: [{ id: ofPesticides.id, status: "failed" }],
      set_aside: [{ message: expect.stringContaining("no such result goes into a batch") }],
    });
    expect((await lab.ok.get(`${ofPesticides.path}/sources`)).source_files).toHaveLength(1);
  });

  test("are divided where two methods share an assay", async () => {
    const id = await lab.newSample();
    for (const name of ["lead", "mercury"])
      await newBatch(lab, await newMethod(lab, { ...METHOD, analytes: [{ name }] }), [id]);
    expect(await store(sheet({ LCS: "0.5,0.1", [id]: "0.1,0.1" }, "Lead (ppm),Mercury (ppm)"))).toMatchObject(
      {
        batch: { status: "passed", qc: [{ results: [{ name: "lead" }] }] },
        other_batches: [{ status: "failed", qc: [{ results: [{ name: "mercury" }] }] }],
      },
    );
  });

  test.each([
    ["in two batches", true, false],
    ["in a batch and in none", false, false],
    ["in two batches, and only one is read", true, true],
  ])("are a problem where the samples are %s", async (_, isBatched, readsOne) => {
    const [id, other] = [await lab.newSample(), await lab.newSample()];
    const batch = await newBatch(lab, method, [id]);
    if (isBatched) await newBatch(lab, method, [other]);
    const content = sheet({ LCS: "0.5", [id]: "0.1", [other]: "0.1" });
    const answer = await store(content, { partial: true, ...(readsOne && { sample: id }) });
    expect(answer.error_message ?? answer.problems[0].message).toContain("only some of the file's samples");
    expect([await draftOf(lab, id), (await batch.read()).qc]).toEqual([null, []]);
    expect((await store(content, { batch_id: batch.id, skip: [other] })).batch.status).toBe("passed");
  });

  test("are a problem where the batch is invalidated", async () => {
    const { id, batch } = await firstRun();
    await lab.ok.post(`${batch.path}/invalidate`, { reason: "Wrong standard" });
    const answer = await store(sheet({ LCS: "0.5", [id]: "0.09" }), { partial: true, reason: "Rerun" });
    expect([answer.error_message, await leadOf(id)]).toEqual([
      expect.stringContaining("is invalidated"),
      "0.9",
    ]);
  });

  test("are set aside unread where no figure goes into a batch", async () => {
    const id = await lab.newSample();
    await newBatch(lab, method, [id]);
    expect(await store(sheet({ LCS: "#REF!", [id]: "5" }, "CBD (%)"))).toMatchObject({
      samples: [{ sample_id: id }],
      counts: { problems: 0, set_aside: 1 },
    });
  });

  test("do not swallow a sample that is named like one", async () => {
    const ids = [await lab.newSample({ lims_id: "F-1" }), await lab.newSample({ lims_id: "F-1 DUP" })];
    await newBatch(lab, method, ids);
    expect(await store(sheet({ LCS: "0.5", "F-1": "0.1", "F-1 DUP": "0.2" }))).toMatchObject({
      samples: ids.map((sample_id) => ({ sample_id })),
      controls: [{ kind: "lcs" }],
    });
  });
});

describe.each([false, true])("a rerun, with its batch named: %s,", (isNamed) => {
  const formFor = ({ id }: { id: number }, more = {}) => ({
    partial: true,
    ...(isNamed && { batch_id: id }),
    ...more,
  });

  test.each([
    ["has no reason", "0.05", {}],
    ["cannot be read", "#REF!", { reason: "Rerun", keep_controls: true }],
  ])("is not stored in part while its control %s", async (_, lcs, more) => {
    const { id, batch } = await firstRun();
    const free = await lab.newSample();
    const content = sheet({ LCS: `${lcs},`, [id]: "0.09,", [free]: ",5" }, "Lead (ppm),CBD (%)");
    const { samples, problems } = await store(content, formFor(batch, more));
    expect(samples).toMatchObject([{ sample_id: free }]);
    expect(problems).toMatchObject([
      { row: 2 },
      { row: 3, message: expect.stringContaining("Nothing goes into") },
    ]);
    expect([await leadOf(id), (await batch.read()).qc.length]).toEqual(["0.9", 1]);
  });

  const table = (name: string, ...row: unknown[]) => ({ name, rows: [["Sample", "Lead (ppm)"], row] });
  test.each<[string, (id: string) => string | Uint8Array, object]>([
    ["is skipped", (id) => sheet({ LCS: "0.05", [id]: "0.09" }), { skip: ["LCS"] }],
    ["is empty", (id) => sheet({ LCS: "", [id]: "0.09" }), {}],
    ["lacks the compound", (id) => sheet({ LCS: ",0.5", [id]: "0.09,0.1" }, "Lead (ppm),Arsenic (ppm)"), {}],
    ["has an unknown name", (id) => sheet({ Recovery: "0.05", [id]: "0.09" }), {}],
    [
      "is on a skipped sheet",
      (id) => workbook(table("Run", id, 0.09), table("Checks", "LCS", 0.05)),
      { skip: ["Checks"] },
    ],
  ])("whose control %s rests on the first run's only if that is asked for", async (_, contentFor, more) => {
    const { id, batch } = await firstRun();
    const form = formFor(batch, { ...more, reason: "Rerun" });
    expect((await store(contentFor(id), form)).error_details.file.join()).toContain("without their own LCS");
    expect(await leadOf(id)).toBe("0.9");

    const [{ revision }] = (await store(contentFor(id), { ...form, keep_controls: true })).samples;
    expect(await leadOf(id)).toBe("0.09");
    expect((await lab.ok.get(`/v0/labs/sample/${id}/revision/${revision}`)).warnings).toContainEqual(
      expect.objectContaining({ code: "earlier_controls" }),
    );
  });

  test("does not lend its controls to a figure that it leaves behind", async () => {
    const { id, other, batch } = await firstRun("0.05");
    const form = formFor(batch, { reason: "Rerun" });
    const content = (lead: string) => sheet({ LCS: "0.5", [id]: "1.1", [other]: lead });
    for (const refused of [
      await store(content("-"), form),
      await store(content("2"), { ...form, sample: id }),
    ])
      expect(refused.error_details.file.join()).toContain(`without the file's results for ${other}`);
    expect(await tryPublishing(lab, other)).toEqual(HELD);
    expect((await store(content("2"), form)).batch.status).toBe("passed");
  });
});

test("a corrected file, and a further sample of the batch, need no controls of their own", async () => {
  const [id, late] = [await lab.newSample(), await lab.newSample()];
  await newBatch(lab, method, [id, late]);
  await store(sheet({ "Std 1": "1", LCS: "0.5", [id]: "0.9" }));
  for (const rows of [
    { "Std 1": "1", LCS: "0.5", [id]: "0.8" },
    { [id]: "0.7" },
    { "Std 1": "1", [id]: "0.7", [late]: "0.1" },
  ])
    expect(await store(sheet(rows))).toMatchObject({ submitted: true, controls: [] });
});

test("an earlier batch's file is no rerun beside another file either", async () => {
  const id = await lab.newSample();
  const client = new AssayClient({
    url: service.url,
    apiKey: lab.key.api_key,
    apiSecret: lab.key.api_secret,
  });
  const old = new File([sheet({ [id]: "0.1" })], "old.csv");
  await newBatch(lab, method, [id]);
  await client.importResults({ file: old, submit: true });
  await newBatch(lab, method, [id]);
  const file = [old, new File([sheet({ [id]: "5" }, "CBD (%)")], "new.csv")];
  expect((await client.importResults({ file })).problems[0]?.message).toContain("so it is no rerun");
});

describe("the answer, of a preview too, is what is stored", () => {
  async function expectStored(content: string, form = {}) {
    const outcomes = ({ samples }) =>
      samples.map(({ revision, status, status_reasons }) => ({ revision, status, status_reasons }));
    const shown = await send(content, form);
    const answer = await store(content, { ...form, preview: shown.preview });
    const drafts = await Promise.all(answer.samples.map(({ sample_id }) => draftOf(lab, sample_id)));
    const stored = outcomes({ samples: drafts.map((draft) => ({ status_reasons: [], ...draft })) });
    expect([outcomes(shown), outcomes(answer)]).toEqual([stored, stored]);
    return stored;
  }

  test("for field replicates that disagree", async () => {
    const primary = await lab.newSample();
    const [replicate, single] = [await lab.newSample({ replicate_of: primary }), await lab.newSample()];
    const rows = { [primary]: "73.6,0", [single]: "1,0", [replicate]: "66.5,0" };
    const stored = await expectStored(sheet(rows, "D9-THC (%),THCA (%)"));
    expect(stored.map(({ status }) => status)).toEqual([2, 3, 2]);
  });

  test("for a sample that its batch judges again", async () => {
    const { id, batch } = await firstRun("0.05");
    await lab.ok.post(`${batch.path}/accept`, { reason: "Known bias" });
    const { revision } = await draftOf(lab, id);
    expect(await expectStored(sheet({ LCS: "0.5", [id]: "0.8" }), { reason: "Rerun" })).toMatchObject([
      { revision: revision + 2 },
    ]);
  });
});

describe("an imported figure", () => {
  async function sampleWithLimits(category: string, limits: Record<string, string>) {
    const range = { category, units: "ppm", lod: "0.01", loq: "0.03", required: false };
    const entries = Object.entries(limits).map(([name, limit]) => ({ name, limit, ...range }));
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: category, limits: entries });
    const fields = { name: category, test_type_ids: 7, limit_set_ids: limit_set.id };
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", fields);
    return lab.newSample({ test_package_ids: [test_package.id] });
  }

  test("does not take the dilution of the one before", async () => {
    const id = await sampleWithLimits("pesticides", { chlorpyrifos: "0", myclobutanil: "9" });
    await lab.submit(id, { pesticides: assay("ppm", { myclobutanil: "4" }, { extra_dilution: 100 }) });
    expect((await store(sheet({ [id]: "0.8" }, "Chlorpyrifos (ppm)"))).samples).toMatchObject([
      { status: 2 },
    ]);
    expect(rowIn(await draftOf(lab, id), "chlorpyrifos")).toMatchObject({ lod: "0.01", status: 2 });
  });

  test.each([
    { final_concentrations: true },
    { profile_settings: { headings: [], final_concentrations: true } },
  ])("of an undiluted rerun is not scaled, as its warning says: %j", async (isFinal) => {
    const id = await sampleWithLimits("metals", { arsenic: "0.5" });
    const nominal = { ...METHOD, preparation: { mass_g: "0.5", volume_ml: "50", dilution: "1" } };
    await newBatch(lab, await newMethod(lab, nominal), [id]);
    const preparation = {
      filename: "prep.csv",
      bytes: `Sample,Mass (g),Volume (mL),Dilution\n${id},0.5,50,2`,
    };
    const run = (column: string, lcs: string, found: string) =>
      `Sample,,Arsenic Results\nName,Type,${column}\nLCS,QC,${lcs}\n${id},Sample,${found}`;
    const first = await send(
      run("Calc. Conc.", "1", "0.25"),
      { units: "ng/mL", submit: true },
      { preparation },
    );
    expect(first.batch.status).toBe("failed");
    expect(rowIn(await draftOf(lab, id), "arsenic")).toMatchObject({ loq: "60", report: { text: "<LOQ" } });

    const form = { units: "ppm", ...isFinal, reason: "Low recovery" };
    const { samples } = await store(run("Final Conc.", "0.5", "0.05"), form);
    expect(samples[0].warnings).toContainEqual(expect.objectContaining({ code: "dilution_unknown" }));
    const draft = await draftOf(lab, id);
    expect(rowIn(draft, "arsenic")).toMatchObject({ value: "0.05", loq: "0.03", report: { text: "50" } });
    expect(draft.categories.metals.info_fields).not.toHaveProperty("extra_dilution");
  });

  test("leaves the lab's Fail standing", async () => {
    const id = await lab.newSample();
    await lab.submit(id, metals({ lead: "0.1" }, { status: 2 }));
    expect((await store(sheet({ [id]: "0.01" }, "Mercury (ppm)"))).samples).toMatchObject([{ status: 2 }]);
    expect((await draftOf(lab, id)).categories.metals.status).toBe(2);
  });

  test.each([
    [false, { lead: "0.550" }],
    [true, { arsenic: "100.0", lead: "550.0" }],
  ])("of a withdrawn sample, with keep_withdrawn %s, gives %j", async (keep_withdrawn, printed) => {
    const id = await lab.newSample();
    await lab.submit(id, metals({ arsenic: "0.1" }, { report_units: "ppb", digits: 1 }), {
      publish_data: true,
    });
    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Wrong" });
    const { samples } = await store(sheet({ [id]: "0.55" }), { keep_withdrawn });
    expect(samples).toMatchObject([{ merged: keep_withdrawn, warnings: [{ code: "withdrawn_results" }] }]);
    const { compounds } = (await draftOf(lab, id)).categories.metals;
    expect(Object.fromEntries(compounds.map(({ name, report }) => [name, report.text]))).toEqual(printed);
  });

  test('of 0.45 fails against a duplicate of ">1.2"', async () => {
    const id = await lab.newSample();
    await newBatch(lab, await newMethod(lab, { rules: [{ kind: "duplicate", max_rpd: "30" }] }), [id]);
    expect((await store(sheet({ [id]: "0.45", [`${id} DUP`]: ">1.2" }))).batch).toMatchObject({
      status: "failed",
      findings: [{ kind: "duplicate", figure: "90.91" }],
    });
  });
});

test("the file of an invalidated run is no rerun once the sample is logged again", async () => {
  const id = await lab.newSample({ lims_id: "L-AGAIN" });
  const file = sheet({ "L-AGAIN": "0.1" });
  const first = await newBatch(lab, method, [id]);
  await store(file);
  await lab.ok.post(`${first.path}/invalidate`, { reason: "Wrong standard" });
  await newBatch(lab, method, [id]);
  await lab.ok.post(`/v0/labs/sample/${id}/log_again`, { reason: "Wrong tag", regulator_sample_id: "T2" });
  expect((await store(file)).error_message).toContain("it is no rerun");
});
