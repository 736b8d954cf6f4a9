import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import {
  markOutdatedCertificates,
  rebuildLimitSetVersions,
} from "../../src/platform/database/migrations/007-verdicts.ts";
import { recordJudgments } from "../../src/platform/database/migrations/015-figures.ts";
import { edibles, gummy } from "../support/gummy.ts";
import { assay, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { pdfSaying, sending } from "../support/uploads.ts";

const service = useService();
const PUBLISH = { publish_data: true };

async function scene(settings = {}) {
  const lab = await service.newLab(settings);
  const { sample, setLimit } = await edibles(lab);
  const id = await lab.newSample(sample);
  const path = `/v0/labs/sample/${id}`;
  return {
    ...{ lab, id, path, setLimit },
    complete: `/v0/labs/order/${id.split(".")[0]}/status/complete`,
    edit: async (fields: Record<string, unknown>) => (await lab.ok.patch(path, fields)).sample,
    queued: async (queue: string) =>
      (await lab.ok.get("/v0/labs/samples", { queue })).samples.map((each) => each.id),
  };
}

const container = (data) => [rowIn(data, "d9_thc").per_container.text, data.status];

describe("an edit that a verdict rests on", () => {
  test("judges the draft again, by the limit set's version that it was judged by", async () => {
    const { lab, id, path, edit, setLimit, complete } = await scene();
    await lab.submit(id, gummy());
    await setLimit(500);
    const draft = (await edit({ servings_per_container: 20 })).lab_data_draft;
    expect(container(draft)).toEqual(["208.00", 2]);
    expect(draft).toMatchObject({ revision: 2, limit_sets: [{ version: 1 }] });
    expect((await lab.ok.get(`${path}/revisions`)).revisions).toMatchObject([
      { judged_from: 1 },
      { judged_from: null },
    ]);

    const { checks } = await lab.ok.post(complete);
    expect(checks).toMatchObject([{ code: "limits_changed", category: "cannabinoids", sample_id: id }]);
    expect(container((await lab.read(id)).lab_data)).toEqual(["208.00", 2]);
  });

  test("and by the settings that it was judged by", async () => {
    const { lab, id, path, edit } = await scene();
    const compounds = { d9_thc: "1", thca: "0", d8_thc: "5", total_thc: { limit: "2" } };
    await lab.submit(id, { cannabinoids: assay("mg/g", compounds, { unit_weight: 4 }) });
    await lab.ok.patch("/v0/labs/lab", { total_thc_includes_d8: true });
    expect((await edit({ servings_per_container: 5 })).draft_status).toBe(1);
    expect((await lab.ok.get(`${path}/checks`)).checks).toMatchObject([
      { code: "other_thc" },
      { code: "limits_changed", message: "By today's limits and settings, Total THC would be Fail." },
    ]);
    expect((await lab.ok.post(`${path}/rejudge`)).sample.draft_status).toBe(2);
    expect((await lab.ok.get(`${path}/checks`)).checks).toEqual([]);
  });

  test("leaves a published version frozen until it is reissued, and hides the mark from the client", async () => {
    const { lab, id, path, edit, queued } = await scene();
    await lab.submit(id, gummy(), PUBLISH);
    const edited = await edit({ servings_per_container: 20 });
    expect(edited).toMatchObject({ needs_reissue: true, lab_data_draft: null, status: 1 });
    expect(await queued("needs_reissue")).toEqual([id]);
    expect((await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample).not.toHaveProperty("needs_reissue");

    const { sample } = await lab.ok.post(`${path}/publish`);
    expect(container(sample.lab_data)).toEqual(["208.00", 2]);
    expect(sample).toMatchObject({ needs_reissue: false, lab_data: { version: 2, revision: 2 } });
    expect(await queued("needs_reissue")).toEqual([]);
  });

  test("never brings withdrawn results back", async () => {
    const { lab, id, path, edit, complete } = await scene();
    await lab.submit(id, gummy(), PUBLISH);
    await lab.ok.post(`${path}/rejudge`);
    await lab.ok.post(`${path}/withdraw`, { reason: "Wrong sample" });
    const nothing = { lab_data: null, lab_data_draft: null, needs_reissue: false };
    expect(await edit({ servings_per_container: 20 })).toMatchObject(nothing);
    expect((await lab.post(`${path}/rejudge`)).body.error_code).toBe("invalid_request");
    expect((await lab.post(`${path}/publish`)).body.error_code).toBe("invalid_request");
    await lab.ok.post(complete);
    expect(await lab.read(id)).toMatchObject(nothing);

    const { warnings } = await lab.ok.patch(`${path}/test_results`, { test_results: { categories: {} } });
    expect(warnings.map(({ code }) => code)).toContain("withdrawn_results");
  });

  test("leaves results in the serving that they were measured in, and says that the counts disagree", async () => {
    const { lab, id, path, edit } = await scene();
    await lab.submit(id, { cannabinoids: assay("mg/serving", { d9_thc: "10" }, { unit_weight: 4 }) });
    const { lab_data_draft } = await edit({ units_per_serving: 2 });
    expect(rowIn(lab_data_draft, "total_thc").per_unit.text).toBe("10.00");
    expect((await lab.ok.get(`${path}/checks`)).checks).toMatchObject([{ code: "counts_disagree" }]);
  });

  test("cannot turn a failure into a pass by clearing a count", async () => {
    const { lab, id, edit } = await scene();
    await lab.submit(id, gummy({ limit_per_container: "100" }));
    expect(container((await edit({ servings_per_container: "" })).lab_data_draft)).toEqual(["104.00", 2]);
    expect(container((await edit({ servings_per_container: 5 })).lab_data_draft)).toEqual(["52.00", 1]);

    await lab.submit(id, gummy());
    expect((await edit({ servings_per_container: "" })).draft_status).toBe(3);
  });

  test("keeps a certificate that was uploaded after it, and holds one from before", async () => {
    const { lab, id, path, edit } = await scene();
    const upload = async () => lab.ok.post(`${path}/coa`, {}, sending(await pdfSaying("Our own"), "own.pdf"));
    await lab.submit(id, gummy(), PUBLISH);
    await edit({ servings_per_container: 20 });
    await upload();
    expect((await lab.ok.post(`${path}/publish`)).sample).toMatchObject({
      status: 2,
      coa: { filename: "own.pdf" },
    });
    await upload();
    await edit({ servings_per_container: 30 });
    expect((await lab.post(`${path}/publish`)).body.checks).toMatchObject([{ code: "stale_coa" }]);
  });
});

test("other edits make no revision, and mark a certificate only while it prints something else", async () => {
  const { lab, id, path, edit } = await scene();
  await lab.submit(id, gummy());
  expect((await edit({ name: "Mango", date_received: "2024-01-05" })).lab_data_draft.revision).toBe(1);
  await lab.ok.post(`${path}/publish`);
  expect((await edit({ due_date: "2030-01-01", lims_id: "L-1" })).needs_reissue).toBe(false);
  expect((await edit({ name: "Lime" })).needs_reissue).toBe(true);
  expect((await edit({ name: "Mango" })).needs_reissue).toBe(false);
});

test("a corrected package judges the draft by its own limit sets", async () => {
  const { lab, id, path } = await scene();
  await lab.submit(id, gummy(), PUBLISH);
  const stricter = await edibles(lab);
  await stricter.setLimit(100);
  const correction = { reason: "Wrong package", test_package_ids: String(stricter.sample.test_package_ids) };
  expect((await lab.ok.post(`${path}/correct`, correction)).sample.needs_reissue).toBe(true);
  expect((await lab.ok.post(`${path}/publish`)).sample.status).toBe(2);
});

test("a draft beside the certificate does not hide that a corrected package fails it", async () => {
  const { lab, id, path, edit } = await scene();
  await lab.submit(id, gummy(), PUBLISH);
  await lab.submit(id, gummy({ value: "1" }));
  expect((await edit({ due_date: "2030-01-01" })).needs_reissue).toBe(false);
  const stricter = await edibles(lab);
  await stricter.setLimit(100);
  const correction = { reason: "Wrong package", test_package_ids: String(stricter.sample.test_package_ids) };
  const { sample } = await lab.ok.post(`${path}/correct`, correction);
  expect(sample).toMatchObject({ status: 1, draft_status: 1, needs_reissue: true });
  expect((await edit({ due_date: "2030-01-02" })).needs_reissue).toBe(true);
});

test("a client's edit that the draft cannot fit tells it nothing, and the draft cannot be published", async () => {
  const lab = await service.newLab();
  const [{ id }] = (await lab.newOrder([{ type_id: 31, units_per_serving: "1" }], { status_id: 2 })).samples;
  const path = `/v0/labs/sample/${id}`;
  await lab.submit(id, { cannabinoids: assay("mg/container", { d9_thc: "5000" }, { unit_weight: 4 }) });
  // One serving of 4 g cannot hold 5 g.
  await lab.client.ok.patch(`/v0/clients/sample/${id}`, { servings_per_container: 1 });
  expect((await lab.post(`${path}/publish`)).body.error_message).toContain(`${id} do not fit its details`);
  await lab.ok.patch(path, { servings_per_container: 10 });
  await lab.ok.post(`${path}/publish`);
});

test("a sample left untested in a completed order stays in a queue", async () => {
  const { lab, id, complete, queued } = await scene();
  await lab.ok.post(complete);
  expect(await queued("in_progress")).toEqual([id]);
});

describe("what release 0.16.0 left stale", () => {
  /** As that release would have left the sample after an edit to 20 servings, and then migrated. */
  async function editAsReleased(labId: number) {
    await service.services.database.transaction(async (db) => {
      await sql`update samples set version = version + 1,
        fields = replace(fields, '"servings_per_container":"10"', '"servings_per_container":"20"'),
        judged_by = '{"inputs":{"packages":' || test_packages || '}}' where lab_id = ${labId}`.execute(db);
      await sql`delete from limit_set_versions where lab_id = ${labId}`.execute(db);
      await rebuildLimitSetVersions(db as never);
      await markOutdatedCertificates(db as never);
      await recordJudgments(db as never);
    });
  }

  test("a draft is judged again when published, by a version rebuilt from the audit trail", async () => {
    const { lab, id, path, setLimit } = await scene();
    await setLimit(120);
    await lab.submit(id, gummy());
    await setLimit(500);
    await editAsReleased(lab.id);
    const { lab_data } = (await lab.ok.post(`${path}/publish`)).sample;
    expect(rowIn(lab_data, "d9_thc").per_container).toMatchObject({
      text: "208.00",
      limit: "120.00",
      status: 2,
    });
  });

  test("a certificate is marked for reissue", async () => {
    const { lab, id } = await scene();
    const untouched = await lab.newSample();
    for (const each of [id, untouched]) await lab.submit(each, gummy(), PUBLISH);
    await editAsReleased(lab.id);
    expect([(await lab.read(id)).needs_reissue, (await lab.read(untouched)).needs_reissue]).toEqual([
      true,
      false,
    ]);
    expect((await lab.ok.post(`/v0/labs/sample/${untouched}/publish`)).sample.lab_data.version).toBe(1);
  });
});

test("a reason is printed on its own version alone", async () => {
  const { lab, id, path, edit } = await scene();
  const publicPage = async () => (await fetch((await lab.read(id)).public_url)).text();
  await lab.submit(id, gummy(), PUBLISH);
  await lab.submit(
    id,
    { ...gummy(), general: { info_fields: { amended_notes: "Wrong dilution" } } },
    PUBLISH,
  );
  expect(await publicPage()).toContain("Wrong dilution");

  await edit({ name: "Lime" });
  await lab.ok.post(`${path}/publish`, { reason: "Renamed <b>" });
  expect(await publicPage()).toContain("Renamed &");
  expect(await publicPage()).not.toContain("Wrong dilution");

  await lab.ok.patch(`${path}/test_results`, {
    test_results: { categories: gummy({ value: "2" }) },
    ...PUBLISH,
  });
  expect(await publicPage()).not.toMatch(/Wrong dilution|Renamed/);
  const { versions } = await lab.ok.get(`${path}/versions`);
  expect(versions.map(({ reason }) => reason)).toEqual([null, "Renamed <b>", "Wrong dilution", null]);
});

test("an order's reason goes to the samples that it amends", async () => {
  const lab = await service.newLab();
  const order = await lab.newOrder([{}, {}], { status_id: 3 });
  const ids = order.samples.map(({ id }) => id);
  await lab.submit(ids[0], gummy(), PUBLISH);
  for (const id of ids) await lab.submit(id, gummy({ value: "2" }));
  await lab.ok.post(`/v0/labs/order/${order.id}/status/complete`, { reason: "Wrong dilution" });
  const latest = ids.map(
    async (id) => (await lab.ok.get(`/v0/labs/sample/${id}/versions`)).versions[0].reason,
  );
  expect(await Promise.all(latest)).toEqual(["Wrong dilution", null]);
});
