import { beforeAll, expect, test } from "vitest";
import { composeCertificate } from "../../src/lab/certificates/document/compose.ts";
import { snapshotOf } from "../support/certificate-cases.ts";
import { edibles, gummy, TEN_SERVINGS } from "../support/gummy.ts";
import type { TestLab } from "../support/lab.ts";
import { accepted, assay, formatWith, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { draftOf } from "../support/worksheets.ts";

const service = useService();

const UNWEIGHED = gummy({}, { unit_weight: undefined });
const TEN_MG = { name: "d9_thc", value: "10", units: "mg/serving", tolerance: "10" } as const;

let lab: TestLab;

beforeAll(async () => {
  lab = await service.newLab();
});

const edit = async (id: string, fields: object) =>
  (await lab.patch(`/v0/labs/sample/${id}`, { ...fields })).body;
const checksOf = async (id: string) =>
  (await lab.ok.get(`/v0/labs/sample/${id}/checks`)).checks.map(({ code }) => code);

test("a missing weight is named, and the sample's settles the verdict", async () => {
  const id = await lab.newSample((await edibles(lab)).sample);
  await lab.submit(id, { ...UNWEIGHED, pesticides: assay("ppm", { spinosyn_a: "0", spinosyn_d: "0" }) });
  expect((await draftOf(lab, id)).status_reasons.join()).toContain("needs the sample's unit weight");

  await edit(id, { unit_weight: "4" });
  const draft = await draftOf(lab, id);
  expect(draft).toMatchObject({
    status: 1,
    categories: { cannabinoids: { info_fields: { unit_weight: "4" } } },
  });
  expect(JSON.stringify(draft.categories.pesticides)).not.toMatch(/unit_weight|per_unit/);
  expect(await checksOf(id)).not.toContain("verdict_lifted");

  await edit(id, { unit_weight: "5" });
  expect((await draftOf(lab, id)).status).toBe(2);
  await edit(id, { unit_weight: "4.1" });
  expect(await checksOf(id)).toContain("verdict_lifted");
});

test("a heavier weight suspends a published Pass", async () => {
  const id = await lab.newSample({ ...(await edibles(lab)).sample, unit_weight: 4 });
  await lab.submit(id, UNWEIGHED, { publish_data: true });
  expect((await edit(id, { unit_weight: "5" })).sample.suspended).toBe(true);
});

test("a submission's own figures overrule the sample's, and the difference opens a check", async () => {
  const id = await lab.newSample({
    ...(await edibles(lab)).sample,
    unit_weight: "5",
    label_claims: [TEN_MG],
  });
  await lab.submit(id, gummy({ label_claim: "2.6", label_tolerance: "10" }));
  expect(rowIn(await draftOf(lab, id), "d9_thc")).toMatchObject({
    per_container: { value: "104.00" },
    label: { variance: "0.00" },
  });
  const { checks } = await lab.ok.get(`/v0/labs/sample/${id}/checks`);
  expect(
    checks
      .filter(({ code }) => code === "counts_disagree")
      .map(({ message }) => message)
      .join(" "),
  ).toMatch(/a unit weight of 4, but the sample has 5.*another label claim/);
  await edit(id, { unit_weight: "4.0", label_claims: [{ ...TEN_MG, value: "10.4" }] });
  expect(await checksOf(id)).not.toContain("counts_disagree");
});

test("results in mg/ml keep the density that they were measured under", async () => {
  const id = await lab.newSample({ ml_weight: "0.946" });
  await lab.submit(id, { cannabinoids: assay("mg/ml", { cbd: "9.46" }, { report_units: "%" }) });
  await edit(id, { ml_weight: "1" });
  expect(rowIn(await draftOf(lab, id), "cbd").report.text).toBe("1.00");
  expect(await checksOf(id)).toContain("counts_disagree");
});

test("a weight that the results cannot fit is refused", async () => {
  const id = await lab.newSample(TEN_SERVINGS);
  await lab.submit(id, { cannabinoids: assay("mg/serving", { cbd: "50" }) });
  expect((await edit(id, { unit_weight: "0.004" })).error_message).toContain("do not fit");
  expect((await edit(id, { unit_weight: "0" })).error_details).toHaveProperty("unit_weight");
});

test("a label claim is judged in its own unit, and must be proved", async () => {
  const id = await lab.newSample({ ...TEN_SERVINGS, label_claims: [TEN_MG] });
  await lab.submit(id, UNWEIGHED);
  expect(rowIn(await draftOf(lab, id), "d9_thc").undecided).toContain("label claim is in mg/serving");
  await edit(id, { unit_weight: "4" });
  expect(rowIn(await draftOf(lab, id), "d9_thc").label).toEqual({
    variance: "4.00",
    status: 1,
    claim: { value: "10", units: "mg/serving" },
  });
  expect(await checksOf(id)).not.toContain("counts_disagree");
  const [{ tables }] = composeCertificate(snapshotOf(), await draftOf(lab, id)).assays;
  expect(tables.at(-1).rows[0].cells).toEqual(["10.40 mg/serving", "10 mg/serving", "4.00", "± 10"]);

  await edit(id, { label_claims: [TEN_MG, { ...TEN_MG, name: "cbn" }] });
  expect(await draftOf(lab, id)).toMatchObject({
    status: 3,
    status_reasons: ["CBN has a label claim and no result."],
  });
  await edit(id, { label_claims: [{ ...TEN_MG, value: "5" }] });
  expect((await draftOf(lab, id)).status).toBe(2);
  expect((await edit(id, { label_claims: "" })).sample.label_claims).toBeNull();
  expect(rowIn(await draftOf(lab, id), "d9_thc").label).toBeUndefined();
});

test("a dry basis adds no milligrams to a claimed serving", () => {
  const { row } = accepted(gummy({}, { moisture_percent: "20" }), {
    sample: { units_per_serving: "1", servings_per_container: null },
    labelClaims: [TEN_MG],
    formats: [formatWith({ cannabinoids: { basis: "dry" } })],
  });
  expect(row("d9_thc")).toMatchObject({
    dry_report: { text: "3.25" },
    label: { variance: "4.00", status: 1 },
  });
});

test("a claim that makes no sense is refused", async () => {
  const id = await lab.newSample();
  for (const label_claims of [
    [{ ...TEN_MG, name: "thunder" }],
    [{ ...TEN_MG, units: "aw" }],
    [TEN_MG, TEN_MG],
    [{ ...TEN_MG, value: "0" }],
  ]) {
    expect((await edit(id, { label_claims })).error_details).toHaveProperty("label_claims");
    await expect(lab.newSample({ label_claims })).rejects.toThrow("label_claims");
  }
});

test("a client can state neither a weight nor a claim", async () => {
  const { id } = (await lab.newOrder()).samples[0];
  const { body } = await lab.client.patch(`/v0/clients/sample/${id}`, {
    unit_weight: "1",
    ml_weight: "1",
    label_claims: [TEN_MG],
  });
  expect(Object.keys(body.error_details)).toEqual(["unit_weight", "ml_weight", "label_claims"]);
});
