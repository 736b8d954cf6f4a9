import { describe, expect, test } from "vitest";
import {
  billed,
  DRINK_TYPE,
  editClient,
  FLOWER_TYPE,
  faultsOf,
  newRush,
  ofOrder,
  place,
  reason,
  VAPE_TYPE,
} from "../support/client-accounts.ts";
import { newPackage, ofSample } from "../support/front-desk.ts";
import { historyTable } from "../support/history.ts";
import { lead } from "../support/lab.ts";
import { download, hasPoppler, pdfText } from "../support/pdf.ts";
import { useService } from "../support/service.ts";

const service = useService();

const [VAPES, INGESTIBLES] = [3, 4];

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
    const order = { samples: [{ name: "Theirs", type_id: FLOWER_TYPE }], license_id };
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
    expect(await faultsOf(place(lab, [{ type_id: VAPE_TYPE, test_package_ids: [drinks] }]))).toEqual({
      "samples.0.test_package_ids": [expect.stringContaining("“Drinks” is not for Vapes & Inhalers")],
    });
    const [{ id }] = (await place(lab, [{ type_id: DRINK_TYPE, test_package_ids: [drinks] }])).body.order
      .samples;
    expect(
      await faultsOf(lab.post(ofSample(id, "correct"), { reason, test_package_ids: vapes })),
    ).toHaveProperty("test_package_ids");
    expect(await faultsOf(lab.patch(ofSample(id), { type_id: VAPE_TYPE }))).toHaveProperty("type_id");
    const own = `/v0/clients/sample/${id}`;
    expect(
      await faultsOf(lab.client.patch(own, { type_id: VAPE_TYPE, test_package_ids: drinks })),
    ).toHaveProperty("type_id");
    await lab.client.ok.patch(own, { type_id: VAPE_TYPE, test_package_ids: vapes });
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
    const lab = await service.newLab({ hidden_type_ids: `${VAPE_TYPE},${DRINK_TYPE}` });
    expect((await lab.client.ok.get("/v0/clients/lab")).lab.hidden_type_ids).toEqual([VAPE_TYPE, DRINK_TYPE]);
    expect(await faultsOf(place(lab, [{ type_id: VAPE_TYPE }]))).toHaveProperty(["samples.0.type_id"]);
    const [{ id }] = (await place(lab, [{}])).body.order.samples;
    expect(
      await faultsOf(lab.client.patch(`/v0/clients/sample/${id}`, { type_id: VAPE_TYPE })),
    ).toHaveProperty("type_id");
    await lab.ok.patch(ofSample(id), { type_id: VAPE_TYPE });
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
    const samples = [{ name: "More", type_id: FLOWER_TYPE }];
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
