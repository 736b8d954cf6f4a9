import { beforeAll, describe, expect, test } from "vitest";
import { settleUpgraded } from "../../src/lab/publishing/upgrade.ts";
import { systemOf } from "../../src/platform/actor.ts";
import { ofLab } from "../../src/platform/database/scoped.ts";
import type { TestLab } from "../support/lab.ts";
import { newPerson } from "../support/people.ts";
import { metals, newBatch, newMethod, tryPublishing } from "../support/quality.ts";
import { rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();
const HELD = ["qc_not_passed"];
const RECOVERY = { low: "70", high: "130", expected: "0.5" };
const CLEAN = metals({ lead: "0.1" });

let lab: TestLab;
let everyTwo: number;

beforeAll(async () => {
  lab = await service.newLab();
  everyTwo = await newMethod(lab, { units: "ppm", rules: [{ kind: "ccv", ...RECOVERY, every: 2 }] });
});

/** A batch of samples that go by a, b, c… in its files. A CCV is written `CCV-1=0.5`. */
async function scene(count: number) {
  const ids: string[] = (await lab.newOrder(Array(count).fill({}), { status_id: 3 })).samples.map(
    ({ id }) => id,
  );
  const batch = await newBatch(lab, everyTwo, ids);
  async function send(run: string, form = {}) {
    const rows = run
      .split(" ")
      .map((entry) => (entry.length > 1 ? entry.replace("=", ",") : `${ids["abcd".indexOf(entry)]},0.1`));
    const file = { filename: "run.csv", bytes: ["Sample,Lead (ppm)", ...rows].join("\n") };
    return (
      await lab.post(
        "/v0/labs/results/import",
        { batch_id: batch.id, submit: true, ...form },
        { files: { file } },
      )
    ).body;
  }
  const held = async () =>
    (await batch.read()).unbracketed.map(({ sample_id }) => "abcd"[ids.indexOf(sample_id)]).join("");
  return { ids, batch, send, held };
}

describe("the order of a run", () => {
  test.each([
    ["CCV=0.5 a b CCV=0.5 c d CCV=0.5", "passed", ""],
    ["CCV-1=0.5 CCV-2=0.51 a b c d", "failed", "abcd"],
    ["CCV-1=0.5 a b c d CCV-2=0.51", "failed", "abcd"],
    ["CCV-1=0.5 a b CCV-2=0.51 c d", "passed", "cd"],
    ["a CCV-1=0.5 b c CCV-2=0.51 d CCV-3=0.5", "passed", "a"],
  ])("%s has %s, and holds %j", async (run, status, expected) => {
    const { ids, send, held } = await scene(4);
    expect([(await send(run)).batch.status, await held()]).toEqual([status, expected]);
    for (const [at, id] of ids.entries())
      expect(await tryPublishing(lab, id)).toEqual(expected.includes("abcd"[at]) ? HELD : []);
  });

  test("counts a sample that is skipped, and is not forgotten by a file without CCVs", async () => {
    const { ids, send, held } = await scene(3);
    await send("CCV-1=0.5 a b c CCV-2=0.51", { skip: [ids[1]] });
    await send("a c");
    expect(await held()).toBe("ac");
  });

  test("vouches for no sample that comes later, from a file or typed", async () => {
    const { ids, batch, send, held } = await scene(4);
    await send("CCV-1=0.5 a b CCV-2=0.51");
    expect(await held()).toBe("");
    await send("c");
    await lab.submit(ids[3], CLEAN);
    expect([await held(), await tryPublishing(lab, ids[3])]).toEqual(["cd", HELD]);
    await batch.control("ccv", { lead: "0.49" });
    expect(await held()).toBe("");
  });

  test("is put right by a closing CCV or by a rerun, and not by the opening one again", async () => {
    const { batch, send, held } = await scene(3);
    await send("a CCV-1=0.5 b CCV-2=0.51 c");
    await batch.control("ccv", { lead: "0.5" });
    expect(await held()).toBe("ac");
    await send("CCV-3=0.49");
    expect(await held()).toBe("a");
    await send("CCV-4=0.48 a CCV-5=0.47");
    expect(await held()).toBe("");
  });

  test("follows a sample that is logged again, and accepting qualifies that sample alone", async () => {
    const { ids, batch, send } = await scene(2);
    await send("CCV-1=0.5 a CCV-2=0.51 b");
    const again = { reason: "Wrong tag", regulator_sample_id: "RUN-2" };
    const { sample } = await lab.ok.post(`/v0/labs/sample/${ids[1]}/log_again`, again);
    await lab.submit(sample.id, CLEAN);
    expect(await tryPublishing(lab, sample.id)).toEqual(HELD);

    expect((await lab.ok.post(`${batch.path}/accept`, { reason: "Power cut" })).batch.status).toBe(
      "accepted",
    );
    const qualifiers: unknown[] = [];
    for (const id of [ids[0], sample.id]) {
      expect(await tryPublishing(lab, id)).toEqual([]);
      qualifiers.push(rowIn((await lab.read(id)).lab_data, "lead").qualifiers);
    }
    expect(qualifiers).toEqual([undefined, "QC accepted: Power cut"]);
  });

  test("without a file, a CCV that is posted twice counts once", async () => {
    const { batch } = await scene(4);
    await batch.control("ccv", { lead: "0.5" }, { label: "CCV-1" });
    await batch.control("ccv", { lead: "0.5" }, { label: "CCV-1" });
    expect((await batch.control("ccv", { lead: "0.5" })).missing[0]).toBe("CCV (1 of 2)");
    expect((await batch.control("ccv", { lead: "0.5" }, { label: "CCV-2" })).status).toBe("passed");
  });
});

describe("a failed CCV", () => {
  test("is replaced by the control that the analyst names, and by no other", async () => {
    const { batch, send, held } = await scene(2);
    const [, failed] = (await send("CCV-1=0.5 a b CCV-2=0.2")).batch.qc;
    const reason = "Air in the line";
    expect((await send("CCV-3=0.49", { reason })).batch.status).toBe("failed");
    expect((await batch.control("ccv", { lead: "0.47" }, { reason })).status).toBe("failed");
    expect((await send("CCV-4=0.48", { rerun_of: failed.id })).error_message).toContain(
      "why it was run again",
    );
    expect((await send("CCV-4=0.48", { rerun_of: 99999, reason })).error_details).toHaveProperty("rerun_of");

    const { status, qc } = (await send("CCV-4=0.48", { rerun_of: failed.id, reason })).batch;
    expect([status, qc.at(-1).rerun_of, await held()]).toEqual(["passed", failed.id, ""]);
  });

  test("is named by its own label too", async () => {
    const { send, held } = await scene(2);
    await send("CCV-1=0.5 a b CCV-2=0.2");
    const { batch } = await send("CCV-1=0.51 a b CCV-2=0.49", { reason: "Recalibrated" });
    expect([batch.status, await held()]).toEqual(["passed", ""]);
  });

  test.each([
    ["CCV-1=0.5 a CCV-2=0.2 CCV-3=0.51 b CCV-4=0.5", ""],
    ["CCV-1=0.5 a CCV-2=0.2 b CCV-3=0.51 CCV-4=0.5", "ab"],
  ])("in %s, with CCV-3 as its rerun, holds %j", async (run, expected) => {
    const { batch, send, held } = await scene(2);
    const [first, failed, rerun] = (await send(run)).batch.qc;
    const name = ({ id }) => lab.patch(`${batch.path}/qc/${id}`, { rerun_of: failed.id, reason: "Bubble" });
    expect((await name(first)).body.error_details).toHaveProperty("rerun_of");
    expect([(await name(rerun)).body.batch.findings, await held()]).toEqual([[], expected]);
  });
});

describe("a duplicate whose parent is rejected", () => {
  async function orphaned() {
    const [parent, other] = [await lab.newSample(), await lab.newSample()];
    const method = await newMethod(lab, { rules: [{ kind: "duplicate", max_rpd: "30" }] });
    const batch = await newBatch(lab, method, [parent, other]);
    await batch.control("duplicate", { lead: "0.1" }, { sample_id: parent });
    await lab.submit(other, CLEAN);
    await lab.ok.post(`/v0/labs/sample/${parent}/reject`, { reason: "Leaked" });
    expect(await batch.read()).toMatchObject({
      status: "failed",
      missing: [],
      findings: [{ kind: "duplicate" }],
    });
    return { parent, other, batch };
  }

  test("gives way to one of another sample", async () => {
    const { other, batch } = await orphaned();
    expect((await batch.control("duplicate", { lead: "0.11" }, { sample_id: other })).status).toBe("passed");
  });

  test("no longer keeps a batch of an earlier release open", async () => {
    const { parent, batch } = await orphaned();
    await service.services.writer.write(systemOf(lab.id), async ({ db }) => {
      const rows = ofLab(db, lab.id);
      await rows.updateTable("batches").set({ status: "open" }).where("id", "=", batch.id).execute();
      await rows
        .updateTable("controls")
        .set({ status: "waiting" })
        .where("batch_id", "=", batch.id)
        .execute();
      await rows.updateTable("samples").set({ awaits_upgrade: 1 }).where("id", "=", parent).execute();
    });
    await settleUpgraded(service.services);
    expect((await batch.read()).status).toBe("failed");
  });

  test("can be accepted, and waits again once its parent is restored", async () => {
    const { parent, batch } = await orphaned();
    expect((await lab.ok.post(`${batch.path}/accept`, { reason: "None left" })).batch.status).toBe(
      "accepted",
    );
    await lab.ok.post(`/v0/labs/sample/${parent}/restore`, { reason: "Found more" });
    expect((await batch.read()).status).toBe("open");
  });
});

test("a chart has a series for each level, and leaves out a run for a reason", async () => {
  const method = await newMethod(lab, { units: "ppm", rules: [{ kind: "lcs", ...RECOVERY }] });
  const lcs = async (path: string, value: string, expected: string, units = "ppm") =>
    (await lab.ok.post(`${path}/qc`, { kind: "lcs", units, results: [{ name: "lead", value, expected }] }))
      .batch;
  const [first, second, third] = [
    await newBatch(lab, method, []),
    await newBatch(lab, method, []),
    await newBatch(lab, method, []),
  ];
  await lcs(first.path, "0.49", "0.5");
  await lcs(first.path, "4", "5");
  const [typo] = (await lcs(second.path, "5100", "510", "ppb")).qc;
  await lcs(third.path, "0.51", "0.5");
  const chart = async (more = {}) =>
    (await lab.ok.get(`/v0/labs/method/${method}/chart`, { compound: "lead", kind: "lcs", ...more })).chart;
  const values = ({ points }) => points.map(({ value }) => value);
  expect(await chart()).toMatchObject({
    level: "0.5",
    levels: ["0.5", "5"],
    level_units: "ppm",
    mean: "400",
  });
  expect(values(await chart({ level: "5" }))).toEqual(["80"]);

  const path = `${second.path}/qc/${typo.id}`;
  expect((await lab.patch(path, { charted: false })).body.error_details).toHaveProperty("reason");
  expect((await lab.ok.patch(path, { charted: false, reason: "Mistyped" })).batch.status).toBe("failed");
  expect(await chart()).toMatchObject({
    mean: "100",
    excluded: [{ value: "1000", exclusion: { reason: "Mistyped" } }],
  });
  await lab.ok.patch(path, { charted: true, reason: "It was real" });
  expect(values(await chart())).toEqual(["98", "1000", "102"]);

  const chart_limits = [{ compound: "lead", kind: "lcs", level: "5", mean: "85", sd: "5" }];
  await lab.ok.patch(`/v0/labs/method/${method}`, { chart_limits });
  expect([(await chart()).mean, (await chart({ level: "5" })).mean]).toEqual(["400", "85"]);
});

describe("a lot", () => {
  async function used() {
    const own = await service.newLab();
    const { test_package } = await own.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7 });
    const sample = () => own.newSample({ test_package_ids: [test_package.id] });
    const [published, draft, other] = [await sample(), await sample(), await sample()];
    const { lot } = await own.ok.post("/v0/labs/lots", { name: "Mix" });
    const method = await newMethod(own, { rules: [] });
    const batches = [
      await newBatch(own, method, [published], { lot_ids: lot.id }),
      await newBatch(own, method, [draft], { lot_ids: lot.id }),
      await newBatch(own, method, [other]),
    ];
    for (const id of [published, draft, other]) await own.submit(id, CLEAN, { publish_data: id !== draft });
    return { own, published, draft, lot, method, batches, analyst: await newPerson(service, own, "analyst") };
  }

  test("leaves a published batch only by a reviewer, with a reason", async () => {
    const { own, batches, analyst } = await used();
    const [{ path }, unpublished] = batches;
    expect((await analyst.patch(path, { lot_ids: "", reason: "Wrong lot" })).status).toBe(403);
    expect((await own.patch(path, { lot_ids: "" })).body.error_details).toHaveProperty("reason");
    expect((await own.ok.patch(path, { lot_ids: "", reason: "Wrong lot" })).batch.lots).toEqual([]);
    expect((await analyst.ok.patch(unpublished.path, { lot_ids: "" })).batch.lots).toEqual([]);
  });

  test("leads to its batches and invalidates them, and their samples wait to be rerun", async () => {
    const { own, published, draft, lot, method, batches, analyst } = await used();
    await own.ok.post(`/v0/labs/order/${published.split(".")[0]}/status/complete`);
    const ids = batches.slice(0, 2).map(({ id }) => id);
    const listed = (await own.ok.get("/v0/labs/batches", { lot_id: lot.id })).batches;
    expect(listed.map(({ id }) => id)).toEqual(ids.toReversed());

    const [path, reason] = [`/v0/labs/lot/${lot.id}/invalidate`, "Recalled by its maker"];
    expect((await analyst.post(path, { reason })).status).toBe(403);
    expect((await own.post(path, { reason, batch_ids: batches[2].id })).body.error_details).toHaveProperty(
      "batch_ids",
    );
    expect((await own.ok.post(path, { reason, to: "2020-01-01" })).batch_ids).toEqual([]);
    expect(await own.ok.post(path, { reason })).toMatchObject({
      batch_ids: ids,
      affected: [{ sample_id: published }],
    });
    const backlog = async () =>
      (await own.ok.get("/v0/labs/tests", { backlog: true })).tests.map(({ sample_id, state }) => [
        sample_id,
        state,
      ]);
    expect(await backlog()).toEqual([
      [published, "waiting"],
      [draft, "waiting"],
    ]);

    await newBatch(own, method, [published, draft]);
    for (const id of [published, draft]) {
      await own.submit(id, metals({ lead: "0.2" }));
      expect(await tryPublishing(own, id)).toEqual([]);
    }
    expect([await backlog(), (await own.read(published)).needs_reissue]).toEqual([[], false]);
  });
});

test("a batch refuses a sample whose packages lack its test, unless it has such results", async () => {
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Potency", test_type_ids: 1 });
  const id = await lab.newSample({ test_package_ids: [test_package.id] });
  const make = () => lab.post("/v0/labs/batches", { method_id: everyTwo, sample_ids: id });
  expect((await make()).body.error_details.sample_ids[0]).toContain("has no Heavy Metals test ordered");
  await lab.submit(id, CLEAN);
  expect((await make()).status).toBe(200);
});

test("a batch by someone whom its method does not authorize on the day holds a Pass", async () => {
  const authorized_analysts = [{ name: "Ana Ruiz" }, { name: "Ben Cole", valid_until: "2020-01-31" }];
  const method = await newMethod(lab, { rules: [], authorized_analysts });
  async function runBy(analyst: string, date_tested?: string) {
    const id = await lab.newSample();
    const batch = await newBatch(lab, method, [id], { analyst, date_tested });
    await lab.submit(id, CLEAN);
    const checks = async () =>
      (await lab.ok.get(`/v0/labs/sample/${id}/checks`)).checks.filter(
        ({ code }) => code === "analyst_not_authorized",
      );
    return { id, batch, checks };
  }
  const [ana, ben] = [await runBy("ana  ruiz"), await runBy("Ben Cole")];
  expect(await (await runBy("Ben Cole", "2020-01-31")).checks()).toEqual([]);
  expect(await (await runBy("Cy")).checks()).toMatchObject([
    { message: expect.stringContaining("Cy was not") },
  ]);
  expect((await lab.post(`/v0/labs/sample/${ben.id}/publish`)).status).toBe(409);

  const analyst = await newPerson(service, lab, "analyst");
  for (const fields of [{ analyst: "Ana Ruiz" }, { date_prepared: "2020-01-31", date_tested: "2020-01-31" }])
    expect((await analyst.patch(ben.batch.path, fields)).status).toBe(403);

  const renewed = await lab.ok.patch(`/v0/labs/method/${method}`, {
    authorized_analysts: [{ name: "Ben Cole" }],
  });
  expect([renewed.method.version, await ana.checks()]).toEqual([1, []]);
  expect(await ben.checks()).toMatchObject([{ message: expect.stringContaining("ended on 2020-01-31") }]);
  await analyst.ok.patch(ben.batch.path, { analyst: "Ben Cole" });
  expect(await ben.checks()).toEqual([]);
});
