import { describe, expect, test } from "vitest";
import { LIMIT_PACKS } from "../../src/rules/states/packs/limit-packs.ts";
import { edibles, gummy } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { download, hasPoppler, pdfPages } from "../support/pdf.ts";
import { metals, newBatch, newMethod } from "../support/quality.ts";
import { assayOf, sharedJson } from "../support/real-certificates.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { pdfSaying, sending } from "../support/uploads.ts";

const service = useService();
const OVERRIDE = { override_reason: "A private reason" };

async function scene(status_id = 3, fields = {}) {
  const lab = await service.newLab();
  const { sample, setLimit } = await edibles(lab);
  const [{ id }] = (await lab.newOrder([{ ...sample, ...fields }], { status_id })).samples;
  const path = `/v0/labs/sample/${id}`;
  return {
    ...{ lab, id, path, setLimit },
    edit: (values: Record<string, unknown>) => lab.ok.patch(path, values),
    holding: async () => (await lab.ok.get(`${path}/checks`)).holding.map(({ code }) => code),
    asClient: async () => (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample,
    upload: async () =>
      (await lab.ok.post(`${path}/coa`, {}, sending(await pdfSaying("PASS"), "own.pdf"))).file,
    submitOwn: (categories: object) =>
      lab.ok.post(`${path}/test_results`, { test_results: { categories, skip_coa: true } }),
  };
}

describe("a doubt", () => {
  const LENIENT = gummy({ value: "3", limit_per_container: "150" });

  test("holds a Pass, and the results that came with it stay as the draft, however often it is retried", async () => {
    const { lab, id, path } = await scene();
    const form = { test_results: { categories: LENIENT }, publish_data: true };
    const held = { status: 409, body: { error_code: "publication_held", draft_kept: true, revision: 1 } };
    expect(await lab.post(`${path}/test_results`, { ...form, validate_only: true })).toMatchObject(held);
    for (const _try of [1, 2])
      expect(
        await lab.post(`${path}/test_results`, form, { headers: { "idempotency-key": "k" } }),
      ).toMatchObject(held);
    expect(await lab.read(id)).toMatchObject({ lab_data: null, lab_data_draft: { revision: 1, status: 1 } });
    expect((await lab.post(`/v0/labs/order/${id.split(".")[0]}/status/complete`)).status).toBe(409);
  });

  test("holds passing results that were sent as Completed, since they print and are filed as passed", async () => {
    const { lab, id, path, edit, holding } = await scene();
    await lab.submit(id, gummy({ value: "3", limit_per_container: "150" }, { status: 3 }));
    expect(await holding()).toEqual(["limit_overridden"]);

    await lab.submit(id, gummy({ value: "3" }, { status: 3 }));
    expect(await holding()).toEqual([]);
    await edit({ servings_per_container: "5" });
    expect(await holding()).toEqual(["verdict_lifted"]);
    expect((await lab.post(`${path}/publish`)).status).toBe(409);
  });

  test("that is overridden is stated everywhere, and the reason nowhere", async () => {
    const { lab, id, asClient } = await scene();
    const { checks } = await lab.submit(id, LENIENT, { publish_data: true, ...OVERRIDE });
    const sample = await asClient();
    expect(sample).toMatchObject({ status: 1, departures: checks });
    const page = await (await fetch(sample.public_url)).text();
    const pageOne = hasPoppler ? [pdfPages(await download(sample.coa.url))[0]] : [];
    for (const text of [page, JSON.stringify(sample), ...pageOne]) {
      expect(text).toContain("was held to the submitted limit per container");
      expect(text).not.toContain(OVERRIDE.override_reason);
    }
  });

  test("holds no Fail", async () => {
    const { lab, id, asClient } = await scene();
    await lab.submit(id, gummy({ value: "5", limit_per_container: "150" }), { publish_data: true });
    expect(await asClient()).toMatchObject({ status: 2, departures: [] });
  });
});

describe("verdict_lifted", () => {
  test("opens when a client halves the servings under a failing draft, and the client learns nothing", async () => {
    const { lab, id, path, holding, asClient } = await scene(2, { servings_per_container: "20" });
    await lab.submit(id, gummy());
    await lab.client.ok.patch(`/v0/clients/sample/${id}`, { servings_per_container: 10 });
    await lab.ok.patch(`${path}/test_results`, { test_results: { categories: lead(1) } });
    expect(await holding()).toEqual(["verdict_lifted"]);
    await lab.ok.post(`${path}/publish`, OVERRIDE);
    expect(await asClient()).toMatchObject({ status: 1, departures: [] });
  });

  test("opens when the package is swapped, or a count is cleared and then filled in", async () => {
    const swapped = await scene(3, { servings_per_container: "20" });
    await swapped.lab.submit(swapped.id, gummy());
    const lax = await edibles(swapped.lab);
    await lax.setLimit(500);
    await swapped.lab.ok.post(`${swapped.path}/correct`, {
      reason: "Other",
      test_package_ids: String(lax.sample.test_package_ids),
    });
    const { lab, id, edit, holding } = await scene(3, { servings_per_container: "20" });
    await lab.submit(id, gummy());
    for (const count of ["", 10]) await edit({ servings_per_container: count });
    expect([await swapped.holding(), await holding()]).toEqual([["verdict_lifted"], ["verdict_lifted"]]);
  });

  test("closes when the edit is undone, and opens when it is made again over a rerun", async () => {
    const { lab, id, edit, holding } = await scene(3, { servings_per_container: "20" });
    await lab.submit(id, gummy());
    await edit({ servings_per_container: 10 });
    await lab.submit(id, gummy({}, { date_tested: "2026-01-02" }));
    await edit({ servings_per_container: 20 });
    expect(await holding()).toEqual([]);
    await edit({ servings_per_container: 10 });
    expect(await holding()).toEqual(["verdict_lifted"]);
  });

  test("opens on a reissue that an edit turns into a Pass", async () => {
    const { lab, id, edit, holding } = await scene(3, { servings_per_container: "20" });
    await lab.submit(id, gummy(), { publish_data: true });
    await edit({ servings_per_container: 10 });
    expect(await holding()).toEqual(["verdict_lifted"]);
  });

  test("opens on withdrawn results that come back after an edit", async () => {
    const { lab, id, path, edit, holding } = await scene(3, { servings_per_container: "20" });
    await lab.submit(id, gummy(), { publish_data: true });
    await lab.ok.post(`${path}/withdraw`, { reason: "Disputed" });
    expect((await edit({ servings_per_container: 10 })).sample.lab_data_draft).toBeNull();
    await lab.submit(id, gummy());
    expect(await holding()).toEqual(["verdict_lifted"]);
  });

  test("opens too where a newer draft stood in their place during the edit", async () => {
    const { lab, id, path, edit, holding } = await scene(3, { servings_per_container: "20" });
    await lab.submit(id, gummy(), { publish_data: true });
    await lab.ok.post(`${path}/withdraw`, { reason: "Disputed" });
    const merge = { test_results: { categories: lead(1) } };
    await lab.ok.patch(`${path}/test_results`, merge);
    await edit({ servings_per_container: 10 });
    expect(await holding()).toEqual([]);
    await lab.ok.patch(`${path}/test_results`, { ...merge, keep_withdrawn: true });
    expect(await holding()).toEqual(["verdict_lifted"]);
  });

  test.each(["count", "package"])(
    "closes on a rerun that would pass under the earlier %s too",
    async (what) => {
      const { lab, id, path, edit, holding } = await scene(3, { servings_per_container: "20" });
      const lax = await edibles(lab);
      await lax.setLimit(500);
      await lab.submit(id, gummy());
      const swap = { reason: "Other", test_package_ids: String(lax.sample.test_package_ids) };
      await (what === "count" ? edit({ servings_per_container: 10 }) : lab.ok.post(`${path}/correct`, swap));
      await lab.submit(id, gummy({ value: "2.5" }));
      expect(await holding()).toEqual(["verdict_lifted"]);
      await lab.submit(id, gummy({ value: "1" }));
      expect(await holding()).toEqual([]);
    },
  );

  test("stays shut when the lab fills an empty field, or puts a typo back", async () => {
    const filled = await scene(3, { servings_per_container: undefined });
    await filled.lab.submit(filled.id, gummy());
    expect((await filled.edit({ servings_per_container: 10 })).sample.draft_status).toBe(1);
    const { lab, id, edit, holding } = await scene();
    await lab.submit(id, gummy());
    for (const count of [100, 10]) await edit({ servings_per_container: count });
    expect([await filled.holding(), await holding()]).toEqual([[], []]);
  });
});

describe("stale_coa", () => {
  test("stays shut for an upload that one submission follows, and the sample's receipt", async () => {
    const { lab, id, path, upload, submitOwn } = await scene(2);
    await upload();
    await submitOwn(gummy());
    await lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/status/verify`);
    expect((await lab.ok.post(`${path}/publish`)).sample.coa.filename).toBe("own.pdf");
  });

  test.each<[string, (made: Awaited<ReturnType<typeof scene>>) => Promise<unknown>]>([
    ["other results", ({ submitOwn }) => submitOwn(gummy({ value: "9" }))],
    ["another name", ({ edit }) => edit({ name: "Lime" })],
    [
      "another client",
      async ({ lab, id }) =>
        lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/correct`, {
          reason: "Wrong",
          client_id: (await lab.newClient({ name: "Other" })).id,
        }),
    ],
  ])("opens after %s, and only a new upload closes it", async (_case, change) => {
    const made = await scene();
    const { lab, path, upload, submitOwn } = made;
    await upload();
    await submitOwn(gummy());
    await change(made);
    expect((await lab.post(`${path}/publish`, OVERRIDE)).body.checks).toMatchObject([{ code: "stale_coa" }]);
    await upload();
    await lab.ok.post(`${path}/publish`);
  });
});

test("the checks see the date that is being published, and a reissue mends it", async () => {
  const { lab, id, path } = await scene();
  await lab.submit(id, gummy());
  const early = { date_published: "2020-01-01" };
  expect((await lab.ok.get(`${path}/checks`, early)).checks).toMatchObject([{ code: "dates_out_of_order" }]);
  await lab.ok.post(`${path}/publish`, early);
  for (const _try of [1, 2]) expect((await lab.ok.post(`${path}/publish`)).sample.lab_data.version).toBe(2);
});

describe("a sound sample needs no override", () => {
  const STATE = { regulator: "ca", license_number: "LAB-1" };
  const TAGGED = { regulator_sample_id: "1A4" };
  const blockersOf = async (lab: any, id: string) =>
    (await lab.ok.get(`/v0/labs/sample/${id}/regulator_report`)).report.blockers;

  async function underPack(packId: string) {
    const lab = await service.newLab(STATE);
    const loaded = (await lab.ok.post(`/v0/labs/limitpack/${packId}/load`)).limit_set;
    const { limit_set } = await lab.ok.post(`/v0/labs/limitset/${loaded.id}/confirm`);
    expect(limit_set.ended).toEqual([]);
    const fields = { name: "All", test_type_ids: 1, limit_set_ids: loaded.id };
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", fields);
    return { lab, id: await lab.newSample({ ...TAGGED, test_package_ids: [test_package.id] }) };
  }

  test.each(LIMIT_PACKS.filter(({ state }) => state !== "us").map((pack) => [pack.id, pack] as const))(
    "under the pack %s",
    async (packId, { limits }) => {
      const { lab, id } = await underPack(packId);
      const categories: any = { cannabinoids: assay("%", { d9_thc: "1", thca: "20" }) };
      for (const { category, name, units, limit, no_limit, max_loq = "0.05" } of limits) {
        const clean = {
          finding: "not_detected",
          loq: Number(limit) > 0 ? String(Number(limit) / 2) : max_loq,
        };
        categories[category] ??= assay(units, {});
        categories[category].compounds.push({
          name,
          ...(no_limit ? { value: "90000" } : limit ? clean : { finding: "pass" }),
        });
      }
      expect(await lab.submit(id, categories, { publish_data: true })).toMatchObject({
        status: 1,
        checks: [],
      });
      expect(await blockersOf(lab, id)).toEqual([]);
    },
  );

  const certificates = sharedJson("data/real-results.json");
  const whole = (certificate) =>
    Object.fromEntries(
      [...new Set<string>(certificate.analytes.map(({ category }) => category))]
        .filter((name) => name !== "terpenes")
        .map((name) => [name, assayOf(certificate, name)]),
    );

  test.skipIf(!certificates)("among real labs' certificates (reference data)", async () => {
    const lab = await service.newLab(STATE);
    const stopped = {};
    for (const certificate of certificates) {
      const id = await lab.newSample(TAGGED);
      const { results } = await lab.submit(id, whole(certificate), {
        publish_data: true,
        include_results: true,
      });
      const reasons =
        results.status_reasons?.filter((reason) => !reason.startsWith("No assay was judged")) ?? [];
      if (reasons.length > 0) stopped[certificate.id] = reasons.length;
      else expect(await blockersOf(lab, id)).toEqual([]);
    }
    // The first two print an LOD above the limit. The third prints no limit and no verdict at all.
    expect(stopped).toEqual({ r10: 21, r11: 21, r13: 1 });
  });

  test.skipIf(!certificates).each([
    ["r01", "ca-flower"],
    ["r06", "ca-solid-edible"],
  ])("such as %s under %s (reference data)", async (name, packId) => {
    const { lab, id } = await underPack(packId);
    const categories = whole(certificates.find((each) => each.id === name));
    expect(await lab.submit(id, categories, { publish_data: true })).toMatchObject({ status: 1, checks: [] });
  });
});

test("a draft with no verdict that an added limit would fail is held, whatever the reason, until it is judged again", async () => {
  const lab = await service.newLab();
  const entry = { category: "cannabinoids", name: "d9_thc", units: "%" };
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", {
    name: "Hemp",
    limits: [{ ...entry, loq: "0.01" }],
  });
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
    name: "Hemp",
    limit_set_ids: limit_set.id,
  });
  const id = await lab.newSample({ test_package_ids: [test_package.id] });
  expect((await lab.submit(id, { cannabinoids: assay("%", { d9_thc: "0.9" }) })).status).toBe(3);
  await lab.ok.patch(`/v0/labs/limitset/${limit_set.id}`, { limits: [{ ...entry, limit: "0.3" }] });

  const path = `/v0/labs/sample/${id}`;
  const { status, body } = await lab.post(`${path}/publish`, { override_reason: "In a hurry" });
  expect([status, body.checks]).toMatchObject([409, [{ code: "limits_now_fail" }]]);
  await lab.ok.post(`${path}/rejudge`);
  expect((await lab.ok.post(`${path}/publish`)).sample.status).toBe(2);
});

describe("a Pass of part of the evidence", () => {
  async function metalsSample(test_type_ids?: string) {
    const lab = await service.newLab();
    const panel =
      test_type_ids && (await lab.ok.post("/v0/labs/testpackages", { name: "Panel", test_type_ids }));
    const id = await lab.newSample(panel ? { test_package_ids: [panel.test_package.id] } : {});
    const path = `/v0/labs/sample/${id}`;
    return {
      ...{ lab, id, path },
      merge: (categories: object, form = {}) =>
        lab.ok.patch(`${path}/test_results`, { test_results: { categories }, ...form }),
      holding: async () =>
        (await lab.ok.get(`${path}/checks`)).holding.map(({ code, message }) => `${code}: ${message}`),
    };
  }

  test.each(["before", "after"])("is held if a withdrawal took the rest, %s a correction", async (when) => {
    const { lab, id, path, merge, holding } = await metalsSample();
    await lab.submit(id, metals({ lead: "0.11", arsenic: "5" }), { publish_data: true });
    if (when === "after") await lab.submit(id, metals({ lead: "0.12", arsenic: "5" }));
    await lab.ok.post(`${path}/withdraw`, { reason: "A typo" });
    if (when === "before") await merge(metals({ lead: "0.12" }));
    expect(await holding()).toEqual([
      expect.stringMatching(/^results_withdrawn: Heavy Metals lacks Arsenic since/),
    ]);
    expect((await lab.post(`${path}/publish`)).status).toBe(409);

    await merge({}, { keep_withdrawn: true });
    expect((await lab.ok.post(`${path}/publish`)).sample.lab_data.status).toBe(2);
  });

  test("goes out once each withdrawn result has a new one, or with a reason that is asked for once", async () => {
    const { lab, id, path, merge, holding } = await metalsSample();
    await lab.submit(id, metals({ lead: "0.11", arsenic: "5", cadmium: "0.1" }), { publish_data: true });
    await lab.ok.post(`${path}/withdraw`, { reason: "The wrong jar" });
    await merge(metals({ lead: "0.12", arsenic: "0.1" }));
    expect(await holding()).toEqual([expect.stringContaining("lacks Cadmium since")]);
    await lab.ok.post(`${path}/publish`, OVERRIDE);
    await merge(metals({ lead: "0.13" }));
    expect(await holding()).toEqual([]);
  });

  const assayWith = (units: string, ...compounds: object[]) => ({
    info_fields: { input_units: units, report_units: units },
    compounds,
  });
  const potency = (...compounds: object[]) => ({ cannabinoids: assayWith("%", ...compounds) });
  const [THCA, CBD] = [
    { name: "thca", value: "0.9" },
    { name: "cbd", value: "10" },
  ];
  const TOTAL = { name: "total_thc", limit: "0.3" };

  test.each([
    ["the limit on Total THC", potency(TOTAL, THCA), potency(THCA)],
    ["Total THC", potency({ ...TOTAL, value: "0.9" }, CBD), potency(CBD)],
    ["THCA", potency({ ...THCA, limit: "0.3" }), {}],
    ["the limit on THCA", potency({ ...THCA, limit: "0.3" }), potency(THCA)],
  ])("is held if a withdrawal took %s, which failed", async (lost, first, then) => {
    const { lab, id, path, merge, holding } = await metalsSample();
    await lab.submit(id, { ...first, ...metals({ lead: "0.11" }) }, { publish_data: true });
    await lab.ok.post(`${path}/withdraw`, { reason: "A typo" });
    await merge({ ...then, ...metals({ lead: "0.12" }) });
    expect(await holding()).toEqual([expect.stringContaining(`lacks ${lost} since`)]);
    await lab.ok.post(`${path}/publish`, OVERRIDE);
    await merge(metals({ lead: "0.13" }));
    expect(await holding()).toEqual([]);
  });

  test.each([
    ["entered again", potency({ name: "thca", limit: "0.3" }), {}],
    ["brought back", {}, { keep_withdrawn: true }],
  ])("judges a new result by its withdrawn limit, once that is %s", async (_, sent, fields) => {
    const { lab, id, path, merge, holding } = await metalsSample();
    const first = { ...potency({ ...THCA, limit: "0.3" }), ...metals({ lead: "0.11" }) };
    await lab.submit(id, first, { publish_data: true });
    await lab.ok.post(`${path}/withdraw`, { reason: "A typo" });
    await merge({ ...potency({ name: "thca", value: "0.8" }), ...metals({ lead: "0.12" }) });
    await merge(sent, fields);
    expect(await holding()).toEqual([]);
    const { lab_data } = (await lab.ok.post(`${path}/publish`)).sample;
    expect(lab_data.categories.cannabinoids.compounds).toMatchObject([{ name: "thca", status: 2 }]);
    expect(lab_data.categories.cannabinoids.compounds[0].value).toMatch(/^0\.80*$/);
  });

  test("is not held for a withdrawn total that its parts have replaced", async () => {
    const { lab, id, path, merge, holding } = await metalsSample();
    const total = { name: "total_thc", value: "0.9" };
    await lab.submit(id, { ...potency(total), ...metals({ lead: "0.11" }) }, { publish_data: true });
    await lab.ok.post(`${path}/withdraw`, { reason: "A typo" });
    await merge({ ...potency(THCA), ...metals({ lead: "0.12" }) });
    expect(await holding()).toEqual([]);
  });

  test.each(["first", "last"])(
    "is held while an assay's other method, begun %s, has no results",
    async (when) => {
      const { lab, id, holding } = await metalsSample();
      const join = async (name: string) =>
        newBatch(lab, await newMethod(lab, { name, analytes: [{ name }] }), [id], { name });
      if (when === "first") await join("mercury");
      await (await join("lead")).run();
      if (when === "last") await join("mercury");
      await lab.submit(id, metals({ lead: "0.1" }));
      expect(await holding()).toEqual([expect.stringMatching(/^rerun_pending: .* from batch mercury/)]);
    },
  );

  test("lets potency go ahead of a published assay's rerun, while that passes no sample", async () => {
    const { lab, id, path, merge } = await metalsSample("1,5,7");
    const method = await newMethod(lab);
    await (await newBatch(lab, method, [id])).run();
    await lab.submit(id, metals({ lead: "0.49" }), { publish_data: true });
    await newBatch(lab, method, [id]);
    await merge(potency(THCA));
    expect((await lab.post(`${path}/publish`)).status).toBe(409);
    expect(
      (await lab.ok.post(`${path}/publish`, { categories: "cannabinoids" })).sample.lab_data.status,
    ).toBe(3);
  });

  test.each(["has results", "loses the sample", "is invalidated"])(
    "is held until a rerun's batch %s",
    async (end) => {
      const { lab, id, merge, holding } = await metalsSample();
      const method = await newMethod(lab);
      await (await newBatch(lab, method, [id])).run();
      await lab.submit(id, metals({ lead: "0.49" }));
      expect(await holding()).toEqual([]);
      const other = await lab.newSample();
      const rerun = await newBatch(lab, method, [id, other], { name: "ICP-2" });
      expect(await holding()).toEqual([expect.stringMatching(/^rerun_pending: .* from batch ICP-2/)]);

      if (end === "has results") {
        await rerun.run();
        expect(await holding()).toEqual([expect.stringContaining("rerun_pending")]);
        await merge(metals({ lead: "0.4" }));
      }
      if (end === "loses the sample") await lab.ok.patch(rerun.path, { sample_ids: other });
      if (end === "is invalidated")
        await lab.ok.post(`${rerun.path}/invalidate`, { reason: "The torch went out" });
      expect(await holding()).toEqual([]);
    },
  );
});
