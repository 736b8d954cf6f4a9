import { describe, expect, test } from "vitest";
import {
  backdating,
  FLOWER_TYPE,
  faultsOf,
  newRush,
  ofOrder,
  place,
  reason,
} from "../support/client-accounts.ts";
import { newPackage, ofSample } from "../support/front-desk.ts";
import type { TestLab } from "../support/lab.ts";
import { useService } from "../support/service.ts";

const service = useService();
const finish = backdating(service);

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
    const sample = { name: "Late", type_id: FLOWER_TYPE, test_package_ids: [slow], date_received: THURSDAY };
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
