import { describe, expect, onTestFinished, test } from "vitest";
import { isSandbox } from "../../src/lab/filing/metrc/settings.ts";
import { BATCH, filingLab, flowerResults, LEAD, SALMONELLA, THC } from "../support/filing.ts";
import { startMetrc } from "../support/metrc.ts";
import { useService } from "../support/service.ts";
import { LOOPBACK } from "../support/webhooks.ts";

const service = useService({ outboundAllow: LOOPBACK });
const saying = (text: string) => expect.stringContaining(text);
const tested = async (lab: any) => (await lab.ok.post("/v0/labs/metrc/test")).connection;
const named = ({ checks }: any, outcome: string) =>
  checks.flatMap((check) => (check.outcome === outcome ? check.name : []));

describe("testing the connection", () => {
  test("names what is wrong with the keys or the license", async () => {
    const { lab, metrc } = await filingLab(service);
    expect((await lab.ok.get("/v0/labs/metrc/batches")).batches).toEqual([
      { name: BATCH, names: [THC, LEAD, SALMONELLA] },
    ]);
    metrc.settings.isLab = false;
    expect(await tested(lab)).toMatchObject({ ok: false, message: saying("does not let") });
    metrc.settings.license = "LAB-0002";
    expect(await tested(lab)).toMatchObject({ ok: false, message: saying("not for the license") });
    metrc.settings.user_key = "rotated";
    expect(await tested(lab)).toMatchObject({ ok: false, message: saying("both keys") });
  });

  test("says what it could not try, and writes nothing", async () => {
    const { lab, metrc, published } = await filingLab(service);
    await published({ regulator_sample_id: metrc.ship([{}]).packages[0].PackageLabel });
    const early = await tested(lab);
    expect(early).toMatchObject({ ok: true, message: saying("could not be tried") });
    expect(named(early, "untried")).toEqual(["A package by its tag", "A package's results"]);

    metrc.acceptedPackage();
    const whole = await tested(lab);
    expect(whole.message).toContain("Connected to Made-up Lab under license LAB-0001. Every read works.");
    expect(named(whole, "ok")).toHaveLength(6);
    expect(metrc.calls.filter(({ route }) => /record|attach|release/.test(route ?? ""))).toEqual([]);
  });

  test.each([
    ["batches", "Test batches", "lab test routes"],
    ["incoming", "Incoming transfers", "permissions for transfers"],
    ["packages", "A manifest's packages", "permissions for transfers"],
    ["required", "A package's required tests", "permissions for transfers"],
    ["package", "A package by its tag", "View Packages"],
    ["results", "A package's results", "View Packages"],
  ])("names the permission that is missing for %s", async (route, name, permission) => {
    const { lab, metrc } = await filingLab(service, { denied: [route] });
    metrc.acceptedPackage();
    const outcome = await tested(lab);
    expect(outcome).toMatchObject({ ok: false, message: saying(permission) });
    expect(named(outcome, "failed")).toEqual([name]);
  });
});

describe("from a sandbox to the live system", () => {
  async function inSandbox(fields = {}) {
    const made = await filingLab(service, {}, null);
    const sandbox = await startMetrc({ license: "SBX-7", batches: made.metrc.settings.batches });
    onTestFinished(sandbox.close);
    const connect = async (form: object) => (await made.lab.ok.patch("/v0/labs/metrc", form)).metrc;
    const toSandbox = { ...sandbox.connection, license_number: "SBX-7" };
    await connect({ ...toSandbox, ...fields });
    const tag = made.metrc.acceptedPackage();
    sandbox.acceptedPackage({ PackageLabel: tag });
    const sample = await made.published({ regulator_sample_id: tag });
    return { ...made, sandbox, connect, toSandbox, sample };
  }

  test("the sandbox's license, automatic filing and filings stay behind", async () => {
    const { lab, metrc, sandbox, connect, sample } = await inSandbox({ auto_file: true });
    await sample.until({ state: "filed", base_url: sandbox.url });
    expect((await lab.ok.get("/v0/labs/lab")).lab.license_number).toBe("LAB-0001");
    const respelled = { ...sandbox.connection, base_url: `${sandbox.url.toUpperCase()}/` };
    expect(await connect(respelled)).toMatchObject({ license_number: "SBX-7", auto_file: true });

    expect(await connect(metrc.connection)).toMatchObject({ license_number: "LAB-0001", auto_file: false });
    expect((await lab.ok.get("/v0/labs/filings")).filings).toMatchObject([
      { sample_id: sample.id, state: "not_filed", blockers: [], message: saying(`went to ${sandbox.url}`) },
    ]);
    expect(await lab.ok.get("/v0/labs/filings.csv")).toBe("");
    await sample.file();
    await sample.until({ state: "filed", base_url: metrc.url });
    expect([sandbox, metrc].map(({ recordings }) => recordings.length)).toEqual([1, 1]);
  });

  test("a lab that returns to an address finds its filings, and what became of them", async () => {
    const { lab, metrc, connect, toSandbox, sample, published } = await inSandbox({ auto_file: true });
    const filed = await sample.until({ state: "filed" });
    const marked = await published({ results: { metals: flowerResults().metals } });
    await lab.ok.post(`${marked.path}/mark`, { note: "Typed in" });
    await connect({ base_url: "" });
    expect((await sample.filing()).state).toBe("not_filed");
    await connect(metrc.connection);
    expect((await marked.filing()).state).toBe("filed");
    await connect(toSandbox);
    expect(await sample.filing()).toEqual(filed);
    const { entries } = await lab.ok.get("/v0/labs/audit");
    expect(entries.find(({ action }) => action === "metrc.edited").details.filings_restored).toBe(1);

    await connect(metrc.connection);
    await sample.publish(flowerResults("42"));
    expect(await sample.filing()).toMatchObject({ state: "not_filed", blockers: [] });
    await connect(toSandbox);
    expect(await sample.filing()).toMatchObject({ state: "needs_person", message: saying("amended") });
  });

  test("a filing in the sandbox releases nothing, and the sample still waits for the state", async () => {
    const { lab, connect, published, sandbox, metrc } = await inSandbox();
    await lab.ok.patch("/v0/labs/lab", { release_after_filing: true });
    const practiced = async () => {
      const regulator_sample_id = metrc.acceptedPackage();
      sandbox.acceptedPackage({ PackageLabel: regulator_sample_id });
      const sample = await published({ regulator_sample_id });
      await sample.file();
      await sample.until({ state: "filed", sandbox: true, message: saying("the state does not have it") });
      return { ...sample, release: async () => (await lab.read(sample.id)).release.state };
    };
    const [marked, live] = [await practiced(), await practiced()];
    expect([await marked.release(), await live.release()]).toEqual(["held", "held"]);
    expect((await lab.ok.get("/v0/labs/filings")).filings).toContainEqual(
      expect.objectContaining({ sample_id: live.id }),
    );

    await lab.ok.post(`${marked.path}/mark`, { note: "Uploaded to the state" });
    await connect(metrc.connection);
    expect([await marked.release(), await live.release()]).toEqual(["released", "held"]);
    await live.file();
    await live.until({ state: "filed", sandbox: false });
    await connect({ base_url: "" });
    expect([await live.release(), (await live.filing()).state]).toEqual(["released", "filed"]);
  });

  test.each([
    ["https://sandbox-api-ca.metrc.com", null, true],
    ["https://api-ca.metrc.com", "LAB-2", false],
    ["https://proxy.example", "SBX-7", true],
    ["https://proxy.example", "lab-1", false],
  ])("%s under the license %s is a sandbox: %s", (base_url, license_number, expected) => {
    expect(isSandbox({ base_url, license_number }, "LAB-1")).toBe(expected);
  });

  test.each(["results", "record"] as const)(
    "a filing that is at %s does not follow to the new address",
    async (route) => {
      const { metrc, sandbox, connect, sample } = await inSandbox();
      sandbox.failNext(route, () => connect(metrc.connection));
      await sample.file();
      await sample.until({ state: "not_filed", message: saying("address") });
      expect(metrc.recordings).toEqual([]);
      await sample.file();
      await sample.until({ state: "filed", base_url: metrc.url });
      expect([metrc.recordings.length, sandbox.callsTo("release").length]).toEqual([1, 0]);
    },
  );
});

test.each([
  ["more rows than a page", { Data: Array(21).fill({ Name: "A" }), TotalPages: 1 }, "not in the form"],
  ["a million empty rows", { Data: Array(1e6).fill({}), TotalPages: 1 }, "not in the form"],
  [
    "a million empty tests",
    { Data: [{ Name: "A", LabTestTypes: Array(1e6).fill({}) }], TotalPages: 1 },
    "not in the form",
  ],
  ["endless pages", { Data: [], TotalPages: 1e9 }, "longer than 2000 rows"],
  ["too many bytes", { Data: [{ Name: "A".repeat(5e6) }], TotalPages: 1 }, "longer than 4194304 bytes"],
])("an answer with %s is refused at once", async (_, body, message) => {
  const { lab, metrc } = await filingLab(service);
  metrc.failNext("batches", { status: 200, body });
  expect((await lab.get("/v0/labs/metrc/batches")).body.error_message).toContain(message);
  expect(metrc.callsTo("batches")).toHaveLength(1);
});
