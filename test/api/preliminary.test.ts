import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { getLab } from "../../src/lab/accounts/labs.ts";
import { sampleProblems } from "../../src/lab/audit/verify-samples.ts";
import { wholeLab } from "../../src/platform/actor.ts";
import { filingLab, flowerResults } from "../support/filing.ts";
import { download, hasPoppler, pdfText } from "../support/pdf.ts";
import { newSigner, PASSWORD } from "../support/people.ts";
import { metals, newBatch, newMethod, tryPublishing } from "../support/quality.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { withoutTokens } from "../support/tokens.ts";
import { pdfSaying, sending } from "../support/uploads.ts";
import { LOOPBACK } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });

const potency = (thca = "21.3", info = {}) => ({ cannabinoids: assay("%", { thca }, info) });
const [CLEAN, LEADED] = [metals({ lead: "0.1" }), metals({ lead: "0.9" })];

async function scene(settings = {}, test_type_ids = "1,7") {
  const lab = await service.newLab(settings);
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Panel", test_type_ids });
  const id = await lab.newSample({ test_package_ids: [test_package.id], due_date: "2020-01-01" });
  const path = `/v0/labs/sample/${id}`;
  const seen = async () => (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample;
  return {
    ...{ lab, id, path, seen },
    publish: (categories?: string) => lab.post(`${path}/publish`, { categories }),
    assaysSeen: async () => Object.keys((await seen()).lab_data.categories),
    printed: async () => pdfText(await download((await seen()).coa.url)),
    queues: async () => {
      const { queues } = await lab.ok.get("/v0/labs/queues");
      return Object.keys(queues).filter((name) => queues[name]);
    },
  };
}

describe("publishing some assays", () => {
  test("issues those, though the others' batch is open, and leaves the rest in the draft", async () => {
    const { lab, id, path, publish, seen, assaysSeen, queues } = await scene({ hold_on_checks: true });
    const batch = await newBatch(lab, await newMethod(lab), [id]);
    await lab.submit(id, { ...potency(), ...CLEAN });
    await lab.ok.post(`${path}/coa_addition`, {}, sending(await pdfSaying("Lead"), "lead.pdf"));
    expect((await publish("metals")).status).toBe(409);
    expect((await publish("pesticides")).status).toBe(400);
    for (const _ of ["once", "again"]) {
      expect((await publish("cannabinoids")).body.sample).toMatchObject({
        lab_data: { version: 1 },
        draft_status: 1,
        tests: [{ state: "published" }, { state: "results" }],
      });
    }
    expect(await seen()).toMatchObject({ status: 3, preliminary: true, coa_additions: [] });
    expect(await assaysSeen()).toEqual(["cannabinoids"]);
    expect(await queues()).toEqual(["awaiting_review", "overdue"]);
    expect(await tryPublishing(lab, id)).toEqual(["qc_not_passed"]);

    await batch.run();
    expect(await lab.ok.get(`${path}/checks`)).toMatchObject({ amends: false, preliminary: false });
    await publish();
    expect(await seen()).toMatchObject({ status: 1, preliminary: false, coa_additions: [{}] });
    expect(await queues()).toEqual([]);
    const { database, files } = service.services;
    const problems = sampleProblems(database.read, files, await getLab(database.read, wholeLab(lab.id)));
    expect(await Readable.from(problems).toArray()).toEqual([]);
  });

  test("lets what stays escape no rule on batches", async () => {
    const { lab, id, publish } = await scene({ require_batches: true });
    await lab.submit(id, { ...potency("21.3", { subcontractor: "Another lab" }), ...CLEAN });
    expect((await publish("cannabinoids")).status).toBe(200);
    expect(await tryPublishing(lab, id)).toEqual(["no_batch"]);
    await (await newBatch(lab, await newMethod(lab), [id])).fail();
    expect(await tryPublishing(lab, id)).toEqual(["qc_not_passed"]);
  });

  test("needs only their approval, and the others keep theirs", async () => {
    const { lab, id, path, publish } = await scene({ require_approval: true }, "1,5,7");
    await lab.submit(id, { ...potency(), ...CLEAN, pesticides: assay("ppm", { myclobutanil: "0" }) });
    const reviewer = await newSigner(service, lab, "reviewer");
    await reviewer.ok.post(`${path}/approve`, { categories: "cannabinoids,metals", password: PASSWORD });
    expect((await publish("pesticides")).body.checks).toMatchObject([{ code: "not_approved" }]);
    for (const name of ["cannabinoids", "metals"]) expect((await publish(name)).status).toBe(200);
  });

  test("keeps a published assay as it was, while its correction stays in the draft", async () => {
    const { lab, id, publish, seen } = await scene();
    await lab.submit(id, potency(), { publish_data: true });
    await lab.submit(id, { ...potency("25"), ...CLEAN });
    const { sample } = (await publish("metals")).body;
    const thca = ({ categories }) => categories.cannabinoids.compounds[0].value;
    expect([(await seen()).lab_data, sample.lab_data_draft].map(thca)).toEqual(["21.3", "25"]);
  });

  test("sends potency ahead while a failing lead is being confirmed", async () => {
    const { lab, id, publish, seen, assaysSeen } = await scene();
    await lab.submit(id, { ...potency(), ...LEADED });
    await newBatch(lab, await newMethod(lab), [id]);
    expect((await publish("cannabinoids")).status).toBe(200);
    expect(await assaysSeen()).toEqual(["cannabinoids"]);
    expect(await seen()).toMatchObject({ status: 3, preliminary: true });
    expect(withoutTokens(JSON.stringify(await seen()))).not.toMatch(/lead|fail/i);
  });

  test("never passes an assay on a moisture that the draft corrects", async () => {
    const lab = await service.newLab();
    const format = { name: "Hemp", assays: { cannabinoids: { basis: "dry" } } };
    const { report_format } = await lab.ok.post("/v0/labs/reportformats", format);
    const panel = { name: "Panel", test_type_ids: "1,7", report_format_id: report_format.id };
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", panel);
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    const moisture = (percent_moisture: string) => ({ moisture: assay("%", { percent_moisture }) });
    await lab.submit(id, moisture("1"), { publish_data: true });
    const cannabinoids = assay("%", { d9_thc: "0.03", thca: "0.29", total_thc: { limit: "0.3" } });
    await lab.submit(id, { ...moisture("12"), cannabinoids });
    const publish = (categories: string) => lab.post(`/v0/labs/sample/${id}/publish`, { categories });
    expect((await publish("cannabinoids")).text).toContain("would pass only without the rest");
    expect((await publish("cannabinoids,moisture")).body.sample.status).toBe(2);
  });

  test.each([
    ["12", "25", 2],
    ["25", "12", 1],
  ])("never turn a verdict that is left out, as a moisture from %s to %s would", async (from, to, status) => {
    const lab = await service.newLab();
    const format = { name: "Hemp", assays: { cannabinoids: { basis: "dry" } } };
    const { report_format } = await lab.ok.post("/v0/labs/reportformats", format);
    const panel = { name: "Panel", test_type_ids: "1", report_format_id: report_format.id };
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", panel);
    const id = await lab.newSample({ test_package_ids: [test_package.id] });
    const results = (percent_moisture: string) => ({
      moisture: assay("%", { percent_moisture }),
      cannabinoids: assay("%", { d9_thc: "0.24", thca: "0", total_thc: { limit: "0.3" } }),
    });
    await lab.submit(id, results(from), { publish_data: true });
    await lab.submit(id, results(to));
    const publish = (categories: string) => lab.post(`/v0/labs/sample/${id}/publish`, { categories });
    expect((await publish("moisture")).text).toContain("the published verdict of Cannabinoids");
    expect((await publish("cannabinoids,moisture")).body.sample.status).toBe(status);
  });

  test("never makes a Pass by leaving a failure out", async () => {
    const { lab, id, publish } = await scene({}, "7");
    await lab.submit(id, {
      ...CLEAN,
      pesticides: assay("ppm", { myclobutanil: { value: "9", limit: "1" } }),
    });
    expect((await publish("metals")).text).toContain("These would pass the sample");
  });

  test("and withdrawing them takes only those out of the draft", async () => {
    const { lab, id, path, publish } = await scene();
    await lab.submit(id, { ...potency(), ...LEADED });
    await publish("cannabinoids");
    const { sample } = await lab.ok.post(`${path}/withdraw`, { reason: "Mixed up" });
    expect(Object.keys(sample.lab_data_draft.categories)).toEqual(["metals"]);
  });
});

describe("a preliminary version", () => {
  test("stays in progress and overdue until its order is completed", async () => {
    const { lab, id, queues } = await scene();
    await lab.submit(id, potency(), { publish_data: true });
    expect(await queues()).toEqual(["in_progress", "overdue"]);
    expect(await lab.client.ok.get("/v0/clients/samples/export")).toContain(",Preliminary,");
    await lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/status/complete`);
    expect(await queues()).toEqual([]);
    expect(await lab.client.ok.get("/v0/clients/samples/export")).toContain(",Incomplete,");
  });

  test.skipIf(!hasPoppler)(
    "says so, and what follows it is no amendment unless it changes something",
    async () => {
      const { lab, id, printed } = await scene({}, "1,4,5,7");
      await lab.submit(id, potency(), { publish_data: true });
      expect(await printed()).toMatch(
        /Preliminary Certificate of Analysis.*Pending: Microbials, Pesticides, Heavy Metals\./,
      );
      expect(await printed()).not.toContain("Why this is not a pass");
      await lab.submit(id, { ...potency(), ...CLEAN }, { publish_data: true });
      expect(await printed()).not.toContain("Amended");
      await lab.submit(id, { ...potency("22"), ...CLEAN }, { publish_data: true });
      expect(await printed()).toContain("Amended certificate");
      await lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/status/complete`);
      expect(await printed()).toContain("Incomplete");
      expect(await printed()).not.toMatch(/Preliminary|Amended/);
    },
  );

  test("becomes final when its order is completed, unless the state may have it", async () => {
    const lab = await service.newLab();
    const { test_package } = await lab.ok.post("/v0/labs/testpackages", {
      name: "Panel",
      test_type_ids: "1,7",
    });
    const sample = { test_package_ids: [test_package.id] };
    const { id, samples } = await lab.newOrder([sample, { ...sample, regulator_sample_id: "TAG" }], {
      status_id: 3,
    });
    await lab.submit(samples[0].id, potency(), { publish_data: true });
    await lab.submit(samples[1].id, LEADED, { publish_data: true });
    await lab.ok.post(`/v0/labs/order/${id}/status/complete`);
    const [ended, failed] = [await lab.read(samples[0].id), await lab.read(samples[1].id)];
    expect([ended, failed]).toMatchObject([
      { preliminary: false, lab_data: { version: 2 } },
      { lab_data: { version: 1 } },
    ]);
    const page = await (await fetch(ended.public_url)).text();
    expect(page).toContain("Incomplete");
    expect(page).not.toMatch(/Pending|Amended/);
  });

  test("is not filed as a Pass", async () => {
    const { lab, published } = await filingLab(service, {}, { auto_file: true });
    const { metals: _pending, ...results } = flowerResults();
    const { filing, codes, root } = await published({ results });
    expect((await filing()).state).toBe("not_filed");
    expect(await codes()).toContain("missing_result");
    expect((await lab.ok.get(`${root}/regulator_report`)).report.blockers).toContainEqual(
      expect.objectContaining({ code: "missing_test" }),
    );
  });
});
