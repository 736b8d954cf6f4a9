import { parse } from "csv-parse/sync";
import type { Kysely } from "kysely";
import { beforeAll, describe, expect, test } from "vitest";
import { publishSample } from "../../src/lab/publishing/publish.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { backfill } from "../../src/platform/database/migrations/013-reports.ts";
import { ofLab } from "../../src/platform/database/scoped.ts";
import { createWriter } from "../../src/platform/writer/writer.ts";
import { FIGURES } from "../../src/rules/dashboard/figures.ts";
import { addDays, monthOf, stepsOf } from "../../src/rules/dashboard/period.ts";
import { dayIn } from "../../src/rules/dates.ts";
import { WRITER_HOOKS } from "../../src/store.ts";
import { lead, type TestLab } from "../support/lab.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";

const service = useService();

const ZONE = "America/Los_Angeles";
const MARCH = { from: "2024-03-01", to: "2024-03-31" };

const draft = (lab: TestLab, id: string, categories: object) =>
  lab.ok.post(`/v0/labs/sample/${id}/test_results`, { test_results: { categories, skip_coa: true } });
const newPackage = async (lab: TestLab, fields: object) =>
  (await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7, ...fields })).test_package;
const csvOf = async (lab: TestLab, path: string, query: object): Promise<any[]> =>
  parse(await lab.ok.get(path, { ...query }), { columns: true, bom: true });

function publishAt(lab: TestLab, id: string, moment: string, reasons: object = {}) {
  const { database, vault, links } = service.services;
  return createWriter(database, vault, WRITER_HOOKS, () => new Date(moment)).write(
    operatorOf(lab.id),
    async (change) => publishSample(change, links, id, reasons),
  );
}

describe("a month", () => {
  let lab: TestLab;
  let figures: any;
  const ids: Record<string, string> = {};
  const behind = async (query: object) =>
    (await lab.ok.get("/v0/labs/dashboard/samples", { ...MARCH, ...query })).samples.map(({ name }) => name);

  beforeAll(async () => {
    lab = await service.newLab({ time_zone: ZONE });
    const other = await lab.newClient({ name: "=Other" });
    const test_package_ids = [(await newPackage(lab, { price: "40" })).id];
    // In the lab, 07:59 on 1 March is still February, and 06:59 on 1 April is still March.
    for (const [name, date_received, published, ppb, client_id] of [
      ["february", "2024-02-27", "2024-03-01T07:59:00Z", 900, lab.client.id],
      ["quick", "2024-03-04", "2024-03-05T20:00:00Z", 1, lab.client.id],
      ["failed", "2024-03-04", "2024-03-06T20:00:00Z", 900, other.id],
      ["corrected", "2024-03-04", "2024-03-08T20:00:00Z", 900, lab.client.id],
      ["slow", "2024-03-21", "2024-04-01T06:59:00Z", 1, other.id],
    ] as const) {
      const sample = { name, date_received, due_date: addDays(date_received, 4), test_package_ids };
      const [{ id }] = (await lab.newOrder([sample], { status_id: 3, client_id })).samples;
      ids[name] = id;
      await draft(lab, id, lead(ppb));
      await publishAt(lab, id, published);
    }
    await draft(lab, ids.corrected, {
      metals: {
        ...lead(1).metals,
        compounds: [{ name: "lead", value: "9", limit: "500", lod: "5", loq: "2" }],
      },
    });
    await publishAt(lab, ids.corrected, "2024-03-12T20:00:00Z", {
      reason: "Wrong dilution",
      override_reason: "A typo",
    });

    const date_received = addDays(dayIn(ZONE, new Date()), -6);
    await draft(lab, await lab.newSample({ name: "waiting", date_received, test_package_ids }), lead(900));
    await lab.newOrder([{ name: "not here yet", test_package_ids }]);
    ({ figures } = await lab.ok.get("/v0/labs/dashboard", MARCH));
  });

  test("is counted in the lab's own days", () => {
    expect(figures.volume.overall.counts).toEqual({ received: 4, published: 4 });
    expect(figures.volume.rows).toHaveLength(31);
    expect(figures.volume.rows[30]).toMatchObject({
      key: "2024-03-31",
      counts: { received: 0, published: 1 },
    });
  });

  test("has turnaround, punctuality and today's backlog", () => {
    // 1, 2, 4 and 10 days, with 4 allowed.
    expect(figures.turnaround.rows).toMatchObject([
      { key: "metals", total: 4, median_days: 3, p90_days: 10 },
    ]);
    expect(figures.on_time.rows).toMatchObject([{ counts: { on_time: 3, late: 1 }, rate: 0.75 }]);
    expect(figures.backlog.rows).toMatchObject([{ key: "metals", total: 1, counts: { days_6_10: 1 } }]);
  });

  test("counts failures by the version that stands, and no draft", () => {
    expect(figures.failures_by_assay.rows).toMatchObject([{ key: "metals", total: 4, rate: 0.25 }]);
    expect(figures.failures_by_compound.rows).toMatchObject([{ label: "Lead", total: 4, rate: 0.25 }]);
    expect(figures.failures_by_client.rows).toMatchObject([
      { label: "=Other", rate: 0.5 },
      { label: "Made-up Farm", rate: 0 },
    ]);
    expect(figures.amendments.rows).toMatchObject([{ label: "Wrong dilution", total: 1 }]);
    expect(figures.overrides.rows).toContainEqual(
      expect.objectContaining({ key: "range_inverted", total: 1 }),
    );
  });

  test("leads from every count to as many samples", async () => {
    for (const figure of Object.keys(FIGURES)) {
      for (const { key, counts } of figures[figure].rows.filter(({ total }) => total > 0)) {
        for (const [part, count] of Object.entries<number>(counts)) {
          expect(await behind({ figure, key, part }), `${figure} ${key} ${part}`).toHaveLength(count);
        }
      }
    }
    expect(await behind({ figure: "on_time", part: "late" })).toEqual(["slow"]);
    expect(await behind({ figure: "failures_by_compound", key: "metals/lead" })).toEqual(["failed"]);
  });

  test("comes as a CSV in which a name is no formula", async () => {
    const rows = await csvOf(lab, "/v0/labs/dashboard.csv", MARCH);
    expect(rows.find(({ figure }) => figure === "failures_by_client")).toMatchObject({
      row: "'=Other",
      part: "failed",
      count: "1",
      total: "2",
      percent: "50.0",
    });
  });

  test("bills each finished sample once, by client, and marks a withdrawn one", async () => {
    await lab.ok.post(`/v0/labs/sample/${ids.slow}/withdraw`, { reason: "Mixed up" });
    const billed = async (month: string) =>
      (await csvOf(lab, "/v0/labs/billing.csv", { month })).map(
        (row) => `${row.sample_name} ${row.price} ${row.withdrawn}`,
      );
    expect(await billed("2024-03")).toEqual([
      "failed 40.00 false",
      "slow 40.00 true",
      "quick 40.00 false",
      "corrected 40.00 false",
    ]);
    await draft(lab, ids.february, lead(2));
    await publishAt(lab, ids.february, "2024-04-20T20:00:00Z");
    expect([await billed("2024-02"), await billed("2024-04")]).toEqual([["february 40.00 false"], []]);
  });
});

test("a price is frozen when ordered, through corrections, and hidden from the client", async () => {
  const lab = await service.newLab();
  const metals = await newPackage(lab, { price: "40.1" });
  const potency = await newPackage(lab, { name: "Potency", test_type_ids: 1, price: "9.95" });
  const id = await lab.newSample({ test_package_ids: [metals.id] });
  for (const { id } of [metals, potency])
    await lab.ok.patch(`/v0/labs/testpackage/${id}`, { price: "77.77" });
  expect((await lab.read(id)).price).toBe("40.10");
  await lab.ok.post(`/v0/labs/sample/${id}/correct`, {
    reason: "Added",
    test_package_ids: `${metals.id},${potency.id}`,
  });
  expect((await lab.read(id)).price).toBe("117.87");
  for (const path of [`/v0/clients/sample/${id}`, "/v0/clients/testpackages"])
    expect((await lab.client.get(path)).text).not.toContain("price");
  for (const price of ["-1", "1,200", "1.234", "$5"]) {
    expect(
      (await lab.patch(`/v0/labs/testpackage/${metals.id}`, { price })).body.error_details,
    ).toHaveProperty("price");
  }

  await draft(lab, id, lead(1));
  await lab.ok.post(`/v0/labs/sample/${id}/publish`);
  expect(await csvOf(lab, "/v0/labs/billing.csv", {})).toEqual([]);
  await lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/status/complete`);
  expect(await csvOf(lab, "/v0/labs/billing.csv", {})).toMatchObject([
    { package: "Metals", price: "40.10" },
    { package: "Potency", price: "77.77" },
  ]);
});

test("a batch with a failed control is a QC failure, until its rerun has passed", async () => {
  const lab = await service.newLab();
  const method = await newMethod(lab);
  const batch = async (name: string) => newBatch(lab, method, [await lab.newSample({ name })]);
  await (await batch("clean")).run();
  await (await batch("stuck")).fail();
  const rerun = await batch("rerun");
  await rerun.fail();
  await rerun.control("lcs", { lead: "0.5", arsenic: "0.5" }, { reason: "New standard" });

  const { qc_failures } = (await lab.ok.get("/v0/labs/dashboard")).figures;
  expect(qc_failures.rows).toMatchObject([{ key: "metals", total: 1, counts: { failed: 1 } }]);
  const { samples } = await lab.ok.get("/v0/labs/dashboard/samples", { figure: "qc_failures" });
  expect(samples.map(({ name }) => name)).toEqual(["stuck"]);
});

test("a period of many pages loses and doubles nothing, and leaves out a canceled order", async () => {
  const lab = await service.newLab();
  const test_package_ids = [(await newPackage(lab, { test_type_ids: "1,7" })).id];
  await lab.newOrder(Array(230).fill({ test_package_ids }), { status_id: 3 });
  const canceled = await lab.newOrder([{ test_package_ids }], { status_id: 3 });
  await lab.ok.post(`/v0/labs/order/${canceled.id}/status/cancel`);
  const { figures, step } = await lab.ok.get("/v0/labs/dashboard", { from: "2000-01-01", to: "2099-12-31" });
  expect([step, figures.volume.overall.total, figures.backlog.overall.total]).toEqual(["month", 230, 460]);

  const seen: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await lab.ok.get("/v0/labs/dashboard/samples", { figure: "backlog", key: "metals", cursor });
    seen.push(...page.samples.map(({ sample_id }) => sample_id));
    cursor = page.next_cursor;
  } while (cursor);
  expect([seen.length, new Set(seen).size]).toEqual([230, 230]);
  expect(
    (await lab.get("/v0/labs/dashboard", { from: "2024-03-02", to: "2024-03-01" })).body.error_details,
  ).toHaveProperty("from");
});

describe("an upgrade", () => {
  const old = useService();

  test("works out the days of receipt and the finished samples that the server would have stored", async () => {
    const lab = await old.newLab();
    const test_package_ids = [(await newPackage(lab, { test_type_ids: "1,7" })).id];
    const [whole, partial] = [
      await lab.newSample({ date_received: "2024-03-04" }),
      await lab.newSample({ test_package_ids }),
    ];
    for (const id of [whole, partial]) {
      await draft(lab, id, lead(1));
      await lab.ok.post(`/v0/labs/sample/${id}/publish`);
    }
    await lab.ok.post(`/v0/labs/order/${(await lab.newOrder([{}], { status_id: 3 })).id}/status/cancel`);
    await lab.client.ok.post("/v0/clients/order", {
      order: { samples: [{ name: "Theirs", type_id: 1, date_received: "2020-01-01" }] },
    });

    const { database } = old.services;
    const read = () =>
      ofLab(database.read, lab.id)
        .selectFrom("samples")
        .select(["received_on", "finished_at"])
        .orderBy("seq")
        .execute();
    const stored = await read();
    expect(stored).toMatchObject([
      { received_on: "2024-03-04", finished_at: expect.any(String) },
      { received_on: expect.any(String), finished_at: null },
      { received_on: null },
      { received_on: null },
    ]);
    await database.transaction(async (db) => {
      await ofLab(db, lab.id).updateTable("samples").set({ received_on: null, finished_at: null }).execute();
      await backfill(db as Kysely<unknown>);
    });
    expect(await read()).toEqual(stored);
  });
});

test("a period's steps are days, weeks from Monday, or months", () => {
  expect(monthOf("2024-02-10")).toEqual({ from: "2024-02-01", to: "2024-02-29" });
  expect(stepsOf({ from: "2024-03-01", to: "2024-03-01" })).toEqual(["2024-03-01"]);
  expect(stepsOf({ from: "2024-03-01", to: "2024-05-01" }).slice(0, 3)).toEqual([
    "2024-03-01",
    "2024-03-04",
    "2024-03-11",
  ]);
  expect(stepsOf({ from: "2023-01-15", to: "2024-01-01" }).filter((_, at) => at % 6 === 0)).toEqual([
    "2023-01-15",
    "2023-07-01",
    "2024-01-01",
  ]);
});

test("a total that the lab submitted itself fails once", async () => {
  const lab = await service.newLab();
  const id = await lab.newSample();
  const compounds = [{ name: "total_thc", value: "0.9", limit: "0.3" }];
  await draft(lab, id, { cannabinoids: { info_fields: { input_units: "%", report_units: "%" }, compounds } });
  await publishAt(lab, id, "2024-03-05T20:00:00Z");
  const { figures } = await lab.ok.get("/v0/labs/dashboard", MARCH);
  expect(figures.failures_by_compound.rows).toMatchObject([{ counts: { failed: 1 }, total: 1, rate: 1 }]);
});
