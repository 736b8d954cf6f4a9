import { describe, expect, test } from "vitest";
import { ofLab } from "../../src/platform/database/scoped.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { newPerson, newSigner, PASSWORD } from "../support/people.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";
import { png, sending } from "../support/uploads.ts";

const service = useService({ outboundAllow: ["127.0.0.0/8"] });

const TODAY = new Date().toISOString().slice(0, 10);
const FLOWER = { name: "Flower", type_id: 1 };
const ofSample = (id: string, action = "") => `/v0/labs/sample/${id}${action && `/${action}`}`;
const move = (lab: TestLab, id: string, action: string) =>
  lab.ok.post(`/v0/labs/order/${id}/status/${action}`);
const idsOf = (samples: { id: string }[]) => samples.map(({ id }) => id);
const codesOf = ({ warnings }) => warnings.map(({ code, error_field }) => `${code} ${error_field}`);
const queue = async (lab: TestLab, queue: string) =>
  idsOf((await lab.ok.get("/v0/labs/samples", { queue })).samples);

async function newPackage(lab: TestLab, fields: object): Promise<number> {
  return (await lab.ok.post("/v0/labs/testpackages", { name: "Package", ...fields })).test_package.id;
}

/** The types of the messages that were queued for a client's webhooks, oldest first. */
async function heardBy(lab: TestLab, clientId: number): Promise<string[]> {
  const deliveries = ofLab(service.services.database.read, lab.id).selectFrom("deliveries").select("type");
  return (await deliveries.where("client_id", "=", clientId).orderBy("id").execute()).map(({ type }) => type);
}

/** The service itself stands in as the receiver, and refuses each message. */
const listen = (client: TestLab["client"]) =>
  client.ok.post("/v0/clients/webhooks", { url: `${service.url}/healthz` });

describe("receiving", () => {
  test("one sample starts the order, and the others wait until they or the whole order are received", async () => {
    const lab = await service.newLab();
    await listen(lab.client);
    const order = await lab.newOrder([{}, {}, {}]);
    const [first, second, third] = idsOf(order.samples);

    const receipt = { date_received: "2026-03-02", weight: "12.5", temperature: "-4", location: "Fridge 1" };
    const { sample } = await lab.ok.post(ofSample(first, "receive"), receipt);
    expect(sample).toMatchObject({ order_status_id: 3, queue: "in_progress", date_received: "2026-03-02" });
    expect(await queue(lab, "to_receive")).toEqual([third, second]);
    expect((await lab.read(second)).date_received).toBeNull();

    const whole = await move(lab, order.id, "verify");
    expect(whole.order.samples.map((each) => each.date_received)).toEqual(["2026-03-02", TODAY, TODAY]);
    expect(await queue(lab, "to_receive")).toEqual([]);
    expect((await lab.post(`/v0/labs/order/${order.id}/status/verify`)).body.error_code).toBe(
      "invalid_order_status",
    );
    expect(await heardBy(lab, lab.client.id)).toEqual([
      "order.created",
      "order.status_changed",
      ...Array(3).fill("sample.received"),
    ]);
  });

  test("a day of receipt is overwritten only by an edit", async () => {
    const lab = await service.newLab();
    const order = await lab.newOrder();
    const { id } = order.samples[0];
    await lab.ok.post(ofSample(id, "receive"), { date_received: "2026-03-02" });
    for (const action of ["cancel", "uncancel", "verify", "unverify", "verify"])
      await move(lab, order.id, action);

    const again = await lab.ok.post(ofSample(id, "receive"), { date_received: "2026-03-09" });
    expect(again.sample.date_received).toBe("2026-03-02");
    expect(codesOf(again)).toEqual(["date_received_kept date_received"]);
    expect((await lab.ok.patch(ofSample(id), { date_received: "2026-03-03" })).sample.date_received).toBe(
      "2026-03-03",
    );
  });

  test("a date that the client sent is no receipt", async () => {
    const lab = await service.newLab();
    const test_package_ids = [await newPackage(lab, { test_type_ids: 7, turnaround_days: 0 })];
    const samples = [{ ...FLOWER, date_received: "2020-01-01", test_package_ids }];
    const { order } = await lab.client.ok.post("/v0/clients/order", { order: { samples } });
    const { id } = order.samples[0];
    expect(await lab.read(id)).toMatchObject({ queue: "to_receive", tests: [{ due_date: null }] });
    await move(lab, order.id, "verify");
    expect(await lab.read(id)).toMatchObject({ date_received: TODAY, tests: [{ due_date: TODAY }] });
  });

  test("several samples are received at once, unless one is unknown", async () => {
    const lab = await service.newLab();
    const ids = [...idsOf((await lab.newOrder([{}, {}])).samples), ...idsOf((await lab.newOrder()).samples)];
    expect((await lab.post("/v0/labs/samples/receive", { sample_ids: `${ids},none` })).status).toBe(404);
    expect(await queue(lab, "to_receive")).toHaveLength(3);
    await lab.ok.post("/v0/labs/samples/receive", { sample_ids: ids.join(), location: "Shelf" });
    expect(await queue(lab, "in_progress")).toEqual(ids.toReversed());
  });

  test("a late sample takes the next id, and waits to be received", async () => {
    const lab = await service.newLab();
    const order = await lab.newOrder([{}, {}], { status_id: 3 });
    const between = await lab.newSample();
    const add = (samples: object[]) => lab.post(`/v0/labs/order/${order.id}/samples`, { samples });

    const { body } = await add([{ ...FLOWER, name: "Latecomer" }]);
    expect(body.order).toMatchObject({
      sample_count: 3,
      samples: [{}, {}, { id: `${order.id}.0003`, queue: "to_receive" }],
    });
    expect(idsOf((await lab.ok.get("/v0/labs/samples", { limit: 2 })).samples)).toEqual([
      `${order.id}.0003`,
      between,
    ]);
    expect((await lab.ok.get("/v0/labs/samples", { q: "latecomer" })).samples).toHaveLength(1);

    expect((await add([{ ...FLOWER, test_package_ids: [999_999] }])).body.error_details).toHaveProperty([
      "samples.0.test_package_ids",
    ]);
    expect((await add(Array(498).fill(FLOWER))).body.error_details.samples[0]).toContain("500");
    await move(lab, order.id, "complete");
    expect((await add([FLOWER])).body.error_code).toBe("invalid_order_status");
  });
});

describe("rejecting", () => {
  test("a rejected sample leaves all work, tells its client why, and comes back whole", async () => {
    const lab = await service.newLab();
    await listen(lab.client);
    const test_package_ids = [await newPackage(lab, { test_type_ids: 7 })];
    const order = await lab.newOrder([{ test_package_ids, due_date: "2020-01-01" }], { status_id: 3 });
    const { id } = order.samples[0];
    await lab.submit(id, lead(900));

    expect((await lab.post(ofSample(id, "reject"), { reason: " " })).body.error_details).toHaveProperty(
      "reason",
    );
    await lab.ok.post(ofSample(id, "reject"), { reason: "Seal broken" });
    const seen = await lab.client.ok.get(`/v0/clients/sample/${id}`);
    expect(seen.sample.rejection).toEqual({ reason: "Seal broken", date: TODAY });
    expect(Object.values((await lab.ok.get("/v0/labs/queues")).queues).filter(Boolean)).toEqual([]);
    expect((await lab.ok.get("/v0/labs/tests")).tests).toEqual([]);
    for (const [action, form] of [
      ["test_results", { test_results: { categories: lead(1) } }],
      ["publish", {}],
      ["receive", {}],
      ["reject", { reason: "Twice" }],
      ["correct", { reason: "Other tests", test_package_ids: "" }],
    ] as const) {
      const { status, body } = await lab.post(ofSample(id, action), form);
      expect([action, status, body.error_code]).toEqual([action, 400, "invalid_sample_status"]);
    }
    expect((await move(lab, order.id, "complete")).order.samples[0].date_published).toBeNull();

    const { sample } = await lab.ok.post(ofSample(id, "restore"), { reason: "Wrong jar" });
    expect(sample).toMatchObject({
      rejection: null,
      queue: "awaiting_review",
      tests: [{ state: "results" }],
    });
    expect((await heardBy(lab, lab.client.id)).filter((type) => type.startsWith("sample"))).toEqual([
      "sample.rejected",
      "sample.restored",
    ]);
    expect((await lab.ok.get(ofSample(id, "audit"))).entries).toContainEqual(
      expect.objectContaining({ action: "sample.rejected", reason: "Seal broken" }),
    );
  });

  test("a published sample must be withdrawn first", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    await lab.submit(id, lead(1), { publish_data: true });
    expect((await lab.post(ofSample(id, "reject"), { reason: "Mixed" })).body.error_code).toBe(
      "invalid_sample_status",
    );
    await lab.ok.post(ofSample(id, "withdraw"), { reason: "Mixed" });
    await lab.ok.post(ofSample(id, "reject"), { reason: "Mixed" });
  });
});

describe("correcting", () => {
  test("other tests judge the draft again, and taking off one that has results is a reviewer's act", async () => {
    const lab = await service.newLab({ hold_on_checks: true });
    const limits = [{ category: "metals", name: "lead", units: "ppb", limit: "500" }];
    const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Limits", limits });
    const metals = await newPackage(lab, { test_type_ids: 7, limit_set_ids: limit_set.id });
    const potency = await newPackage(lab, { test_type_ids: 1 });
    const id = await lab.newSample({ test_package_ids: [potency] });
    await lab.submit(id, { metals: { ...lead(900).metals, compounds: [{ name: "lead", value: "900" }] } });
    const analyst = await newPerson(service, lab, "analyst");
    const correct = (api: { post: TestLab["post"] }, ids: number[]) =>
      api.post(ofSample(id, "correct"), { reason: "As the client asked", test_package_ids: ids.join() });

    expect((await correct(analyst, [metals])).body.sample).toMatchObject({
      draft_status: 2,
      tests: [{ test_type_id: 7, state: "results" }],
    });
    expect((await correct(analyst, [potency])).status).toBe(403);
    await correct(lab, [potency]);
    const removed = expect.objectContaining({ code: "tests_removed", category: "metals" });
    expect((await lab.post(ofSample(id, "publish"))).body.checks).toContainEqual(removed);
    await correct(lab, [metals]);
    expect((await lab.ok.get(ofSample(id, "checks"))).checks).toEqual([]);
  });

  test("a regulator's id is set once, and a wrong one is mended by logging the sample again", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample({
      batch_id: "B7",
      lims_id: "L7",
      test_package_ids: [await newPackage(lab, { test_type_ids: 7 })],
    });
    const tag = (action: string, regulator_sample_id: string) =>
      lab.post(ofSample(id, action), { reason: "Tag", regulator_sample_id });

    expect((await tag("correct", " 1A40WRONG ")).body.sample.regulator_sample_id).toBe("1A40WRONG");
    expect((await lab.ok.get("/v0/labs/samples", { q: "1A40WRONG" })).samples).toHaveLength(1);
    expect((await tag("correct", "1A40RIGHT")).body.error_details).toHaveProperty("regulator_sample_id");
    expect((await tag("log_again", "1A40RIGHT")).body.sample).toMatchObject({
      id: id.replace(/1$/, "2"),
      regulator_sample_id: "1A40RIGHT",
      batch_id: "B7",
      queue: "in_progress",
      tests: [{ test_type_id: 7 }],
    });
    expect((await lab.read(id)).rejection.reason).toBe("Tag");

    const file = sending(Buffer.from("Sample,Analyte,Result,Units\nL7,Lead,1,ppb\n"), "run.csv");
    const preview = await lab.ok.post("/v0/labs/results/import", {}, file);
    expect(preview).toMatchObject({ problems: [], samples: [{ sample_id: id.replace(/1$/, "2") }] });
  });

  test("an order moves to another client until something of it has been published", async () => {
    const lab = await service.newLab();
    const right = await lab.newClient({ name: "Rightful Farm" });
    await Promise.all([listen(lab.client), listen(right)]);
    const order = await lab.newOrder([{}], { status_id: 3 });
    const { id } = order.samples[0];
    const correct = (client_id: number) =>
      lab.post(`/v0/labs/order/${order.id}/correct`, { reason: "Wrong client", client_id });
    await lab.ok.post(ofSample(id, "image"), {}, sending(png(), "jar.png"));
    const [photo] = (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample.images;
    expect((await fetch(photo.url)).status).toBe(200);

    expect((await correct((await service.newLab()).client.id)).body.error_details).toHaveProperty(
      "client_id",
    );
    expect((await correct(right.id)).body.order).toMatchObject({
      client_id: right.id,
      samples: [{ client_id: right.id }],
    });
    for (const path of [`order/${order.id}`, `sample/${id}`]) {
      expect([
        (await lab.client.get(`/v0/clients/${path}`)).status,
        (await right.get(`/v0/clients/${path}`)).status,
      ]).toEqual([404, 200]);
    }
    expect([await heardBy(lab, lab.client.id), await heardBy(lab, right.id)]).toEqual([
      [],
      ["order.corrected"],
    ]);
    expect((await fetch(photo.url)).status).toBe(404);
    expect(idsOf((await lab.ok.get("/v0/labs/samples", { q: "rightful" })).samples)).toEqual([id]);

    await lab.submit(id, lead(1), { publish_data: true });
    await lab.ok.post(ofSample(id, "withdraw"), { reason: "Wrong client" });
    expect((await correct(lab.client.id)).body.error_code).toBe("invalid_order_status");
  });

  test.each(["retest_of", "replicate_of"])(
    "an order does not move while %s ties it to another",
    async (link) => {
      const lab = await service.newLab();
      const correction = {
        reason: "Wrong client",
        client_id: (await lab.newClient({ name: "Rightful Farm" })).id,
      };
      const first = await lab.newSample();
      const order = await lab.newOrder([{ [link]: first }, {}]);
      const [linked, sibling] = idsOf(order.samples);
      const refused = await lab.post(`/v0/labs/order/${order.id}/correct`, correction);
      expect(refused.body.error_details.client_id).toEqual([expect.stringContaining(first)]);
      const fromOtherEnd = await lab.post(`/v0/labs/order/${first.split(".")[0]}/correct`, correction);
      expect(fromOtherEnd.body.error_details?.client_id).toEqual([expect.stringContaining(linked)]);
      await lab.ok.patch(ofSample(linked), { [link]: sibling });
      await lab.ok.post(`/v0/labs/order/${order.id}/correct`, correction);
    },
  );

  test("an analyst cannot revise or cancel a completed order", async () => {
    const lab = await service.newLab();
    const analyst = await newPerson(service, lab, "analyst");
    const { id } = await lab.newOrder([{}], { status_id: 3 });
    await move(lab, id, "complete");
    for (const action of ["revise", "cancel"])
      expect((await analyst.post(`/v0/labs/order/${id}/status/${action}`)).status).toBe(403);
    await move(lab, id, "revise");
    await analyst.ok.post(`/v0/labs/order/${id}/status/cancel`);
  });

  test("a client changes or cancels its order only until the lab has begun", async () => {
    const lab = await service.newLab();
    const { client } = lab;
    const metals = await newPackage(lab, { test_type_ids: 7 });
    const [order, other] = [await lab.newOrder([{ notes: "By the lab" }]), await lab.newOrder()];
    const [path, samplePath] = [`/v0/clients/order/${order.id}`, `/v0/clients/sample/${order.samples[0].id}`];

    expect((await client.ok.patch(path, { comments: "Rush" })).order.comments).toBe("Rush");
    const { sample } = await client.ok.patch(samplePath, { name: "Renamed", test_package_ids: metals });
    expect(sample).toMatchObject({ name: "Renamed", test_packages: [{ id: metals }] });
    expect((await client.patch(samplePath, { notes: "Passed" })).body.error_details).toHaveProperty("notes");
    expect((await client.ok.post(`${path}/samples`, { samples: [FLOWER] })).order.sample_count).toBe(2);
    expect((await client.ok.post(`/v0/clients/order/${other.id}/status/cancel`)).order.status_id).toBe(0);

    for (const action of ["verify", "cancel", "uncancel"]) await move(lab, order.id, action);
    for (const reply of [
      await client.patch(path, { comments: "" }),
      await client.patch(samplePath, { name: "Again" }),
      await client.post(`${path}/samples`, { samples: [FLOWER] }),
      await client.post(`${path}/status/cancel`),
    ]) {
      expect(reply.body.error_code).toBe("invalid_order_status");
    }
  });
});

test("custody follows the weight exactly, and no more can be taken than is left", async () => {
  const lab = await service.newLab();
  const { id } = (await lab.newOrder()).samples[0];
  const record = (form: object) => lab.post(ofSample(id, "custody"), form);
  await record({ event: "collected", location: "The farm" });
  await lab.ok.post(ofSample(id, "receive"), { weight: "0.3", condition: "Sealed" });
  await record({ event: "aliquot", weight: "0.1" });
  for (const weight of ["0.2001", ""])
    expect((await record({ event: "aliquot", weight })).body.error_details).toHaveProperty("weight");
  expect((await record({ event: "received" })).body.error_details).toHaveProperty("event");
  await lab.ok.post(ofSample(id, "reject"), { reason: "Mould" });
  await record({ event: "disposed" });

  expect((await lab.ok.get(ofSample(id, "custody"))).custody).toMatchObject([
    { event: "collected", location: "The farm", weight_left: null, actor: { type: "key" } },
    { event: "received", condition: "Sealed", weight_left: "0.3" },
    { event: "aliquot", weight: "0.1", weight_left: "0.2" },
    { event: "rejected", note: "Mould", weight_left: "0.2" },
    { event: "disposed", weight_left: "0" },
  ]);
});

describe("work by test", () => {
  const potency = {
    cannabinoids: {
      info_fields: { input_units: "%", report_units: "%" },
      compounds: [{ name: "thca", value: "20" }],
    },
  };

  test("each test has its own state and due date", async () => {
    const lab = await service.newLab();
    const panel = await newPackage(lab, { test_type_ids: "1,7", turnaround_days: 5 });
    const rush = await newPackage(lab, { test_type_ids: "1", turnaround_days: 1 });
    const friday = "2026-03-06";
    const id = await lab.newSample({ test_package_ids: [panel, rush], date_received: friday });
    async function states() {
      const { tests } = await lab.read(id);
      expect((await lab.ok.get("/v0/labs/tests")).tests.toReversed()).toMatchObject(tests);
      return tests.map(({ state }) => state).join(" ");
    }

    await lab.ok.patch(`/v0/labs/testpackage/${rush}`, { turnaround_days: 30 });
    expect((await lab.read(id)).tests).toEqual([
      { test_type_id: 1, state: "waiting", due_date: "2026-03-09" },
      { test_type_id: 7, state: "waiting", due_date: "2026-03-13" },
    ]);
    expect(await queue(lab, "overdue")).toEqual([id]);
    await lab.ok.patch(ofSample(id), { due_date: "2099-01-01" });
    expect((await lab.read(id)).tests.map((each) => each.due_date)).toEqual(["2099-01-01", "2099-01-01"]);

    await lab.submit(id, potency);
    expect(await states()).toBe("results waiting");
    await lab.ok.post(ofSample(id, "publish"));
    expect(await states()).toBe("published waiting");
    await lab.ok.patch(ofSample(id, "test_results"), { test_results: { categories: lead(1) } });
    expect(await states()).toBe("published results");
    await lab.ok.post(ofSample(id, "publish"));
    expect(await states()).toBe("published published");
    await lab.ok.post(ofSample(id, "withdraw"), { reason: "Wrong jar" });
    expect(await states()).toBe("waiting waiting");
    const { tests } = (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample;
    expect(tests).toMatchObject([{ state: "pending" }, { state: "pending" }]);
  });

  test("a batch and an approval move a test on, and a rejected sample takes neither", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample({ test_package_ids: [await newPackage(lab, { test_type_ids: 7 })] });
    const signer = await newSigner(service, lab);
    const approve = () => signer.post(ofSample(id, "approve"), { password: PASSWORD });
    const state = async () => (await lab.ok.get("/v0/labs/tests")).tests[0].state;
    const method = await newMethod(lab);

    await newBatch(lab, method, [id]);
    expect(await state()).toBe("in_batch");
    await lab.submit(id, lead(1));
    await approve();
    expect(await state()).toBe("approved");
    await lab.submit(id, lead(2));
    expect(await state()).toBe("results");

    await lab.ok.post(ofSample(id, "reject"), { reason: "Mixed up" });
    const batched = await lab.post("/v0/labs/batches", { method_id: method, sample_ids: id });
    for (const { body } of [await approve(), batched]) expect(body.error_code).toBe("invalid_sample_status");
  });

  test("the backlog comes by due date, and both orders page without gaps", async () => {
    const lab = await service.newLab();
    const test_package_ids = [await newPackage(lab, { test_type_ids: "1,7" })];
    const dues = [null, "2099-02-01", "2020-01-01", "2099-02-01"];
    const order = await lab.newOrder(dues.map((due_date) => ({ due_date, test_package_ids })));
    await lab.submit(order.samples[3].id, lead(1), { publish_data: true });
    async function listed(filters: object) {
      const found: string[] = [];
      let cursor: string | undefined;
      do {
        const page = await lab.ok.get("/v0/labs/tests", { ...filters, limit: 3, ...(cursor && { cursor }) });
        found.push(...page.tests.map((each) => `${each.sample_id.at(-1)}:${each.test_type_id}`));
        cursor = page.next_cursor;
      } while (cursor);
      return found.join(" ");
    }

    expect(await listed({})).toBe("4:7 4:1 3:7 3:1 2:7 2:1 1:7 1:1");
    expect(await listed({ backlog: true })).toBe("3:1 3:7 2:1 2:7 4:1 1:1 1:7");
    expect(await listed({ test_type_id: 7, state: "waiting" })).toBe("3:7 2:7 1:7");
    expect((await lab.ok.get("/v0/labs/backlog")).backlog).toEqual([
      { test_type_id: 1, count: 4, overdue: 1 },
      { test_type_id: 7, count: 3, overdue: 1 },
    ]);
    await lab.ok.post(`/v0/labs/sample/${order.id}.0004/withdraw`, { reason: "To cancel" });
    await move(lab, order.id, "cancel");
    expect(await listed({})).toBe("");
  });
});

describe("mistakes at entry", () => {
  test("a sample is stored, with a warning at each field that is likely wrong", async () => {
    const lab = await service.newLab();
    const sound = { ...FLOWER, test_package_ids: [await newPackage(lab, { test_type_ids: 7 })] };
    const place = (samples: object[]) =>
      lab.ok.post("/v0/labs/order", { order: { client_id: lab.client.id, samples } });
    const first = await place([{ ...sound, regulator_sample_id: "Tag1", production_date: "2026-01-05" }]);
    expect(first.warnings).toEqual([]);
    const found = await lab.ok.get("/v0/labs/samples", { regulator_sample_id: "tAG1" });
    expect(found.samples).toMatchObject([{ regulator_sample_id: "Tag1" }]);

    const second = await place([
      { ...sound, regulator_sample_id: "tag1 " },
      FLOWER,
      { ...sound, due_date: "0026-03-01" },
      { ...sound, production_date: "2026-02-01", date_samples_collected: "2026-01-01" },
    ]);
    expect(codesOf(second)).toEqual([
      "duplicate_regulator_id samples.0.regulator_sample_id",
      "no_tests samples.1.test_package_ids",
      "implausible_date samples.2.due_date",
      "dates_out_of_order samples.3.date_samples_collected",
    ]);

    const stranger = await lab.newClient({ name: "Another Farm" });
    const tagged = { ...sound, regulator_sample_id: "TAG1" };
    const own = await stranger.ok.post("/v0/clients/order", { order: { samples: [tagged] } });
    expect(own.warnings).toEqual([]);
    for (const { order } of [own, second]) await move(lab, order.id, "cancel");
    await lab.ok.post(ofSample(first.order.samples[0].id, "reject"), { reason: "Spilt" });
    const third = await place([tagged]);
    expect(third.warnings).toEqual([]);
    const edit = await lab.ok.patch(ofSample(third.order.samples[0].id), { date_received: "2999-01-01" });
    expect(codesOf(edit)).toEqual(["implausible_date date_received"]);
  });

  test("a client with another's name or license is warned of, and an archived one takes no orders", async () => {
    const lab = await service.newLab();
    const path = `/v0/labs/client/${lab.client.id}`;
    expect((await lab.ok.patch(path, { name: "Made-up Farm", license_number: "C11-0001" })).warnings).toEqual(
      [],
    );
    const twin = await lab.ok.post("/v0/labs/clients", { name: "MADE UP FARM ", license_number: "c110001" });
    expect(codesOf(twin)).toEqual(["duplicate_client name", "duplicate_client license_number"]);

    expect((await lab.ok.patch(path, { archived: true })).client).toMatchObject({
      archived: true,
      name: "Made-up Farm",
    });
    expect((await lab.ok.get("/v0/labs/clients", { archived: false })).clients).toEqual([twin.client]);
    const refused = await lab.client.post("/v0/clients/order", { order: { samples: [FLOWER] } });
    expect(refused.body.error_details.client_id[0]).toContain("archived");
  });
});

test("spaces around an id do not matter, and counts and the export follow the list", async () => {
  const lab = await service.newLab();
  const other = await lab.newClient({ name: "=Other Farm" });
  await lab.newOrder([{ name: "Lemon" }, { name: "Mint" }]);
  const late = {
    name: "Lemon",
    due_date: "2020-01-01",
    lims_id: " L1 ",
    batch_id: "B1 ",
    regulator_sample_id: " T1",
  };
  const { id } = (await lab.newOrder([late], { client_id: other.id })).samples[0];

  for (const filter of [{ lims_id: "L1" }, { batch_id: " B1" }, { regulator_sample_id: "T1 " }])
    expect(idsOf((await lab.ok.get("/v0/labs/samples", filter)).samples)).toEqual([id]);
  expect((await lab.ok.get(ofSample(`%20${id}%20`))).sample.id).toBe(id);

  const waiting = async (filters: object) => (await lab.ok.get("/v0/labs/queues", filters)).queues.to_receive;
  expect([
    await waiting({}),
    await waiting({ q: "lemon" }),
    await waiting({ q: "lemon", client_id: other.id }),
  ]).toEqual([3, 2, 1]);

  const [header, row, ...rest] = (await lab.get("/v0/labs/samples/export", { queue: "overdue" })).text
    .trim()
    .split("\r\n");
  expect([header, rest]).toEqual([
    expect.stringMatching(/^sample_id,order_id,client,name,.*,queue,location,former_id,/),
    [],
  ]);
  expect(row).toMatch(new RegExp(`^${id},.*,'=Other Farm,Lemon,.*,2020-01-01,.*,L1,to_receive,,,`));
  expect((await other.get("/v0/clients/samples/export")).text).not.toMatch(/L1|Mint|queue/);
});

describe("what a certificate says of its sample", () => {
  async function publishedPage(lab: TestLab, id: string, ppb = 1): Promise<string> {
    await lab.submit(id, lead(ppb), { publish_data: true });
    return (await fetch((await lab.read(id)).public_url)).text();
  }

  test("research is not for compliance, and a retest names the first result", async () => {
    const lab = await service.newLab();
    const first = await lab.newSample();
    expect((await lab.read(first)).purpose).toBe("compliance");
    expect(await publishedPage(lab, first, 900)).not.toMatch(/compliance|retest/i);
    expect(await publishedPage(lab, await lab.newSample({ purpose: "r_and_d" }))).toContain(
      "Not for compliance",
    );

    const page = await publishedPage(lab, await lab.newSample({ purpose: "retest", retest_of: first }));
    expect(page).toContain(`This is a retest of sample ${first}.`);
    expect(page).toMatch(/The first result was issued .*: Fail\./);

    const order = { samples: [{ ...FLOWER, retest_of: first }] };
    const foreign = await (await lab.newClient()).post("/v0/clients/order", { order });
    expect(foreign.body.error_details).toHaveProperty(["samples.0.retest_of"]);
    expect((await lab.patch(ofSample(first), { retest_of: first })).body.error_details).toHaveProperty(
      "retest_of",
    );
  });

  test("a client's words print only as its statement, and its date of receipt not at all", async () => {
    const lab = await service.newLab();
    const stated = { date_received: "2020-01-01", report_heading: "PASSED ALL TESTS", notes: "Organic" };
    const { order } = await lab.client.ok.post("/v0/clients/order", {
      order: { samples: [{ ...FLOWER, ...stated }] },
    });
    const { id } = order.samples[0];

    const page = await publishedPage(lab, id, 900);
    expect(page).not.toContain("2020-01-01");
    expect(page.match(/PASSED ALL TESTS|Organic/g)).toHaveLength(2);
    expect(page).toMatch(/Stated by the client.*\n?.*“PASSED ALL TESTS” “Organic”/);

    await lab.ok.patch(ofSample(id), {
      notes: "Arrived warm",
      report_heading: "",
      date_received: "2020-01-01",
    });
    const amended = await publishedPage(lab, id, 900);
    expect(amended).not.toContain("Stated by the client");
    expect(amended).toMatch(/2020-01-01.*Arrived warm/s);
  });
});
