import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { forgetOldAnswers } from "../../src/platform/writer/idempotency.ts";
import { type Server, startServer } from "../../src/server.ts";
import { createApi } from "../support/api.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { useService } from "../support/service.ts";

const service = useService();

let twin: Server;
beforeAll(async () => {
  twin = await startServer(service.options);
});
afterAll(() => twin.close());

/** The same request several times at once, spread over both servers. */
const race = (lab: TestLab, count: number, send: (api, index: number) => Promise<any>) =>
  Promise.all(
    Array.from({ length: count }, (_, index) =>
      send(index % 2 ? createApi(() => twin.url, lab.key) : lab, index),
    ),
  );

const once = (key: string) => ({ headers: { "idempotency-key": key } });
const ifMatch = (etag: string | null) => ({ headers: { "if-match": String(etag) } });
const results = (ppb: number) => ({ test_results: { categories: lead(ppb) } });

describe("Idempotency-Key", () => {
  test("racing repeats have one effect and one answer", async () => {
    const lab = await service.newLab();
    const path = `/v0/labs/sample/${await lab.newSample()}`;
    const replies = await race(lab, 10, (api) => api.post(`${path}/test_results`, results(1), once("k")));
    expect(new Set(replies.map(({ text, headers }) => text + headers.get("etag"))).size).toBe(1);
    expect(replies.filter(({ headers }) => headers.get("idempotent-replayed") === "true")).toHaveLength(9);
    expect((await lab.ok.get(`${path}/revisions`)).revisions).toHaveLength(1);
  });

  test("a repeat gets the first answer although it would now be refused", async () => {
    const lab = await service.newLab();
    const path = `/v0/labs/order/${(await lab.newOrder()).id}/status/verify`;
    const replies = await race(lab, 4, (api) => api.post(path, {}, once("k")));
    expect(replies.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
    expect((await lab.post(path)).status).toBe(400);
  });

  test("the same key for another request is refused, but field order and encoding do not matter", async () => {
    const lab = await service.newLab();
    const first = await lab.ok.post("/v0/labs/clients", { name: "A", city: "B" }, once("k"));
    expect(
      await lab.ok.post("/v0/labs/clients/", { city: "B", name: "A" }, { ...once("k"), multipart: true }),
    ).toEqual(first);
    for (const reply of [
      await lab.post("/v0/labs/clients", { name: "A", city: "C" }, once("k")),
      await lab.patch("/v0/labs/lab", { name: "A", city: "B" }, once("k")),
    ]) {
      expect([reply.status, reply.body.error_code]).toEqual([422, "idempotency_key_reused"]);
    }
  });

  test("keeps only successes, for one caller, sealed, for a day", async () => {
    const lab = await service.newLab();
    const create = async (api, name = "Sealed Farm") =>
      (await api.post("/v0/labs/clients", { name }, once("k"))).body.client?.id;
    expect(await create(lab, "")).toBeUndefined();
    const id = await create(lab);
    expect(await create(await lab.newKey())).not.toBe(id);

    const { database } = service.services;
    const records = () =>
      database.read.selectFrom("idempotency_records").selectAll().where("lab_id", "=", lab.id).execute();
    expect(JSON.stringify(await records())).not.toContain("Sealed Farm");

    const created_at = new Date(Date.now() - 24.1 * 3_600_000).toISOString();
    await database.transaction((db) =>
      db.updateTable("idempotency_records").set({ created_at }).where("lab_id", "=", lab.id).execute(),
    );
    expect(await create(lab)).toBeGreaterThan(id);
    await forgetOldAnswers(database);
    expect(await records()).toHaveLength(1);
  });
});

describe("If-Match", () => {
  test.each([
    ["PATCH", "", { notes: "x" }],
    ["POST", "/test_results", results(3)],
    ["PATCH", "/test_results", results(3)],
    ["POST", "/publish", {}],
  ])("%s sample%s goes through only for the version that was read", async (method, suffix, form) => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const path = `/v0/labs/sample/${id}`;
    const stale = (await lab.get(path)).headers.get("etag");
    const fresh = (await lab.post(`${path}/test_results`, results(2))).headers.get("etag");

    const refusal = await lab.send(method, path + suffix, form, ifMatch(stale));
    expect([refusal.status, refusal.body.error_code]).toEqual([412, "precondition_failed"]);
    const replies = await race(lab, 6, (api) =>
      api.send(method, path + suffix, form, ifMatch(`"other", W/${fresh}`)),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 412, 412, 412, 412, 412]);
  });
});

test("an answer that one server has kept ready is never stale after a change through the other", async () => {
  const lab = await service.newLab();
  const id = await lab.newSample();
  const elsewhere = createApi(() => twin.url, lab.key);
  const path = `/v0/labs/sample/${id}`;
  const changes: [() => Promise<unknown>, object][] = [
    [() => elsewhere.ok.patch(path, { notes: "New" }), { notes: "New" }],
    [() => elsewhere.ok.post(`${path}/test_results`, { ...results(1), publish_data: true }), { status: 1 }],
    [
      async () => fetch((await elsewhere.ok.get(path)).sample.coa.url),
      { coa: { sha256: expect.any(String) } },
    ],
    [() => elsewhere.ok.patch("/v0/labs/lab", { public_page: false }), { public_url: null }],
    [() => elsewhere.ok.post(`${path}/withdraw`, { reason: "Wrong jar" }), { lab_data: null }],
    [() => elsewhere.ok.post(`/v0/labs/order/${id.split(".")[0]}/status/cancel`), { order_status_id: 0 }],
  ];
  await lab.read(id);
  for (const [change, expected] of changes) {
    await change();
    expect(await lab.read(id)).toMatchObject(expected);
    expect((await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample).toMatchObject(expected);
  }
});

describe("writes that race", () => {
  test("edits of different fields all hold, and a refused one takes no other with it", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const edit = (index: number) => ({ [`custom_text_${index + 1}`]: `v${index}` });
    const replies = await race(lab, 14, (api, index) => api.patch(`/v0/labs/sample/${id}`, edit(13 - index)));
    expect(replies.filter(({ status }) => status === 400)).toHaveLength(4);
    expect(await lab.read(id)).toMatchObject(
      Object.assign({}, ...Array.from({ length: 10 }, (_, index) => edit(index))),
    );
  });

  test("orders get distinct, gapless ids", async () => {
    const lab = await service.newLab();
    const order = (index: number) => ({
      client_id: index % 5 ? lab.client.id : 0,
      samples: [{ name: "x", type_id: 1 }],
    });
    const replies = await race(lab, 40, (api, index) => api.post("/v0/labs/order", { order: order(index) }));
    const numbers = replies.flatMap(({ body }) => (body.order ? Number(body.order.id.slice(-4)) : []));
    expect(numbers.sort((a, b) => a - b)).toEqual(Array.from({ length: 32 }, (_, index) => index + 1));
  });

  test("merges lose none of each other's compounds", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const metals = ["arsenic", "barium", "cadmium", "lead", "mercury", "nickel"];
    await race(lab, metals.length, (api, index) => {
      const categories = { metals: { ...lead(1).metals, compounds: [{ name: metals[index], value: "1" }] } };
      return api.ok.patch(`/v0/labs/sample/${id}/test_results`, { test_results: { categories } });
    });
    expect(
      (await lab.read(id)).lab_data_draft.categories.metals.compounds.map(({ name }) => name).sort(),
    ).toEqual(metals);
  });

  test("an edit racing `complete` is in the publication or is refused", async () => {
    const lab = await service.newLab();
    for (let round = 0; round < 8; round++) {
      const id = await lab.newSample();
      await lab.submit(id, lead(1));
      const edit = (api) => api.patch(`/v0/labs/sample/${id}`, { batch_id: "Late" });
      const complete = (api) => api.post(`/v0/labs/order/${id.split(".")[0]}/status/complete`);
      const replies = await race(lab, 2, (api, index) => (index === round % 2 ? edit(api) : complete(api)));
      const { snapshot } = await service.services.database.read
        .selectFrom("publications")
        .select("snapshot")
        .where("sample_id", "=", id)
        .executeTakeFirstOrThrow();
      expect(JSON.parse(snapshot).sample.batch_id).toBe(replies[round % 2].status === 200 ? "Late" : null);
    }
  });
});
