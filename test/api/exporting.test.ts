import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { lead } from "../support/lab.ts";
import { metals } from "../support/quality.ts";
import { useService } from "../support/service.ts";

const service = useService();

const PUBLISH = { publish_data: true };
const rowsOf = (text: string): Record<string, string>[] => parse(text, { columns: true, bom: true });
const ofLab = async (lab, filters = {}) => rowsOf(await lab.ok.get("/v0/labs/results/export", filters));
const ofClient = async (client, filters = {}) =>
  rowsOf(await client.ok.get("/v0/clients/results/export", filters));

test("one row a compound or total, as the certificate prints it", async () => {
  const lab = await service.newLab();
  const id = await lab.newSample({ name: 'Blue, "Dream"', lims_id: "L-1" });
  const compounds = [
    { name: "d9_thc", finding: "below_loq", loq: "0.05" },
    { name: "thca", value: "21.345" },
    { name: "total_thc", value: "18.72", limit: "0.3" },
  ];
  await lab.submit(
    id,
    { cannabinoids: { info_fields: { input_units: "%", report_units: "%" }, compounds } },
    PUBLISH,
  );

  const { headers, text } = await lab.get("/v0/labs/results/export");
  expect(headers.get("content-type")).toBe("text/csv; charset=utf-8");
  expect(headers.get("content-length")).toBeNull();
  const rows = rowsOf(text);
  expect(rows[0]).toMatchObject({
    sample_id: id,
    sample_name: 'Blue, "Dream"',
    lims_id: "L-1",
    version: "1",
    display_name: "Δ9-THC",
    result: "<LOQ",
    loq: "0.05",
  });
  expect(rows[1]).toMatchObject({
    compound: "thca",
    kind: "compound",
    result: "21.35",
    units: "%",
    status: "completed",
  });
  expect(rows.filter((row) => row.compound === "total_thc")).toMatchObject([
    { kind: "total", limit: "0.30", status: "failed", sample_status: "failed" },
  ]);
});

test("an assay that the lab declared a pass is exported, and counted, as its figures prove", async () => {
  const lab = await service.newLab();
  await lab.submit(await lab.newSample(), metals({ lead: "0.9" }, { status: 1 }), PUBLISH);

  expect(await ofClient(lab.client)).toMatchObject([{ category_status: "failed", status: "failed" }]);
  const { figures } = await lab.ok.get("/v0/labs/dashboard");
  expect(figures.failures_by_assay.rows).toMatchObject([{ key: "metals", rate: 1 }]);
  expect(figures.failures_by_compound.rows).toMatchObject([{ label: "Lead", rate: 1 }]);
});

test("a client gets its own published results, and nothing that only the lab sees", async () => {
  const [lab, otherLab] = [await service.newLab(), await service.newLab()];
  const neighbour = await lab.newClient();
  const { samples } = await lab.newOrder([{ lims_id: "secret" }, {}, {}]);
  const [published, draft, withdrawn] = samples.map(({ id }) => id);
  await lab.submit(published, lead(11), PUBLISH);
  await lab.submit(published, lead(12));
  await lab.submit(draft, lead(13));
  await lab.submit(withdrawn, lead(14), PUBLISH);
  await lab.ok.post(`/v0/labs/sample/${withdrawn}/withdraw`, { reason: "Wrong vial" });
  await lab.submit((await lab.newOrder([{}], { client_id: neighbour.id })).samples[0].id, lead(15), PUBLISH);
  await otherLab.submit(await otherLab.newSample(), lead(16), PUBLISH);

  const rows = await ofClient(lab.client);
  expect(rows).toMatchObject([{ sample_id: published, result: "11" }]);
  expect(JSON.stringify(rows)).not.toMatch(/secret|lims_id/);
  expect((await lab.client.get("/v0/clients/results/export", { lims_id: "secret" })).status).toBe(400);
  expect((await ofLab(lab)).map(({ result }) => result)).toEqual(["15", "11"]);
  expect((await ofLab(lab, { client_id: neighbour.id })).map(({ result }) => result)).toEqual(["15"]);
});

test("every page is there once, newest first, also under a search", async () => {
  const lab = await service.newLab();
  const order = await lab.newOrder(
    Array.from({ length: 60 }, (_, n) => ({ name: n % 2 ? "Odd" : "Even" })),
    { status_id: 3 },
  );
  const ids = order.samples.map(({ id }) => id);
  await Promise.all(ids.map((id) => lab.submit(id, lead(1), { publish_data: true })));

  expect((await ofLab(lab)).map(({ sample_id }) => sample_id)).toEqual(ids.toReversed());
  expect(await ofClient(lab.client, { q: "odd" })).toHaveLength(30);
  expect(await ofLab(lab, { batch_id: "none" })).toEqual([]);
});

test.each(["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "＝1", "a;=1", 'a;"=1', "a\n=1"])(
  "the name %j is no live formula",
  async (name) => {
    const lab = await service.newLab();
    await lab.submit(await lab.newSample({ name }), lead(1), PUBLISH);
    const [{ sample_name }] = await ofLab(lab);
    expect(sample_name.replaceAll("'", "")).toBe(name);
    for (const cell of sample_name.split(/[;\t\n]/)) expect(cell).not.toMatch(/^[\s"]*[=+\-@＝]/);
  },
);
