import { buffer } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import { unzipSync } from "fflate";
import { sql } from "kysely";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { certificateEntries } from "../../src/lab/downloads/certificates-zip.ts";
import { wholeLab } from "../../src/platform/actor.ts";
import { zipped } from "../../src/platform/files/zip.ts";
import type { Api } from "../support/api.ts";
import { ofOrder } from "../support/client-accounts.ts";
import { newPackage } from "../support/front-desk.ts";
import { edibles, gummy } from "../support/gummy.ts";
import { historyTable } from "../support/history.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { taggedPng } from "../support/metadata.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { download, pdfSaying, png, sending } from "../support/uploads.ts";

const service = useService();

const PUBLISH = { publish_data: true };
const POTENCY = { cannabinoids: assay("%", { thca: "20", d9_thc: "1" }) };

const hold = (lab: TestLab, id: string) => lab.ok.post(ofOrder(id, "hold"), { reason: "A dispute" });
const rowsOf = (text: string): Record<string, string>[] => parse(text, { columns: true, bom: true });
const names = async (api: Api, side: string, query: Record<string, unknown>) =>
  (await api.ok.get(`/v0/${side}/samples`, query)).samples.map(({ name }) => name);

async function publishOwn(lab: TestLab, id: string): Promise<Buffer> {
  const pdf = await pdfSaying(id);
  await lab.ok.post(`/v0/labs/sample/${id}/coa`, {}, sending(pdf, "same name.pdf"));
  await lab.ok.post(`/v0/labs/sample/${id}/publish`, { override_reason: "Read by hand" });
  return pdf;
}

test("the sign-in has the logo and color of a server's only lab, and names none of several", async () => {
  const read = async () => (await service.anonymous.ok.get("/v0/branding")).branding;
  expect(await read()).toBeNull();
  const lab = await service.newLab({ name: "Only Lab", accent_color: "#aa2200" });
  await lab.ok.post("/v0/labs/lab/logo", {}, sending(taggedPng(png()), "logo.png"));
  const { logo_url, ...rest } = await read();
  expect(rest).toEqual({ name: "Only Lab", accent_color: "#aa2200" });
  expect((await download(logo_url)).bytes).toEqual(png());
  await service.newLab();
  expect(await read()).toBeNull();
});

describe("a client's tests", () => {
  async function scene() {
    const lab = await service.newLab();
    const test_package_ids = [
      await newPackage(lab, { test_type_ids: 1, turnaround_days: 2 }),
      await newPackage(lab, { test_type_ids: 7, turnaround_days: 5 }),
    ];
    const id = await lab.newSample({ test_package_ids, date_received: "2026-03-02" });
    const read = () => lab.client.get(`/v0/clients/sample/${id}`);
    const progress = async () => {
      const { tests, expected_date } = (await read()).body.sample;
      return [...tests.map((each) => `${each.state} ${each.expected_date}`), expected_date];
    };
    return { lab, id, read, progress };
  }
  const WAITING = ["pending 2026-03-04", "pending 2026-03-09", "2026-03-09"];
  const HALF = ["out null", "pending 2026-03-09", "2026-03-09"];

  test("are pending until released, whatever is drafted or held", async () => {
    const { lab, id, read, progress } = await scene();
    expect(await progress()).toEqual(WAITING);
    const before = await read();
    await lab.submit(id, POTENCY);
    const after = await read();
    expect([after.text, after.headers.get("etag")]).toEqual([before.text, before.headers.get("etag")]);

    await lab.ok.post(`/v0/labs/sample/${id}/publish`, { categories: "cannabinoids" });
    expect(await progress()).toEqual(HALF);
    expect(rowsOf(await lab.client.ok.get("/v0/clients/samples/export"))).toMatchObject([
      { expected_date: "2026-03-09", pending_tests: "Heavy Metals", total_thc: "18.54 %" },
    ]);
    await hold(lab, id);
    await lab.submit(id, { ...POTENCY, ...lead(900) }, PUBLISH);
    await lab.ok.post(ofOrder(id, "status/complete"));
    expect(await progress()).toEqual(HALF);
    expect(await names(lab.client, "clients", { verdict: "failed" })).toEqual([]);
    expect(await names(lab.client, "clients", { verdict: "completed" })).toEqual(["Flower"]);

    await lab.ok.post(ofOrder(id, "release"));
    expect(await progress()).toEqual(["out null", "out null", null]);
    expect(await names(lab.client, "clients", { verdict: "failed" })).toEqual(["Flower"]);
  });

  test("stay out while an amendment is drafted, and are promised for no day once withdrawn", async () => {
    const { lab, id, progress } = await scene();
    await lab.submit(id, { ...POTENCY, ...lead(1) }, PUBLISH);
    await lab.submit(id, { ...POTENCY, ...lead(900) });
    expect(await progress()).toEqual(["out null", "out null", null]);
    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Wrong jar" });
    expect(await progress()).toEqual(["pending null", "pending null", null]);
  });

  test("are all out with the lab's own certificate, and none comes of a canceled order", async () => {
    const [own, canceled] = [await scene(), await scene()];
    await publishOwn(own.lab, own.id);
    expect(await own.progress()).toEqual(["out null", "out null", null]);
    await canceled.lab.ok.post(ofOrder(canceled.id, "status/cancel"));
    expect(await canceled.progress()).toEqual(["no_results null", "no_results null", null]);
  });
});

describe("filters", () => {
  let lab: TestLab;
  beforeAll(async () => {
    lab = await service.newLab({ time_zone: "America/Los_Angeles" });
    await lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { license_number: "C11-0000456" });
    const file = { filename: "old.csv", bytes: historyTable({ name: "Historic" }) };
    await lab.ok.post("/v0/labs/history/import", { submit: true }, { files: { file } });

    const test_package_ids = [await newPackage(lab)];
    const passed = await lab.newSample({
      name: "Passed",
      batch_id: "B1",
      test_package_ids,
      date_received: "2026-03-02",
    });
    await lab.submit(passed, lead(1), PUBLISH);
    await lab.submit(passed, lead(900));
    await lab.ok.patch(`/v0/labs/sample/${await lab.newSample({ name: "Trim" })}`, { type_id: 4 });
    const held = await lab.newSample({ name: "Held", date_received: "2026-03-03" });
    await hold(lab, held);
    await lab.submit(held, lead(900), PUBLISH);
    const suspended = await lab.newSample({ name: "Suspended", ...(await edibles(lab)).sample });
    await lab.submit(suspended, gummy(), PUBLISH);
    await lab.ok.patch(`/v0/labs/sample/${suspended}`, { servings_per_container: 20 });
    const withdrawn = await lab.newSample({ name: "Withdrawn" });
    await lab.submit(withdrawn, lead(1), PUBLISH);
    await lab.ok.post(`/v0/labs/sample/${withdrawn}/withdraw`, { reason: "Wrong jar" });
    await lab.newOrder([{ name: "Theirs", batch_id: "B1", type_id: 4, test_package_ids }], {
      client_id: (await lab.newClient()).id,
    });
  });

  test.each<[Record<string, unknown>, string[], string[]]>([
    [{ verdict: "passed" }, ["Passed", "Historic"], ["Passed", "Historic"]],
    [{ verdict: "failed" }, ["Held"], []],
    [{ type_id: 4 }, ["Theirs", "Trim"], ["Trim"]],
    [{ batch_id: "B1" }, ["Theirs", "Passed"], ["Passed"]],
    [{ test_type_id: 7 }, ["Theirs", "Passed"], ["Passed"]],
    [{ test_type_id: 7, type_id: 4 }, ["Theirs"], []],
    [{ received_from: "2026-03-03", received_to: "2026-03-03" }, ["Held"], ["Held"]],
    [{ received_to: "2026-03-02" }, ["Passed", "Historic"], ["Passed", "Historic"]],
    [{ published_from: "2025-03-08" }, ["Suspended", "Held", "Passed"], ["Passed"]],
    [{ published_to: "2025-03-07" }, ["Historic"], ["Historic"]],
  ])("%j finds %j, and for the client %j", async (query, forLab, forClient) => {
    expect(await names(lab, "labs", query)).toEqual(forLab);
    expect(await names(lab.client, "clients", query)).toEqual(forClient);
  });

  test("narrow the queues and their counts", async () => {
    expect(await names(lab, "labs", { queue: "failed", verdict: "passed" })).toEqual(["Passed"]);
    expect((await lab.ok.get("/v0/labs/queues", { type_id: 4 })).queues).toMatchObject({
      to_receive: 1,
      failed: 0,
    });
  });

  test("an export says what the list says", async () => {
    const states = async (api: Api, side: string) =>
      rowsOf(await api.ok.get(`/v0/${side}/samples/export`)).map(({ status }) => status);
    expect(await states(lab, "labs")).toEqual([
      ...[
        "To receive",
        "Withdrawn",
        "Suspended",
        "Fail, Held",
        "In progress",
        "Pass, Draft: Fail",
        "Pass, Historic",
      ],
    ]);
    expect(await states(lab.client, "clients")).toEqual([
      ...["Withdrawn", "Suspended", "Awaiting release", "In progress", "Pass", "Pass, Historic"],
    ]);
    const { headers, text } = await lab.get("/v0/labs/results/export", { queue: "failed" });
    expect(headers.get("content-disposition")).toMatch(/results-failed-\d{4}-\d\d-\d\d\.csv/);
    expect(rowsOf(text).at(-1)).toMatchObject({ sample_status: "passed", newer_draft: "failed" });
  });

  test.each([
    { verdict: "good" },
    { type_id: 999 },
    { published_to: "9999-12-31" },
    { received_from: "2026-02-30" },
    { received_from: "2026-03-02", received_to: "2026-03-01" },
  ])("%j is refused by name, also in a download", async (query) => {
    for (const path of ["samples", "samples/export", "certificates.zip"]) {
      const { error_details } = (await lab.get(`/v0/labs/${path}`, query)).body;
      expect(Object.keys(error_details)).toEqual(Object.keys(query).slice(0, 1));
    }
  });
});

test("an evening's publication is filtered and exported by the lab's day", async () => {
  const lab = await service.newLab({ time_zone: "America/Los_Angeles" });
  await lab.submit(await lab.newSample(), lead(1), PUBLISH);
  const evening = "2026-03-19T06:30:00.000Z";
  await service.services.database.transaction(async (db) => {
    await sql`update publications set date_published = ${evening} where lab_id = ${lab.id}`.execute(db);
    await sql`update samples set published_at = ${evening} where lab_id = ${lab.id}`.execute(db);
  });
  expect(await names(lab, "labs", { published_from: "2026-03-19" })).toEqual([]);
  expect(rowsOf(await lab.ok.get("/v0/labs/samples/export", { published_to: "2026-03-18" }))).toMatchObject([
    { date_published: "2026-03-18" },
  ]);

  const [{ date_published }] = rowsOf(await lab.client.ok.get("/v0/clients/results/export"));
  expect(date_published).toMatch(/-0[78]:00$/);
  const [publication] = (await lab.client.ok.get("/v0/clients/samples")).samples;
  expect(new Date(date_published).toISOString()).toBe(publication.lab_data.date_published);
});

test("a test or a period that very many samples have pages through exactly those", async () => {
  const lab = await service.newLab();
  const test_package_ids = [await newPackage(lab)];
  const samples = Array.from({ length: 560 }, (_, place) =>
    place % 20 ? { test_package_ids, date_received: "2026-03-02" } : { date_received: "2026-04-02" },
  );
  const made = [];
  for (const part of [samples.slice(0, 300), [...samples.slice(300), samples[0]]])
    made.push(...(await lab.newOrder(part, { status_id: 3 })).samples);
  const wanted = made.flatMap(({ id }, place) => (place % 20 ? id : [])).reverse();
  for (const query of [{ test_type_id: 7 }, { received_to: "2026-03-31" }]) {
    const rows = rowsOf(await lab.client.ok.get("/v0/clients/samples/export", query));
    expect(rows.map(({ sample_id }) => sample_id)).toEqual(wanted);
  }
  expect(rowsOf(await lab.ok.get("/v0/labs/samples/export", { received_from: "2026-03-02" }))).toHaveLength(
    561,
  );
});

describe("certificates.zip", () => {
  async function zipOf(api: Api, side: string, query = {}): Promise<Record<string, Buffer>> {
    const files = unzipSync((await api.get(`/v0/${side}/certificates.zip`, query)).bytes);
    return Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes)]));
  }

  test("holds what stands, byte for byte, and for a client only what it has", async () => {
    const lab = await service.newLab();
    expect((await lab.client.get("/v0/clients/certificates.zip")).status).toBe(404);
    const rendered = await lab.newSample({ name: "../Crème: Brûlée?" });
    await lab.submit(rendered, lead(1), PUBLISH);
    await lab.submit(rendered, lead(900));
    const [own, held, withdrawn] = [await lab.newSample(), await lab.newSample(), await lab.newSample()];
    await hold(lab, held);
    const theirs = (await lab.newOrder([{}], { client_id: (await lab.newClient()).id, status_id: 3 }))
      .samples[0].id;
    const pdf = await publishOwn(lab, own);
    for (const id of [held, withdrawn, theirs]) await publishOwn(lab, id);
    await lab.ok.post(`/v0/labs/sample/${withdrawn}/withdraw`, { reason: "Wrong jar" });
    const suspended = await lab.newSample((await edibles(lab)).sample);
    await lab.submit(suspended, gummy(), PUBLISH);
    await lab.ok.patch(`/v0/labs/sample/${suspended}`, { servings_per_container: 20 });

    const zip = await zipOf(lab.client, "clients");
    expect(zip).toEqual({
      [`Flower ${own}-v1.pdf`]: pdf,
      [`Crème Brûlée ${rendered}-v1.pdf`]: (await download((await lab.read(rendered)).coa.url)).bytes,
    });
    expect(Object.keys(await zipOf(lab, "labs"))).toEqual([
      `Flower ${theirs}-v1.pdf`,
      `Held, not for the client yet/Flower ${held}-v1.pdf`,
      ...Object.keys(zip),
    ]);
    expect(Object.keys(await zipOf(lab.client, "clients", { q: "creme" }))).toHaveLength(1);
  });

  test("names a file that is lost, and one that is withdrawn during the download", async () => {
    const lab = await service.newLab();
    const [withdrawn, lost, kept] = (await lab.newOrder([{}, {}, {}], { status_id: 3 })).samples.map(
      ({ id }) => id,
    );
    for (const id of [withdrawn, lost, kept]) await publishOwn(lab, id);
    await service.services.database.transaction((db) =>
      sql`update publications set coa_sha256 = ${"0".repeat(64)} where sample_id = ${lost}`.execute(db),
    );
    const spy = vi.spyOn(service.services.certificates, "published").mockImplementationOnce(async () => {
      await lab.ok.post(`/v0/labs/sample/${withdrawn}/withdraw`, { reason: "Wrong jar" });
      return null;
    });
    onTestFinished(() => spy.mockRestore());

    const zip = await zipOf(lab.client, "clients");
    expect(Object.keys(zip)).toEqual([`Flower ${kept}-v1.pdf`, "MISSING.txt"]);
    expect(String(zip["MISSING.txt"]).trim().split("\r\n")).toEqual([
      expect.stringContaining(`${lost}: This certificate is missing`),
      `${withdrawn}: It stopped being current during the download.`,
    ]);
  });

  test("ends with the file that reaches its limit in bytes, and names the rest", async () => {
    const lab = await service.newLab();
    const ids: string[] = (await lab.newOrder([{}, {}, {}], { status_id: 3 })).samples.map(({ id }) => id);
    const pdfs = [];
    for (const id of ids) pdfs.push(await publishOwn(lab, id));
    const issues = ids.map((id) => ({ lab_id: lab.id, id, version: 1 }));
    const entries = certificateEntries(service.services, wholeLab(lab.id), issues, pdfs[0].length + 1);
    const files = Object.values(unzipSync(await buffer(zipped(entries)))).map((bytes) => Buffer.from(bytes));
    expect(files.slice(0, -1)).toEqual(pdfs.slice(0, 2));
    expect(String(files.at(-1))).toBe(`${ids[2]}: The zip had reached 2 GiB. Download a shorter list.\r\n`);
  });

  test("refuses a list of more than its limit", async () => {
    const lab = await service.newLab();
    for (const part of ["A", "B", "C"]) {
      const rows = Array.from({ length: 334 }, (_, place) => ({ id: `OLD-${part}${place}` }));
      const file = { filename: "old.csv", bytes: historyTable(...rows) };
      const answer = await lab.ok.post("/v0/labs/history/import", { submit: true }, { files: { file } });
      expect(answer).toMatchObject({ problems: [], counts: { imported: 334 } });
    }
    await service.services.database.transaction((db) =>
      sql`update publications set coa_filename = 'old.pdf' where lab_id = ${lab.id}`.execute(db),
    );
    const { status, body } = await lab.get("/v0/labs/certificates.zip");
    expect([status, body.error_message]).toEqual([400, expect.stringContaining("at most 1,000")]);
  });
});
