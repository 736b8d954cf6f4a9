import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { edibles, gummy } from "../support/gummy.ts";
import { lead } from "../support/lab.ts";
import { metals, newBatch, newMethod } from "../support/quality.ts";
import { startReceiver } from "../support/receiver.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { withoutTokens } from "../support/tokens.ts";

const service = useService({ outboundAllow: ["127.0.0.1/32"] });
const PUBLISH = { publish_data: true };

async function published() {
  const lab = await service.newLab();
  const { sample, setLimit } = await edibles(lab);
  const id = await lab.newSample(sample);
  await lab.submit(id, gummy(), PUBLISH);
  const path = `/v0/labs/sample/${id}`;
  return {
    ...{ lab, id, path, setLimit },
    edit: async (fields: Record<string, unknown>) => (await lab.ok.patch(path, fields)).sample,
    asClient: async () => (await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample,
  };
}

describe("an edit that makes a published Pass fail", () => {
  test("suspends it on every road to the client", async () => {
    const { lab, id, edit, asClient } = await published();
    const { coa, public_url } = await asClient();
    const printed = [">Pass<", "104.00"];
    const standing = await (await fetch(public_url)).text();
    for (const words of printed) expect(standing).toContain(words);
    const causes = [{ code: "no_longer_passes" }, { code: "outdated" }];
    expect(await edit({ servings_per_container: 20 })).toMatchObject({
      suspended: true,
      needs_reissue: true,
      status: 1,
      reissue_causes: causes,
    });

    const nothing = { suspended: true, withdrawn: false, status: null, lab_data: null, coa: null };
    expect(await asClient()).toMatchObject(nothing);
    expect((await lab.client.ok.get("/v0/clients/samples")).samples).toMatchObject([nothing]);
    expect((await lab.client.ok.get("/v0/clients/trends")).samples).toEqual([]);
    expect(await lab.client.ok.get("/v0/clients/results/export")).not.toContain(id);
    for (const url of [public_url, `${public_url}/coa.pdf`, coa.url]) {
      const page = await (await fetch(url)).text();
      expect(page).toMatch(/was suspended.*Do not rely on/s);
      for (const words of printed) expect(page).not.toContain(words);
    }
    expect((await fetch((await lab.read(id)).coa.url)).status).toBe(200);
  });

  test("until it is put back, and the trail has both", async () => {
    const { lab, path, edit, asClient } = await published();
    await edit({ servings_per_container: 20 });
    expect(await edit({ servings_per_container: 10 })).toMatchObject({
      suspended: false,
      needs_reissue: false,
    });
    expect(await asClient()).toMatchObject({ status: 1, lab_data: { version: 1 } });
    const actions = (await lab.ok.get(`${path}/audit`)).entries.map(({ action }) => action);
    expect(actions.filter((action) => /suspended|reinstated/.test(action))).toEqual([
      "sample.reinstated",
      "sample.suspended",
    ]);
  });

  test("or until a reissue, whose verdict the checks tell beforehand", async () => {
    const { lab, path, edit, asClient } = await published();
    await edit({ servings_per_container: 20 });
    expect(await lab.ok.get(`${path}/checks`)).toMatchObject({ status: 2, judged_again: { status: 2 } });
    await lab.ok.post(`${path}/publish`);
    expect(await asClient()).toMatchObject({ suspended: false, status: 2, lab_data: { version: 2 } });
  });

  test("can be refused beforehand", async () => {
    const { lab, id, path } = await published();
    const headers = { "x-service-unless": "sample.suspended" };
    expect(await lab.patch(path, { servings_per_container: 20 }, { headers })).toMatchObject({
      status: 409,
      body: { error_code: "event_refused", events: [{ data: { sample_id: id } }] },
    });
    expect((await lab.ok.patch(path, { name: "Lime" }, { headers })).sample.servings_per_container).toBe(
      "10",
    );
  });
});

test("a held amendment, which suspends the client's version, can be refused beforehand", async () => {
  const { lab, id, path, asClient } = await published();
  await lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/hold`, { reason: "A dispute" });
  await lab.submit(id, gummy({ value: "1.9" }));
  const headers = { "x-service-unless": "sample.suspended" };
  expect((await lab.post(`${path}/publish`, {}, { headers })).body).toMatchObject({
    error_code: "event_refused",
    events: [{ data: { sample_id: id, version: 1 } }],
  });
  expect((await asClient()).suspended).toBe(false);
});

test("so can the rejection of a duplicate's parent, which fails the batch of another certificate", async () => {
  const lab = await service.newLab();
  const [parent, other] = [await lab.newSample(), await lab.newSample()];
  const method = await newMethod(lab, { rules: [{ kind: "duplicate", max_rpd: "30" }] });
  const batch = await newBatch(lab, method, [parent, other]);
  await batch.control("duplicate", { lead: "0.1" }, { sample_id: parent });
  await lab.submit(parent, metals({ lead: "0.1" }));
  await lab.submit(other, metals({ lead: "0.1" }), PUBLISH);
  await lab.submit(parent, { moisture: assay("%", { percent_moisture: "9" }) });
  const headers = { "x-service-unless": "sample.suspended" };
  const rejected = await lab.post(`/v0/labs/sample/${parent}/reject`, { reason: "Leaked" }, { headers });
  expect((await lab.read(other)).suspended).toBe(false);
  expect(rejected.body).toMatchObject({
    error_code: "event_refused",
    events: [{ data: { sample_id: other } }],
  });
  await lab.ok.post(`/v0/labs/sample/${parent}/reject`, { reason: "Leaked" });
  expect((await lab.read(other)).suspended).toBe(true);
});

test("a newer draft, an added test, a changed limit set or a passing edit suspends nothing", async () => {
  const { lab, id, path, edit, setLimit, asClient } = await published();
  await setLimit(50);
  await lab.submit(id, gummy({ value: "9" }));
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Metals", test_type_ids: 7 });
  const test_package_ids = [
    ...(await lab.read(id)).test_packages.map((each) => each.id),
    test_package.id,
  ].join();
  await lab.ok.post(`${path}/correct`, { reason: "Added", test_package_ids });
  await edit({ servings_per_container: 9 });
  expect(await asClient()).toMatchObject({ suspended: false, status: 1 });
});

test("an invalidated batch suspends its certificates, and the event goes out", async () => {
  const lab = await service.newLab();
  const id = await lab.newSample();
  await lab.client.ok.post("/v0/clients/webhooks", {
    url: (await startReceiver()).url,
    events: "sample.suspended",
  });
  const batch = await newBatch(lab, await newMethod(lab), [id]);
  await batch.run();
  await lab.submit(id, metals({ lead: "0.1" }), PUBLISH);
  await lab.ok.post(`${batch.path}/invalidate`, { reason: "Wrong standard" });
  expect(await lab.read(id)).toMatchObject({ suspended: true, reissue_causes: [{ code: "qc_fallen" }] });
  expect((await lab.client.ok.get("/v0/clients/deliveries")).deliveries).toMatchObject([
    { type: "sample.suspended" },
  ]);
});

test("a replicate that disagrees marks the primary while it is a draft, and suspends it once published", async () => {
  const lab = await service.newLab();
  const potency = (thca: string) => ({
    cannabinoids: assay("%", { thca, d9_thc: { value: "1", limit: "5" } }),
  });
  const primary = await lab.newSample();
  await lab.submit(primary, potency("20"), PUBLISH);
  const replicate = await lab.newSample({ replicate_of: primary });
  await lab.submit(replicate, potency("30"));
  expect(await lab.read(primary)).toMatchObject({ needs_reissue: true, suspended: false });
  await lab.ok.post(`/v0/labs/sample/${replicate}/publish`);
  expect((await lab.read(primary)).suspended).toBe(true);
  const { status, text } = await lab.client.get(`/v0/clients/sample/${replicate}`);
  expect(status).toBe(200);
  expect(withoutTokens(text)).not.toMatch(/RPD/i);
});

test.each(["withdrawn", "amended"])("a retest needs a reissue once its first result is %s", async (fate) => {
  const lab = await service.newLab();
  const first = await lab.newSample();
  await lab.submit(first, lead(900), PUBLISH);
  const retest = await lab.newSample({ retest_of: first });
  await lab.submit(retest, lead(1), PUBLISH);
  if (fate === "amended") await lab.submit(first, lead(2), PUBLISH);
  else await lab.ok.post(`/v0/labs/sample/${first}/withdraw`, { reason: "Wrong jar" });
  expect(await lab.read(retest)).toMatchObject({ needs_reissue: true, suspended: false });
});

test("a retest follows a first sample that is logged again, and waits for that record's release", async () => {
  const lab = await service.newLab();
  const first = await lab.newSample({ regulator_sample_id: "1A4-WRONG" });
  const retest = await lab.newSample({ retest_of: first });
  const form = { reason: "Wrong tag", regulator_sample_id: "1A4-RIGHT" };
  const { id, order_id } = (await lab.ok.post(`/v0/labs/sample/${first}/log_again`, form)).sample;
  await lab.ok.post(`/v0/labs/order/${order_id}/hold`, { reason: "Under review" });
  await lab.submit(id, lead(900), PUBLISH);
  await lab.submit(retest, lead(1), PUBLISH);
  expect(await lab.read(retest)).toMatchObject({
    retest_of: id,
    release: { reasons: [{ code: "first_result" }] },
  });
});

test("an order cannot be canceled while a certificate of it is current", async () => {
  const { lab, id, path } = await published();
  const cancel = `/v0/labs/order/${id.split(".")[0]}/status/cancel`;
  expect((await lab.post(cancel)).body.error_code).toBe("invalid_order_status");
  await lab.ok.post(`${path}/withdraw`, { reason: "Wrong client" });
  await lab.ok.post(cancel);
});

test("the export of results shows what the figures prove, and to the lab a suspension", async () => {
  const { lab, id, edit } = await published();
  const rows = async () => parse(await lab.ok.get("/v0/labs/results/export"), { columns: true, bom: true });
  await edit({ servings_per_container: 20 });
  expect((await rows())[0]).toMatchObject({ sample_status: "suspended" });

  const metals = assay("ppm", { lead: { value: "5", limit: "0.5" } }, { status: 1 });
  await lab.submit(id, { ...gummy({ value: "1.2" }), metals }, PUBLISH);
  expect(await rows()).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ compound: "lead", category_status: "failed" }),
      expect.objectContaining({
        compound: "total_thc",
        result: "at least 1.20",
      }),
    ]),
  );
  const { figures } = await lab.ok.get("/v0/labs/dashboard");
  expect(figures.failures_by_compound.rows).toMatchObject([{ label: "Lead" }]);
  expect(figures.failures_by_assay.overall.counts.failed).toBe(1);
});
