import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { publishSample } from "../../src/lab/publishing/publish.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { createWriter } from "../../src/platform/writer/writer.ts";
import { WRITER_HOOKS } from "../../src/store.ts";
import { historyTable } from "../support/history.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { download, hasPoppler, pdfText } from "../support/pdf.ts";
import { newPerson } from "../support/people.ts";
import { useService } from "../support/service.ts";

const service = useService();

const [FLOWER, VAPE, DRINK] = [1, 27, 35];
const [VAPES, INGESTIBLES] = [3, 4];
const reason = "A made-up reason";

const ofSample = (id: string, action = "") => `/v0/labs/sample/${id}${action && `/${action}`}`;
const ofOrder = (id: string, action = "") => `/v0/labs/order/${id.split(".")[0]}${action && `/${action}`}`;
const faultsOf = async (reply: Promise<any>) => (await reply).body.error_details;
const newPackage = async (lab: TestLab, fields: object = {}): Promise<number> =>
  (await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7, ...fields })).test_package
    .id;
const newRush = async (lab: TestLab): Promise<number> =>
  (await lab.ok.post("/v0/labs/priorities", { name: "Rush", turnaround_days: 1, surcharge_percent: "50" }))
    .priority.id;
const editClient = (lab: TestLab, fields: any, id = lab.client.id) =>
  lab.ok.patch(`/v0/labs/client/${id}`, fields);
const billed = async (lab: TestLab, query: object): Promise<any[]> =>
  parse(await lab.ok.get("/v0/labs/billing.csv", { month: "2024-03", ...query }), {
    columns: true,
    bom: true,
  });
const place = (lab: TestLab, samples: object[], order: object = {}) =>
  lab.client.post("/v0/clients/order", {
    order: { samples: samples.map((sample) => ({ name: "Theirs", type_id: FLOWER, ...sample })), ...order },
  });

async function finish(lab: TestLab, id: string, day = "2024-03-10") {
  const { database, vault, links } = service.services;
  await lab.ok.post(ofSample(id, "test_results"), { test_results: { categories: lead(1), skip_coa: true } });
  await createWriter(database, vault, WRITER_HOOKS, () => new Date(day)).write(
    operatorOf(lab.id),
    async (change) => publishSample(change, links, id, {}),
  );
}

describe("prices", () => {
  test("are the client's when ordered, stay through later edits, and become the new client's when the order moves", async () => {
    const lab = await service.newLab();
    const metals = await newPackage(lab, { price: "99.99" });
    const potency = await newPackage(lab, { name: "Potency", test_type_ids: 1, price: "60" });
    await editClient(lab, { discount_percent: "12.5", prices: { [potency]: 40 } });
    const id = await lab.newSample({ test_package_ids: [metals] });
    await editClient(lab, { discount_percent: "90" });
    const priceWith = async (ids: number[]) =>
      (await lab.ok.post(ofSample(id, "correct"), { reason, test_package_ids: ids.join() })).sample.price;
    expect([(await lab.read(id)).price, await priceWith([metals, potency])]).toEqual(["87.49", "127.49"]);

    const { order } = await lab.ok.post(ofOrder(id, "correct"), {
      reason,
      client_id: (await lab.newClient()).id,
    });
    expect(order.samples[0].price).toBe("159.99");
  });

  test("are refused when malformed, and to someone who may not manage settings", async () => {
    const lab = await service.newLab();
    const id = await newPackage(lab);
    const path = `/v0/labs/client/${lab.client.id}`;
    const wrong = { discount_percent: "100.01", prices: { [id]: "1.234" } };
    expect(Object.keys(await faultsOf(lab.patch(path, wrong))).sort()).toEqual([
      "discount_percent",
      `prices.${id}`,
    ]);
    expect(await faultsOf(lab.patch(path, { prices: { [id + 999]: "1" } }))).toHaveProperty("prices");
    const analyst = await newPerson(service, lab, "analyst");
    expect((await analyst.patch(path, { discount_percent: "5" })).status).toBe(403);
    expect((await analyst.post("/v0/labs/clients", { name: "Friend", prices: { [id]: "0" } })).status).toBe(
      403,
    );
    await analyst.ok.patch(path, { terms_days: 15 });
  });

  test("reach a client only if the lab chooses, and then only its own", async () => {
    const lab = await service.newLab();
    const metals = await newPackage(lab, { price: "100" });
    await editClient(lab, { prices: { [metals]: "77.70" }, discount_percent: "33.3" });
    const id = await lab.newSample({ test_package_ids: [metals] });
    const paths = ["client", "testpackages", "samples", `sample/${id}`, `order/${id.split(".")[0]}`];
    const seen = () =>
      Promise.all(
        paths.map(async (path) => /77\.70|"33\.3"/.test((await lab.client.get(`/v0/clients/${path}`)).text)),
      );
    expect(await seen()).not.toContain(true);
    await lab.ok.patch("/v0/labs/lab", { show_prices: true });
    expect(await seen()).not.toContain(false);
    expect((await (await lab.newClient()).ok.get("/v0/clients/testpackages")).test_packages[0].price).toBe(
      "100.00",
    );
  });
});

describe("invoices", () => {
  test("are one for each client and month, under numbers that later work does not move", async () => {
    const lab = await service.newLab();
    const test_package_ids = [await newPackage(lab, { name: "Panel: metals", price: "33.33" })];
    await editClient(lab, { name: "Zinnia", billing_email: "pay@example.com", terms_days: 15, city: "Bend" });
    const terms = { status_id: 3, po_number: "PO-9", priority_id: await newRush(lab) };
    const { samples } = await lab.newOrder(
      [
        { test_package_ids },
        { test_package_ids, priority_id: null },
        { test_package_ids, purpose: "proficiency" },
      ],
      terms,
    );
    for (const { id } of samples) await finish(lab, id);
    const number = `INV-202403-${lab.client.id}`;
    const first = await billed(lab, { format: "quickbooks" });
    expect(first).toMatchObject([
      {
        "*InvoiceNo": number,
        "*Customer": "Zinnia",
        "*InvoiceDate": "03/31/2024",
        "*DueDate": "04/15/2024",
        Terms: "Net 15",
        "Item(Product/Service)": "Panel - metals",
        ItemDescription: `Panel: metals: ${samples[0].id} Flower, Rush, PO PO-9`,
        "*ItemAmount": "50.00",
      },
      { "*InvoiceNo": number, "*ItemAmount": "33.33" },
    ]);

    const other = await lab.newClient({ name: "=Aster" });
    await finish(lab, (await lab.newOrder([{}], { client_id: other.id, status_id: 3 })).samples[0].id);
    expect((await billed(lab, { format: "quickbooks" })).slice(1)).toEqual(first);
    expect(await billed(lab, { format: "xero", account_code: "4100" })).toMatchObject([
      {
        "*ContactName": "'=Aster",
        "*DueDate": "2024-04-30",
        "*UnitAmount": "0.00",
        "*Description": expect.stringContaining("no price set"),
      },
      {
        "*InvoiceNumber": number,
        EmailAddress: "pay@example.com",
        POCity: "Bend",
        Reference: "PO-9",
        "*AccountCode": "4100",
        "*UnitAmount": "50.00",
      },
      { "*InvoiceNumber": number, "*UnitAmount": "33.33" },
    ]);
    const { figures } = await lab.ok.get("/v0/labs/dashboard", { from: "2024-03-01", to: "2024-03-31" });
    expect(figures.revenue_by_client.rows).toMatchObject([
      { label: "Zinnia", total: 2, revenue: "83.33" },
      { label: "=Aster", total: 1, revenue: "0.00" },
    ]);
    expect(await faultsOf(lab.get("/v0/labs/billing.csv", { format: "quickbooks", part: 2 }))).toHaveProperty(
      "part",
    );
  });

  test("keep a withdrawn sample, drop a canceled one, and have one that was logged again once, at its old price", async () => {
    const lab = await service.newLab();
    const [metals, priority_id] = [await newPackage(lab, { price: "10" }), await newRush(lab)];
    const ids: string[] = [];
    for (const name of ["withdrawn", "canceled", "again"]) {
      const id = await lab.newSample({ name, test_package_ids: [metals], priority_id });
      await finish(lab, id);
      await lab.ok.post(ofSample(id, "withdraw"), { reason });
      ids.push(id);
    }
    await lab.ok.patch(`/v0/labs/testpackage/${metals}`, { price: "999" });
    await lab.ok.patch(`/v0/labs/priority/${priority_id}`, { surcharge_percent: "900", archived: true });
    await lab.ok.post(ofOrder(ids[1], "status/cancel"));
    const { sample } = await lab.ok.post(ofSample(ids[2], "log_again"), {
      reason,
      regulator_sample_id: "TAG-2",
    });
    await finish(lab, sample.id, "2024-04-10");

    expect(
      (await billed(lab, { format: "xero" })).map((row) => [row["*Description"], row["*UnitAmount"]]),
    ).toEqual([
      [`Metals: ${ids[0]} withdrawn, Rush`, "15.00"],
      [`Metals: ${sample.id} again, Rush`, "15.00"],
    ]);
    expect(await billed(lab, { format: "xero", month: "2024-04" })).toEqual([]);
    expect((await billed(lab, {})).map((row) => row.invoice_number !== "")).toEqual([
      true,
      false,
      false,
      true,
    ]);
  });

  test("have a sample once when its first record is restored beside the one logged in its place", async () => {
    const lab = await service.newLab();
    const first = await lab.newSample({ test_package_ids: [await newPackage(lab, { price: "10" })] });
    await finish(lab, first);
    await lab.ok.post(ofSample(first, "withdraw"), { reason });
    let last = first;
    for (const regulator_sample_id of ["TAG-2", "TAG-3"])
      last = (await lab.ok.post(ofSample(last, "log_again"), { reason, regulator_sample_id })).sample.id;
    await lab.ok.post(ofSample(first, "restore"), { reason });
    expect(await billed(lab, { format: "xero" })).toMatchObject([
      { "*Description": `Metals: ${first} Flower` },
    ]);
    const { figures } = await lab.ok.get("/v0/labs/dashboard", { from: "2024-03-01", to: "2024-03-31" });
    expect(figures.revenue_by_client.rows).toMatchObject([{ total: 1, revenue: "10.00" }]);
  });

  test("an order that was released unpaid waits for payment again under another client", async () => {
    const lab = await service.newLab();
    await editClient(lab, { hold_until_paid: true });
    const id = await lab.newSample();
    await lab.ok.post(ofOrder(id, "release"));
    const other = await lab.newClient({ hold_until_paid: true });
    await lab.ok.post(ofOrder(id, "correct"), { reason, client_id: other.id });
    await finish(lab, id);
    expect((await lab.read(id)).release).toMatchObject({ reasons: [{ code: "payment" }] });
  });

  test("orders are marked paid together, all or none, and that releases what waited", async () => {
    const lab = await service.newLab();
    await editClient(lab, { hold_until_paid: true });
    const ids = [await lab.newSample(), await lab.newSample()];
    for (const id of ids) await finish(lab, id);
    const orders = ids.map((id) => id.split(".")[0]);
    const held = async () =>
      (await lab.client.ok.get("/v0/clients/samples")).samples.map((each) => each.awaiting_release);
    expect((await lab.post("/v0/labs/orders/paid", { order_ids: `${orders},2601NONE0001` })).status).toBe(
      404,
    );
    expect(await held()).toEqual([true, true]);
    expect((await lab.ok.post("/v0/labs/orders/paid", { order_ids: orders.join() })).order_ids).toEqual(
      orders,
    );
    expect(await held()).toEqual([false, false]);
    expect((await lab.ok.post("/v0/labs/orders/paid", { order_ids: orders.join() })).order_ids).toEqual([]);
  });
});

describe("due dates", () => {
  const THURSDAY = "2026-12-24";
  const dueOf = async (lab: TestLab, id: string) => (await lab.read(id)).tests.map((each) => each.due_date);

  test("a priority shortens them and adds its surcharge, also for tests and samples that come later", async () => {
    const lab = await service.newLab();
    const slow = await newPackage(lab, { turnaround_days: 5, price: "100" });
    const quick = await newPackage(lab, {
      name: "Potency",
      test_type_ids: 1,
      turnaround_days: 0,
      price: "10",
    });
    const open = await newPackage(lab, { name: "Terpenes", test_type_ids: 2 });
    const priority_id = await newRush(lab);
    const sample = { name: "Late", type_id: FLOWER, test_package_ids: [slow], date_received: THURSDAY };
    const { id: orderId, samples } = await lab.newOrder([sample, sample], { status_id: 3 });
    const [{ id }, done] = samples;
    await finish(lab, done.id);

    await lab.ok.patch(ofOrder(orderId), { priority_id });
    await lab.ok.post(ofSample(id, "correct"), { reason, test_package_ids: `${slow},${quick},${open}` });
    expect(await dueOf(lab, id)).toEqual([THURSDAY, "2026-12-25", "2026-12-25"]);
    const { order } = await lab.ok.post(ofOrder(orderId, "samples"), { samples: [sample] });
    expect(order.samples.map((each) => each.price)).toEqual(["165.00", "100.00", "150.00"]);
    expect((await lab.ok.get("/v0/labs/tests", { backlog: true, test_type_id: 2 })).tests).toMatchObject([
      { sample_id: id, priority_name: "Rush", due_date: "2026-12-25" },
    ]);

    expect((await lab.ok.patch(ofSample(id), { priority_id: "" })).sample.price).toBe("110.00");
    expect(await dueOf(lab, id)).toEqual([THURSDAY, null, "2026-12-31"]);
  });

  test("an archived priority, or another lab's, cannot be chosen", async () => {
    const lab = await service.newLab();
    const archived = await newRush(lab);
    await lab.ok.patch(`/v0/labs/priority/${archived}`, { archived: true });
    expect((await lab.client.ok.get("/v0/clients/priorities")).priorities).toEqual([]);
    const id = await lab.newSample();
    for (const priority_id of [archived, await newRush(await service.newLab())]) {
      for (const reply of [
        place(lab, [{}], { priority_id }),
        lab.patch(ofOrder(id), { priority_id }),
        lab.patch(ofSample(id), { priority_id }),
      ])
        expect(await faultsOf(reply)).toHaveProperty("priority_id");
      expect(await faultsOf(place(lab, [{ priority_id }]))).toHaveProperty(["samples.0.priority_id"]);
    }
  });

  test("holidays move those of open, restored and new work, and leave finished work alone", async () => {
    const lab = await service.newLab();
    const fields = {
      test_package_ids: [await newPackage(lab, { turnaround_days: 5 })],
      date_received: THURSDAY,
    };
    const [open, done, rejected] = [
      await lab.newSample(fields),
      await lab.newSample(fields),
      await lab.newSample(fields),
    ];
    await finish(lab, done);
    await lab.ok.post(ofSample(rejected, "reject"), { reason });
    // Without the first, the second would come after the due date.
    await lab.ok.patch("/v0/labs/lab", { holidays: "2027-01-01, 2026-12-25" });
    await lab.ok.post(ofSample(rejected, "restore"), { reason });
    await lab.ok.patch(ofSample(done), { notes: "Edited" });
    const ids = [open, done, rejected, await lab.newSample(fields)];
    const expected = ["2027-01-04", "2026-12-31", "2027-01-04", "2027-01-04"];
    expect((await Promise.all(ids.map((id) => dueOf(lab, id)))).flat()).toEqual(expected);
    expect((await lab.ok.get("/v0/labs/tests")).tests.map((each) => each.due_date).reverse()).toEqual(
      expected,
    );

    const seen = async () => {
      const { body, headers } = await lab.client.get(`/v0/clients/sample/${open}`);
      return { day: body.sample.expected_date, etag: headers.get("etag") };
    };
    const { etag } = await seen();
    await lab.ok.patch("/v0/labs/lab", { holidays: "" });
    expect(await dueOf(lab, open)).toEqual(["2026-12-31"]);
    expect(await seen()).toEqual({ day: "2026-12-31", etag: expect.not.stringContaining(etag) });
    expect(await faultsOf(lab.patch("/v0/labs/lab", { holidays: "12/25/2026" }))).toHaveProperty("holidays");
  });

  test("a client's own are wishes until the lab takes them", async () => {
    const lab = await service.newLab();
    const wishes = {
      due_date: "2020-01-02",
      date_received: "2020-01-01",
      test_package_ids: [await newPackage(lab)],
    };
    const [{ id, ...shown }] = (await place(lab, [wishes])).body.order.samples;
    expect(shown).toMatchObject({
      due_date: null,
      date_received: null,
      expected_date: null,
      requested_due_date: "2020-01-02",
      stated_date_received: "2020-01-01",
    });
    const overdue = async () => [
      (await lab.ok.get("/v0/labs/queues")).queues.overdue,
      (await lab.ok.get("/v0/labs/backlog")).backlog[0].overdue,
    ];
    await lab.client.ok.patch(`/v0/clients/sample/${id}`, { due_date: "2020-01-03" });
    expect(await overdue()).toEqual([0, 0]);

    const { sample } = await lab.ok.patch(ofSample(id), { due_date: "2020-01-03" });
    expect(sample).toMatchObject({ due_date: "2020-01-03", requested_due_date: null });
    expect(await overdue()).toEqual([1, 1]);
    expect(
      await faultsOf(lab.client.patch(`/v0/clients/sample/${id}`, { due_date: "2020-01-02" })),
    ).toHaveProperty("due_date");
  });
});

describe("licenses", () => {
  async function withTwo() {
    const lab = await service.newLab();
    await editClient(lab, {
      license_number: "FIRST-1",
      address_line_1: "1 Main St",
      address_line_2: "Suite 5",
    });
    const premises = { license_number: "SECOND-2", address_line_1: "2 Barn Rd" };
    const { license } = await lab.ok.post(`/v0/labs/client/${lab.client.id}/licenses`, premises);
    return { lab, license_id: license.id };
  }

  test.skipIf(!hasPoppler)(
    "a certificate prints the order's, and is outdated, not changed, when it names another",
    async () => {
      const { lab, license_id } = await withTwo();
      const [{ id }] = (await lab.newOrder([{}], { status_id: 3, license_id })).samples;
      await lab.submit(id, lead(1), { publish_data: true });
      await lab.ok.patch(`/v0/labs/license/${license_id}`, { address_line_1: "3 New Rd" });
      const { order } = await lab.ok.patch(ofOrder(id), { license_id: "" });
      expect(order.samples[0]).toMatchObject({ needs_reissue: true, reissue_causes: [{ code: "outdated" }] });

      const text = pdfText(await download(order.samples[0].coa.url));
      expect(text).toMatch(/2 Barn Rd.*SECOND-2/);
      expect(text).not.toMatch(/FIRST-1|Suite 5|New Rd/);
      expect((await lab.ok.patch(ofOrder(id), { license_id })).order.samples[0].needs_reissue).toBe(false);
      expect((await billed(lab, { month: order.date_created.slice(0, 7) }))[0].client_license_number).toBe(
        "SECOND-2",
      );
    },
  );

  test("find a former system's samples their client, which is billed for none", async () => {
    const { lab, license_id } = await withTwo();
    const client = "Made-up Farm";
    const bytes = historyTable(
      { client, license: "second 2", id: "OLD-1" },
      { client, license: "", id: "OLD-2" },
    );
    await lab.ok.post(
      "/v0/labs/history/import",
      { submit: true },
      { files: { file: { filename: "old.csv", bytes } } },
    );
    const { orders } = await lab.client.ok.get("/v0/clients/orders");
    expect(orders.map((order) => order.license_id).sort()).toEqual([license_id, null]);
    expect(await billed(lab, { month: "2025-03", format: "xero" })).toEqual([]);
    const refusal = await lab.patch(ofOrder(orders[0].id), { priority_id: await newRush(lab) });
    expect(refusal.body.error_code).toBe("invalid_sample_status");
  });

  test("belong to one client, and never go with an order to another", async () => {
    const { lab, license_id } = await withTwo();
    const other = await lab.newClient({ name: "Other" });
    const order = { samples: [{ name: "Theirs", type_id: FLOWER }], license_id };
    expect(await faultsOf(other.post("/v0/clients/order", { order }))).toHaveProperty("license_id");
    expect((await other.ok.get("/v0/clients/licenses")).licenses).toEqual([]);
    for (const license_number of ["first 1", "second2"])
      expect(
        await faultsOf(lab.post(`/v0/labs/client/${other.id}/licenses`, { license_number })),
      ).toHaveProperty("license_number");
    expect((await lab.ok.get("/v0/labs/clients", { q: "second" })).clients).toMatchObject([
      { id: lab.client.id },
    ]);

    expect((await editClient(lab, { license_number: "second 2" }, other.id)).warnings).toMatchObject([
      { code: "duplicate_client", error_field: "license_number" },
    ]);

    const { id } = (await lab.client.ok.post("/v0/clients/order", { order })).order;
    expect(
      (await lab.ok.post(ofOrder(id, "correct"), { reason, client_id: other.id })).order.license_id,
    ).toBeNull();
    expect(await faultsOf(lab.patch(ofOrder(id), { license_id }))).toHaveProperty("license_id");
    await lab.ok.patch(`/v0/labs/license/${license_id}`, { archived: true });
    expect(await faultsOf(place(lab, [{}], { license_id }))).toHaveProperty("license_id");
  });
});

describe("packages", () => {
  test("for drinks reach no vape, by an order, a correction or a change of type", async () => {
    const lab = await service.newLab();
    const drinks = await newPackage(lab, { name: "Drinks", category_ids: INGESTIBLES });
    const vapes = await newPackage(lab, { name: "Vapes", category_ids: VAPES });
    expect(await faultsOf(place(lab, [{ type_id: VAPE, test_package_ids: [drinks] }]))).toEqual({
      "samples.0.test_package_ids": [expect.stringContaining("“Drinks” is not for Vapes & Inhalers")],
    });
    const [{ id }] = (await place(lab, [{ type_id: DRINK, test_package_ids: [drinks] }])).body.order.samples;
    expect(
      await faultsOf(lab.post(ofSample(id, "correct"), { reason, test_package_ids: vapes })),
    ).toHaveProperty("test_package_ids");
    expect(await faultsOf(lab.patch(ofSample(id), { type_id: VAPE }))).toHaveProperty("type_id");
    const own = `/v0/clients/sample/${id}`;
    expect(await faultsOf(lab.client.patch(own, { type_id: VAPE, test_package_ids: drinks }))).toHaveProperty(
      "type_id",
    );
    await lab.client.ok.patch(own, { type_id: VAPE, test_package_ids: vapes });
  });

  test("for one client are, to another, as if they did not exist", async () => {
    const lab = await service.newLab();
    const other = await lab.newClient();
    const secret = await newPackage(lab, { name: "Secret", client_ids: other.id });
    expect((await lab.client.ok.get("/v0/clients/testpackages")).test_packages).toEqual([]);
    const { test_packages } = await other.ok.get("/v0/clients/testpackages");
    expect(test_packages.map((each) => [each.id, each.client_ids])).toEqual([[secret, undefined]]);
    const refusal = await faultsOf(place(lab, [{ test_package_ids: [secret] }]));
    expect(Object.keys(refusal)).toEqual(["samples.0.test_package_ids"]);
    expect(await faultsOf(place(lab, [{ test_package_ids: [secret + 999] }]))).toEqual(refusal);

    const { id } = await lab.newOrder([{ test_package_ids: [secret] }], { client_id: other.id });
    expect(
      await faultsOf(lab.post(ofOrder(id, "correct"), { reason, client_id: lab.client.id })),
    ).toHaveProperty("client_id");
    const foreign = { client_ids: (await service.newLab()).client.id };
    expect(await faultsOf(lab.patch(`/v0/labs/testpackage/${secret}`, foreign))).toHaveProperty("client_ids");
  });

  test("a hidden type cannot be ordered by a client", async () => {
    const lab = await service.newLab({ hidden_type_ids: `${VAPE},${DRINK}` });
    expect((await lab.client.ok.get("/v0/clients/lab")).lab.hidden_type_ids).toEqual([VAPE, DRINK]);
    expect(await faultsOf(place(lab, [{ type_id: VAPE }]))).toHaveProperty(["samples.0.type_id"]);
    const [{ id }] = (await place(lab, [{}])).body.order.samples;
    expect(await faultsOf(lab.client.patch(`/v0/clients/sample/${id}`, { type_id: VAPE }))).toHaveProperty(
      "type_id",
    );
    await lab.ok.patch(ofSample(id), { type_id: VAPE });
  });
});

describe("a client", () => {
  test("takes a sample off a Placed order, but not the last, nor once the lab has begun", async () => {
    const lab = await service.newLab();
    const remove = ({ id }) => lab.client.post(`/v0/clients/sample/${id}/remove`);
    const [mistake, last] = (await place(lab, [{}, {}])).body.order.samples;
    await lab.submit(mistake.id, lead(1));
    expect((await remove(mistake)).body.sample.rejection.reason).toBe("The client took it off the order.");
    expect((await lab.read(mistake.id)).queue).toBeNull();
    expect((await remove(last)).body.error_message).toContain("Cancel the order");

    const [received, waiting] = (await place(lab, [{}, {}])).body.order.samples;
    await lab.ok.post(ofSample(received.id, "receive"));
    expect((await remove(waiting)).body.error_code).toBe("invalid_order_status");
  });

  test("that is archived gets no more samples or tests, and can still cancel", async () => {
    const lab = await service.newLab();
    const {
      id,
      samples: [sample],
    } = await lab.newOrder();
    await editClient(lab, { archived: true });
    const samples = [{ name: "More", type_id: FLOWER }];
    for (const reply of [
      lab.client.post(`/v0/clients/order/${id}/samples`, { samples }),
      lab.post(ofOrder(id, "samples"), { samples }),
    ])
      expect(await faultsOf(reply)).toHaveProperty("client_id");
    const more = { test_package_ids: await newPackage(lab) };
    expect(await faultsOf(lab.client.patch(`/v0/clients/sample/${sample.id}`, more))).toHaveProperty(
      "test_package_ids",
    );
    await lab.client.ok.post(`/v0/clients/order/${id}/status/cancel`);
  });
});
