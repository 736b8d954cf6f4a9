import { hash } from "node:crypto";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { createApi } from "./api.ts";
import { historyTable } from "./history.ts";
import { lead, type TestLab } from "./lab.ts";
import { OPERATIONS, pathsOf, requiredFields } from "./operations.ts";
import { newBatch, newMethod } from "./quality.ts";
import { assay } from "./results.ts";
import type { Key } from "./sign.ts";
import type { Stage } from "./stage.ts";
import { pdfSaying, png } from "./uploads.ts";

const LINK = /https:\/\/lims\.example\/files\/[^"]+/g;

/** Gives a lab a history with some of everything. Gives the ids of its order and samples. */
export async function fill(lab: TestLab): Promise<string[]> {
  const limits = [{ category: "metals", name: "lead", units: "ppm", limit: "0.5" }];
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Made-up limits", limits });
  const { report_format } = await lab.ok.post("/v0/labs/reportformats", {
    name: "Made-up format",
    heading: "Metals",
  });
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
    name: "Metals",
    test_type_ids: 7,
    limit_set_ids: limit_set.id,
    report_format_id: report_format.id,
  });
  const parts = [{ name: "lead", factor: "1" }];
  await lab.ok.post("/v0/labs/sums", {
    name: "own_sum",
    display_name: "Heavy pair",
    category: "metals",
    parts,
  });
  await lab.ok.post("/v0/labs/aliases", { printed: "Plumbum", compound: "lead" });
  await lab.ok.post("/v0/labs/importprofiles", { name: "ICP", settings: { headings: ["Probe", "Gehalt"] } });
  await lab.ok.patch("/v0/labs/lab", { regulator: "or", time_zone: "America/Los_Angeles" });

  const first = { name: "Ñandú Жук", metadata: '{"b":1,"a":2}', test_package_ids: [test_package.id] };
  const order = await lab.newOrder([first, {}, {}], { status_id: 3 });
  const [amended, uploaded, withdrawn] = order.samples.map((sample) => sample.id);
  const upload = (id: string, kind: string, bytes: Uint8Array) =>
    lab.ok.post(`/v0/labs/sample/${id}/${kind}`, {}, { files: { file: { filename: kind, bytes } } });
  const submit = (id: string, categories: object, skip_coa: boolean, publish_data: boolean) =>
    lab.ok.post(`/v0/labs/sample/${id}/test_results`, {
      test_results: { categories, skip_coa },
      publish_data,
    });

  const { cannabinoids, metals } = fullPanel().categories;
  await upload(amended, "image", png());
  await submit(amended, lead(12), true, true);
  await upload(amended, "coa_addition", await pdfSaying("An addition"));
  await submit(amended, { cannabinoids, metals }, false, true);
  await upload(uploaded, "coa", await pdfSaying("The lab's own"));
  await lab.ok.post(`/v0/labs/sample/${uploaded}/publish`);
  await submit(withdrawn, lead(600), false, true);
  await lab.ok.post(`/v0/labs/sample/${withdrawn}/withdraw`, { reason: "Wrong jar" });
  await submit(withdrawn, lead(6), true, false);
  return [order.id, amended, uploaded, withdrawn, await throughBatch(lab, order.id, test_package.id)];
}

/** Takes a late sample from the front desk through a batch to its certificate. */
async function throughBatch(lab: TestLab, orderId: string, packageId: number): Promise<string> {
  const samples = [{ name: "Latecomer", type_id: 1, test_package_ids: [packageId] }];
  const { id } = (await lab.ok.post(`/v0/labs/order/${orderId}/samples`, { samples })).order.samples.at(-1);
  await lab.ok.post(`/v0/labs/sample/${id}/receive`, { weight: "10", location: "Fridge" });
  await lab.ok.post(`/v0/labs/sample/${id}/custody`, { event: "aliquot", weight: "2.5" });

  const { instrument } = await lab.ok.post("/v0/labs/instruments", { name: "ICP-MS" });
  const { lot } = await lab.ok.post("/v0/labs/lots", { name: "Metals mix" });
  const equipment = { instrument_id: instrument.id, lot_ids: lot.id };
  const batch = await newBatch(lab, await newMethod(lab), [id], equipment);
  await lab.ok.patch(`${batch.path}/worksheet`, { rows: [{ sample_id: id, mass_g: "0.502" }] });
  await batch.run();
  await lab.submit(id, lead(40), { publish_data: true });

  await lab.ok.post(`/v0/labs/client/${lab.client.id}/contacts`, {
    name: "Office",
    email: "office@example.com",
  });
  await lab.ok.post(`/v0/labs/client/${lab.client.id}/licenses`, { license_number: "SECOND-2" });
  await lab.ok.post("/v0/labs/priorities", { name: "Rush", turnaround_days: 1 });
  const tests = [{ name: "Lead (ppm)", category: "metals", compound: "lead", units: "ppm" }];
  await lab.ok.post("/v0/labs/metrc/mappings", { test_package_id: packageId, tests });
  return id;
}

/** Adds samples that are merged, suspended, held or historic. Gives the ids of their orders and their own. */
export async function addUnusual(lab: TestLab): Promise<string[]> {
  const potency = (thca: string) => ({
    cannabinoids: assay("%", { thca, d9_thc: { value: "1", limit: "5" } }),
  });
  const lot = await lab.newOrder([{}], { status_id: 3 });
  const primary = lot.samples[0].id;
  await lab.submit(primary, potency("20"), { publish_data: true });
  const replicate = await lab.newSample({ replicate_of: primary });
  await lab.submit(replicate, potency("30"), { publish_data: true });
  await lab.ok.post(`/v0/labs/sample/${replicate}/withdraw`, { reason: "Another lot" });

  const unpaid = await lab.newOrder([{}], { status_id: 3 });
  const held = unpaid.samples[0].id;
  await lab.ok.post(`/v0/labs/order/${unpaid.id}/hold`, { reason: "Unpaid", message: "Please call us." });
  await lab.submit(held, lead(12));
  const test_results = { categories: { metals: assay("ppm", { arsenic: { value: "0.1", limit: "0.2" } }) } };
  await lab.ok.patch(`/v0/labs/sample/${held}/test_results`, { test_results, publish_data: true });

  const file = { filename: "old.csv", bytes: historyTable({}) };
  const { samples } = await lab.ok.post("/v0/labs/history/import", { submit: true }, { files: { file } });
  return [lot.id, primary, replicate, unpaid.id, held, samples[0].id];
}

export interface Question {
  key: Key;
  path: string;
  fields: Record<string, unknown>;
}

/** A GET's answer, with the SHA-256 of what each link in it leads to in place of the link, which expires. */
export async function ask(stage: Stage, { key, path, fields }: Question) {
  const { status, text, body } = await createApi(() => stage.urlOf(0), key).get(path, fields);
  const files: string[] = [];
  for (const link of text.match(LINK) ?? []) files.push(hash("sha256", await stage.download(link)));
  return { key, path, fields, status, body: body ? JSON.parse(text.replace(LINK, "link")) : text, files };
}

/** Every successful answer that a GET route gives the lab or its client. */
export async function readEverything(stage: Stage, lab: TestLab, ids: string[]) {
  const answers = [];
  // A sample's record says when it was made, and holds only what other routes give.
  const repeatable = OPERATIONS.filter(
    ({ method, name }) => method === "GET" && name !== "exportSampleRecord",
  );
  for (const operation of repeatable) {
    const { key } = operation.template.startsWith("/v0/clients/") ? lab.client : lab;
    for (const path of pathsOf(operation, (_name, schema) => (schema.type === "integer" ? [1, 2] : ids))) {
      answers.push(await ask(stage, { key, path, fields: requiredFields(operation, {}) }));
    }
  }
  return answers.filter(({ status }) => status === 200);
}
