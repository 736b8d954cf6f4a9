import { hash } from "node:crypto";
import { PDFDocument } from "@cantoo/pdf-lib";
import { describe, expect, test } from "vitest";
import { setLabEnabled } from "../../src/lab/accounts/labs.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { metals } from "../support/certificate-cases.ts";
import { lead } from "../support/lab.ts";
import { download } from "../support/pdf.ts";
import { useService } from "../support/service.ts";
import { png, sending } from "../support/uploads.ts";

const service = useService();
const PUBLISH = { publish_data: true };

async function visit(url: string) {
  const response = await fetch(url);
  const markup = await response.text();
  const text = markup.replace(/<style>.*<\/style>|<[^>]*>/gs, " ").replace(/\s+/g, " ");
  return { status: response.status, headers: response.headers, markup, text };
}

async function published(categories: object = lead(123), sample = {}) {
  const lab = await service.newLab();
  const id = await lab.newSample(sample);
  await lab.submit(id, categories, PUBLISH);
  return { lab, id, path: `/v0/labs/sample/${id}`, url: (await lab.read(id)).public_url as string };
}

test("shows the published results, the PDF and its SHA-256, and nothing of a draft or of the lab's own", async () => {
  const categories = { metals: metals("123", { qc_blank_id: "PRIVATE", notes: "PRIVATE" }) };
  const { lab, id, url } = await published(categories, { name: "Harvest Moon", lims_id: "PRIVATE" });
  await lab.submit(id, lead(987));
  const page = await visit(url);
  expect(page.text).toMatch(/Harvest Moon.*Pass.*current report.*version 1.*Lead 123 5 15 500 ✓ Pass/);
  expect(page.text).toContain(hash("sha256", await download(`${url}/coa.pdf`)));
  expect(page.markup).toContain(`href="${url}/coa.pdf"`);
  expect(page.text).not.toMatch(/PRIVATE|Lead 987|Fail/);
  expect(url).toMatch(/\/c\/[\w-]{22}$/);
});

test("runs no script, and users' text stays text", async () => {
  const typed = `<script>alert(1)</script>"'&`;
  const { url } = await published(
    { metals: metals("1", { footnote: typed, method: typed }) },
    { name: typed },
  );
  const { markup, headers } = await visit(url);
  expect(markup).not.toContain("<script");
  expect(markup).toContain("&#60;script&#62;alert(1)&#60;/script&#62;&#34;&#39;&#38;");
  expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; style-src 'sha256-[^']+';/);
  expect(headers.get("referrer-policy")).toBe("no-referrer");
  expect(headers.get("x-robots-tag")).toContain("noindex");
});

test("an older certificate's page says that it was replaced, and its coa.pdf is the current one", async () => {
  const { lab, id, url } = await published();
  const { headers } = await fetch(`${url}/coa.pdf`, { method: "HEAD" });
  const again = () => fetch(`${url}/coa.pdf`, { headers: { "if-none-match": `${headers.get("etag")}` } });
  expect((await again()).status).toBe(304);
  await visit(url);

  await lab.submit(id, lead(456), PUBLISH);
  const { public_url } = await lab.read(id);
  const old = await visit(url);
  expect(old.text).toContain("This certificate was replaced");
  expect(old.text).not.toContain("Lead");
  expect(old.markup).toContain(`href="${public_url}"`);
  expect((await visit(public_url)).text).toMatch(/Replaces certificate \S+ version 1.*Lead 456/);
  expect(hash("sha256", Buffer.from(await (await again()).arrayBuffer()))).toBe(
    (await lab.read(id)).coa.sha256,
  );
});

test("a withdrawn certificate's page says so, without its results, its PDF or the lab's reason", async () => {
  const { lab, id, path, url: first } = await published();
  await lab.submit(id, lead(456), PUBLISH);
  const second = (await lab.read(id)).public_url;
  await download(`${second}/coa.pdf`);
  await visit(second);
  await lab.ok.post(`${path}/withdraw`, { reason: "PRIVATE" });

  expect((await visit(first)).text).toMatch(/was replaced.*no current certificate/);
  const page = await visit(second);
  expect(page.text).toMatch(/was withdrawn.*no current certificate/);
  expect(page.markup).not.toMatch(/PRIVATE|Lead|href/);
  for (const url of [first, second]) expect((await visit(`${url}/coa.pdf`)).status).toBe(404);

  await lab.submit(id, lead(1), PUBLISH);
  expect((await visit(second)).text).toMatch(/was withdrawn.*See the current results/);
});

test("results published without a certificate have a page and no PDF", async () => {
  const { lab, id, path, url } = await published();
  await lab.ok.post(`${path}/test_results`, {
    test_results: { categories: lead(456), skip_coa: true },
    ...PUBLISH,
  });
  const page = await visit((await lab.read(id)).public_url);
  expect(page.text).toContain("Lead 456");
  expect(page.markup).not.toContain("coa.pdf");
  expect((await visit(`${url}/coa.pdf`)).status).toBe(404);
});

test("an uploaded certificate alone has a page with its PDF and no verdict", async () => {
  const document = await PDFDocument.create();
  document.addPage().drawText("The lab's own");
  const bytes = await document.save();
  const lab = await service.newLab();
  const id = await lab.newSample();
  await lab.ok.post(`/v0/labs/sample/${id}/coa`, {}, { files: { file: { filename: "own.pdf", bytes } } });
  const { public_url } = (await lab.ok.post(`/v0/labs/sample/${id}/publish`)).sample;

  const { text } = await visit(public_url);
  expect(text).toContain(hash("sha256", bytes));
  expect(text).not.toMatch(/Completed|Pass|Decision rule/);
  expect(Buffer.compare(await download(`${public_url}/coa.pdf`), bytes)).toBe(0);
});

test.each([
  ["switches its pages off", (lab, on) => lab.ok.patch("/v0/labs/lab", { public_page: on })],
  [
    "is disabled",
    (lab, on) => service.services.writer.write(operatorOf(lab.id), (change) => setLabEnabled(change, on)),
  ],
])("while a lab %s, its addresses answer as unknown ones do", async (_how, turn) => {
  const { lab, url } = await published();
  await download(`${url}/coa.pdf`);
  await visit(url);
  await turn(lab, false);
  for (const ending of ["", "/coa.pdf"]) {
    const { status, markup } = await visit(url + ending);
    expect(status).toBe(404);
    for (const token of ["A".repeat(22), "%00"]) {
      expect((await visit(`${service.url}/c/${token}${ending}`)).markup).toBe(markup);
    }
  }
  await turn(lab, true);
  expect((await visit(url)).status).toBe(200);
});

test("carries the logo and color that the lab had when it published", async () => {
  const lab = await service.newLab({ accent_color: "#aa0044" });
  await lab.ok.post("/v0/labs/lab/logo", {}, sending(png(1), "logo.png"));
  const id = await lab.newSample();
  await lab.submit(id, lead(1), PUBLISH);
  await lab.ok.post("/v0/labs/lab/logo", {}, sending(png(2), "logo.png"));

  const { public_url } = await lab.read(id);
  const { markup, headers } = await visit(public_url);
  expect(markup).toContain(`<img src="${public_url}/logo"`);
  expect(markup).toContain("--accent: #aa0044");
  expect(headers.get("content-security-policy")).toContain("img-src 'self'");
  const logo = await fetch(`${public_url}/logo`);
  expect([logo.headers.get("content-type"), Buffer.from(await logo.arrayBuffer())]).toEqual([
    "image/png",
    png(1),
  ]);
  await lab.ok.patch("/v0/labs/lab", { public_page: false });
  expect((await visit(`${public_url}/logo`)).status).toBe(404);
});

describe("checking a PDF", () => {
  const sha256Of = async (url: string) => hash("sha256", await download(`${url}/coa.pdf`));
  async function verify(sha256: string) {
    const { status, headers } = await fetch(`${service.url}/verify/${sha256}`, { redirect: "manual" });
    const { text } = await visit(`${service.url}/verify/${sha256}/answer`);
    return { status, url: headers.get("location"), text };
  }
  const found = (url: string, words: string) => ({ status: 302, url, text: expect.stringContaining(words) });
  const UNKNOWN = { status: 404, url: null, text: expect.stringContaining("cannot be confirmed") };

  test("finds the version that a file was issued as, and says whether it stands", async () => {
    const { lab, id, path, url } = await published();
    const first = await sha256Of(url);
    expect(await verify(first.toUpperCase())).toEqual(found(url, "genuine and current"));
    await lab.submit(id, lead(456), PUBLISH);
    const { public_url } = await lab.read(id);
    const second = await sha256Of(public_url);
    await lab.ok.post(`${path}/withdraw`, { reason: "PRIVATE" });
    expect(await verify(first)).toEqual(found(url, "was replaced"));
    expect(await verify(second)).toEqual(found(public_url, "was withdrawn"));

    await lab.ok.patch("/v0/labs/lab", { public_page: false });
    for (const sha256 of [first, "0".repeat(64), "%00"]) expect(await verify(sha256)).toEqual(UNKNOWN);
  });

  test("says of a preliminary certificate that it is one", async () => {
    const lab = await service.newLab();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Panel",
      test_type_ids: "1,7",
    });
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    await lab.submit(id, lead(1));
    const { public_url } = (await lab.ok.post(`/v0/labs/sample/${id}/publish`, { categories: "metals" }))
      .sample;
    expect(await verify(await sha256Of(public_url))).toEqual(found(public_url, "but preliminary"));
  });

  test("an uploaded file counts once it is published, and only for the lab that issued it first", async () => {
    const { lab, path, url } = await published();
    const copy = await download(`${url}/coa.pdf`);
    await lab.ok.post(`${path}/withdraw`, { reason: "Wrong sample" });
    const document = await PDFDocument.create();
    document.addPage().drawText(path);
    const own = await document.save();

    const other = await service.newLab();
    async function upload(bytes: Uint8Array) {
      const sample = `/v0/labs/sample/${await other.newSample()}`;
      await other.ok.post(`${sample}/coa`, {}, { files: { file: { filename: "own.pdf", bytes } } });
      return { sample, publish: async () => (await other.ok.post(`${sample}/publish`)).sample.public_url };
    }
    await (await upload(copy)).publish();
    expect(await verify(hash("sha256", copy))).toEqual(found(url, "was withdrawn"));

    const [right, wrong] = [await upload(own), await upload(own)];
    expect(await verify(hash("sha256", own))).toEqual(UNKNOWN);
    const standing = await right.publish();
    await wrong.publish();
    await other.ok.post(`${wrong.sample}/withdraw`, { reason: "Wrong sample" });
    expect(await verify(hash("sha256", own))).toEqual(found(standing, "genuine and current"));
  });
});

describe("under a rate limit", () => {
  const limited = useService({ rateLimit: 3 });

  test("one address may ask only so often, whatever it asks for", async () => {
    const ask = (ending: string) => visit(`${limited.url}/c/unknown${ending}`);
    for (const ending of ["", "/coa.pdf", "/logo"]) expect((await ask(ending)).status).toBe(404);
    const { status, headers } = await ask("");
    expect([status, headers.has("retry-after")]).toEqual([429, true]);
    for (const ending of ["", "/unknown", "/unknown/answer"])
      expect((await visit(`${limited.url}/verify${ending}`)).status).toBe(429);
  });
});
