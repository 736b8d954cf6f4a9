import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { ofLab } from "../../src/platform/database/scoped.ts";
import type { Api } from "../support/api.ts";
import { historyTable, oldPdf } from "../support/history.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { OPERATIONS } from "../support/operations.ts";
import { assay as command } from "../support/program.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { download, pdfSaying, sending } from "../support/uploads.ts";
import { LOOPBACK, subscribe } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });

const ID = "2503OLD0412.0001";
const LICENSE = "C11-0000456";
const FAILING = { result: "Lead,900,ppb,10,500", status: "Fail" };

function moveIn(lab: Api, table: string, pdfs?: Record<string, Uint8Array>, form: object = { submit: true }) {
  const file = { filename: "old.csv", bytes: table };
  const files = { file, ...(pdfs && { certificates: { filename: "old.zip", bytes: zipSync(pdfs) } }) };
  return lab.ok.post("/v0/labs/history/import", { ...form }, { files });
}

const formerIds = async (lab: Api, filters = {}) =>
  (await lab.ok.get("/v0/labs/samples", filters)).samples.map(({ former_id }) => former_id);
const rowsOf = (text: string): Record<string, string>[] => parse(text, { columns: true, bom: true });
const verify = (lab: TestLab) => command(["audit", "verify", "--lab", String(lab.id)], { env: storeEnv() });

function storeEnv(): Record<string, string> {
  const { data, databaseUrl = "", masterKey = "" } = service.options;
  return { ASSAY_DATA: data, ASSAY_DATABASE_URL: databaseUrl, ASSAY_MASTER_KEY: masterKey };
}

test("a preview stores nothing, and then the client has the sample as it was issued", async () => {
  const lab = await service.newLab({ time_zone: "America/Denver" });
  const client = await lab.newClient({ name: "Renamed", license_number: LICENSE, hold_until_paid: true });
  const table = historyTable({}, { result: "d9-THC,0.5,%,0.05," }, { ...FAILING, status: "Pass" });
  const pdfs = { [`2025/COA_${ID}.pdf`]: oldPdf("old"), "stray.pdf": oldPdf("stray") };

  const preview = await moveIn(lab, table, pdfs, {});
  expect(preview).toMatchObject({
    submitted: false,
    problems: [],
    samples: [{ id: null, former_id: ID, client: "Renamed", results: 3, certificate: `COA_${ID}.pdf` }],
    clients: [{ name: "Renamed", is_new: false, named: ["Green Acre"] }],
    set_aside: [{ message: expect.stringContaining("stray.pdf") }],
    left_out: [{ message: expect.stringContaining("Lead is above its limit") }],
    counts: { samples: 1, imported: 1, certificates: 1, new_clients: 0 },
  });
  expect(await formerIds(lab)).toEqual([]);

  const [{ id }] = (await moveIn(lab, table, pdfs)).samples;
  const { sample } = await client.ok.get(`/v0/clients/sample/${id}`);
  expect(sample).toMatchObject({
    id: `2503${lab.code}H03001.0001`,
    historic: true,
    former_id: ID,
    status: 1,
    awaiting_release: false,
    date_received: "2025-03-03",
    date_created: "2025-03-03T07:00:00.000Z",
    date_published: "2025-03-07T07:00:00.000Z",
  });
  expect((await lab.read(id)).lab_data).toEqual(sample.lab_data);
  expect((await download(sample.coa.url)).bytes).toEqual(oldPdf("old"));
  const page = String((await download(sample.public_url)).bytes);
  expect([page.includes(ID), page.includes("Simple acceptance")]).toEqual([true, false]);

  for (const filter of [{ q: ID }, { former_id: ID.toLowerCase() }]) {
    expect((await client.ok.get("/v0/clients/samples", filter)).samples).toMatchObject([{ id }]);
    expect(await formerIds(lab, filter)).toEqual([ID]);
    expect((await lab.client.ok.get("/v0/clients/samples", filter)).samples).toEqual([]);
  }
  const [trend] = (await client.ok.get("/v0/clients/trends")).samples;
  expect(trend).toMatchObject({ date: sample.date_created, former_id: ID });
  expect(trend.totals).toContainEqual(
    expect.objectContaining({ name: "total_thc", report: expect.objectContaining({ text: "19.27" }) }),
  );
});

test("lists go by the samples' own dates, behind the lab's work, page after page", async () => {
  const lab = await service.newLab();
  await lab.newSample();
  const on = (id: string, received: string) => ({ id, received, published: "2025-06-01" });
  await moveIn(lab, historyTable(on("B", "2024-02-29"), on("D", "2025-03-03")));
  await moveIn(lab, historyTable(on("A", "2000-01-01"), on("E", "2025-03-03"), on("C", "2024-03-01")));

  const seen = [];
  for (let page: any = {}; page.next_cursor !== null; seen.push(page.samples[0].former_id))
    page = await lab.ok.get("/v0/labs/samples", { limit: 1, cursor: page.next_cursor });
  expect(seen).toEqual([null, "E", "D", "C", "B", "A"]);
  expect((await lab.newOrder()).id).toMatch(/X0002$/);
});

test("it is in no queue, figure, bill, filing or message, even once withdrawn", async () => {
  const lab = await service.newLab({ regulator: "or" });
  const client = await lab.newClient({ license_number: LICENSE });
  await subscribe(lab);
  await subscribe(client);
  const today = new Date().toISOString().slice(0, 10);
  const desk = () =>
    Promise.all([
      lab.ok.get("/v0/labs/dashboard", { from: "2025-01-01" }).then(({ figures }) => figures),
      lab.ok.get("/v0/labs/queues").then(({ queues }) => queues),
      ...["2025-03", today.slice(0, 7)].map((month) => lab.ok.get("/v0/labs/billing.csv", { month })),
      ...["2025-03-07", today].map((date) => lab.ok.get("/v0/labs/regulator_reports.csv", { date })),
      ofLab(service.services.database.read, lab.id).selectFrom("deliveries").select("type").execute(),
    ]);
  const before = await desk();
  expect(before).not.toContain(undefined);

  const [{ id }] = (await moveIn(lab, historyTable(FAILING))).samples;
  expect(await desk()).toEqual(before);
  expect((await lab.ok.get(`/v0/labs/sample/${id}/regulator_report`)).report.blockers).not.toEqual([]);
  await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "A mistake" });
  expect(await desk()).toEqual(before);
});

test("nothing changes it, every view of it opens, and new results find the living sample", async () => {
  const lab = await service.newLab();
  const table = `Client,Sample ID,LIMS ID,Type,Date Published,Status,Lead (ppb)\nFarm,A-1,L-1,Trim,2025-03-07,Pass,1`;
  const [{ id }] = (await moveIn(lab, table)).samples;
  const before = await lab.read(id);
  const [path, order] = [`/v0/labs/sample/${id}`, `/v0/labs/order/${before.order_id}`];
  for (const { status, body } of [
    await lab.post(`${path}/test_results`, { test_results: { categories: lead(900) } }),
    await lab.patch(`${path}/test_results`, { test_results: { categories: lead(900) } }),
    await lab.patch(path, { name: "Other" }),
    await lab.post(`${path}/publish`),
    await lab.post(`${path}/rejudge`),
    await lab.post(`${path}/coa`, {}, sending(await pdfSaying("New"), "new.pdf")),
    await lab.post(`${path}/custody`, { event: "collected" }),
    await lab.post(`${path}/filing/mark`, { note: "By hand" }),
    await lab.post(`${order}/status/revise`),
  ])
    expect([status, body.error_message]).toEqual([400, expect.stringContaining("is historic")]);
  const views = OPERATIONS.filter(
    ({ method, template }) => method === "GET" && /labs\/sample\/\{sample_id\}[^{]*$/.test(template),
  );
  expect(views).not.toEqual([]);
  const refused: Record<string, unknown> = {};
  for (const { name, template } of views) {
    const { status, body } = await lab.get(template.replace("{sample_id}", id));
    if (status !== 200) refused[name] = [status, body.error_message];
  }
  expect(refused).toEqual({
    checkDraftCertificate: [400, expect.stringContaining("has no draft results")],
    compareRevisions: [400, expect.stringContaining("from: This field is required")],
    exportFiling: [409, expect.stringContaining("has no license number")],
  });
  expect(await lab.read(id)).toMatchObject({ last_modified: before.last_modified, needs_reissue: false });

  const living = await lab.newSample({ lims_id: "L-1" });
  const run = sending(Buffer.from("Sample,Lead (ppb)\nL-1,5"), "run.csv");
  expect((await lab.ok.post("/v0/labs/results/import", {}, run)).samples).toMatchObject([
    { sample_id: living },
  ]);
});

test("another run adds only what was missing, or was withdrawn", async () => {
  const lab = await service.newLab();
  const own = await lab.newSample();
  const stranger = { client: "Stranger", license: "", type: "Bud" };
  const table = historyTable(
    { id: "A" },
    { id: "B", ...stranger },
    { id: "C", ...stranger },
    { id: own },
    { id: "D" },
  );
  const first = await moveIn(lab, table, { "A.pdf": oldPdf("A"), "D.pdf": oldPdf("D").subarray(0, 12) });
  expect(first.counts).toMatchObject({ imported: 1, skipped: 1, refused: 3, problems: 2, new_clients: 1 });
  expect(first.problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/row 3, column "Type": "Bud" is no sample type.* Samples: B, C\.$/),
    expect.stringMatching(/"D.pdf" is no PDF/),
  ]);

  const mended = table.replaceAll("Bud", "Trim");
  const runs = await Promise.all([moveIn(lab, mended), moveIn(lab, mended)]);
  expect(runs[0].counts.imported + runs[1].counts.imported).toBe(3);
  expect((await lab.ok.get("/v0/labs/clients")).clients).toHaveLength(3);

  await lab.ok.post(`/v0/labs/sample/${first.samples[0].id}/withdraw`, { reason: "The wrong client" });
  const again = await moveIn(lab, mended);
  expect(again).toMatchObject({ samples: [{ former_id: "A" }], counts: { skipped: 4 } });
  expect(again.left_out).toMatchObject([{ sample: "A", message: expect.stringContaining("No PDF") }]);
  expect(await lab.read(first.samples[0].id)).toMatchObject({ withdrawn: true, lab_data: null, queue: null });
});

test("it takes a private file, which changes nothing for its client", async () => {
  const lab = await service.newLab();
  const client = await lab.newClient({ license_number: LICENSE });
  const [{ id }] = (await moveIn(lab, historyTable({}))).samples;
  const seen = async () => (await client.get(`/v0/clients/sample/${id}`)).text;
  const before = await seen();
  const path = `/v0/labs/sample/${id}`;
  const { file } = await lab.ok.post(`${path}/attachment`, {}, sending(Buffer.from("Raw data"), "run.txt"));
  expect(String((await download(file.url)).bytes)).toBe("Raw data");
  await lab.ok.delete(`${path}/file/${file.id}`);
  expect(await seen()).toBe(before);
});

test("the filter by test finds it, and it is no work in the list of tests", async () => {
  const lab = await service.newLab();
  const client = await lab.newClient({ license_number: LICENSE });
  const [{ id }] = (await moveIn(lab, historyTable({}))).samples;
  const found = async (test_type_id: number) => [
    ...(await lab.ok.get("/v0/labs/samples", { test_type_id })).samples,
    ...(await client.ok.get("/v0/clients/samples", { test_type_id })).samples,
  ];
  expect(await found(1)).toMatchObject([{ id }, { id, tests: [{ test_type_id: 1, state: "out" }] }]);
  expect(await found(7)).toEqual([]);
  await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "A mistake" });
  expect((await lab.ok.get("/v0/labs/tests")).tests).toEqual([]);
  expect((await lab.ok.get("/v0/labs/backlog")).backlog).toEqual([]);
});

test("the wrong client loses sight of a withdrawn sample once the right one has it", async () => {
  const lab = await service.newLab();
  const wrong = await lab.newClient();
  await lab.ok.post(`/v0/labs/client/${wrong.id}/licenses`, { license_number: LICENSE });
  for (const { id } of (await moveIn(lab, historyTable({ id: "A" }, { id: "B" }))).samples)
    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "A mistake" });
  const right = { client: "Blue Hill", license: "C11-9" };
  await moveIn(lab, historyTable({ id: "A", ...right }, { id: "B", name: "Another of that id", ...right }));

  for (const filter of [{}, { q: "Dream" }])
    expect((await wrong.ok.get("/v0/clients/samples", filter)).samples).toMatchObject([{ former_id: "B" }]);
  expect((await wrong.ok.get("/v0/clients/orders")).orders).toHaveLength(1);
  const { orders } = await lab.ok.get("/v0/labs/orders");
  expect(orders.filter((order) => order.license_id)).toMatchObject([{ client_id: wrong.id }]);
});

test("a lab's export brings no held result to its client, and joins no two clients", async () => {
  const [from, to] = [await service.newLab(), await service.newLab()];
  const unpaid = await from.newClient({ name: "Unpaid", hold_until_paid: true });
  for (const client of [from.client, await from.newClient(), unpaid]) {
    const { samples } = await from.newOrder([{}], { client_id: client.id, status_id: 3 });
    await from.submit(samples[0].id, lead(1), { publish_data: true });
  }
  const { problems, counts } = await moveIn(to, await from.ok.get("/v0/labs/results/export"));
  expect(counts).toMatchObject({ imported: 0, refused: 3 });
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringContaining("held from its client"),
    expect.stringContaining("more than one client id"),
  ]);
});

test("a zip that is none is refused", async () => {
  const files = {
    file: { filename: "a.csv", bytes: historyTable({}) },
    certificates: { filename: "a.zip", bytes: "no" },
  };
  const { status, body } = await (await service.newLab()).post("/v0/labs/history/import", {}, { files });
  expect([status, JSON.stringify(body)]).toEqual([400, expect.stringContaining("certificates")]);
});

test("a lab moves out and back by its export", async () => {
  const [from, to] = [await service.newLab(), await service.newLab()];
  const potency = { thca: "21.345", d9_thc: { finding: "below_loq", loq: "0.05" }, cbd: "1" };
  for (const [fields, categories] of [
    [
      { name: '=Blue, "Dream"', batch_id: "B-1" },
      {
        cannabinoids: assay("%", potency, { moisture_percent: "10", secondary_report_units: "mg/g" }),
        ...lead(900),
      },
    ],
    [
      { purpose: "r_and_d" },
      { cannabinoids: assay("%", { thca: "20" }, { reported_as_wet: false }), ...lead(1) },
    ],
    [{ type_id: 31 }, { cannabinoids: assay("mg/unit", { thca: "0", d9_thc: "10" }, { unit_weight: "4" }) }],
    [
      {},
      {
        microbials: assay("cfu/g", { salmonella: { finding: "not_detected", limit: "0" } }),
        foreign_matter: assay("%", { mold: { finding: "pass", limit_text: "25 % of the sample's area" } }),
        water_activity: assay("aw", { water_activity: "0.5" }),
      },
    ],
  ])
    await from.submit(await from.newSample(fields), categories, { publish_data: true });
  await moveIn(from, historyTable(FAILING));
  const exported = await from.ok.get("/v0/labs/results/export");

  expect((await moveIn(from, exported)).counts).toMatchObject({ imported: 0, skipped: 5, problems: 0 });
  expect(await moveIn(to, exported)).toMatchObject({ problems: [], counts: { imported: 5 } });
  const essence = (text: string) =>
    rowsOf(text)
      .map(({ sample_id, order_id, client_id, former_id, secondary_result, secondary_units, ...row }) =>
        JSON.stringify({ id: former_id || sample_id, ...row }),
      )
      .sort();
  expect(essence(await to.ok.get("/v0/labs/results/export"))).toEqual(essence(exported));
});

describe("the command", { timeout: 240_000 }, () => {
  test("streams a long table that is sorted by analyte, and leaves a sound audit trail", async () => {
    const lab = await service.newLab();
    const folder = join(service.options.data, `former-${lab.id}`);
    await mkdir(join(folder, "2025"), { recursive: true });
    const ids = Array.from({ length: 60 }, (_, at) => `OLD-${at}`);
    const rows = [
      {},
      { result: "Lead,12,µg/kg,10,500" },
      { result: "Arsenic,900,ppb,10,200", status: "Fail" },
    ].flatMap((row) => ids.map((id) => ({ id, ...row })));
    // The padding makes it too long to be read at once, and puts its first µ far from its start.
    const table = historyTable(...rows, { id: "Bad", type: "Bud" }).replaceAll(
      "\n",
      `${" ".repeat(7000)}\r\n`,
    );
    await writeFile(join(folder, "old.csv"), table, "latin1");
    await writeFile(join(folder, "2025", "OLD-7.pdf"), oldPdf("7"));

    const args = [
      "history",
      "import",
      join(folder, "old.csv"),
      "--certificates",
      folder,
      "--lab",
      String(lab.id),
    ];
    const { code, stdout, stderr } = await command(args, { env: storeEnv() });
    expect(stdout, stderr).toContain("Imported 60 of 61 samples, 1 with a certificate.");
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/Reading .*100%.*Importing .*100%.*row 182, .*"Bud"/s),
    ]);

    const [{ id }] = (await lab.ok.get("/v0/labs/samples", { former_id: "OLD-7" })).samples;
    const { status, lab_data, coa } = await lab.read(id);
    expect([status, lab_data.categories.metals.compounds.map(({ value }) => value)]).toEqual([
      2,
      ["12", "900"],
    ]);
    expect((await download(coa.url)).bytes).toEqual(oldPdf("7"));
    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "A mistake" });

    await writeFile(join(folder, "old.csv"), historyTable({ id: "OLD-7" }, { id: "OLD-8" }));
    const again = await command([...args, "--dry-run"], { env: storeEnv() });
    expect([again.code, again.stdout]).toEqual([0, expect.stringContaining("Would import 1 of 2 samples")]);
    expect(await verify(lab)).toMatchObject({ code: 0, stdout: expect.stringContaining("intact") });
  });
});
