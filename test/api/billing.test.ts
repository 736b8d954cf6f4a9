import { describe, expect, test } from "vitest";
import {
  backdating,
  billed,
  editClient,
  faultsOf,
  newRush,
  ofOrder,
  reason,
} from "../support/client-accounts.ts";
import { newPackage, ofSample } from "../support/front-desk.ts";
import { newPerson } from "../support/people.ts";
import { useService } from "../support/service.ts";

const service = useService();
const finish = backdating(service);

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
    const [metals, priority_id] = [
      await newPackage(lab, { name: "Metals", price: "10" }),
      await newRush(lab),
    ];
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
    const first = await lab.newSample({
      test_package_ids: [await newPackage(lab, { name: "Metals", price: "10" })],
    });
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
