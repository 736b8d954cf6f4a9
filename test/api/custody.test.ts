import { afterEach, describe, expect, test, vi } from "vitest";
import { idsOf, move, ofSample } from "../support/front-desk.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { useService } from "../support/service.ts";

const service = useService();

const HOUR_MS = 3_600_000;
const hoursAgo = (hours: number) => new Date(Date.now() - hours * HOUR_MS).toISOString();
const custodyOf = async (lab: TestLab, id: string) => (await lab.ok.get(ofSample(id, "custody"))).custody;
const eventsOf = async (lab: TestLab, id: string) => (await custodyOf(lab, id)).map(({ event }) => event);
const listed = async (lab: TestLab, query: Record<string, string>) =>
  idsOf((await lab.ok.get("/v0/labs/samples", query)).samples).sort();

afterEach(() => vi.useRealTimers());

describe("receiving", () => {
  test("a whole list receives only those that wait, and says why not the others", async () => {
    const lab = await service.newLab();
    const [stored, rejected, waiting] = idsOf((await lab.newOrder([{}, {}, {}])).samples);
    const canceled = await lab.newOrder();
    await move(lab, canceled.id, "cancel");
    await lab.ok.post(ofSample(stored, "receive"), { location: "Freezer" });
    await lab.ok.post(ofSample(rejected, "reject"), { reason: "Broken" });

    const sample_ids = [stored, rejected, waiting, canceled.samples[0].id].join();
    const answer = await lab.ok.post("/v0/labs/samples/receive", { sample_ids, location: "Desk" });
    expect(answer.sample_ids).toEqual([waiting]);
    expect(answer.warnings).toMatchObject(
      [/received on .* already/, /was rejected/, /is Canceled/].map((words) => ({
        code: "sample_skipped",
        message: expect.stringMatching(words),
      })),
    );
    expect(await eventsOf(lab, stored)).toEqual(["received"]);
    expect([(await lab.read(stored)).location, (await lab.read(waiting)).location]).toEqual([
      "Freezer",
      "Desk",
    ]);

    await lab.ok.post(ofSample(stored, "receive"), { weight: "5" });
    expect(await eventsOf(lab, stored)).toEqual(["received", "checked"]);
  });

  test("an order leaves out a sample that was sent back, until it is in the lab again", async () => {
    const lab = await service.newLab();
    const order = await lab.newOrder([{}, {}]);
    const [kept, returned] = idsOf(order.samples);
    await lab.ok.post(ofSample(returned, "custody"), { event: "returned" });
    for (const status of ["Placed", "In Progress"]) {
      expect((await move(lab, order.id, "verify")).warnings, status).toMatchObject([
        { code: "sample_skipped", message: expect.stringContaining(`${returned} was returned`) },
      ]);
      expect([await eventsOf(lab, kept), await eventsOf(lab, returned)]).toEqual([
        ["received"],
        ["returned"],
      ]);
      expect((await lab.read(returned)).date_received).toBeNull();
    }
    await lab.ok.post(ofSample(returned, "custody"), { event: "recovered", note: "Sent again" });
    expect((await move(lab, order.id, "verify")).warnings).toEqual([]);
    expect(await eventsOf(lab, returned)).toEqual(["returned", "recovered", "received"]);
  });

  test("a backdated receipt has its own day and the time of its recording, and a correction is an entry", async () => {
    const lab = await service.newLab();
    const order = await lab.newOrder([{}, { date_received: "2026-03-01" }, {}]);
    const [backdated, dated, plain] = idsOf(order.samples);
    const before = new Date().toISOString();
    await lab.ok.post(ofSample(backdated, "receive"), { date_received: "2026-03-02" });
    await move(lab, order.id, "verify");
    const [first, second, third] = await Promise.all(
      [backdated, dated, plain].map(async (id) => (await custodyOf(lab, id))[0]),
    );
    expect([first, second, third].map((entry) => entry.date_occurred)).toEqual([
      "2026-03-02",
      "2026-03-01",
      third.date,
    ]);
    expect(first.date >= before).toBe(true);

    await lab.ok.patch(`/v0/labs/sample/${backdated}`, { date_received: "2026-03-03" });
    expect((await custodyOf(lab, backdated)).at(-1).note).toBe(
      "It was received on 2026-03-03, not on 2026-03-02.",
    );
    for (const action of ["unverify", "verify"]) await move(lab, order.id, action);
    expect(await eventsOf(lab, plain)).toEqual(["received", "receipt_corrected", "received"]);
  });

  test("restoring a canceled order leaves what was received as it was", async () => {
    const lab = await service.newLab();
    const order = await lab.newOrder([{}, {}]);
    const [here, awaited] = idsOf(order.samples);
    await lab.ok.post(ofSample(here, "receive"));
    for (const action of ["cancel", "uncancel"]) await move(lab, order.id, action);
    expect(await listed(lab, { queue: "to_receive" })).toEqual([awaited]);
    expect(await listed(lab, { queue: "in_progress" })).toEqual([here]);
    await move(lab, order.id, "verify");
    expect(await eventsOf(lab, here)).toEqual(["received"]);
  });
});

describe("where a sample is", () => {
  test.each(["disposed", "returned"])(
    "nothing happens to one that was %s, until it is back",
    async (event) => {
      const lab = await service.newLab();
      const id = await lab.newSample();
      const record = (form: object) => lab.post(ofSample(id, "custody"), form);
      await record({ event: "moved", location: "Shelf", weight: "10" });
      expect((await record({ event: "recovered", note: "Found" })).status).toBe(400);
      await record({ event, weight: "4" });
      expect((await lab.read(id)).location).toBe("Shelf");
      await record({ event, weight: "6" });
      expect((await lab.read(id)).location).toBeNull();

      for (const next of ["moved", "aliquot", "returned", "disposed"])
        expect((await record({ event: next, weight: "0" })).body.error_code).toBe("invalid_sample_status");
      expect((await lab.post(ofSample(id, "receive"), { location: "Desk" })).status).toBe(400);
      expect((await record({ event: "recovered" })).body.error_details).toHaveProperty("note");
      await record({ event: "recovered", note: "Another jar was meant", location: "Shelf" });
      expect((await record({ event: "aliquot", weight: "1", location: "Bench" })).status).toBe(200);
      expect(await listed(lab, { location: "Shelf" })).toEqual([id]);
    },
  );

  test("a move that is written down late does not undo a later one, and none is in the future or before the receipt", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample({ date_received: "2026-03-02" });
    const moved = (location: string, date_occurred?: string) =>
      lab.post(ofSample(id, "custody"), { event: "moved", location, date_occurred });
    await moved("Freezer");
    const earlier = hoursAgo(2);
    expect((await moved("Bench", earlier)).body.custody.at(-1).date_occurred).toBe(earlier);
    expect((await lab.read(id)).location).toBe("Freezer");
    for (const time of [hoursAgo(-2), "2026-02-28T12:00:00Z"])
      expect((await moved("Bench", time)).body.error_details).toHaveProperty("date_occurred");
  });

  test("one that has not come is not moved with the rest, and one that went back is not received", async () => {
    const lab = await service.newLab();
    const [returned, awaited] = idsOf((await lab.newOrder([{}, {}])).samples);
    await lab.ok.post(ofSample(returned, "reject"), { reason: "No manifest" });
    const sample_ids = [returned, awaited].join();
    const all = async (action: string, form = {}) =>
      (await lab.ok.post(`/v0/labs/samples/${action}`, { sample_ids, ...form })).sample_ids;
    expect(await all("custody", { event: "returned" })).toEqual([returned]);
    await lab.ok.post(ofSample(returned, "restore"), { reason: "The manifest came" });
    expect(await all("receive")).toEqual([awaited]);
    expect((await lab.post(ofSample(returned, "receive"))).body.error_message).toContain("was returned");
    await lab.ok.post(ofSample(returned, "custody"), { event: "recovered", note: "Brought again" });
    expect(await all("receive", { location: "Desk" })).toEqual([returned]);
    expect(await listed(lab, { location: "Desk" })).toEqual([returned]);
  });

  test("samples are listed by location, and moved or disposed of together, unseen by their client", async () => {
    const lab = await service.newLab();
    const ids = idsOf((await lab.newOrder([{}, {}, {}], { status_id: 3 })).samples);
    const seen = async () => (await lab.client.get(`/v0/clients/sample/${ids[0]}`)).text;
    const before = await seen();
    const all = (form: object, some = ids) =>
      lab.post("/v0/labs/samples/custody", { sample_ids: some.join(), ...form });

    expect((await all({ event: "moved" })).body.error_details).toHaveProperty("location");
    await all({ event: "moved", location: " Freezer 2 " });
    expect(await listed(lab, { location: "FREEZER 2" })).toEqual(ids);
    await all({ event: "disposed" }, ids.slice(0, 1));
    expect((await all({ event: "moved", location: "Vault" })).body).toMatchObject({
      sample_ids: ids.slice(1),
      warnings: [{ code: "sample_skipped" }],
    });
    expect([await listed(lab, { location: "Freezer 2" }), await listed(lab, { location: "vault" })]).toEqual([
      [],
      ids.slice(1),
    ]);
    expect(await seen()).toBe(before);
  });
});

test("the queue to dispose of has what is finished, has been kept long enough and is still in the lab", async () => {
  const lab = await service.newLab();
  const order = await lab.newOrder(Array(6).fill({}), { status_id: 3 });
  const [published, rejected, _untested, amended, disposed, mistagged] = idsOf(order.samples);
  const neverCame = (await lab.newOrder()).samples[0].id;
  for (const id of [published, amended, disposed]) await lab.submit(id, lead(1), { publish_data: true });
  for (const id of [rejected, neverCame]) await lab.ok.post(ofSample(id, "reject"), { reason: "Broken" });
  await lab.submit(amended, lead(2));
  await lab.ok.post(ofSample(disposed, "custody"), { event: "disposed" });
  await lab.ok.post(ofSample(mistagged, "custody"), { event: "moved", location: "Shelf" });
  const again = await lab.ok.post(ofSample(mistagged, "log_again"), {
    reason: "Tag",
    regulator_sample_id: "T2",
  });
  expect(await listed(lab, { location: "Shelf" })).toEqual([again.sample.id]);
  const due = () => listed(lab, { queue: "to_dispose" });
  const daysLater = (days: number) => vi.setSystemTime(Date.now() + days * 24 * HOUR_MS);

  daysLater(29);
  expect(await due()).toEqual([]);
  await lab.ok.patch("/v0/labs/lab", { retention_days: 30 });
  expect(await due()).toEqual([]);
  await lab.ok.post(ofSample(amended, "publish"), { reason: "Rerun" });
  daysLater(2);
  expect(await due()).toEqual([published, rejected]);
  await lab.ok.post("/v0/labs/samples/custody", { sample_ids: published, event: "disposed" });
  expect((await lab.ok.get("/v0/labs/queues")).queues.to_dispose).toBe(1);
  expect((await lab.ok.patch("/v0/labs/lab", { retention_days: "" })).lab.retention_days).toBeNull();
  expect(await due()).toEqual([]);
});

describe("a proficiency test", () => {
  test("is never billed, held or filed, and like R&D is in no failure rate", async () => {
    const lab = await service.newLab({ regulator: "ca", license_number: "LAB-1" });
    await lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { hold_until_paid: true });
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Lead",
      test_type_ids: 7,
      price: "50",
    });
    const tests = [{ name: "Lead (ppm)", compound: "lead", units: "ppm" }];
    await lab.ok.post("/v0/labs/metrc/mappings", { test_package_id: test_package.id, tests });
    const ids: string[] = [];
    for (const purpose of ["proficiency", "r_and_d", "compliance"]) {
      ids.push(
        await lab.newSample({ purpose, regulator_sample_id: purpose, test_package_ids: [test_package.id] }),
      );
      await lab.submit(ids.at(-1), lead(900), { publish_data: true });
    }
    const mentioned = async (path: string) => {
      const { text } = await lab.get(`/v0/labs/${path}`);
      return ids.map((id) => text.includes(id));
    };

    for (const path of ["billing.csv", "regulator_reports.csv", "filings"])
      expect([path, await mentioned(path)]).toEqual([path, [false, true, true]]);
    expect(await lab.read(ids[0])).toMatchObject({ price: null, release: { state: "released" } });
    const { report } = await lab.ok.get(ofSample(ids[0], "regulator_report"));
    expect(report.blockers.map(({ code }) => code)).toEqual(["proficiency_sample"]);
    const { figures } = await lab.ok.get("/v0/labs/dashboard");
    for (const name of ["failures_by_client", "failures_by_assay", "failures_by_compound"])
      expect(figures[name].rows).toMatchObject([{ counts: { failed: 1 }, total: 1 }]);
  });

  test("cannot be chosen by a client", async () => {
    const lab = await service.newLab();
    const samples = [{ name: "Free", type_id: 1, purpose: "proficiency" }];
    const order = await lab.newOrder();
    for (const reply of [
      await lab.client.post("/v0/clients/order", { order: { samples } }),
      await lab.client.post(`/v0/clients/order/${order.id}/samples`, { samples }),
      await lab.client.patch(`/v0/clients/sample/${order.samples[0].id}`, { purpose: "proficiency" }),
    ])
      expect(reply.body.error_message).toContain("Only the lab");
  });
});
