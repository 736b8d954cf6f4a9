import { hash } from "node:crypto";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createCertificates } from "../../src/lab/certificates/service.ts";
import { FULL_PANEL, metals } from "../support/certificate-cases.ts";
import { lead } from "../support/lab.ts";
import { download, hasPoppler, pdfPages, pdfText, pixelsOf, plainPng, scanQrCode } from "../support/pdf.ts";
import { startReceiver } from "../support/receiver.ts";
import { useService } from "../support/service.ts";

const service = useService({ outboundAllow: ["127.0.0.1/32"], logLevel: "silent" });
const PUBLISH = { publish_data: true };
const INK = [10, 10, 200];
const PATIENTLY = { timeout: 60_000, interval: 100 };

async function scene(sample = {}) {
  const lab = await service.newLab();
  const id = await lab.newSample(sample);
  const path = `/v0/labs/sample/${id}`;
  const upload = (to: string, bytes: Uint8Array) =>
    lab.ok.post(to, {}, { files: { file: { filename: "picture.png", bytes } } });
  const certificate = async () => download((await lab.read(id)).coa.url);
  const audited = async (action: string) =>
    (await lab.ok.get(`${path}/audit`)).entries.filter((entry) => entry.action === action);
  return { lab, id, path, upload, certificate, audited };
}

/** The certificate service of another server on the same store. */
function otherServer() {
  const certificates = createCertificates({ ...service.services, fontDirs: [] });
  onTestFinished(() => certificates.close());
  return certificates;
}

describe.skipIf(!hasPoppler)("a draft certificate", () => {
  test("is watermarked, follows the sample as it is edited, and is not stored", async () => {
    const { lab, id, path } = await scene({ name: "First name" });
    await lab.submit(id, lead(12));
    const { url } = (await lab.read(id)).coa_draft;
    expect(pdfText(await download(url))).toMatch(/First name.*Lead 12 500 Pass/);

    await lab.ok.patch(path, { name: "Second name" });
    const pdf = await download(url);
    expect(pdfText(pdf)).toContain("Second name");
    expect(pdfText(pdf).replaceAll(" ", "")).toContain("DRAFT");
    expect(await service.services.files.open(hash("sha256", pdf))).toBeNull();
  });

  test("can be checked for characters that would not print", async () => {
    const { lab, id, path } = await scene({ name: "Odd \u0378" });
    expect((await lab.get(`${path}/coa_draft/check`)).body.error_code).toBe("invalid_request");
    await lab.submit(id, lead(12));
    expect((await lab.ok.get(`${path}/coa_draft/check`)).coa_problems).toEqual([
      expect.stringContaining("U+0378"),
    ]);
    await lab.ok.patch(path, { name: "Even" });
    expect((await lab.ok.get(`${path}/coa_draft/check`)).coa_problems).toEqual([]);
  });
});

describe.skipIf(!hasPoppler)("a published certificate", () => {
  test("is there at once, with the client's figures and a QR code that leads to its page", async () => {
    const { lab, id } = await scene({
      name: "Ñandú <b>",
      batch_id: "B-77",
      lims_id: "PRIVATE",
      custom_text_1: "PRIVATE",
    });
    await lab.submit(id, FULL_PANEL, PUBLISH);
    const { sample } = await lab.client.ok.get(`/v0/clients/sample/${id}`);
    const pdf = await download(sample.coa.url);

    const text = pdfText(pdf);
    for (const words of [`${id} version 1`, "Ñandú <b>", "B-77", "Made-up Farm", `Test Lab ${lab.code}`])
      expect(text).toContain(words);
    for (const { compounds, totals } of Object.values<any>(sample.lab_data.categories)) {
      for (const row of [...compounds, ...totals])
        expect(text).toContain(`${row.display_name} ${row.report.text}`);
    }
    expect(text).not.toContain("PRIVATE");
    expect(scanQrCode(pdf)).toBe(sample.public_url);
    expect((await lab.read(id)).coa.sha256).toBe(hash("sha256", pdf));
  });

  test("is rendered unasked, and the audit trail vouches for it", async () => {
    const { lab, id, audited } = await scene();
    await lab.submit(id, lead(12), PUBLISH);
    await vi.waitFor(async () => expect((await lab.read(id)).coa.sha256).not.toBeNull(), PATIENTLY);
    const { coa, coa_problems } = await lab.read(id);
    expect(coa_problems).toEqual([]);
    expect(await audited("sample.certificate_drawn")).toMatchObject([
      { details: { version: 1, coa_sha256: coa.sha256 } },
    ]);
  });

  test("says what was so at publication, and keeps its bytes through later edits", async () => {
    const { lab, id, path, upload, certificate } = await scene({ name: "As published" });
    await lab.submit(id, lead(12), PUBLISH);
    await lab.ok.patch(path, { name: "Edited" });
    const first = await certificate();
    expect(pdfText(first)).toContain("As published");

    await lab.ok.patch("/v0/labs/lab", { name: "Renamed Lab", accent_color: "#aa0000" });
    await lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { name: "Renamed Farm" });
    await upload(`${path}/image`, plainPng(INK));
    await lab.submit(id, lead(900));
    expect(Buffer.compare(await certificate(), first)).toBe(0);

    await lab.ok.post(`${path}/publish`);
    const second = await certificate();
    expect(pdfText(second)).toMatch(
      /Renamed Lab.*version 2.*Edited.*Replaces certificate \S+ version 1.*Lead: Pass → Fail.*Renamed Farm/,
    );
    expect(pixelsOf(second, 1, INK)).toBeGreaterThan(500);
  });

  test("has the lab's logo, and its additions at the end", async () => {
    const { lab, id, path, upload, certificate } = await scene();
    const plate = [10, 200, 10];
    await upload("/v0/labs/lab/logo", plainPng(INK));
    await upload(`${path}/coa_addition`, plainPng(plate));
    await lab.submit(id, lead(12), PUBLISH);
    const pdf = await certificate();
    expect(pixelsOf(pdf, 1, INK)).toBeGreaterThan(500);
    expect(pixelsOf(pdf, pdfPages(pdf).length, plate)).toBeGreaterThan(10_000);
  });

  test("is the first rendering recorded, when servers render it differently at once", async () => {
    const host = await startReceiver((response, _request, count) => response.end(plainPng([count, 0, 0])));
    const { lab, id, certificate, audited } = await scene();
    await lab.submit(id, { metals: metals("1", { signature: host.url }) }, PUBLISH);
    const servers = [service.services.certificates, otherServer(), otherServer()];
    const answers = await Promise.all(servers.map((server) => server.published({ lab_id: lab.id, id }, 1)));
    expect(answers).toEqual(Array(3).fill(hash("sha256", await certificate())));
    expect(await audited("sample.certificate_drawn")).toHaveLength(1);
  });

  test("that cannot be rendered leaves the results standing, tells the lab, and is rendered once it can be", async () => {
    const { lab, id, path, upload, certificate, audited } = await scene();
    await upload(`${path}/coa_addition`, plainPng([1, 2, 3]));
    const lost = vi
      .spyOn(service.services.files, "read")
      .mockRejectedValue(new Error("/private/path is gone"));
    onTestFinished(() => lost.mockRestore());
    await lab.submit(id, lead(12), PUBLISH);

    const { coa, public_url } = await lab.read(id);
    for (const url of [coa.url, `${public_url}/coa.pdf`]) {
      const refusal = await fetch(url);
      expect([refusal.status, await refusal.text()]).toEqual([
        503,
        expect.not.stringContaining("picture.png"),
      ]);
    }
    expect(await (await fetch(public_url)).text()).toContain("Lead");
    expect(await lab.read(id)).toMatchObject({
      lab_data: { status: 1 },
      coa_problems: [
        'The certificate could not be rendered. The file "picture.png" is missing from the file store, or damaged there.',
      ],
    });
    expect(await audited("sample.certificate_failed")).toHaveLength(1);

    lost.mockRestore();
    const sha256 = hash("sha256", await certificate());
    expect((await lab.read(id)).coa_problems).toEqual([]);
    expect(await (await fetch(public_url)).text()).toContain(sha256);
  });
});

describe.skipIf(!hasPoppler)("a signature URL", () => {
  const signed = (signature: string) => ({
    metals: metals("1", { signature, signatory_name: "Senior Analyst", signatory_title: "Metals Bench" }),
    general: { info_fields: { signature } },
  });

  test("is fetched once, and the image that the draft showed is frozen", async () => {
    const host = await startReceiver((response, _request, count) =>
      response.end(plainPng(count === 1 ? INK : [0, 0, 0])),
    );
    const { lab, id, path, certificate } = await scene();
    await lab.submit(id, signed(`${host.url}/signature.png`));
    await download((await lab.read(id)).coa_draft.url);
    await lab.ok.post(`${path}/publish`);
    const pdf = await certificate();
    await certificate();
    expect(pixelsOf(pdf, pdfPages(pdf).length, INK)).toBeGreaterThan(500);
    expect(host.received).toHaveLength(1);
  });

  test.each([
    ["is not found", (response) => response.writeHead(404).end(), "answered 404"],
    ["redirects", (response) => response.writeHead(302, { location: "/other" }).end(), "answered 302"],
    [
      "is no PNG or JPEG",
      (response) => response.end('<svg xmlns="http://www.w3.org/2000/svg"/>'),
      "not a whole PNG",
    ],
    ["is too large", (response) => response.end(Buffer.alloc(3 * 2 ** 20)), "longer than"],
    ["hangs up", (response) => response.destroy(), "The connection"],
  ])("that %s leaves the name and title alone, and the lab is told", async (_fault, answer, cause) => {
    const host = await startReceiver(answer);
    const { lab, id, certificate } = await scene();
    await lab.submit(id, signed(`${host.url}/?token=SECRET`), PUBLISH);
    expect(pdfText(await certificate())).toContain("Signed: Senior Analyst, Metals Bench");
    const { coa_problems } = await lab.read(id);
    expect(coa_problems).toEqual([expect.stringMatching(`signature for Heavy Metals, General .*${cause}`)]);
    expect(coa_problems[0]).not.toContain("SECRET");
  });
});
