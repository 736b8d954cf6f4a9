import { hash } from "node:crypto";
import { unzipSync } from "fflate";
import { describe, expect, test, vi } from "vitest";
import { historyTable } from "../support/history.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { hasPoppler, pdfText } from "../support/pdf.ts";
import { newPerson, newSigner, PASSWORD } from "../support/people.ts";
import { metals, newBatch, newMethod } from "../support/quality.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { png, sending } from "../support/uploads.ts";

const service = useService();

const REPORT = Buffer.from("PK\x03\x04 a word processor's file");
const attach = (lab: TestLab, path: string, name = "report.docx", bytes: Buffer = REPORT) =>
  lab.ok.post(`/v0/labs/${path}/attachment`, {}, sending(bytes, name));

/** A sample in a batch with an instrument and a lot, and the path of each record that takes a private file. */
async function scene() {
  const lab = await service.newLab();
  const order = await lab.newOrder([{ name: "#Blue *Dream*", regulator_sample_id: "TAG-1" }]);
  const { id } = order.samples[0];
  await lab.ok.post(`/v0/labs/sample/${id}/receive`, {
    date_received: "2026-03-02",
    weight: "10",
    location: "Freezer 2",
  });
  const { instrument } = await lab.ok.post("/v0/labs/instruments", { name: "ICP-MS", number: "SN-7" });
  const { lot } = await lab.ok.post("/v0/labs/lots", { name: "Metals mix", valid_until: "2099-01-01" });
  const fields = { instrument_id: instrument.id, lot_ids: lot.id, analyst: "Ana Lyst" };
  const batch = await newBatch(lab, await newMethod(lab), [id], fields);
  await batch.run();
  const paths = [
    `order/${order.id}`,
    `sample/${id}`,
    `batch/${batch.id}`,
    `instrument/${instrument.id}`,
    `lot/${lot.id}`,
  ];
  return { lab, order, id, batch, paths };
}

async function recordOf(lab: TestLab, id: string) {
  const reply = await lab.get(`/v0/labs/sample/${id}/record.zip`);
  expect([reply.status, reply.headers.get("content-type")]).toEqual([200, "application/zip"]);
  const files = unzipSync(reply.bytes);
  return { files, text: (path: string) => Buffer.from(files[path]).toString() };
}

describe("a private file", () => {
  test("of any type is kept, listed, audited and removed, on each kind of record", async () => {
    const { lab, paths } = await scene();
    for (const path of paths) {
      const { file } = await attach(lab, path);
      const download = await fetch(file.url);
      expect(download.headers.get("content-disposition")).toMatch(/^attachment.*report\.docx/);
      expect(Buffer.from(await download.arrayBuffer())).toEqual(REPORT);
      expect((await lab.ok.get(`/v0/labs/${path}/files`)).files).toMatchObject([
        { id: file.id, kind: "attachment" },
      ]);
      expect(
        (await lab.post(`/v0/labs/${path}/attachment`, {}, sending(Buffer.alloc(0), "a.txt"))).status,
      ).toBe(400);

      await lab.ok.delete(`/v0/labs/${path}/file/${file.id}`);
      expect((await fetch(file.url)).status).toBe(404);
      const type = path.split("/")[0];
      const { entries } = await lab.ok.get("/v0/labs/audit", { limit: 2 });
      expect(entries.map(({ action }) => action)).toEqual([`${type}.file_removed`, `${type}.file_uploaded`]);
    }
  });

  test("changes nothing that the client sees, no certificate and no batch's ETag", async () => {
    const { lab, order, id, batch, paths } = await scene();
    await lab.submit(id, metals({ lead: "0.1" }), { publish_data: true });
    await fetch((await lab.read(id)).coa.url);
    async function seen() {
      const replies = await Promise.all(
        paths.slice(0, 2).map((path) => lab.client.get(`/v0/clients/${path}`)),
      );
      const answers = replies.map(({ text, headers }) => [
        text.replace(/\/files\/[^/]+/g, ""),
        headers.get("etag"),
      ]);
      return [answers, (await batch.read()).etag];
    }
    const before = await seen();
    for (const path of paths) await attach(lab, path, "cracked.png", png());
    expect(await seen()).toEqual(before);
    expect(await lab.read(id)).toMatchObject({ needs_reissue: false, queue: null, images: [] });

    await lab.ok.post(`/v0/labs/sample/${id}/withdraw`, { reason: "Wrong jar" });
    await lab.ok.post(`/v0/labs/order/${order.id}/status/cancel`);
    await attach(lab, `sample/${id}`);
    expect((await lab.ok.get(`/v0/labs/sample/${id}/files`)).files).toHaveLength(2);
  });
});

describe("a sample's whole record", () => {
  test.skipIf(!hasPoppler)("tells its story in order, beside every file and their sums", async () => {
    const { lab, id, batch, paths } = await scene();
    const path = `/v0/labs/sample/${id}`;
    const csv = `Sample,Analyte,Result,Units,Limit\n${id},Lead,0.1,ppm,0.5\n`;
    await lab.ok.post("/v0/labs/results/import", { submit: true }, sending(Buffer.from(csv), "run.csv"));
    await (await newSigner(service, lab)).ok.post(`${path}/approve`, { password: PASSWORD });
    await lab.ok.post(`${path}/publish`);
    await lab.ok.post(`${path}/withdraw`, { reason: "Wrong dilution" });
    await lab.ok.patch(path, { date_samples_collected: "2026-03-05" });
    await lab.ok.patch("/v0/labs/lab", { hold_on_checks: true });
    await lab.submit(id, metals({ lead: "0.2", mercury: "0.1" }, { date_tested: "2026-03-01" }));
    await batch.control("blank", { mercury: "0" });
    await batch.control("lcs", { mercury: "0.5" });
    await lab.ok.post(`${path}/publish`, { reason: "Diluted again", override_reason: "The clock was wrong" });
    await lab.ok.post(`${path}/filing/mark`, { note: "Typed into the portal" });
    const large = Buffer.from(Array.from({ length: 40_000 }, (_, n) => hash("sha256", `${n}`)).join());
    for (const each of paths)
      await attach(lab, each, "../a:b?.docx", each.startsWith("lot") ? large : REPORT);

    const { files, text } = await recordOf(lab, id);
    const { SHA256SUMS: _, ...summed } = files;
    const sums = Object.entries(summed).map(([name, bytes]) => `${hash("sha256", bytes)}  ${name}\n`);
    expect(text("SHA256SUMS")).toBe(sums.join(""));
    expect(text("sources/01-run.csv")).toBe(csv);
    expect(Object.keys(files).filter((name) => name.startsWith("attachments/"))).toEqual(
      [1, 2, 3, 4, 5].map((n) => `attachments/0${n}-a_b_.docx`),
    );
    expect(large.equals(files["attachments/05-a_b_.docx"])).toBe(true);
    const { versions } = await lab.ok.get(`${path}/versions`);
    for (const { version, state, coa } of versions)
      expect(hash("sha256", files[`certificates/0${version}-${state}-${coa.filename}`])).toBe(coa.sha256);
    for (const action of ["order.created", "sample.published", "batch.created", "source.file_uploaded"])
      expect(text("audit.csv")).toContain(action);

    const story = [
      "#Blue *Dream*",
      "other clients' results",
      "TAG-1",
      "2026-03-02 Recorded",
      "Freezer 2",
      "Metals by ICP-MS",
      "SN-7",
      "Metals mix, expires 2099-01-01",
      "Ana Lyst",
      "Controls of batch",
      "From import",
      "Revision 2",
      "Mercury 0.1",
      "Approved",
      "The clock was wrong",
      "Wrong dilution",
      "Diluted again",
      "Typed into the portal",
      "SHA256SUMS",
    ];
    let rest = pdfText(files["record.pdf"]);
    for (const words of story) {
      expect(rest).toContain(words);
      rest = rest.slice(rest.indexOf(words));
    }
  });

  test.skipIf(!hasPoppler)(
    "has a worksheet's readings with who entered them, and no other sample's",
    async () => {
      const lab = await service.newLab();
      const [id, other] = [await lab.newSample(), await lab.newSample()];
      const batch = await newBatch(lab, await newMethod(lab, { test_type_id: 10, rules: [] }), [id, other]);
      const rows = [
        { sample_id: id, pan_g: "1.512", wet_g: "3.512", dry_g: "3.277" },
        { sample_id: other, pan_g: "1.499" },
      ];
      await (await newPerson(service, lab, "analyst", { name: "Wei Ying" })).ok.patch(
        `${batch.path}/worksheet`,
        { rows },
      );
      const corrected = { rows: [{ sample_id: id, pan_g: "1.513" }], reason: "Misread" };
      await lab.ok.patch(`${batch.path}/worksheet`, corrected);
      const story = pdfText((await recordOf(lab, id)).files["record.pdf"]);
      expect(story).toMatch(/Readings corrected[^{"]*Pan g 1\.512[^{"]*→[^{"]*Pan g 1\.513/);
      expect(story).toMatch(/Worksheet of batch.* 3\.277 Wei Ying .*figures rest on.*Dry g: 3\.277/);
      expect(story).not.toMatch(/\b1\.499/);
    },
  );

  test.skipIf(!hasPoppler)("tells in words what a moisture added to a result", async () => {
    const lab = await service.newLab();
    const assays = { cannabinoids: { basis: "dry" } };
    const { report_format } = await lab.ok.post("/v0/labs/reportformats", { name: "Dry", assays });
    const potency = { name: "Potency", test_type_ids: "1", report_format_id: report_format.id };
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", potency);
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    for (const info of [{}, { moisture_percent: 12 }])
      await lab.submit(id, { cannabinoids: assay("%", { cbn: { finding: "not_detected" } }, info) });
    expect(pdfText((await recordOf(lab, id)).files["record.pdf"])).toContain("CBN, On dry weight ND");
  });

  test.skipIf(!hasPoppler)("of a historic sample has the day and the figures that were issued", async () => {
    const lab = await service.newLab();
    const table = sending(Buffer.from(historyTable({})), "old.csv");
    const [{ id }] = (await lab.ok.post("/v0/labs/history/import", { submit: true }, table)).samples;
    const story = pdfText((await recordOf(lab, id)).files["record.pdf"]);
    expect(story).toMatch(/2503OLD0412\.0001.*Published 2025-03-07 Verdict Pass .*THCA 21\.4 %/);
    expect(story).not.toMatch(/Placed|Nothing is recorded/);
  });

  test("has the record that it was logged again for, and names a file that is lost", async () => {
    const lab = await service.newLab();
    const old = await lab.newSample();
    await lab.submit(old, lead(900));
    await attach(lab, `sample/${old}`);
    const { sample } = await lab.ok.post(`/v0/labs/sample/${old}/log_again`, {
      reason: "Tag",
      regulator_sample_id: "T2",
    });
    const store = vi.spyOn(service.services.files, "open").mockResolvedValue(null);
    const { files, text } = await recordOf(lab, sample.id).finally(() => store.mockRestore());
    expect(JSON.parse(text(`revisions/${old}-1-results.json`)).status).toBe(2);
    expect(text("MISSING.txt")).toContain("attachments/01-report.docx: lost");
    expect(files).not.toHaveProperty(["attachments/01-report.docx"]);
    expect((await lab.client.get(`/v0/labs/sample/${sample.id}/record.zip`)).status).toBe(403);
  });
});
