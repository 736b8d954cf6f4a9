import { describe, expect, test } from "vitest";
import { metals, newBatch, newMethod } from "../support/quality.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();

const potency = (thca: string | object, more = {}) => ({
  cannabinoids: assay("%", { thca, d9_thc: { value: "1", limit: "5" }, ...more }),
});

async function lot() {
  const lab = await service.newLab();
  const primary = await lab.newSample();
  const order = await lab.newOrder([{ replicate_of: primary }, {}], { status_id: 3 });
  const [replicate, sibling] = order.samples.map(({ id }) => id);
  const statusOf = async (id: string) => (await lab.read(id)).draft_status;
  return {
    ...{ lab, primary, replicate, sibling, statusOf },
    order: `/v0/labs/order/${order.id}/status`,
    act: (id: string, action: string, form = {}) =>
      lab.ok.post(`/v0/labs/sample/${id}/${action}`, { reason: "A cracked jar", ...form }),
    holding: async (id: string) =>
      (await lab.ok.get(`/v0/labs/sample/${id}/checks`)).holding.map(({ code }) => code),
  };
}

describe("field replicates", () => {
  test("that are both below their LOQs agree, however those differ", async () => {
    const { lab, primary, replicate, statusOf } = await lot();
    await lab.submit(primary, potency("20", { cbd: { finding: "not_detected", loq: "0.050" } }));
    await lab.submit(replicate, potency("20", { cbd: { value: "0.01", loq: "0.056" } }));
    expect([await statusOf(primary), await statusOf(replicate)]).toEqual([1, 1]);
  });

  test.each([
    ["40", 2],
    ["20.5", 3],
  ])("with one above a range that ends at %s give the status %i", async (max, status) => {
    const { lab, primary, replicate, statusOf } = await lot();
    await lab.submit(primary, potency("20"));
    await lab.submit(replicate, potency({ finding: "above_uloq", max }));
    expect(await statusOf(primary)).toBe(status);
  });

  test.each([
    ["replicate_max_rsd", 3, (level: string) => potency(level)],
    [
      "replicate_solvents_max_rpd",
      2,
      (value: string) => ({ solvents: assay("ppm", { acetone: { value, limit: "35" } }) }),
    ],
  ])("are held to the lab's own %s", async (setting, count, results) => {
    async function statusUnder(settings: Record<string, string>) {
      const lab = await service.newLab(settings);
      const primary = await lab.newSample();
      await lab.submit(primary, results("30"));
      for (let more = 1; more < count; more++)
        await lab.submit(await lab.newSample({ replicate_of: primary }), results("20"));
      return (await lab.read(primary)).draft_status;
    }
    expect([await statusUnder({}), await statusUnder({ [setting]: "45" })]).toEqual([2, 1]);
  });

  test("number at most 20, also when one order brings them all", async () => {
    const { lab, primary } = await lot();
    const samples = Array(20).fill({ name: "Flower", type_id: 1, replicate_of: primary });
    const { body } = await lab.post("/v0/labs/order", { order: { client_id: lab.client.id, samples } });
    expect(body.error_details).toEqual({
      "samples.19.replicate_of": ["A sample has at most 20 replicates."],
    });
    await lab.newOrder(samples.slice(1));
  });

  test("follow an order that is canceled and restored", async () => {
    const { lab, primary, replicate, sibling, statusOf, holding, order } = await lot();
    await lab.submit(primary, potency("20"));
    await lab.submit(replicate, potency("30"));
    await lab.submit(sibling, potency("20"), { publish_data: true });
    await lab.ok.post(`/v0/labs/sample/${sibling}/withdraw`, { reason: "To cancel" });
    expect(await statusOf(primary)).toBe(2);
    await lab.ok.post(`${order}/cancel`);
    expect([await statusOf(primary), await holding(primary)]).toEqual([1, ["verdict_lifted"]]);
    await lab.ok.post(`${order}/uncancel`);
    expect(await statusOf(primary)).toBe(2);
  });

  test.each(["primary", "replicate"])("still disagree once the %s is logged again", async (which) => {
    const { lab, statusOf, ...ids } = await lot();
    const figures = { primary: potency("20"), replicate: potency("30") };
    for (const [name, categories] of Object.entries(figures)) await lab.submit(ids[name], categories);
    const form = { reason: "Wrong tag", regulator_sample_id: "T2" };
    const { sample } = await lab.ok.post(`/v0/labs/sample/${ids[which]}/log_again`, form);
    expect((await lab.submit(sample.id, figures[which])).status).toBe(2);
    expect(await statusOf(which === "primary" ? ids.replicate : ids.primary)).toBe(2);
  });

  test("are not shed by logging the old record again a second time", async () => {
    const { lab, primary } = await lot();
    const logAgain = (regulator_sample_id: string) =>
      lab.post(`/v0/labs/sample/${primary}/log_again`, { reason: "Wrong tag", regulator_sample_id });
    const { sample } = (await logAgain("T2")).body;
    expect((await logAgain("T3")).body).toMatchObject({
      error_code: "invalid_sample_status",
      error_message: expect.stringContaining(sample.id),
    });
  });

  test("bring their batch's instrument to the primary's certificate", async () => {
    const { lab, primary, replicate } = await lot();
    const { instrument } = await lab.ok.post("/v0/labs/instruments", { name: "HPLC" });
    const method = await newMethod(lab, { test_type_id: 1, rules: [] });
    await newBatch(lab, method, [replicate], { instrument_id: instrument.id });
    await lab.submit(replicate, potency("20"));
    await lab.submit(primary, potency("20"), { publish_data: true });
    const { affected } = await lab.ok.get(`/v0/labs/instrument/${instrument.id}/affected`);
    expect(affected).toMatchObject([{ sample_id: primary }]);
  });
});

describe("a Pass without a replicate that disagreed", () => {
  async function disagreeing() {
    const scene = await lot();
    await scene.lab.submit(scene.primary, potency("20"));
    await scene.lab.submit(scene.replicate, potency("30"));
    return scene;
  }

  test("is held for a reason, which the client does not see", async () => {
    const { lab, primary, replicate, act } = await disagreeing();
    await act(replicate, "reject");
    const { status, body } = await lab.post(`/v0/labs/sample/${primary}/publish`);
    expect([status, body.checks]).toMatchObject([
      409,
      [{ code: "verdict_lifted", message: expect.stringContaining(replicate) }],
    ]);
    await act(primary, "publish", { override_reason: "The replicate was of another lot" });
    const { sample } = await lab.client.ok.get(`/v0/clients/sample/${primary}`);
    expect(sample).toMatchObject({ status: 1, departures: [] });
    expect((await lab.ok.get(`/v0/labs/sample/${primary}/checks`)).checks).toEqual([]);
  });

  test("is held where the replicate was withdrawn first, and a published Fail is reissued", async () => {
    const { primary, replicate, act, holding } = await disagreeing();
    for (const id of [primary, replicate]) await act(id, "publish");
    for (const action of ["withdraw", "reject"]) await act(replicate, action);
    expect(await holding(primary)).toEqual(["verdict_lifted"]);
  });

  test("is held where the replicate was rejected before the sample had results", async () => {
    const { lab, primary, replicate, act, holding } = await lot();
    await lab.submit(replicate, potency("30"));
    await act(replicate, "reject");
    await lab.submit(primary, potency("20"));
    expect(await holding(primary)).toEqual(["verdict_lifted"]);
  });

  test("is held where the replicate was linked after the results came, and unlinked", async () => {
    const { lab, holding } = await lot();
    const primary = await lab.newSample();
    await lab.submit(primary, potency("20"));
    const replicate = await lab.newSample({ replicate_of: primary });
    await lab.submit(replicate, potency("30"));
    await lab.ok.patch(`/v0/labs/sample/${replicate}`, { replicate_of: "" });
    expect(await holding(primary)).toEqual(["verdict_lifted"]);
  });

  test.each(["logged again", "unlinked"])("is held once for a replicate that is %s", async (fate) => {
    const { lab, primary, replicate, act, holding } = await disagreeing();
    if (fate === "unlinked") await lab.ok.patch(`/v0/labs/sample/${replicate}`, { replicate_of: "" });
    else {
      const { sample } = await act(replicate, "log_again", { regulator_sample_id: "T2" });
      await lab.submit(sample.id, potency("20"));
    }
    expect(await holding(primary)).toEqual(["verdict_lifted"]);
  });

  test("stays held beside a new replicate that agrees, and when the sample is logged again", async () => {
    const { lab, primary, replicate, act, holding } = await disagreeing();
    await act(replicate, "reject");
    await lab.submit(await lab.newSample({ replicate_of: primary }), potency("20"));
    expect(await holding(primary)).toEqual(["verdict_lifted"]);
    const { sample } = await act(primary, "log_again", { regulator_sample_id: "T2" });
    await lab.submit(sample.id, potency("20"));
    expect(await holding(sample.id)).toEqual(["verdict_lifted"]);
  });

  test("is not held once a rerun of either sample agrees", async () => {
    const { lab, primary, replicate, act, holding } = await disagreeing();
    await act(replicate, "reject");
    await lab.submit(primary, potency("29"));
    expect(await holding(primary)).toEqual([]);

    await lab.submit(primary, potency("20"));
    await act(replicate, "restore");
    await lab.submit(replicate, potency("21"));
    expect(await holding(primary)).toEqual([]);
    await act(replicate, "reject");
    expect(await holding(primary)).toEqual([]);
  });
});

test("a Pass is held where linking a third sample's results made the lot agree", async () => {
  const { lab, primary, replicate, sibling, statusOf, holding } = await lot();
  await lab.submit(primary, potency("20"));
  await lab.submit(replicate, potency("23"));
  await lab.submit(sibling, potency("21.5"));
  await lab.ok.patch(`/v0/labs/sample/${sibling}`, { replicate_of: primary });
  expect([await statusOf(primary), await holding(primary)]).toEqual([1, ["verdict_lifted"]]);
});

describe("a published Pass that a replicate's draft disagrees with", () => {
  async function outdated() {
    const { lab, act, holding } = await lot();
    const primary = await lab.newSample();
    await lab.submit(primary, potency("20"), { publish_data: true });
    const replicate = await lab.newSample({ replicate_of: primary });
    await lab.submit(replicate, potency("30"));
    const causes = async () => (await lab.read(primary)).reissue_causes;
    return { lab, act, holding, primary, replicate, causes };
  }

  test.each<[string, (scene: Awaited<ReturnType<typeof outdated>>) => Promise<unknown>]>([
    ["rejected", ({ act, replicate }) => act(replicate, "reject")],
    ["unlinked", ({ lab, replicate }) => lab.ok.patch(`/v0/labs/sample/${replicate}`, { replicate_of: "" })],
    [
      "canceled",
      ({ lab, replicate }) => lab.ok.post(`/v0/labs/order/${replicate.split(".")[0]}/status/cancel`),
    ],
    ["saved over", ({ lab, replicate }) => lab.submit(replicate, metals({ lead: "0.1" }))],
  ])("waits for a reviewer's reason once that is %s, unseen by the client", async (_, drop) => {
    const scene = await outdated();
    const { lab, act, holding, primary, replicate, causes } = scene;
    await drop(scene);
    expect(await causes()).toEqual([{ code: "outdated", message: expect.stringContaining(replicate) }]);
    const { sample } = await lab.client.ok.get(`/v0/clients/sample/${primary}`);
    expect(sample).toMatchObject({ suspended: false, status: 1 });
    expect(await holding(primary)).toContain("verdict_lifted");
    await act(primary, "publish", { override_reason: "The replicate was of another lot" });
    expect(await causes()).toEqual([]);
  });

  test("stands once that reason is given for a part of its draft, until another replicate is dropped", async () => {
    const { lab, act, primary, replicate, causes } = await outdated();
    await act(replicate, "reject");
    await lab.submit(primary, { ...potency("20"), ...metals({ lead: "0.1" }) });
    await act(primary, "publish", { categories: "cannabinoids", override_reason: "It was of another lot" });
    await lab.ok.patch(`/v0/labs/sample/${replicate}`, { replicate_of: "" });
    expect(await causes()).toEqual([]);

    const another = await lab.newSample({ replicate_of: primary });
    await lab.submit(another, potency("31"));
    await act(another, "reject");
    expect(await causes()).toMatchObject([{ message: expect.stringContaining(another) }]);
  });

  test("stands again where the replicate's rerun agreed before it was rejected", async () => {
    const { lab, act, replicate, causes } = await outdated();
    await lab.submit(replicate, potency("21"));
    await act(replicate, "reject");
    expect(await causes()).toEqual([]);
  });
});

describe("a Pass that a published replicate suspended", () => {
  async function suspended() {
    const { lab, act, holding } = await lot();
    const primary = await lab.newSample();
    await lab.submit(primary, potency("20"), { publish_data: true });
    const replicate = await lab.newSample({ replicate_of: primary });
    await lab.submit(replicate, potency("30"), { publish_data: true });
    const seen = async () => (await lab.client.ok.get(`/v0/clients/sample/${primary}`)).sample;
    return { lab, act, holding, primary, replicate, seen };
  }

  test.each(["withdrawn", "unlinked"])("waits for a reviewer's reason once that is %s", async (fate) => {
    const { lab, act, holding, primary, replicate, seen } = await suspended();
    if (fate === "withdrawn") await act(replicate, "withdraw");
    else await lab.ok.patch(`/v0/labs/sample/${replicate}`, { replicate_of: "" });
    expect(await seen()).toMatchObject({ suspended: true, status: null });
    expect((await lab.read(primary)).reissue_causes).toEqual([
      { code: "no_longer_passes", message: expect.stringContaining(`${replicate} count, even if withdrawn`) },
    ]);
    expect(await holding(primary)).toContain("verdict_lifted");
    await act(primary, "publish", { override_reason: "The replicate was of another lot" });
    expect(await seen()).toMatchObject({ suspended: false, status: 1 });
  });

  test("stands again once a rerun that agrees is published, and not while that is a draft", async () => {
    const { lab, act, replicate, seen } = await suspended();
    await act(replicate, "withdraw");
    await lab.submit(replicate, potency("21"));
    expect((await seen()).suspended).toBe(true);
    await act(replicate, "publish");
    expect(await seen()).toMatchObject({ suspended: false, status: 1, lab_data: { version: 1 } });
  });
});

test.each([
  [{ value: "0.02", loq: "0.06" }, { value: "0.02", loq: "0.03" }, "passed", "0"],
  [{ value: "0.04", loq: "0.06" }, { value: "0.04", loq: "0.03" }, "passed", "0"],
  [{ finding: "not_detected", loq: "0.03" }, { value: "0.09" }, "failed", "100"],
  [{ value: "0.45" }, { finding: "above_uloq", max: "1.2" }, "failed", "90.91"],
  [{ value: "0.45" }, { finding: "above_uloq", max: "0.5" }, "failed", "10.53"],
  [{ value: "0.45" }, { finding: "detected" }, "failed", null],
])(
  "a parent of %j with a duplicate of %j has %s, at an RPD of %s",
  async (parent, duplicate, status, figure) => {
    const lab = await service.newLab();
    const id = await lab.newSample();
    const batch = await newBatch(
      lab,
      await newMethod(lab, { rules: [{ kind: "duplicate", max_rpd: "30" }] }),
      [id],
    );
    await lab.submit(id, { metals: assay("ppm", { lead: parent }) });
    const control = {
      kind: "duplicate",
      units: "ppm",
      sample_id: id,
      results: [{ name: "lead", ...duplicate }],
    };
    expect((await lab.ok.post(`${batch.path}/qc`, control)).batch).toMatchObject({
      status,
      qc: [{ results: [{ figure }] }],
    });
  },
);

test("a certificate needs no reissue once its batch is put right", async () => {
  const lab = await service.newLab();
  const id = await lab.newSample();
  const batch = await newBatch(lab, await newMethod(lab), [id]);
  await batch.run();
  await lab.submit(id, metals({ lead: "0.1" }), { publish_data: true });
  await batch.control("lcs", { lead: "0.05" }, { reason: "Checked again" });
  expect((await lab.read(id)).needs_reissue).toBe(true);
  await batch.control("lcs", { lead: "0.5" }, { reason: "That was a typo" });
  expect((await lab.read(id)).needs_reissue).toBe(false);
});
