import { describe, expect, test } from "vitest";
import { SAMPLE_CATEGORIES, SAMPLE_TYPES } from "../../src/rules/catalog/taxonomy.ts";
import { lead } from "../support/lab.ts";
import { useService } from "../support/service.ts";

const service = useService();

const otherIndustry = SAMPLE_CATEGORIES.find((category) => category.industry_id !== 1);
const FOREIGN_TYPE = SAMPLE_TYPES.find((type) => type.category_id === otherIndustry?.id)?.id;

test("an order numbers itself and its samples, and takes their tests from packages", async () => {
  const lab = await service.newLab();
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
    name: "Safety",
    test_type_ids: "7, 5,7",
  });
  const order = await lab.newOrder(
    [{ test_package_ids: [test_package.id], batch_size: 12.5, custom_bool_1: true }, {}],
    { lims_id: "L-1" },
  );

  expect(order.id).toBe(`${order.date_created.slice(2, 7).replace("-", "")}${lab.code}0001`);
  expect(order).toMatchObject({ status_id: 2, lims_id: "L-1", industry_id: 1, sample_count: 2 });
  expect(order.samples).toMatchObject([
    { id: `${order.id}.0001`, batch_size: "12.5", custom_bool_1: true, test_types: [{ id: 5 }, { id: 7 }] },
    { id: `${order.id}.0002`, batch_size: null, type_name: "Flower - Cured", test_packages: [] },
  ]);

  await lab.ok.patch(`/v0/labs/testpackage/${test_package.id}`, { test_type_ids: "1", archived: true });
  expect((await lab.read(order.samples[0].id)).test_types).toHaveLength(2);
  expect((await lab.client.ok.get("/v0/clients/testpackages")).test_packages).toEqual([]);
});

test("the counter goes past 9999", async () => {
  const lab = await service.newLab();
  await service.services.database.transaction((db) =>
    db.updateTable("labs").set({ order_count: 9999 }).where("id", "=", lab.id).execute(),
  );
  expect((await lab.newOrder()).id).toMatch(/X10000$/);
});

test("an order takes 500 samples", async () => {
  const order = await (await service.newLab()).newOrder(Array(500).fill({}));
  expect(order.samples.at(-1).id).toBe(`${order.id}.0500`);
});

const flower = { name: "Flower", type_id: 1 };
test.each([
  [{ samples: [] }, "samples"],
  [{ samples: Array(501).fill(flower) }, "samples"],
  [{ samples: [{ type_id: 1 }] }, "samples.0.name"],
  [{ samples: [{ name: "x" }] }, "samples.0.type_id"],
  [{ samples: [{ ...flower, name: "a\u0000b" }] }, "samples.0.name"],
  [{ samples: [{ ...flower, name: "\ud800" }] }, "samples.0.name"],
  [{ samples: [{ ...flower, color: "green" }] }, "samples.0.color"],
  [{ samples: [flower, { ...flower, type_id: FOREIGN_TYPE }] }, "samples.1.type_id"],
  [{ samples: [{ ...flower, test_package_ids: [999999] }] }, "samples.0.test_package_ids"],
  [{ samples: [flower], client_id: 999999 }, "client_id"],
  [{ samples: [flower], status_id: 4 }, "status_id"],
  [{ samples: Array(500).fill({ ...flower, name: "n".repeat(255), batch_id: "b".repeat(255) }) }, "samples"],
  ["{not json", "order"],
  ["[".repeat(100_000), "order"],
])("a bad order (%#) is refused under its field and uses up no number", async (order, field) => {
  const lab = await service.newLab();
  const sent = typeof order === "string" ? order : { client_id: lab.client.id, ...order };
  const { body } = await lab.post("/v0/labs/order", { order: sent });
  expect(body.error_code).toBe("invalid_request");
  expect(Object.keys(body.error_details)).toEqual([field]);
  expect((await lab.newOrder()).id).toMatch(/0001$/);
});

describe("transitions", () => {
  const WAY_TO = { 2: [], 3: ["verify"], 4: ["verify", "complete"], 0: ["cancel"] };
  const ALLOWED = {
    2: { verify: 3, cancel: 0 },
    3: { unverify: 2, complete: 4, cancel: 0 },
    4: { revise: 3, cancel: 0 },
    0: { uncancel: 2 },
  };

  test.each([2, 3, 4, 0])("from status %i only the listed moves work", async (from) => {
    const lab = await service.newLab();
    for (const action of ["verify", "unverify", "complete", "revise", "cancel", "uncancel"]) {
      const { id } = await lab.newOrder();
      for (const step of WAY_TO[from]) await lab.ok.post(`/v0/labs/order/${id}/status/${step}`);
      const { status, body } = await lab.post(`/v0/labs/order/${id}/status/${action}`, { message: "Why" });
      const to = ALLOWED[from][action];
      if (to === undefined) expect([status, body.error_code]).toEqual([400, "invalid_order_status"]);
      else
        expect(body.order).toMatchObject({
          status_id: to,
          status_message: "Why",
          samples: [{ order_status_id: to }],
        });
    }
  });

  test("verifying dates the samples' receipt, unless the lab has", async () => {
    const lab = await service.newLab();
    const placed = await lab.newOrder([{}, { date_received: "2026-01-02" }]);
    expect(placed.samples[0].date_received).toBeNull();
    const { order } = await lab.ok.post(`/v0/labs/order/${placed.id}/status/verify`);
    expect(order.samples.map((sample) => sample.date_received)).toEqual([
      order.date_verified.slice(0, 10),
      "2026-01-02",
    ]);
  });

  test("completing publishes the samples that have drafts, and no others", async () => {
    const lab = await service.newLab();
    const { id, samples } = await lab.newOrder([{}, {}, {}], { status_id: 3 });
    await lab.submit(samples[0].id, lead(1));
    await lab.submit(samples[2].id, lead(900));
    const { order } = await lab.ok.post(`/v0/labs/order/${id}/status/complete`);
    expect(order.samples.map((sample) => sample.status)).toEqual([1, null, 2]);
  });
});

test("a client's order is its own and Placed, and takes no field that only the lab sees", async () => {
  const lab = await service.newLab();
  const place = (order) => lab.client.post("/v0/clients/order", { order: { samples: [flower], ...order } });
  expect((await place({ status_id: 3 })).body.order).toMatchObject({
    status_id: 2,
    client_id: lab.client.id,
  });
  expect((await place({ samples: [{ ...flower, lims_id: "x" }] })).body.error_details).toHaveProperty([
    "samples.0.lims_id",
  ]);
  expect((await place({ client_id: (await lab.newClient()).id })).body.error_details).toHaveProperty(
    "client_id",
  );
});

test("an order, a client and the lab can be edited field by field", async () => {
  const lab = await service.newLab();
  const { id } = await lab.newOrder([{}], { lims_id: "L-1", comments: "Rush" });
  expect((await lab.ok.patch(`/v0/labs/order/${id}`, { comments: "" })).order).toMatchObject({
    lims_id: "L-1",
    comments: null,
  });

  await lab.ok.patch(`/v0/labs/client/${lab.client.id}`, { city: "Salem" });
  expect((await lab.client.ok.get("/v0/clients/client")).client).toMatchObject({
    name: "Made-up Farm",
    city: "Salem",
  });
  expect((await lab.ok.get("/v0/labs/clients", { q: "far" })).clients).toHaveLength(1);
  expect((await lab.ok.get("/v0/labs/clients", { q: "arm" })).clients).toHaveLength(0);

  const edited = await lab.ok.patch("/v0/labs/lab", { regulator: "OR", assume_default_units: "TRUE" });
  expect(edited.lab).toMatchObject({ regulator: "or", assume_default_units: true, time_zone: "UTC" });
  expect((await lab.client.ok.get("/v0/clients/lab")).lab).not.toHaveProperty("assume_default_units");
  const { body } = await lab.patch("/v0/labs/lab", {
    time_zone: "Mars/Olympus",
    name: " ",
    accent_color: "red",
  });
  expect(Object.keys(body.error_details)).toEqual(["time_zone", "name", "accent_color"]);
});
