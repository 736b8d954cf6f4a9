import { beforeAll, expect, test } from "vitest";
import { verifyTrails } from "../../src/lab/audit/verify.ts";
import type { TestLab } from "../support/lab.ts";
import { BLANK_AND_LCS, newBatch, newMethod, tryPublishing } from "../support/quality.ts";
import { useService } from "../support/service.ts";

const service = useService();
const RECOVERY = { low: "70", high: "130", expected: "0.5" };
const METHOD = {
  units: "ppm",
  analytes: [{ name: "lead", lod: "0.01", loq: "0.03" }],
  preparation: { mass_g: "0.5", volume_ml: "50", dilution: "1" },
  rules: [{ kind: "blank" }, { kind: "lcs", ...RECOVERY }],
};

let lab: TestLab;
let method: number;

beforeAll(async () => {
  lab = await service.newLab();
  method = await newMethod(lab, METHOD);
});

/** A spreadsheet of lead in ppm, by the name of each row. */
const sheet = (rows: Record<string, string>) => `Sample,Lead (ppm)\n${Object.entries(rows).join("\n")}\n`;

async function send(content: string, form: object = {}, preparation?: string) {
  const files = {
    file: { filename: "run.csv", bytes: content },
    ...(preparation && {
      preparation: { filename: "prep.csv", bytes: `Sample,Mass (g),Volume (mL),Dilution\n${preparation}` },
    }),
  };
  return (await lab.post("/v0/labs/results/import", { ...form }, { files })).body;
}

test("one file, named as the run list has it, brings the samples, their controls and its own copy", async () => {
  const kinds = ["spike", "icv", "ccv"].map((kind) => ({ kind, ...RECOVERY }));
  const pairs = ["duplicate", "spike_duplicate"].map((kind) => ({ kind, max_rpd: "30" }));
  const full = await newMethod(lab, { ...METHOD, rules: [...METHOD.rules, ...kinds, ...pairs] });
  const id = await lab.newSample();
  const batch = await newBatch(lab, full, [id]);
  const [, ...runList] = (await lab.ok.get(`${batch.path}/run_list.csv`)).trim().split("\r\n");
  const reads = { Blank: "0", Sample: "0.15", Duplicate: "0.16", Spike: "0.45" };
  const rows = runList
    .map((line) => line.split(","))
    .map(([, name, type]) => `${name},${type},${reads[type] ?? "0.48"}`);
  const content = `Sample,,Lead Results\nName,Type,Final Conc.\n${rows.join("\n")}\n`;
  const form = { batch_id: batch.id, units: "ppm", final_concentrations: true };

  const preview = await send(content, form);
  expect(preview.problems).toEqual([]);
  expect(preview.controls.map(({ kind }) => kind)).toEqual([
    "icv",
    "ccv",
    "blank",
    "lcs",
    "spike",
    "spike_duplicate",
    "duplicate",
  ]);
  expect(preview.batch).toMatchObject({ status: "failed", findings: [{ kind: "spike", figure: "60" }] });
  expect(await batch.read()).toMatchObject({ status: "open", qc: [], started: false });

  expect((await send(content, { ...form, submit: true, preview: preview.preview })).batch.status).toBe(
    "failed",
  );
  expect(await tryPublishing(lab, id)).toEqual(["qc_not_passed"]);
  const [{ source_files }] = (await lab.ok.get(`/v0/labs/sample/${id}/revisions`)).revisions;
  expect(await (await fetch(source_files[0].url)).text()).toBe(content);
  expect((await lab.ok.get(`${batch.path}/sources`)).source_files).toMatchObject([{ filename: "run.csv" }]);

  expect(await send(content, { ...form, submit: true })).toMatchObject({
    controls: [],
    batch: { qc: { length: 7 } },
  });
  expect(await verifyTrails(service.services)).toMatchObject([{ problems: [] }]);
});

test("a control that was run again needs a reason, and a stranger to the batch is a problem", async () => {
  const [id, stranger] = [await lab.newSample(), await lab.newSample()];
  const batch = await newBatch(lab, method, [id]);
  const form = { batch_id: batch.id, submit: true };
  const first = { Blank: "0", LCS: "0.3", [id]: "0.1" };
  expect((await send(sheet({ ...first, [stranger]: "0.1" }), form)).error_message).toContain(
    "is not in batch",
  );
  expect((await batch.read()).qc).toEqual([]);
  await send(sheet(first), form);

  expect((await send(sheet({ LCS: "0.5" }), form)).error_message).toContain("why it was run again");
  const rerun = await send(sheet({ LCS: "0.5" }), { ...form, reason: "Air in the line" });
  expect(rerun.batch).toMatchObject({
    status: "passed",
    qc: [{}, { status: "rerun" }, { reason: "Air in the line" }],
  });
  expect((await send(sheet(first), { batch_id: 999 })).error_details).toHaveProperty("batch_id");
});

test("a failed batch's file is no rerun, whichever batch it is imported for", async () => {
  const id = await lab.newSample();
  const failed = await newBatch(lab, method, [id]);
  const content = sheet({ Blank: "0", LCS: "0.3", [id]: "0.1" });
  await send(content, { batch_id: failed.id, submit: true });
  const passed = await newBatch(lab, method, [id]);
  await passed.run();

  for (const batch_id of [undefined, passed.id]) {
    expect((await send(content, { batch_id })).problems[0].message).toContain("so it is no rerun");
  }
  await send(sheet({ [id]: "0.12" }), { batch_id: failed.id, submit: true });
  expect(await tryPublishing(lab, id)).toEqual(["qc_not_passed"]);
  await send(sheet({ [id]: "0.12", Blank: "0", LCS: "0.5" }), { submit: true, reason: "Rerun" });
  expect(await tryPublishing(lab, id)).toEqual([]);
});

test("the dilution comes from the preparation against the method's, or the import says that it cannot know", async () => {
  const [usual, diluted, other] = [await lab.newSample(), await lab.newSample(), await lab.newSample()];
  const batch = await newBatch(lab, method, [usual, diluted]);
  const inVials = (rows: string) => `Sample,,Lead Results\nName,Type,Calc. Conc.\n${rows}`;
  const answer = await send(
    inVials(`Blank,Blank,0.2\nLCS,QC,4.6\n${usual},Sample,1\n${diluted},Sample,0`),
    { batch_id: batch.id, units: "ng/mL", submit: true },
    `${usual},0.499,50,1\n${diluted},0.5,50,100`,
  );
  expect(answer.batch).toMatchObject({ status: "passed", qc: [{}, { results: [{ figure: "92" }] }] });
  const metalsOf = async (id: string) => (await lab.read(id)).lab_data_draft.categories.metals;
  expect((await metalsOf(usual)).info_fields.extra_dilution).toBe("1.01");
  expect(await metalsOf(diluted)).toMatchObject({
    info_fields: { extra_dilution: "100", input_units: "ppb" },
    compounds: [{ lod: "1000", loq: "3000" }],
  });

  await newBatch(lab, await newMethod(lab, { ...METHOD, preparation: null, rules: BLANK_AND_LCS }), [other]);
  const unknown = await send(inVials(`${other},Sample,0`), { units: "ng/mL" }, `${other},0.5,50,100`);
  expect(unknown.samples[0].warnings).toMatchObject([{ code: "dilution_unknown", error_category: "metals" }]);
});

test("field replicates come in one file", async () => {
  const primary = await lab.newSample();
  const duplicate = await lab.newSample({ replicate_of: primary });
  const text = `Sample,D9-THC (%),THCA (%)\n${primary},73.6,0\n${duplicate},66.5,0\n`;
  // Neither fails by itself, so the answer must be the verdict after they were compared.
  for (const submit of [false, true])
    expect((await send(text, { submit })).samples.map(({ status }) => status)).toEqual([2, 2]);
  for (const id of [primary, duplicate]) expect((await lab.read(id)).draft_status).toBe(2);
});

test("a program links its submissions to a file that it stored, and to no other lab's", async () => {
  const files = { file: { filename: "../raw.txt", bytes: "raw" } };
  const { source_id } = await lab.ok.post("/v0/labs/results/source", {}, { files });
  const id = await lab.newSample();
  await lab.submit(id, {}, { source_id });
  expect((await lab.ok.get(`/v0/labs/sample/${id}/revision/1`)).source_files).toMatchObject([
    { filename: "raw.txt", size: 3 },
  ]);
  const [file] = (await lab.ok.get(`/v0/labs/results/source/${source_id}`)).source_files;
  expect(await (await fetch(file.url)).text()).toBe("raw");
  const stranger = await service.newLab();
  await expect(stranger.submit(await stranger.newSample(), {}, { source_id })).rejects.toThrow("source_id");
});
