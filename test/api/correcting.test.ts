import { describe, expect, test } from "vitest";
import { clientWebhooks, FLOWER, idsOf, move, newPackage, ofSample } from "../support/front-desk.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { newPerson } from "../support/people.ts";
import { useService } from "../support/service.ts";
import { png, sending } from "../support/uploads.ts";

const service = useService({ outboundAllow: ["127.0.0.0/8"] });
const { heardBy, listen } = clientWebhooks(service);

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
