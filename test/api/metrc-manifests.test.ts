import { describe, expect, test } from "vitest";
import { saveSettings } from "../../src/lab/filing/metrc/settings.ts";
import { BATCH, filingLab } from "../support/filing.ts";
import { useService } from "../support/service.ts";
import { eventually, LOOPBACK } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });
const HOUR_MS = 3_600_000;
const storePoll = (labId: number, columns: object) =>
  service.services.database.transaction((db) => saveSettings(db, labId, columns));

describe("manifests", () => {
  const listed = async (lab: any) => {
    await lab.ok.post("/v0/labs/metrc/manifests/poll");
    return (await lab.ok.get("/v0/labs/metrc/manifests")).manifests;
  };

  test("a package that was logged by hand is warned of, whatever the case of its tag", async () => {
    const { lab, metrc } = await filingLab(service);
    const [{ PackageLabel }] = metrc.ship([{ batches: [BATCH] }]).packages;
    const twin = await lab.newSample({ regulator_sample_id: PackageLabel.toLowerCase() });
    const { id } = await eventually(async () => (await listed(lab))[0] ?? expect.fail());
    expect((await lab.ok.post(`/v0/labs/metrc/manifest/${id}/order`)).warnings).toContainEqual({
      code: "duplicate_regulator_id",
      message: expect.stringContaining(twin),
    });
  });

  test("a sender is found by a further license, and gets no package that is another's", async () => {
    const { lab, metrc, packageId } = await filingLab(service);
    const client = await lab.newClient({ name: "Holding", license_number: "FIRST-1" });
    const { license } = await lab.ok.post(`/v0/labs/client/${client.id}/licenses`, {
      license_number: "grow 0001",
    });
    await lab.ok.patch(`/v0/labs/testpackage/${packageId}`, { client_ids: lab.client.id });
    metrc.ship([{ batches: [BATCH] }]);
    const { id } = await eventually(async () => (await listed(lab))[0] ?? expect.fail());
    const { order, warnings } = await lab.ok.post(`/v0/labs/metrc/manifest/${id}/order`);
    expect(order).toMatchObject({
      client_id: client.id,
      license_id: license.id,
      samples: [{ test_packages: [] }],
    });
    expect(warnings.map(({ code }) => code)).toContain("unknown_batch");
  });

  test("one action makes the order, once, and a later change is flagged", async () => {
    const { lab, metrc, packageId } = await filingLab(service, { numericEnums: true }, null);
    const client = await lab.newClient({ license_number: " grow-0001" });
    const details = {
      ItemName: "Finch Buds",
      ItemStrainName: "Finch",
      SourceProductionBatchNumbers: "F-9",
      batches: [BATCH],
    };
    const others = Array.from({ length: 20 }, () => ({ batches: [BATCH] }));
    const items = [
      details,
      { ShipmentPackageState: "Rejected" },
      { ItemCategoryName: "Vape Cart", batches: ["Vapes"] },
      ...others,
    ];
    const transfer = metrc.ship(items, {
      LastModified: new Date(Date.now() - 3 * 24 * 3_600_000).toISOString(),
    });
    const tags = transfer.packages.map(({ PackageLabel }) => PackageLabel);
    await lab.ok.patch("/v0/labs/metrc", metrc.connection);
    const { id } = await eventually(
      async () => (await lab.ok.get("/v0/labs/metrc/manifests")).manifests[0] ?? expect.fail(),
    );

    const [made, again] = await Promise.all(
      [1, 2].map(() => lab.ok.post(`/v0/labs/metrc/manifest/${id}/order`)),
    );
    expect(again.order.id).toBe(made.order.id);
    expect([...made.warnings, ...again.warnings]).toMatchObject([{ code: "unknown_batch" }]);
    expect(made.order).toMatchObject({ client_id: client.id, samples: { length: 22 } });
    expect(made.order.samples.slice(0, 2)).toMatchObject([
      {
        name: "Finch Buds",
        regulator_sample_id: tags[0],
        strain_name: "Finch",
        batch_id: "F-9",
        sample_size: "12.5 g",
        type_id: 1,
        manifest_id: transfer.ManifestNumber,
        test_packages: [{ id: packageId }],
      },
      { regulator_sample_id: tags[2], type_id: 27, test_packages: [] },
    ]);

    metrc.changePackage(tags[0], {
      ShipmentPackageState: "Accepted",
      ReceivedQuantity: 12.5,
      ReceivedUnitOfMeasureName: "Grams",
    });
    expect(await listed(lab)).toMatchObject([
      { changed: false, order_id: made.order.id, packages: { 0: { state: "Accepted" } } },
    ]);
    metrc.changePackage(tags[0], { batches: ["Retest"] });
    metrc.voidManifest(transfer);
    const changes = [`The tests of ${tags[0]} changed from ${BATCH} to Retest.`];
    expect(await listed(lab)).toMatchObject([{ voided: true, changed: true, changes }]);
  });

  test("a voided one makes no order; a new sender becomes a client once its packages can be read", async () => {
    const { lab, metrc } = await filingLab(service, { hidesPackages: true });
    metrc.voidManifest(metrc.ship([{}]));
    metrc.ship([{ batches: ["compliance"] }]);
    const [hidden, voided] = await listed(lab);
    const order = ({ id }) => lab.post(`/v0/labs/metrc/manifest/${id}/order`);
    expect((await order(voided)).body.error_message).toContain("voided");
    expect((await order(hidden)).body.error_message).toContain("could not be read");
    metrc.settings.hidesPackages = false;
    const { body } = await order(hidden);
    expect(body.warnings).toMatchObject([{ code: "new_client" }]);
    const { client } = await lab.ok.get(`/v0/labs/client/${body.order.client_id}`);
    expect(client).toMatchObject({ name: "Made-up Growers", license_number: "GROW-0001" });
  });

  test("a package that answers 400 for good holds up no other manifest, and is asked for again", async () => {
    const { lab, metrc } = await filingLab(service);
    const tag = metrc.ship([{}, { isBroken: true }]).packages[1].PackageLabel;
    metrc.ship([{}]);
    expect(await listed(lab)).toMatchObject([
      { problem: null, packages: { length: 1 } },
      { problem: expect.stringMatching(`${tag} could not be read.*could not be loaded`) },
    ]);
    metrc.transfers[0].packages[1].isBroken = false;
    expect((await listed(lab))[1]).toMatchObject({ problem: null, packages: { length: 2 } });
  });

  test.each([3, 48])("a clock that was %i hours fast for one poll loses no manifest", async (hours) => {
    const { lab, metrc } = await filingLab(service);
    await listed(lab);
    await eventually(async () => expect(metrc.callsTo("incoming").length).toBeGreaterThan(8));
    metrc.ship([{}], { LastModified: new Date(Date.now() - 1000).toISOString() });
    const ahead = new Date(Date.now() + hours * HOUR_MS).toISOString();
    await storePoll(lab.id, { polled_until: ahead, poll_due_at: ahead });
    await eventually(async () =>
      expect((await lab.ok.get("/v0/labs/metrc/manifests")).manifests).toHaveLength(1),
    );
  });

  test("nor does one that is still hours fast", async () => {
    const { lab, metrc } = await filingLab(service);
    await listed(lab);
    metrc.ship([{}], { LastModified: new Date(Date.now() - 9 * HOUR_MS).toISOString() });
    expect(await listed(lab)).toHaveLength(1);
  });

  test("one whose order was canceled makes another", async () => {
    const { lab, metrc } = await filingLab(service);
    metrc.ship([{}]);
    const [{ id }] = await listed(lab);
    const order = async () => (await lab.ok.post(`/v0/labs/metrc/manifest/${id}/order`)).order.id;
    const first = await order();
    await lab.ok.post(`/v0/labs/order/${first}/status/cancel`);
    expect(await listed(lab)).toMatchObject([{ order_id: first, order_canceled: true }]);
    const second = await order();
    expect(second).not.toBe(first);
    expect(await order()).toBe(second);
    expect(await listed(lab)).toMatchObject([{ order_id: second, order_canceled: false }]);
  });

  test("one that a colleague has ordered for another client is refused", async () => {
    const { lab, metrc } = await filingLab(service);
    metrc.ship([{}]);
    const [{ id }] = await listed(lab);
    const orderFor = (client_id: number) => lab.post(`/v0/labs/metrc/manifest/${id}/order`, { client_id });
    const { order } = (await orderFor(lab.client.id)).body;
    const other = await lab.newClient({ name: "Finch Farm" });
    expect((await orderFor(other.id)).body.error_details).toEqual({
      client_id: [expect.stringContaining(`${order.id} already, for another client`)],
    });
    expect((await orderFor(lab.client.id)).body.order).toMatchObject({
      id: order.id,
      client_id: lab.client.id,
    });
  });

  test("a client without a license is known by its name, or by a person's earlier choice", async () => {
    const { lab, metrc } = await filingLab(service);
    const [namesake, alike] = [
      await lab.newClient({ name: "MADE UP growers", license_number: "Pending" }),
      await lab.newClient({ name: "Finch Farm" }),
    ];
    await lab.newClient({ name: "Wren", license_number: "GROW-0009" });
    async function order(ShipperFacilityName: string, ShipperFacilityLicenseNumber: string, form = {}) {
      metrc.ship([{ batches: [BATCH] }], { ShipperFacilityName, ShipperFacilityLicenseNumber });
      return (await lab.post(`/v0/labs/metrc/manifest/${(await listed(lab))[0].id}/order`, form)).body;
    }
    expect(await order("Made-up Growers", "GROW-0001")).toMatchObject({
      order: { client_id: namesake.id },
      warnings: [{ code: "client_without_license" }],
    });
    expect((await order("Finch Farm, LLC", "GROW-0002")).error_message).toContain(
      "may be the client Finch Farm",
    );
    await order("Finch Farm, LLC", "GROW-0002", { client_id: alike.id });
    expect((await order("Finch Farm, LLC", "GROW-0002")).order.client_id).toBe(alike.id);
    expect((await order("Wren", "GROW-0003")).warnings).toMatchObject([{ code: "new_client" }]);
  });
});
