import { describe, expect, test } from "vitest";
import { ofLab } from "../../src/platform/database/scoped.ts";
import { FLOWER_ROWS, filingLab, flowerResults, LEAD, SALMONELLA, THC } from "../support/filing.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";
import { LOOPBACK } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });
const saying = (text: string) => expect.stringContaining(text);

describe("the connection", () => {
  test("keys are never read back, and are asked for again with a new address", async () => {
    const { lab, metrc } = await filingLab(service);
    const answers = [await lab.get("/v0/labs/metrc"), await lab.get("/v0/labs/audit")];
    expect(answers[0].body.metrc).toMatchObject({ base_url: metrc.url, connected: true, auto_file: false });
    expect(answers[1].text).toContain("metrc.edited");
    const stored = await ofLab(service.services.database.read, lab.id)
      .selectFrom("metrc_settings")
      .selectAll()
      .execute();
    expect(answers.map(({ text }) => text).join() + JSON.stringify(stored)).not.toMatch(/made-up-\w+-key/);

    const moved = await lab.patch("/v0/labs/metrc", { base_url: `${metrc.url}/other`, user_key: "new" });
    expect(Object.keys(moved.body.error_details)).toEqual(["vendor_key"]);
    const refused = await lab.patch("/v0/labs/metrc", { ...metrc.connection, base_url: "ftp://127.0.0.1" });
    expect(Object.keys(refused.body.error_details)).toEqual(["base_url"]);
  });

  test("a mapping in doubt is refused whole, naming each test", async () => {
    const { lab, packageId } = await filingLab(service, {}, null);
    const tests = [
      { name: "E.coli (CFU/g)", category: "microbials", compound: null, units: "cfu/g" },
      { name: "Lead", compound: "lead", units: "cfu/g" },
      { name: "lead", compound: "lead", units: "ppm" },
      { name: "Lead (ppm)", compound: "lead", units: "ppb" },
    ];
    const { body } = await lab.post("/v0/labs/metrc/mappings", { test_package_id: packageId, tests });
    expect(Object.keys(body.error_details)).toEqual([
      "tests.0.compound",
      "tests.1.units",
      "tests.2.name",
      "tests.3.units",
    ]);
    expect((await lab.ok.get("/v0/labs/metrc/mappings")).mappings[0].tests).toHaveLength(3);
  });
});

describe("filing", () => {
  test("reads, records, attaches the certificate and releases, once however often it is asked", async () => {
    const { lab, metrc, published } = await filingLab(service, { california: true });
    const sample = await published({ certificate: true });
    expect(await sample.filing()).toMatchObject({ state: "not_filed", rows: FLOWER_ROWS, blockers: [] });
    expect((await lab.ok.get("/v0/labs/filings")).filings).toMatchObject([{ sample_id: sample.id }]);

    await Promise.all([sample.file(), sample.file()]);
    await sample.until({ state: "filed", message: null });
    expect((await sample.file()).state).toBe("filed");
    const pdf = Buffer.from(await (await fetch((await lab.read(sample.id)).coa.url)).arrayBuffer());
    const [recording, ...others] = metrc.recorded(sample.tag);
    expect(others).toEqual([]);
    expect(recording).toMatchObject({
      ResultDate: "2026-03-18",
      Results: FLOWER_ROWS,
      releasedAt: expect.any(Number),
    });
    expect(recording.documents.map(({ bytes }) => bytes.equals(pdf))).toEqual([true]);
    const steps = metrc.calls
      .map(({ route }) => route)
      .filter((route) => /^(re(sults|cord|lease)|attach)$/.test(route ?? ""));
    expect(steps).toEqual(["results", "record", "results", "attach", "release"]);
    expect((await lab.ok.get("/v0/labs/filings")).filings).toEqual([]);
    expect((await lab.ok.get("/v0/labs/deliveries")).deliveries).toEqual([]);
  });

  test("a failure is filed with the number that a person gives, which the next version forgets", async () => {
    const { lab, metrc, published } = await filingLab(service);
    const results = flowerResults("500.04", { finding: "detected" });
    const sample = await published({ results });
    const blocked = await lab.post(sample.path);
    expect([blocked.status, blocked.body.error_code]).toEqual([409, "filing_blocked"]);
    expect(blocked.body.blockers.map(({ name }) => name)).toEqual([LEAD, SALMONELLA]);
    expect((await lab.get(`${sample.path}.csv`)).status).toBe(409);
    expect((await lab.patch(sample.path, { quantities: { [THC]: "30" } })).body.error_message).toContain(
      "No number is asked",
    );

    await lab.ok.patch(sample.path, { quantities: { [LEAD]: "0.5001" } });
    await sample.publish({ ...results, metals: flowerResults("500.03").metals });
    expect(await sample.codes()).toEqual(["needs_quantity", "needs_quantity"]);
    await sample.file({ quantities: { [LEAD]: "0.5001", [SALMONELLA]: 1 } });
    await sample.until({ state: "filed" });
    expect(metrc.recorded(sample.tag)[0].Results.slice(1)).toEqual([
      { LabTestTypeName: LEAD, Quantity: 0.5001, Passed: false, Notes: "" },
      { LabTestTypeName: SALMONELLA, Quantity: 1, Passed: false, Notes: "Detected" },
    ]);
  });

  test("only a live, published compliance sample goes, and never its draft", async () => {
    const { lab, published } = await filingLab(service);
    expect(await (await published({ purpose: "r_and_d" })).codes()).toEqual(["research_sample"]);
    const sample = await published();
    await lab.submit(sample.id, flowerResults("900"));
    expect((await sample.filing()).rows).toEqual(FLOWER_ROWS);
    await lab.ok.patch(sample.root, { batch_id: "Another" });
    expect(await sample.codes()).toEqual(["needs_reissue"]);
    await lab.ok.post(`${sample.root}/withdraw`, { reason: "Wrong jar" });
    expect(await sample.filing()).toMatchObject({
      state: "not_filed",
      rows: [],
      blockers: [{ code: "not_published" }],
    });
    await lab.ok.post(`${sample.root}/reject`, { reason: "Leaked" });
    expect((await lab.post(sample.path)).body.error_code).toBe("invalid_sample_status");
  });

  test("If-Match files or marks only the version that was read", async () => {
    const { lab, metrc, published } = await filingLab(service);
    const sample = await published();
    const seen = async () => ({ headers: { "if-match": (await sample.filing()).etag } });
    const first = await seen();
    await sample.publish(flowerResults("600"));

    expect((await lab.post(sample.path, {}, first)).status).toBe(412);
    expect((await lab.post(`${sample.path}/mark`, { note: "Uploaded" }, first)).status).toBe(412);
    expect(await sample.filing()).toMatchObject({ version: 2, state: "not_filed" });
    expect(metrc.callsTo("record")).toEqual([]);

    expect((await lab.post(sample.path, {}, await seen())).status).toBe(200);
    await sample.until({ state: "filed" });
  });

  test("a result whose batch is invalidated while the filing is queued is not sent", async () => {
    const { lab, metrc, published } = await filingLab(service);
    const sample = await published();
    const batch = await newBatch(lab, await newMethod(lab), [sample.id]);
    await batch.run();
    await sample.publish(flowerResults("42"));
    metrc.failNext("results", () => lab.ok.post(`${batch.path}/invalidate`, { reason: "Wrong standard" }));
    await sample.file();
    await sample.until({ state: "needs_person", message: saying("It was not sent") });
    expect(await sample.codes()).toEqual(["needs_reissue", "qc_not_passed"]);
    expect(metrc.callsTo("record")).toEqual([]);
  });

  test("Metrc's refusal is shown, and the filing can go once its cause is gone", async () => {
    const { metrc, published } = await filingLab(service, { california: true, maximums: { [LEAD]: 0.01 } });
    const tag = metrc.ship([{}]).packages[0].PackageLabel;
    const sample = await published({ regulator_sample_id: tag });
    await sample.file();
    await sample.until({ state: "refused", message: saying("has been accepted in Metrc") });
    metrc.changePackage(tag, { ShipmentPackageState: "Accepted" });
    await sample.file();
    await sample.until({
      state: "refused",
      message: `Metrc refused it: ${LEAD} cannot pass above its action level.`,
    });
    metrc.settings.maximums = {};
    await sample.file();
    await sample.until({ state: "filed" });
    expect(metrc.recorded(tag)).toHaveLength(1);
  });

  test.each([
    [
      ["Lead is near its limit.", { Message: "Late." }],
      ["Lead is near its limit.", "Late."],
    ],
    ["The key made-up-user-key ends soon.", ["The key … ends soon."]],
    [{ Code: 7 }, ['{"Code":7}']],
    [null, []],
  ])("Metrc's warnings %j are kept", async (sent, warnings) => {
    const { lab, published } = await filingLab(service, { warnings: sent }, { auto_file: true });
    expect((await (await published()).until({ state: "filed" })).warnings).toEqual(warnings);
    expect((await lab.get("/v0/labs/audit")).text.includes('"warnings"')).toBe(warnings.length > 0);
  });

  test("Retry-After is waited out", async () => {
    const { metrc, published } = await filingLab(service);
    const sample = await published();
    metrc.failNext("record", "busy");
    await sample.file();
    await sample.until({ state: "filed" });
    const [limited] = metrc.callsTo("record");
    const next = metrc.callsTo("package").find(({ at }) => at > limited.at);
    expect((next?.at ?? 0) - limited.at).toBeGreaterThanOrEqual(3000);
    expect(metrc.recorded(sample.tag)).toHaveLength(1);
  });
});
