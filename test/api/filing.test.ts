import { strFromU8, unzipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { ofLab } from "../../src/platform/database/scoped.ts";
import { startServer } from "../../src/server.ts";
import { createApi } from "../support/api.ts";
import { BATCH, FLOWER_ROWS, filingLab, flowerResults, LEAD, SALMONELLA, THC } from "../support/filing.ts";
import { newBatch, newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";
import { signedHeaders } from "../support/sign.ts";
import { eventually, LOOPBACK, subscribe } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });
const saying = (text: string) => expect.stringContaining(text);

function tenMinutesPass(labId: number) {
  const step_at = new Date(Date.now() - 10 * 60_000 - 1000).toISOString();
  return service.services.database.transaction((db) =>
    ofLab(db, labId).updateTable("filings").set({ step_at }).execute(),
  );
}

function pendingDeliveries(labId: number) {
  const deliveries = ofLab(service.services.database.read, labId).selectFrom("deliveries");
  return deliveries.select("id").where("state", "=", "pending").execute();
}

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

describe("no filing lands twice", () => {
  test("across lost answers and lagging reads, on two servers", async () => {
    const { lab, metrc, published } = await filingLab(service, { california: true, lagMs: 2500 });
    const second = await startServer(service.options);
    onTestFinished(() => second.close());
    const samples = [await published({ certificate: true }), await published(), await published()];
    for (const route of ["record", "record", "attach", "release"] as const)
      metrc.failNext(route, "lost_answer");
    const apis = [lab, createApi(() => second.url, lab.key)];
    await Promise.all(samples.flatMap(({ path }) => apis.map((api) => api.ok.post(path))));
    for (const sample of samples) await sample.until({ state: "filed" });
    expect(metrc.callsTo("record")).toHaveLength(3);
    expect(samples.map(({ tag }) => metrc.recorded(tag).map(({ documents }) => documents.length))).toEqual([
      [1],
      [0],
      [0],
    ]);
  });

  test("after an unknown outcome it only reads, then asks a person", async () => {
    const { lab, metrc, published } = await filingLab(service);
    const faults = ["dropped", "crash", "own_fault", "not_json"] as const;
    const samples = [];
    for (const fault of faults) {
      metrc.failNext("record", fault);
      samples.push(await published());
    }
    for (const sample of samples) await sample.file();
    for (const sample of samples)
      await sample.until({ state: "queued", message: saying("no answer confirmed it") });
    await tenMinutesPass(lab.id);
    for (const sample of samples) await sample.until({ state: "needs_person" });
    expect(metrc.callsTo("record")).toHaveLength(faults.length);
    const messages = await Promise.all(samples.map(async ({ filing }) => (await filing()).message));
    expect(messages).toContainEqual(saying("(400). A component failed to load."));
    expect(messages.join()).not.toContain("html");
    expect(await lab.ok.get("/v0/labs/filings.csv")).toBe("");

    metrc.settings.isLab = false;
    await samples[0].file();
    await samples[0].until({ state: "needs_person", message: saying("denied access") });
    metrc.settings.isLab = true;
    await lab.ok.patch("/v0/labs/metrc", { nd_note: "Absent" });
    await samples[0].file();
    await samples[0].until({ state: "filed" });
    expect(metrc.recordings).toHaveLength(1);
  });

  test("a recording that Metrc confirmed is not sent again, even when asked", async () => {
    const { lab, metrc, published } = await filingLab(service, { lagMs: Number.POSITIVE_INFINITY });
    const sample = await published();
    await sample.file();
    await sample.until({ message: saying("Metrc took the results") });
    await tenMinutesPass(lab.id);
    await sample.until({ state: "needs_person" });
    await sample.file();
    await sample.until({ state: "queued", message: saying("Metrc took the results") });
    metrc.settings.lagMs = 0;
    await sample.until({ state: "filed" });
    expect(metrc.callsTo("record")).toHaveLength(1);
  });

  test("what was filed another way is found before the first send", async () => {
    const { metrc, published } = await filingLab(service);
    const [same, different, part, beside] = [
      await published(),
      await published(),
      await published(),
      await published(),
    ];
    metrc.store(same.tag, FLOWER_ROWS);
    metrc.store(different.tag, [{ ...FLOWER_ROWS[0], Quantity: 19.23 }]);
    metrc.store(part.tag, FLOWER_ROWS.slice(1));
    metrc.store(beside.tag, [{ ...FLOWER_ROWS[0], LabTestTypeName: "THC (%) R&D Testing" }]);
    for (const sample of [same, different, part, beside]) await sample.file();
    await same.until({ state: "filed" });
    await different.until({
      state: "needs_person",
      message: saying(`a different result for ${THC} (19.23, passed)`),
    });
    await part.until({ state: "needs_person", message: saying("some of these results") });
    await beside.until({ state: "needs_person", message: saying("under other names") });
    expect(metrc.callsTo("record")).toEqual([]);
    await beside.file();
    await beside.until({ state: "filed" });
  });

  test("rows that a package inherits are not its own, whether or not they are the same", async () => {
    const { metrc, published } = await filingLab(service, {}, { auto_file: true });
    const first = await published();
    await first.until({ state: "filed" });
    for (const results of [flowerResults(), flowerResults("42")]) {
      const tag = metrc.acceptedPackage({ inheritsFrom: first.tag });
      await (await published({ regulator_sample_id: tag, results })).until({ state: "filed" });
      expect(metrc.recorded(tag)).toMatchObject([{ releasedAt: expect.any(Number) }]);
    }
  });

  test("two samples with one tag file once", async () => {
    const { metrc, published } = await filingLab(service, { lagMs: 1500 });
    const first = await published();
    const twin = await published({ regulator_sample_id: first.tag });
    metrc.failNext("package", () => twin.file());
    await first.file();
    await twin.until({ state: "needs_person" });
    expect(await twin.codes()).toEqual(["tag_filed"]);
    expect(metrc.recorded(first.tag)).toHaveLength(1);
  });

  test("a tag that was typed in lower case is filed as Metrc has it", async () => {
    const { metrc, published } = await filingLab(service);
    const tag = metrc.acceptedPackage({ batches: [BATCH] });
    const sample = await published({ regulator_sample_id: tag.toLowerCase() });
    await sample.file();
    await sample.until({ state: "filed" });
    expect(metrc.recorded(tag)).toHaveLength(1);
  });

  test("two samples with one tag, in any case, do not both leave as a CSV", async () => {
    const { lab, published } = await filingLab(service);
    const first = await published();
    const twin = await published({ regulator_sample_id: first.tag.toLowerCase() });
    expect((await lab.get("/v0/labs/filings.csv")).body.error_message).toContain(`have the tag ${first.tag}`);
    expect((await lab.get(`${first.path}.csv`)).status).toBe(200);
    expect((await lab.get(`${twin.path}.csv`)).status).toBe(409);
    expect(await twin.codes()).toEqual(["tag_filed"]);
  });

  test("a version that is withdrawn while Metrc is being read is not sent", async () => {
    const { lab, metrc, published } = await filingLab(service);
    const sample = await published();
    metrc.failNext("results", () => lab.ok.post(`${sample.root}/withdraw`, { reason: "Wrong jar" }));
    await sample.file();
    await eventually(async () => expect(await pendingDeliveries(lab.id)).toEqual([]));
    expect(metrc.callsTo("record")).toEqual([]);
    expect((await sample.filing()).state).toBe("not_filed");
  });

  test("results whose batch is invalidated once they are recorded are not released, even when asked", async () => {
    const { lab, metrc, published } = await filingLab(service);
    const sample = await published();
    const batch = await newBatch(lab, await newMethod(lab), [sample.id]);
    await batch.run();
    await sample.publish(flowerResults("42"));
    metrc.failNext("results", () => {});
    metrc.failNext("results", () => lab.ok.post(`${batch.path}/invalidate`, { reason: "Wrong standard" }));
    await sample.file();
    await sample.until({ state: "needs_person", message: saying("suspended after version 2") });
    expect((await lab.post(sample.path)).body.error_code).toBe("filing_blocked");
    expect((await lab.get(`${sample.path}.csv`)).status).toBe(409);
    await eventually(async () => expect(await pendingDeliveries(lab.id)).toEqual([]));
    expect([metrc.callsTo("record").length, metrc.callsTo("release").length]).toEqual([1, 0]);
  });

  test("an amendment or a withdrawal after filing needs a person", async () => {
    const { lab, metrc, published } = await filingLab(service, {}, { auto_file: true });
    const [amended, withdrawn] = [await published(), await published()];
    for (const sample of [amended, withdrawn]) await sample.until({ state: "filed" });
    await amended.publish(flowerResults("600"));
    await lab.ok.post(`${withdrawn.root}/withdraw`, { reason: "Wrong jar" });
    expect((await lab.ok.get("/v0/labs/filings")).filings).toMatchObject([
      { sample_id: amended.id, state: "needs_person", message: saying("amended") },
      { sample_id: withdrawn.id, state: "needs_person", message: saying("withdrawn") },
    ]);
    expect((await lab.post(amended.path)).body.blockers).toMatchObject([{ code: "earlier_version_filed" }]);
    expect((await lab.ok.post(`${withdrawn.path}/mark`, { note: "Support revoked it" })).filing.state).toBe(
      "filed",
    );

    metrc.revoke(amended.tag);
    await lab.ok.post(`${amended.path}/reopen`, { note: "Support revoked version 1" });
    await amended.file();
    await amended.until({ state: "filed" });
    expect(metrc.recorded(amended.tag).map(({ Results }) => Results[1].Quantity)).toEqual([0.0413, 0.6]);
  });

  test("auto_file skips what was published before it, downloaded, blocked or sent to a bridge", async () => {
    const { lab, published } = await filingLab(service);
    const early = await published();
    await lab.ok.patch("/v0/labs/metrc", { auto_file: true });
    await early.publish(flowerResults("42"));

    const downloaded = await published({ results: flowerResults({ finding: "above_uloq", max: "900" }) });
    expect((await downloaded.filing()).state).toBe("not_filed");
    await lab.ok.patch(downloaded.path, { quantities: { [LEAD]: "0.9" } });
    await lab.ok.get(`${downloaded.path}.csv`);
    await downloaded.publish(flowerResults());

    await subscribe(lab, "regulator_report.ready");
    const bridged = await published();
    expect(await Promise.all([early, downloaded, bridged].map(({ filing }) => filing()))).toMatchObject(
      ["before automatic filing", "CSV of version 1", "may be a bridge"].map((why) => ({
        state: "not_filed",
        blockers: [],
        message: saying(why),
      })),
    );
  });

  test("a webhook with the default events is no bridge", async () => {
    const { lab, published } = await filingLab(service, {}, { auto_file: true });
    await subscribe(lab);
    await (await published()).until({ state: "filed" });
    const blocked = await published({ results: flowerResults({ finding: "above_uloq", max: "900" }) });
    await lab.ok.patch(blocked.path, { quantities: { [LEAD]: "0.9" } });
    expect(await blocked.filing()).toMatchObject({ state: "not_filed", message: saying("was blocked") });
  });

  test("an amendment that overtakes a queued filing says so", async () => {
    const { lab, metrc, published } = await filingLab(service);
    const sample = await published();
    expect((await sample.filing()).message).toContain("automatic filing is off");
    metrc.failNext("results", () => sample.publish(flowerResults("42")));
    await sample.file();
    await sample.until({ state: "not_filed", version: 2, message: saying("amended while it was queued") });
    await eventually(async () => expect(await pendingDeliveries(lab.id)).toEqual([]));
    expect(metrc.callsTo("record")).toEqual([]);
  });
});

test("a download by someone who may not file changes nothing", async () => {
  const { lab, published } = await filingLab(service);
  const sample = await published();
  const reader = await lab.newKey({ read_only: true });
  const before = await sample.filing();
  for (const path of [`${sample.path}.csv`, "/v0/labs/filings.csv"])
    expect((await reader.get(path)).text).toContain(sample.tag);
  expect((await reader.get("/v0/labs/filings.zip")).text).toContain("-1-of-1.csv");
  expect(await sample.filing()).toEqual(before);
});

test("a day of more than 500 rows comes as several files, with no sample in two", async () => {
  const { lab, packageId, published } = await filingLab(service, {}, null);
  const tests = Array.from({ length: 250 }, (_, n) => ({
    name: `Lead (ppm) ${n}`,
    compound: "lead",
    units: "ppm",
  }));
  await lab.ok.post("/v0/labs/metrc/mappings", { test_package_id: packageId, tests });
  const samples = [await published(), await published()];
  expect((await lab.ok.get("/v0/labs/filings.csv")).match(/\r\n/g)).toHaveLength(500);

  const last = await published();
  expect((await lab.get("/v0/labs/filings.csv")).body.error_code).toBe("too_many_rows");
  expect((await last.filing()).csv_downloaded).toBe(false);
  const path = "/v0/labs/filings.zip";
  const zip = await fetch(`${service.url}${path}`, { headers: signedHeaders(lab.key, "GET", path, []) });
  const files = Object.values(unzipSync(await zip.bytes()));
  const tagsOf = (...samples: { tag: string }[]) => samples.flatMap(({ tag }) => Array(250).fill(tag));
  expect(files.map((file) => strFromU8(file).match(/1A4\w+/g))).toEqual([tagsOf(...samples), tagsOf(last)]);
  expect((await last.filing()).csv_downloaded).toBe(true);
});

test("the CSV needs no connection, and the day's leaves out what is filed or blocked", async () => {
  const { lab, published } = await filingLab(service, {}, null);
  await lab.ok.patch("/v0/labs/metrc", {
    nd_note: "None, in 1 g",
    deadline_hours: 48,
    deadline_from: "tested",
  });
  const [open, marked] = [await published(), await published()];
  await published({ results: { metals: flowerResults().metals } });
  await lab.ok.post(`${marked.path}/mark`, { note: "Typed in by hand" });

  const lines = [`${THC},19.2296,True,`, `${LEAD},0.0413,True,`, `${SALMONELLA},0,True,"None, in 1 g"`];
  const csv = lines.map((line) => `2026-03-18,${open.tag},${line}\r\n`).join("");
  expect(await lab.ok.get(`${open.path}.csv`)).toBe(csv);
  expect(await lab.ok.get("/v0/labs/filings.csv")).toBe(csv);
  expect(await open.filing()).toMatchObject({ csv_downloaded: true, date_due: "2026-03-21T00:00:00.000Z" });
  expect((await lab.post(open.path)).body.error_message).toContain("not connected");

  const first = await lab.ok.get("/v0/labs/filings", { limit: 1 });
  const next = await lab.ok.get("/v0/labs/filings", { cursor: first.next_cursor });
  expect([first, next].map(({ filings }) => filings.map(({ blockers }) => blockers.length))).toEqual([
    [0],
    [2],
  ]);
  await open.publish(flowerResults("42"));
  expect(await lab.ok.get("/v0/labs/filings.csv")).toBe("");
  await lab.ok.post(`${open.root}/withdraw`, { reason: "Wrong jar" });
  expect(await open.filing()).toMatchObject({ state: "needs_person", message: saying("If it was uploaded") });
});
