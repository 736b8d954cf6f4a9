import { beforeAll, describe, expect, it } from "vitest";
import { fullPanel } from "../../src/demo/full-panel.ts";
import { startDemo } from "../../src/demo/start-demo.ts";
import { revokeKey } from "../../src/lab/accounts/keys.ts";
import { verifyTrails } from "../../src/lab/audit/verify.ts";
import { operatorOf } from "../../src/platform/actor.ts";
import { type Api, createApi } from "../support/api.ts";
import { type TestService, useService } from "../support/service.ts";

/** Starts the demo and uses nothing but what it prints. */
async function start(service: TestService) {
  const text = await startDemo(service.services);
  const printed = (label: string) =>
    [...text.matchAll(new RegExp(`${label} +(\\S+)\n`, "g"))].map(([, value = ""]) => value);
  const keys = printed("API key");
  const [lab, client] = printed("API secret").map((api_secret, at) =>
    createApi(() => service.url, { api_key: keys[at] ?? "", api_secret }),
  ) as [Api, Api];
  return { lab, client, keys, links: printed("Sign in") };
}

/** Those of the first four clients. The others' are the routine history. */
async function samplesOf(lab: Api): Promise<any[]> {
  const pages = await Promise.all(
    [1, 2, 3, 4].map((client_id) => lab.ok.get("/v0/labs/samples", { client_id })),
  );
  const samples = pages.flatMap((page) => page.samples).filter(({ historic }) => !historic);
  return Promise.all(samples.map(async ({ id }: any) => (await lab.ok.get(`/v0/labs/sample/${id}`)).sample));
}

describe("the demo", () => {
  const service = useService();
  let demo: Awaited<ReturnType<typeof start>>;
  let samples: any[];
  const named = (name: string) => samples.find((sample) => sample.name.startsWith(name));
  const totalOf = (sample: any, name: string) =>
    sample.lab_data.categories.cannabinoids.totals.find((total: any) => total.name === name);

  beforeAll(async () => {
    demo = await start(service);
    samples = await samplesOf(demo.lab);
  });

  it("has orders in each status, and some that are overdue", async () => {
    const { orders } = await demo.lab.ok.get("/v0/labs/orders");
    expect(new Set(orders.map((order: any) => order.status_id))).toEqual(new Set([0, 2, 3, 4]));
    const today = new Date().toISOString().slice(0, 10);
    expect(samples.filter((sample) => sample.order_status_id === 3 && sample.due_date < today)).toHaveLength(
      2,
    );
  });

  it("says of all its results that they are made up, and dates none in the future", () => {
    for (const data of samples.flatMap((sample) => sample.lab_data ?? sample.lab_data_draft ?? [])) {
      expect(data.categories.general.info_fields.footnote).toContain("made up");
      expect(Date.parse(data.date_published ?? data.date_created)).toBeLessThan(Date.now());
    }
  });

  it("has one strain passing its full panel month after month", () => {
    const harvests = samples.filter((sample) => sample.strain_name === "Demo Dream" && sample.lab_data);
    expect(harvests.map((sample) => sample.lab_data.status)).toEqual([1, 1, 1, 1, 1, 1]);
    expect(new Set(harvests.map((sample) => sample.date_published.slice(0, 10))).size).toBe(6);
    expect(new Set(harvests.map((sample) => totalOf(sample, "total_thc").report.text)).size).toBe(6);
  });

  it("has a gummy by the serving, hemp by dry weight, a vape, a failure and an amendment", () => {
    expect(totalOf(named("Raspberry gummies"), "total_thc")).toMatchObject({
      report: { units: "mg/serving" },
      label: { status: 1 },
    });
    expect(totalOf(named("North field"), "total_thc_dry")).toMatchObject({ limit: "0.3", status: 1 });
    expect(totalOf(named("North field"), "minor_cannabinoids").formula).toBe("Total CBG + Total CBC + CBN");
    expect(named("Citrus cartridge").lab_data.status).toBe(1);
    expect(named("Placeholder Punch, harvest 11").lab_data.categories.pesticides.status).toBe(2);
    expect(named("Sugar trim").lab_data.version).toBe(2);
  });

  it("shows its client a Pass with a departure, and a suspended certificate", async () => {
    const { samples: own } = await demo.client.ok.get("/v0/clients/samples");
    expect(own.filter(({ departures, suspended }) => suspended || departures.length > 0)).toMatchObject([
      { suspended: true, status: null },
      { status: 1, departures: [{ code: "limit_overridden" }] },
    ]);
  });

  it("has samples from a former system, with their certificates", async () => {
    const { samples: old } = await demo.client.ok.get("/v0/clients/samples", { q: "OLD" });
    expect(old.map(({ historic, status, coa }) => [historic, status, coa.filename])).toEqual([
      [true, 1, "OLD-1187.pdf"],
      [true, 2, "OLD-1102.pdf"],
      [true, 1, "OLD-1041.pdf"],
    ]);
  });

  it("has samples in freezers that are due for disposal, and private files", async () => {
    const { samples: due } = await demo.lab.ok.get("/v0/labs/samples", { queue: "to_dispose" });
    expect(due[0].location).toMatch(/^Freezer/);
    const { files } = await demo.lab.ok.get("/v0/labs/instrument/1/files");
    expect(files).toMatchObject([{ kind: "attachment", filename: "Calibration.pdf" }]);
  });

  it("has drafts that await review, which the client cannot see", async () => {
    const { id, lab_data_draft } = named("Demo Dream, harvest 7");
    expect(lab_data_draft.status).toBe(1);
    expect((await demo.client.ok.get(`/v0/clients/sample/${id}`)).sample.lab_data).toBeNull();
  });

  it("has a report for the regulator that nothing stops", async () => {
    const { id } = named("Demo Dream, harvest 6");
    const { report } = await demo.lab.ok.get(`/v0/labs/sample/${id}/regulator_report`);
    expect(report).toMatchObject({ regulator: "or", blockers: [] });
    expect(new Set(samples.map((sample) => sample.regulator_sample_id)).size).toBe(samples.length);
  });

  it("has six months of history, with something in every figure of the dashboard", async () => {
    const from = new Date(Date.now() - 181 * 86_400_000).toISOString().slice(0, 10);
    const { figures } = await demo.lab.ok.get("/v0/labs/dashboard", { from });
    expect(Object.keys(figures).filter((name) => figures[name].overall.total === 0)).toEqual([]);
    expect(figures.volume.rows.filter(({ total }) => total > 0).length).toBeGreaterThan(23);
  });

  it("has batches of each outcome, a worksheet to finish and a chart with a drift", async () => {
    const { batches } = await demo.lab.ok.get("/v0/labs/batches");
    expect(new Set(batches.map(({ status }) => status))).toEqual(
      new Set(["open", "passed", "failed", "accepted"]),
    );
    const { worksheet } = await demo.lab.ok.get(`/v0/labs/batch/${batches[0].id}/worksheet`);
    expect(worksheet.rows[0]).toMatchObject({ wet_g: "3.512", dry_g: null });
    const asked = { compound: "arsenic", kind: "lcs" };
    const { chart } = await demo.lab.ok.get(`/v0/labs/method/${batches.at(-1).method_id}/chart`, asked);
    expect(chart.points.slice(0, 8).flatMap(({ violations }) => violations)).toEqual([]);
    expect(chart.points.at(-1).violations).toEqual(expect.arrayContaining(["2-2s", "4-1s"]));
  });

  it("has a filing queue with its CSV, and a limit that is yet to begin", async () => {
    const { id } = named("Demo Dream, harvest 6");
    const { filings } = await demo.lab.ok.get("/v0/labs/filings");
    expect(filings.find(({ sample_id }: any) => sample_id === id)).toMatchObject({ blockers: [] });
    expect(await demo.lab.ok.get(`/v0/labs/sample/${id}/filing.csv`)).toContain(
      ",Benzene (ppm) Demo flower,0,True,ND",
    );
    const { limit_set } = await demo.lab.ok.get("/v0/labs/limitset/1");
    expect(limit_set.limits.at(-1).valid_from > new Date().toISOString()).toBe(true);
  });

  it("has an audit trail that vouches for its history", async () => {
    expect(await verifyTrails(service.services)).toMatchObject([{ problems: [] }]);
  });

  it("starts again with the same records and keys, and new sign-in links", async () => {
    const again = await start(service);
    expect(again.keys).toEqual(demo.keys);
    expect(new Set([...again.links, ...demo.links]).size).toBe(4);
    expect(await samplesOf(again.lab)).toHaveLength(samples.length);
  });

  it("replaces a key that was revoked", async () => {
    const { writer } = service.services;
    await writer.write(operatorOf(1), (change) => revokeKey(change, 2));
    const again = await start(service);
    expect([again.keys[0] === demo.keys[0], again.keys[1] === demo.keys[1]]).toEqual([true, false]);
    expect((await again.client.get("/v0/clients/samples")).status).toBe(200);
  });
});

describe("a store with a real lab", () => {
  const service = useService();

  it("gets no demo", async () => {
    const lab = await service.newLab();
    await expect(startDemo(service.services)).rejects.toThrow("already holds a lab");
    expect(await service.services.database.read.selectFrom("labs").select("id").execute()).toEqual([
      { id: lab.id },
    ]);
  });

  it("takes the full panel, of 150 compounds in 8 categories, as a pass without warnings", async () => {
    const lab = await service.newLab();
    const { categories } = fullPanel();
    expect(Object.keys(categories)).toHaveLength(8);
    expect(Object.values(categories).flatMap((assay) => assay.compounds)).toHaveLength(150);
    expect(await lab.submit(await lab.newSample(), categories)).toMatchObject({ status: 1, warnings: [] });
  });
});

describe("a first start that fails midway", () => {
  const service = useService();

  it("leaves nothing, and the next one succeeds", async () => {
    const { services } = service;
    const publicPage = () => {
      throw new Error("Interrupted");
    };
    await expect(startDemo({ ...services, links: { ...services.links, publicPage } })).rejects.toThrow(
      "Interrupted",
    );
    expect(await services.database.read.selectFrom("labs").select("id").execute()).toEqual([]);
    const { client } = await start(service);
    expect((await client.ok.get("/v0/clients/samples")).samples).not.toEqual([]);
  });
});
