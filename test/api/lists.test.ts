import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, test } from "vitest";
import { lead, type TestLab } from "../support/lab.ts";
import { useService } from "../support/service.ts";

const service = useService();

const names = async (api, query, path = "/v0/labs/samples") =>
  (await api.ok.get(path, query)).samples.map(({ name }) => name);

describe("filters", () => {
  let lab: TestLab;
  let first;
  let other;
  beforeAll(async () => {
    lab = await service.newLab();
    other = await lab.newClient();
    const dream = { name: "Blue Dream #4", lims_id: "SECRET-77", batch_id: "B_1", due_date: "2020-01-01" };
    first = await lab.newOrder(
      [dream, { name: "Crème Brûlée", regulator_sample_id: "1A4010300001234000005678" }],
      { lims_id: "O-1" },
    );
    const second = await lab.newOrder([{ name: "Blueberry" }, { name: "Lemon" }, { name: "Mint" }], {
      client_id: other.id,
      status_id: 3,
    });
    await lab.submit(second.samples[1].id, lead(900));
    await lab.submit(second.samples[2].id, lead(1), { publish_data: true });
  });

  test.each<[() => object, string[]]>([
    [() => ({}), ["Mint", "Lemon", "Blueberry", "Crème Brûlée", "Blue Dream #4"]],
    [() => ({ status_id: 2 }), ["Crème Brûlée", "Blue Dream #4"]],
    [() => ({ status_id: 0 }), []],
    [() => ({ client_id: other.id, q: "BLUE" }), ["Blueberry"]],
    [() => ({ order_id: first.id, start: 1 }), ["Blue Dream #4"]],
    [() => ({ lims_id: "SECRET-77" }), ["Blue Dream #4"]],
    [() => ({ batch_id: "B_1" }), ["Blue Dream #4"]],
    [() => ({ regulator_sample_id: "1A4010300001234000005678" }), ["Crème Brûlée"]],
    [() => ({ q: "dre blu" }), ["Blue Dream #4"]],
    [() => ({ q: "creme brul" }), ["Crème Brûlée"]],
    [() => ({ q: "1a4010300001234000005678" }), ["Crème Brûlée"]],
    [() => ({ q: first.samples[1].id }), ["Crème Brûlée"]],
    [() => ({ q: first.samples[0].id }), ["Blue Dream #4"]],
    [() => ({ q: "secret" }), ["Blue Dream #4"]],
    [() => ({ q: " 5678 " }), ["Crème Brûlée"]],
    [() => ({ q: "234000005678" }), ["Crème Brûlée"]],
    [() => ({ q: "4567" }), []],
    [() => ({ q: first.id.slice(-6) }), ["Crème Brûlée", "Blue Dream #4"]],
    [() => ({ q: first.samples[1].id.slice(-11) }), ["Crème Brûlée"]],
    [() => ({ q: "ream" }), []],
    [() => ({ q: "%" }), []],
    [() => ({ queue: "to_receive" }), ["Crème Brûlée", "Blue Dream #4"]],
    [() => ({ queue: "in_progress" }), ["Blueberry"]],
    [() => ({ queue: "awaiting_review" }), ["Lemon"]],
    [() => ({ queue: "failed" }), ["Lemon"]],
    [() => ({ queue: "overdue" }), ["Blue Dream #4"]],
    [() => ({ queue: "overdue", client_id: lab.client.id, status_id: 2 }), ["Blue Dream #4"]],
    [() => ({ queue: "overdue", client_id: other.id }), []],
    [() => ({ queue: "overdue", status_id: 3 }), []],
  ])("%s", async (query, expected) => {
    expect(await names(lab, query())).toEqual(expected);
  });

  test("the queues are counted", async () => {
    const { queues } = await lab.ok.get("/v0/labs/queues");
    expect(queues).toEqual({
      to_receive: 2,
      in_progress: 1,
      awaiting_review: 1,
      overdue: 1,
      failed: 1,
      needs_reissue: 0,
      held: 0,
      to_dispose: 0,
    });
  });

  test("orders are filtered likewise", async () => {
    for (const query of [{ lims_id: "O-1" }, { status_id: 2 }, { client_id: lab.client.id }]) {
      expect((await lab.ok.get("/v0/labs/orders", query)).orders.map(({ id }) => id)).toEqual([first.id]);
    }
  });

  test("a client finds only its own, and only by what it sees", async () => {
    expect(await names(lab.client, { q: "blue" }, "/v0/clients/samples")).toEqual(["Blue Dream #4"]);
    expect(await names(lab.client, { q: "secret" }, "/v0/clients/samples")).toEqual([]);
    for (const query of [{ lims_id: "SECRET-77" }, { queue: "failed" }]) {
      expect((await lab.client.get("/v0/clients/samples", query)).body.error_code).toBe("invalid_request");
    }
  });

  test("a listed sample has its published verdict but no compounds", async () => {
    const [mint] = (await lab.ok.get("/v0/labs/samples", { limit: 1 })).samples;
    expect(mint.lab_data).toMatchObject({ status: 1, categories: { metals: { status: 1 } } });
    expect(JSON.stringify(mint)).not.toContain("compounds");
  });

  test.each([
    { color: "green" },
    { limit: 101 },
    { limit: 0 },
    { start: -1 },
    { cursor: "x" },
    { status_id: 1 },
    { modified_since_time: "today" },
    { q: "a\0" },
  ])("%j is refused by name", async (query) => {
    expect(Object.keys((await lab.get("/v0/labs/samples", query)).body.error_details)).toEqual(
      Object.keys(query),
    );
  });
});

test("a renamed sample is found by its new name alone", async () => {
  const lab = await service.newLab();
  await lab.ok.patch(`/v0/labs/sample/${await lab.newSample({ name: "Oldname" })}`, { name: "Newname" });
  expect([await names(lab, { q: "old" }), await names(lab, { q: "new" })]).toEqual([[], ["Newname"]]);
});

test("with few matches and with very many, a search follows edits, endings and the client's name", async () => {
  const lab = await service.newLab();
  const other = await lab.newClient();
  const ids = [];
  for (const client_id of [other.id, lab.client.id, lab.client.id]) {
    const samples = Array.from({ length: 400 }, (_, place) => ({
      name: place % 2 ? "Lemon flower" : "Cherry flower",
      regulator_sample_id: `TAG${70_000 + ids.length + place}`,
    }));
    ids.push(...(await lab.newOrder(samples, { client_id })).samples.map(({ id }) => id));
  }
  const found = async (q, more = {}) =>
    (await lab.ok.get("/v0/labs/samples", { q, limit: 2, ...more })).samples.map(({ id }) => id);

  expect(await found("lemon cherry")).toEqual([]);
  await lab.ok.patch(`/v0/labs/sample/${ids[1]}`, { name: "Cherry lemon" });
  await lab.ok.patch(`/v0/labs/sample/${ids[1199]}`, { name: "Plum" });
  await lab.ok.patch(`/v0/labs/client/${other.id}`, { name: "Quince Orchard" });
  expect(await found("lemon cherry")).toEqual([ids[1]]);
  expect(await found("lemon")).toEqual([ids[1197], ids[1195]]);
  expect(await found("lemon", { start: 300 })).toEqual([ids[597], ids[595]]);
  expect(await found("plum")).toEqual([ids[1199]]);
  expect(await found("1024")).toEqual([ids[1024]]);
  expect(await found("quince lem")).toEqual([ids[399], ids[397]]);
  expect(await found("flower", { client_id: other.id })).toEqual([ids[399], ids[398]]);
  expect(await names(other, { q: "quince" }, "/v0/clients/samples")).toEqual([]);
  expect(await found("flower", { start: 1100 })).toEqual([ids[98], ids[97]]);
});

test.each(["J&J Farms", "CB Labs", "O'Brien", "7 Leaves"])("a search finds the client %s", async (name) => {
  const lab = await service.newLab();
  const client = await lab.newClient();
  await lab.ok.patch(`/v0/labs/client/${client.id}`, { name });
  await lab.newOrder([{ name: "Theirs" }], { client_id: client.id });
  await lab.newOrder([{ name: "Another's" }]);
  expect(await names(lab, { q: name })).toEqual(["Theirs"]);
});

test("a word that begins very many clients' names finds the samples of each", async () => {
  const lab = await service.newLab();
  for (let place = 0; place < 52; place++) {
    const { client } = await lab.ok.post("/v0/labs/clients", { name: `Zenith ${place}` });
    if (place % 51 === 0) await lab.newOrder([{ name: "Theirs" }], { client_id: client.id });
  }
  await lab.newOrder([{ name: "Another's" }]);
  for (const q of ["z", "zen theirs"]) expect(await names(lab, { q })).toEqual(["Theirs", "Theirs"]);
});

test("modified_since_time takes any offset", async () => {
  const lab = await service.newLab();
  const { samples } = await lab.newOrder([{ name: "Edited" }, { name: "Untouched" }]);
  await sleep(5);
  const { sample } = await lab.ok.patch(`/v0/labs/sample/${samples[0].id}`, { notes: "x" });
  const inIndia = new Date(Date.parse(sample.last_modified) + 5.5 * 3_600_000)
    .toISOString()
    .replace("Z", "+05:30");
  expect(await names(lab, { modified_since_time: inIndia })).toEqual(["Edited"]);
});

test.each([{}, { q: "flower" }])(
  "a cursor pages through %j without repeats or gaps while samples arrive",
  async (filter) => {
    const lab = await service.newLab();
    const { samples } = await lab.newOrder(Array(105).fill({}));
    expect(await lab.ok.get("/v0/labs/samples", filter)).toMatchObject({
      samples: { length: 100 },
      more_results: true,
    });

    const seen: string[] = [];
    let page = { next_cursor: undefined, more_results: true, samples: [] };
    while (page.more_results) {
      page = await lab.ok.get("/v0/labs/samples", { ...filter, limit: 35, cursor: page.next_cursor });
      seen.push(...page.samples.map(({ id }) => id));
      await lab.newOrder();
    }
    expect(page.next_cursor).toBeNull();
    expect(seen).toEqual(samples.map(({ id }) => id).reverse());
  },
);

test("every pair of filters pages through exactly its samples, whichever index leads", async () => {
  const lab = await service.newLab();
  const other = await lab.newClient();
  const all = [];
  for (let order = 0; order < 6; order++) {
    const samples = Array.from({ length: 220 }, (_, place) => ({
      name: `${place % 2 ? "Odd" : "Even"} ${place % 55 ? "common" : "rare"}`,
    }));
    const made = await lab.newOrder(samples, {
      client_id: order % 2 ? other.id : lab.client.id,
      status_id: order % 3 ? 3 : 2,
    });
    all.unshift(...made.samples.reverse());
    await sleep(2);
  }
  const since = all[300].last_modified;
  const filters: [object, (sample) => boolean][] = [
    [{ q: "odd common" }, ({ name }) => name === "Odd common"],
    [{ q: "even rare" }, ({ name }) => name === "Even rare"],
    [{ client_id: other.id }, ({ client_id }) => client_id === other.id],
    [{ status_id: 2 }, ({ order_status_id }) => order_status_id === 2],
    [{ modified_since_time: since }, ({ last_modified }) => last_modified >= since],
  ];
  for (const [index, [first, passesFirst]] of filters.entries()) {
    for (const [second, passesSecond] of filters.slice(Math.max(2, index))) {
      const found = [];
      let cursor;
      do {
        const page = await lab.ok.get("/v0/labs/samples", { ...first, ...second, cursor });
        found.push(...page.samples.map(({ id }) => id));
        cursor = page.next_cursor;
      } while (cursor);
      expect(found).toEqual(
        all.filter((sample) => passesFirst(sample) && passesSecond(sample)).map(({ id }) => id),
      );
    }
  }
});
