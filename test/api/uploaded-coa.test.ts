import { describe, expect, test } from "vitest";
import { lead } from "../support/lab.ts";
import { useService } from "../support/service.ts";
import { download, pdfSaying, png, sending } from "../support/uploads.ts";

const service = useService();

const own = await pdfSaying("The lab's own certificate");

async function scene(settings = {}) {
  const lab = await service.newLab(settings);
  const id = await lab.newSample();
  const path = `/v0/labs/sample/${id}`;
  return {
    lab,
    id,
    path,
    upload: async (bytes = own, filename = "own.pdf") =>
      (await lab.ok.post(`${path}/coa`, {}, sending(bytes, filename))).file,
    /** Gives the codes of the warnings. */
    async submit(ppb: number, skip_coa: boolean, form = {}) {
      const test_results = { categories: lead(ppb), skip_coa };
      const { warnings } = await lab.ok.post(`${path}/test_results`, { test_results, ...form });
      return warnings.map(({ code }) => code);
    },
    publish: () => lab.ok.post(`${path}/publish`),
    draft: async () => (await lab.read(id)).coa_draft,
    asClient: async () => (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample,
  };
}

const statusOf = async ({ url }) => (await download(url)).status;

describe("which certificate is the draft", () => {
  test("results make one, unless they skip it", async () => {
    const { id, submit, draft } = await scene();
    await submit(12, false);
    const generated = await draft();
    expect(generated).toMatchObject({ filename: `${id}-draft.pdf`, sha256: null });
    expect(String((await download(generated.url)).bytes)).toMatch(/^%PDF-/);

    await submit(13, true);
    expect(await draft()).toBeNull();
    expect(await statusOf(generated)).toBe(404);
  });

  test("an upload stands in for the generated one, until it is removed", async () => {
    const { lab, path, submit, upload, draft } = await scene();
    await submit(12, false);
    const generated = await draft();
    const file = await upload();
    expect((await download((await draft()).url)).bytes).toEqual(own);
    expect(await statusOf(generated)).toBe(404);

    await lab.ok.delete(`${path}/file/${file.id}`);
    expect((await draft()).filename).toBe(generated.filename);
  });

  test("a second upload replaces the first", async () => {
    const { lab, path, upload } = await scene();
    const first = await upload();
    await upload(await pdfSaying("Corrected"), "corrected.pdf");
    expect((await lab.ok.get(`${path}/files`)).files).toMatchObject([{ filename: "corrected.pdf" }]);
    expect(await statusOf(first)).toBe(404);
  });

  test("skip_coa keeps an upload, and warns once it was uploaded for earlier results", async () => {
    const { submit, upload, draft } = await scene();
    await upload();
    expect(await submit(12, true)).toEqual([]);
    expect(await submit(13, true)).toEqual(["stale_coa"]);
    expect((await draft()).filename).toBe("own.pdf");
  });

  test("without skip_coa the generated one replaces an upload, and the answer says so", async () => {
    const { id, submit, upload, draft } = await scene();
    const file = await upload();
    expect(await submit(12, false, { validate_only: true })).toEqual(["coa_replaced"]);
    expect((await draft()).filename).toBe("own.pdf");

    expect(await submit(12, false)).toEqual(["coa_replaced"]);
    expect((await draft()).filename).toBe(`${id}-draft.pdf`);
    expect(await statusOf(file)).toBe(404);
  });
});

describe("publishing", () => {
  test("a sample with only an uploaded certificate gives the client those very bytes", async () => {
    const { upload, publish, asClient, draft } = await scene();
    const file = await upload();
    expect((await asClient()).coa).toBeNull();

    await publish();
    const { coa, lab_data } = await asClient();
    expect([coa.sha256, lab_data, await draft()]).toEqual([file.sha256, null, null]);
    expect((await download(coa.url)).bytes).toEqual(own);
  });

  test("with publish_data releases the uploaded certificate and the additions", async () => {
    const { lab, path, upload, submit, asClient } = await scene();
    await upload();
    await lab.ok.post(`${path}/coa_addition`, {}, sending(png(), "plot.png"));
    await submit(12, true, { publish_data: true });
    const { coa, coa_additions } = await asClient();
    expect(coa_additions).toMatchObject([{ filename: "plot.png" }]);
    expect((await download(coa.url)).bytes).toEqual(own);
  });

  test.each([
    ["an uploaded", true, null],
    ["an uploaded", false, "v2.pdf"],
    ["a generated", true, null],
    ["a generated", false, "v2.pdf"],
  ])("new results retires %s certificate, with skip_coa %s", async (kind, skipCoa, next) => {
    const { upload, submit, publish, asClient } = await scene();
    await submit(12, false);
    if (kind === "an uploaded") await upload();
    await publish();
    const { coa: earlier } = await asClient();

    await submit(900, skipCoa);
    expect(await statusOf(earlier)).toBe(200);
    await publish();
    expect((await asClient()).coa?.filename.slice(-6) ?? null).toBe(next);
    expect(await statusOf(earlier)).toBe(404);
  });

  test("again after an edit needs a new upload, since the old one prints the old detail", async () => {
    const { lab, path, upload, submit, publish, asClient } = await scene();
    await upload();
    await submit(12, true, { publish_data: true });
    await lab.ok.patch(path, { name: "Renamed" });
    expect((await lab.post(`${path}/publish`)).body.checks).toMatchObject([{ code: "stale_coa" }]);
    await upload();
    await publish();
    expect(await asClient()).toMatchObject({ lab_data: { version: 2 }, coa: { filename: "own.pdf" } });
  });

  test("after the client's license number is corrected needs a new upload too", async () => {
    const { lab, path, upload, submit } = await scene();
    await submit(12, true);
    await upload();
    await lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { license_number: "C11-0002" });
    expect((await lab.post(`${path}/publish`)).body.checks).toMatchObject([{ code: "stale_coa" }]);
  });

  test("a later upload issues a new version of the same results", async () => {
    const { upload, submit, publish, asClient } = await scene();
    await submit(12, true, { publish_data: true });
    await upload();
    expect((await asClient()).coa).toBeNull();
    await publish();
    expect(await asClient()).toMatchObject({
      lab_data: { version: 2, status: 1 },
      coa: { filename: "own.pdf" },
    });
  });

  test("an upload beside published results goes out with its uploader's new ones, and nobody else's", async () => {
    const { lab, path, upload, submit, publish, asClient } = await scene();
    await submit(12, true, { publish_data: true });
    await upload();
    const test_results = { categories: lead(900), skip_coa: true };
    const rerun = await (await lab.newKey()).patch(`${path}/test_results`, { test_results });
    expect(rerun.body.warnings).toMatchObject([{ code: "stale_coa" }]);
    expect((await lab.post(`${path}/publish`)).body.checks).toMatchObject([{ code: "stale_coa" }]);

    await upload(await pdfSaying("Fail"), "fail.pdf");
    await publish();
    await upload(await pdfSaying("Pass"), "pass.pdf");
    expect(await submit(13, true, { publish_data: true })).toEqual([]);
    expect(await asClient()).toMatchObject({ lab_data: { version: 3 }, coa: { filename: "pass.pdf" } });
  });

  test("is refused to whoever uploaded the draft, where the lab requires review", async () => {
    const { lab, path, upload } = await scene({ require_review: true });
    await upload();
    expect((await lab.post(`${path}/publish`)).body.error_code).toBe("review_required");
    expect((await (await lab.newKey()).post(`${path}/publish`)).status).toBe(200);
  });
});

test("a withdrawn certificate's link stops for good, while the lab keeps its own record", async () => {
  const { lab, path, upload, publish, asClient } = await scene();
  await upload();
  await publish();
  const { coa } = await asClient();
  await lab.ok.post(`${path}/withdraw`, { reason: "Wrong sample" });
  expect(await statusOf(coa)).toBe(404);
  const [archived] = (await lab.ok.get(`${path}/versions`)).versions;
  expect((await download(archived.coa.url)).bytes).toEqual(own);

  await upload();
  await publish();
  expect([await statusOf(coa), await statusOf((await asClient()).coa)]).toEqual([404, 200]);
});
