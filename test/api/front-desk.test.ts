import { describe, expect, test } from "vitest";
import { clientWebhooks, FLOWER, idsOf, move, newPackage, ofSample, queue } from "../support/front-desk.ts";
import { lead } from "../support/lab.ts";
import { useService } from "../support/service.ts";

const service = useService({ outboundAllow: ["127.0.0.0/8"] });

const TODAY = new Date().toISOString().slice(0, 10);
const codesOf = ({ warnings }) => warnings.map(({ code, error_field }) => `${code} ${error_field}`);
const { heardBy, listen } = clientWebhooks(service);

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
