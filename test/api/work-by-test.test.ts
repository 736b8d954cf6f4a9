import { describe, expect, test } from "vitest";
import { move, newPackage, ofSample, queue } from "../support/front-desk.ts";
import { lead } from "../support/lab.ts";
import { newSigner, PASSWORD } from "../support/people.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";

const service = useService({ outboundAllow: ["127.0.0.0/8"] });

describe("work by test", () => {
  const potency = {
    cannabinoids: {
      info_fields: { input_units: "%", report_units: "%" },
      compounds: [{ name: "thca", value: "20" }],
    },
  };

  test("each test has its own state and due date", async () => {
    const lab = await service.newLab();
    const panel = await newPackage(lab, { test_type_ids: "1,7", turnaround_days: 5 });
    const rush = await newPackage(lab, { test_type_ids: "1", turnaround_days: 1 });
    const friday = "2026-03-06";
    const id = await lab.newSample({ test_package_ids: [panel, rush], date_received: friday });
    async function states() {
      const { tests } = await lab.read(id);
      expect((await lab.ok.get("/v0/labs/tests")).tests.toReversed()).toMatchObject(tests);
      return tests.map(({ state }) => state).join(" ");
    }

    await lab.ok.patch(`/v0/labs/testpackage/${rush}`, { turnaround_days: 30 });
    expect((await lab.read(id)).tests).toEqual([
      { test_type_id: 1, state: "waiting", due_date: "2026-03-09" },
      { test_type_id: 7, state: "waiting", due_date: "2026-03-13" },
    ]);
    expect(await queue(lab, "overdue")).toEqual([id]);
    await lab.ok.patch(ofSample(id), { due_date: "2099-01-01" });
    expect((await lab.read(id)).tests.map((each) => each.due_date)).toEqual(["2099-01-01", "2099-01-01"]);

    await lab.submit(id, potency);
    expect(await states()).toBe("results waiting");
    await lab.ok.post(ofSample(id, "publish"));
    expect(await states()).toBe("published waiting");
    await lab.ok.patch(ofSample(id, "test_results"), { test_results: { categories: lead(1) } });
    expect(await states()).toBe("published results");
    await lab.ok.post(ofSample(id, "publish"));
    expect(await states()).toBe("published published");
    await lab.ok.post(ofSample(id, "withdraw"), { reason: "Wrong jar" });
    expect(await states()).toBe("waiting waiting");
    const { tests } = (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample;
    expect(tests).toMatchObject([{ state: "pending" }, { state: "pending" }]);
  });

  test("a batch and an approval move a test on, and a rejected sample takes neither", async () => {
    const lab = await service.newLab();
    const id = await lab.newSample({ test_package_ids: [await newPackage(lab, { test_type_ids: 7 })] });
    const signer = await newSigner(service, lab);
    const approve = () => signer.post(ofSample(id, "approve"), { password: PASSWORD });
    const state = async () => (await lab.ok.get("/v0/labs/tests")).tests[0].state;
    const method = await newMethod(lab);

    await newBatch(lab, method, [id]);
    expect(await state()).toBe("in_batch");
    await lab.submit(id, lead(1));
    await approve();
    expect(await state()).toBe("approved");
    await lab.submit(id, lead(2));
    expect(await state()).toBe("results");

    await lab.ok.post(ofSample(id, "reject"), { reason: "Mixed up" });
    const batched = await lab.post("/v0/labs/batches", { method_id: method, sample_ids: id });
    for (const { body } of [await approve(), batched]) expect(body.error_code).toBe("invalid_sample_status");
  });

  test("the backlog comes by due date, and both orders page without gaps", async () => {
    const lab = await service.newLab();
    const test_package_ids = [await newPackage(lab, { test_type_ids: "1,7" })];
    const dues = [null, "2099-02-01", "2020-01-01", "2099-02-01"];
    const order = await lab.newOrder(dues.map((due_date) => ({ due_date, test_package_ids })));
    await lab.submit(order.samples[3].id, lead(1), { publish_data: true });
    async function listed(filters: object) {
      const found: string[] = [];
      let cursor: string | undefined;
      do {
        const page = await lab.ok.get("/v0/labs/tests", { ...filters, limit: 3, ...(cursor && { cursor }) });
        found.push(...page.tests.map((each) => `${each.sample_id.at(-1)}:${each.test_type_id}`));
        cursor = page.next_cursor;
      } while (cursor);
      return found.join(" ");
    }

    expect(await listed({})).toBe("4:7 4:1 3:7 3:1 2:7 2:1 1:7 1:1");
    expect(await listed({ backlog: true })).toBe("3:1 3:7 2:1 2:7 4:1 1:1 1:7");
    expect(await listed({ test_type_id: 7, state: "waiting" })).toBe("3:7 2:7 1:7");
    expect((await lab.ok.get("/v0/labs/backlog")).backlog).toEqual([
      { test_type_id: 1, count: 4, overdue: 1 },
      { test_type_id: 7, count: 3, overdue: 1 },
    ]);
    await lab.ok.post(`/v0/labs/sample/${order.id}.0004/withdraw`, { reason: "To cancel" });
    await move(lab, order.id, "cancel");
    expect(await listed({})).toBe("");
  });
});
