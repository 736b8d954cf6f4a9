import fc from "fast-check";
import { expect, test } from "vitest";
import { ROUTES } from "../../src/routes.ts";
import { AssayClient, AssayError } from "../../src/sdk/index.ts";
import { lead } from "../support/lab.ts";
import { useService } from "../support/service.ts";
import { png } from "../support/uploads.ts";

const service = useService();

async function scene(options = {}) {
  const lab = await service.newLab();
  const { api_key: apiKey, api_secret: apiSecret } = lab.key;
  const assay = new AssayClient({ url: service.url, apiKey, apiSecret, ...options });
  return { lab, assay, sample_id: await lab.newSample() };
}

/** Alters each request on its way, as a party in the middle could. */
const tampering = (alter: (init: any) => unknown) => ({
  async fetch(url: string, init: RequestInit) {
    await alter(init);
    return fetch(url, init);
  },
});

test("has a method for every route", () => {
  expect(Object.keys(new AssayClient({ url: "" })).sort()).toEqual(ROUTES.map(({ name }) => name).sort());
});

test("the server accepts its signature over any text", async () => {
  const { assay } = await scene();
  const text = fc.oneof(
    fc.string(),
    fc.string({ unit: "binary" }),
    fc.constantFrom("a\nb\r\n", "\ud83c", "~*+ %"),
  );
  await fc.assert(
    fc.asyncProperty(fc.dictionary(text.filter(Boolean), text, { maxKeys: 4 }), async (fields) => {
      expect(await assay.request("POST", "/v0/signingtest?z=%7E+1", fields)).toEqual({ success: true });
    }),
    { seed: 7, numRuns: 60 },
  );
  await expect(assay.getSample({ sample_id: "é /%" })).rejects.toMatchObject({ code: "not_found" });
});

test("takes a key and secret with their line ends, and names a miscopied key", async () => {
  const { key } = await service.newLab();
  const assay = new AssayClient({
    url: service.url,
    apiKey: `${key.api_key}\r`,
    apiSecret: `${key.api_secret}\n`,
  });
  expect(await assay.signingTest()).toEqual({ success: true });
  expect(() => new AssayClient({ url: service.url, apiKey: "ak_abc…" })).toThrow("Copy it again");
});

test("edits under an ETag, clears with null, and throws typed errors", async () => {
  const { assay, sample_id } = await scene();
  const { etag } = await assay.editSample({ sample_id, batch_id: "B-7" });
  expect((await assay.getSample({ sample_id })).etag).toBe(etag);
  expect(
    (await assay.editSample({ sample_id, batch_id: null }, { ifMatch: etag })).sample.batch_id,
  ).toBeNull();

  const stale = await assay.editSample({ sample_id, notes: "x" }, { ifMatch: etag }).catch((error) => error);
  expect(stale).toBeInstanceOf(AssayError);
  expect(stale).toMatchObject({ status: 412, code: "precondition_failed", requestId: expect.any(String) });
  await expect(assay.editSample({ sample_id, due_date: "soon" })).rejects.toMatchObject({
    details: { due_date: [expect.stringContaining("such as 2026-03-18")] },
  });
  await expect(
    assay.submitTestResults({ sample_id, test_results: { categories: lead("x") } }),
  ).rejects.toMatchObject({
    errors: [{ error_code: "conversion_error", error_compound: "lead" }],
  });
});

test("a write whose answer is lost happens once", async () => {
  let sent = 0;
  const { lab, assay, sample_id } = await scene({
    async fetch(url: string, init: RequestInit) {
      const response = await fetch(url, init);
      if (++sent === 1) throw new TypeError("fetch failed");
      return response;
    },
  });
  const answer = await assay.submitTestResults({ sample_id, test_results: { categories: lead(1) } });
  expect([sent, answer.revision, (await lab.read(sample_id)).lab_data_draft.revision]).toEqual([2, 1, 1]);
});

test.each(["if-match", "idempotency-key"])("%s is under the signature", async (header) => {
  const { assay, sample_id } = await scene(tampering(({ headers }) => headers.set(header, "*")));
  const edit = assay.editSample({ sample_id, notes: "x" }, { ifMatch: '"1"' });
  await expect(edit).rejects.toMatchObject({ code: "invalid_signature" });
});

test("a file is under the signature", async () => {
  const { assay, sample_id } = await scene(
    tampering(async (init) => {
      init.body = (await init.body.text()).replace("original", "replaced");
    }),
  );
  const upload = assay.uploadSampleImage({ sample_id, file: new File(["original"], "a.png") });
  await expect(upload).rejects.toMatchObject({ details: { sha256: [expect.any(String)] } });
});

test("uploads a file and downloads the same bytes", async () => {
  const { assay, sample_id } = await scene();
  const { file } = await assay.uploadSampleImage({ sample_id, file: new File([png()], "Δ9 bud.png") });
  expect(file.filename).toBe("Δ9 bud.png");
  expect(Buffer.from(await (await assay.download(file)).arrayBuffer())).toEqual(png());
});

test("walks a filtered list over its pages, and downloads CSV", async () => {
  const { lab, assay } = await scene();
  const order = await lab.newOrder([{}, {}, {}, {}, {}]);
  const [ids, sizes] = [[], []];
  for await (const { id } of assay.each("listSamples", { order_id: order.id, limit: 2 })) ids.unshift(id);
  for await (const { samples } of assay.pages("listSamples", { start: 1, limit: 2 }))
    sizes.push(samples.length);
  expect(ids).toEqual(order.samples.map(({ id }) => id));
  expect(sizes).toEqual([2, 2, 1]);

  await lab.submit(ids[0], lead(123), { publish_data: true });
  expect(await (await assay.exportRegulatorReports()).text()).toContain("lead,123,123,ppb");
});
