import { describe, expect, test } from "vitest";
import { lead } from "../support/lab.ts";
import { useService } from "../support/service.ts";

const service = useService();

const leadOf = (data) => data.categories.metals.compounds[0].value;

async function labWithSample(settings = {}) {
  const lab = await service.newLab(settings);
  const id = await lab.newSample();
  const asClient = async () => (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample;
  return { lab, id, path: `/v0/labs/sample/${id}`, order: `/v0/labs/order/${id.split(".")[0]}`, asClient };
}

const WAYS_TO_PUBLISH = {
  "at submission": (who, { path }) =>
    who.post(`${path}/test_results`, { test_results: { categories: lead(12) }, publish_data: "True" }),
  "by the sample": (who, { path }) => who.post(`${path}/publish`),
  "by completing the order": (who, { order }) => who.post(`${order}/status/complete`),
};

describe.each(Object.entries(WAYS_TO_PUBLISH))("publishing %s", (_way, publish) => {
  test("moves the draft to where the client sees it", async () => {
    const scene = await labWithSample();
    await scene.lab.submit(scene.id, lead(12));
    expect(await scene.asClient()).toMatchObject({
      lab_data: null,
      coa: null,
      public_url: null,
      status: null,
    });

    expect((await publish(scene.lab, scene)).status).toBe(200);
    const sample = await scene.asClient();
    expect(sample).toMatchObject({
      status: 1,
      lab_data: { version: 1, status: 1 },
      coa: { filename: `${scene.id}-v1.pdf` },
    });
    expect(leadOf(sample.lab_data)).toBe("12");
    expect(sample.lab_data).not.toHaveProperty("revision");
    expect(await scene.lab.read(scene.id)).toMatchObject({
      lab_data_draft: null,
      coa_draft: null,
      lab_data: { version: 1 },
    });
  });

  test("is refused to the draft's author where the lab requires review, and changes nothing", async () => {
    const scene = await labWithSample({ require_review: true });
    await scene.lab.submit(scene.id, lead(12));
    const refusal = await publish(scene.lab, scene);
    expect([refusal.status, refusal.body.error_code]).toEqual([403, "review_required"]);
    expect(await scene.lab.read(scene.id)).toMatchObject({
      order_status_id: 3,
      lab_data: null,
      lab_data_draft: { revision: 1 },
    });
  });
});

test("under review, everyone who merged into a draft is its author, and a third may publish", async () => {
  const { lab, id, path } = await labWithSample({ require_review: true });
  const [second, reviewer] = [await lab.newKey(), await lab.newKey()];
  await lab.submit(id, lead(12));
  await second.ok.patch(`${path}/test_results`, { test_results: { categories: lead(13) } });
  expect((await lab.post(`${path}/publish`)).status).toBe(403);
  expect((await second.post(`${path}/publish`)).status).toBe(403);
  expect(leadOf((await reviewer.ok.post(`${path}/publish`)).sample.lab_data)).toBe("13");
});

test("published results stay beside a new draft, and every revision is kept", async () => {
  const { lab, id, path, asClient } = await labWithSample();
  await lab.submit(id, lead(12), { publish_data: true });
  expect(await lab.submit(id, lead(600))).toMatchObject({ revision: 2, published: false, status: 2 });
  expect(leadOf((await asClient()).lab_data)).toBe("12");

  await lab.ok.post(`${path}/publish`);
  expect((await asClient()).lab_data).toMatchObject({ version: 2, status: 2 });
  expect((await lab.ok.get(`${path}/revisions`)).revisions).toMatchObject([
    { revision: 2, version: 2, status: 2 },
    { revision: 1, version: 1, status: 1 },
  ]);
  expect(leadOf((await lab.ok.get(`${path}/revision/1`)).lab_data)).toBe("12");
  expect((await lab.ok.get(`${path}/revisions/compare`, { from: 1, to: 2 })).differences).toContainEqual(
    expect.objectContaining({ name: "lead" }),
  );
  expect((await lab.get(`${path}/revision/3`)).status).toBe(404);
});

test("publishing again does nothing, until something on the certificate has been edited", async () => {
  const { lab, id, path } = await labWithSample();
  await lab.submit(id, lead(12), { publish_data: true });
  await lab.ok.patch(path, { lims_id: "not on the certificate" });
  expect((await lab.ok.post(`${path}/publish`)).sample.lab_data.version).toBe(1);
  await lab.ok.patch(path, { batch_id: "B-2" });
  expect((await lab.ok.post(`${path}/publish`)).sample.lab_data).toMatchObject({ version: 2, revision: 1 });
});

test("withdrawing takes the results from the client and does not make them a draft", async () => {
  const { lab, id, path, asClient } = await labWithSample();
  expect((await lab.post(`${path}/publish`)).body.error_code).toBe("invalid_request");
  await lab.submit(id, lead(12), { publish_data: true });
  expect((await lab.post(`${path}/withdraw`)).body.error_details).toHaveProperty("reason");

  const { sample } = await lab.ok.post(`${path}/withdraw`, { reason: "Wrong jar" });
  expect(sample).toMatchObject({ lab_data: null, lab_data_draft: null });
  expect(await asClient()).toMatchObject({
    lab_data: null,
    coa: null,
    public_url: null,
    date_published: null,
  });
  expect((await lab.post(`${path}/withdraw`, { reason: "Again" })).body.error_code).toBe("invalid_request");
  expect((await lab.post(`${path}/publish`)).body.error_code).toBe("invalid_request");

  await lab.submit(id, lead(13), { publish_data: true });
  expect((await lab.ok.get(`${path}/versions`)).versions).toMatchObject([
    { version: 2, state: "current" },
    { version: 1, state: "withdrawn", withdrawal_reason: "Wrong jar" },
  ]);
});

test("only a canceled order refuses results and publishing", async () => {
  const { lab, id, path, order } = await labWithSample();
  await lab.ok.post(`${order}/status/complete`);
  expect((await lab.submit(id, lead(12))).revision).toBe(1);
  await lab.ok.post(`${order}/status/cancel`);
  for (const refusal of [
    await WAYS_TO_PUBLISH["at submission"](lab, { path }),
    await lab.post(`${path}/publish`),
  ]) {
    expect([refusal.status, refusal.body.error_code]).toEqual([400, "invalid_order_status"]);
  }
});

test("validate_only answers as the real call does and stores nothing", async () => {
  const { lab, id, path } = await labWithSample();
  const before = await lab.get(path);
  const rehearsed = await lab.submit(id, lead(600), { publish_data: true, validate_only: true });
  expect((await lab.get(path)).headers.get("etag")).toBe(before.headers.get("etag"));
  expect((await lab.ok.get(`${path}/revisions`)).revisions).toEqual([]);
  expect(await lab.submit(id, lead(600), { publish_data: true })).toEqual(rehearsed);
});

test.each([
  ["2026-03-18", "2026-03-18T07:00:00.000Z"],
  ["2026-01-18", "2026-01-18T08:00:00.000Z"],
  ["2026-03-18T10:30:00+02:00", "2026-03-18T08:30:00.000Z"],
])("date_published %s in Los Angeles is %s", async (date_published, expected) => {
  const { lab, id, asClient } = await labWithSample({ time_zone: "America/Los_Angeles" });
  await lab.submit(id, lead(12), { publish_data: true, date_published });
  expect(await asClient()).toMatchObject({
    date_published: expected,
    lab_data: { date_published: expected },
  });
});

test.each([
  [{ date_published: "2025-02-29" }, "invalid_date", "date_published"],
  [{ date_published: "2026-03-18T25:00:00Z" }, "invalid_date", "date_published"],
  [{ date_published: "2011-12-31" }, "suspicious_date", "date_published"],
  [{ test_results: undefined }, "missing_required_field", "test_results"],
])("a submission with %j is %s", async (form, error_code, error_field) => {
  const { lab, id, path } = await labWithSample();
  const refusal = await lab.post(`${path}/test_results`, {
    test_results: { categories: lead(1) },
    publish_data: 1,
    ...form,
  });
  expect(refusal.body).toMatchObject({ error_code, error_field, errors: [{ error_code }] });
  expect((await lab.read(id)).lab_data).toBeNull();
});

test("results for a sample that does not exist are invalid_sample_id", async () => {
  const lab = await service.newLab();
  for (const id of ["2601XYZ0001.0001", "%00"]) {
    const refusal = await lab.post(`/v0/labs/sample/${id}/test_results`, {
      test_results: { categories: lead(1) },
    });
    expect([refusal.status, refusal.body.error_code]).toEqual([400, "invalid_sample_id"]);
  }
});
