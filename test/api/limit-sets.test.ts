import { expect, test } from "vitest";
import { assay, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();

const SETS = "/v0/labs/limitsets";
const lead = { category: "metals", name: "lead", units: "ppm", loq: "0.03", limit: "0.5" };
const mercury = { category: "metals", name: "mercury", units: "ppb", limit: "100" };

async function labWithSet(limits: object[] = [lead], testTypes = "7") {
  const lab = await service.newLab();
  const { limit_set: set } = await lab.ok.post(SETS, { name: "Metals", limits });
  const fields = { name: "Safety", test_type_ids: testTypes, limit_set_ids: set.id };
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", fields);
  const id = await lab.newSample({ test_package_ids: [test_package.id] });
  return {
    lab,
    set,
    id,
    path: `/v0/labs/limitset/${set.id}`,
    packagePath: `/v0/labs/testpackage/${test_package.id}`,
  };
}

test("a set is added, listed and read by its own lab alone", async () => {
  const { lab, set, path } = await labWithSet([
    { category: "pesticides", name: "ddvp", units: "ppm", limit: "0.1" },
  ]);
  expect(set).toMatchObject({
    version: 1,
    archived: false,
    description: null,
    limits: [{ name: "dichlorvos" }],
  });
  expect((await lab.ok.get(SETS)).limit_sets).toEqual([set]);
  expect((await lab.ok.get(path)).limit_set).toEqual(set);

  const other = await service.newLab();
  expect((await other.ok.get(SETS)).limit_sets).toEqual([]);
  expect([(await other.get(path)).status, (await other.patch(path, { name: "Mine" })).status]).toEqual([
    404, 404,
  ]);
  expect((await other.post("/v0/labs/testpackages", { name: "P", limit_set_ids: set.id })).status).toBe(400);
});

test("a package's set judges its samples, and changing it never alters stored results", async () => {
  const { lab, set, id, path } = await labWithSet();
  const metals = assay("ppb", { lead: "400" });
  expect(await lab.submit(id, { metals }, { publish_data: true })).toMatchObject({ status: 1, warnings: [] });
  const { lab_data } = await lab.read(id);
  expect(rowIn(lab_data, "lead").report).toMatchObject({ text: "400", loq: "30", limit: "500" });
  expect(lab_data.limit_sets).toEqual([{ id: set.id, name: "Metals", version: 1 }]);

  await lab.ok.patch(path, { limits: [{ ...lead, limit: "0.3" }] });
  expect((await lab.read(id)).lab_data).toEqual(lab_data);
  expect((await lab.submit(id, { metals })).status).toBe(2);
  expect(await lab.read(id)).toMatchObject({ lab_data, lab_data_draft: { limit_sets: [{ version: 2 }] } });
  expect((await lab.submit(await lab.newSample(), { metals })).status).toBe(3);
});

test("a sample does not pass until the last required compound arrives", async () => {
  const { lab, id } = await labWithSet([lead, mercury]);
  expect(await lab.submit(id, { metals: assay("ppb", { lead: "40" }) })).toMatchObject({
    status: 3,
    warnings: [{ code: "missing_compound", error_category: "metals", error_field: "mercury" }],
  });
  const test_results = { categories: { metals: assay("ppm", { mercury: "0.1" }) } };
  expect(await lab.ok.patch(`/v0/labs/sample/${id}/test_results`, { test_results })).toMatchObject({
    status: 1,
    warnings: [],
  });
});

test("the version and the audit trail follow what changed", async () => {
  const { lab, path } = await labWithSet([lead, mercury]);
  const versionAfter = async (fields) => (await lab.ok.patch(path, fields)).limit_set.version;
  expect(await versionAfter({ limits: [mercury, { limit: "0.5", ...lead }] })).toBe(1);
  expect(await versionAfter({ description: "By ICP-MS" })).toBe(1);
  expect(await versionAfter({ limits: [{ ...mercury, limit: "90" }] })).toBe(2);

  const edits = await service.services.database.read
    .selectFrom("audit_entries")
    .select("changes")
    .where("lab_id", "=", lab.id)
    .where("action", "=", "limit_set.edited")
    .orderBy("seq", "desc")
    .execute();
  expect(edits.map(({ changes }) => JSON.parse(changes))).toEqual([
    {
      "limits.metals.lead": { from: { units: "ppm", loq: "0.03", limit: "0.5" }, to: null },
      "limits.metals.mercury": { from: { units: "ppb", limit: "100" }, to: { units: "ppb", limit: "90" } },
    },
    { description: { from: null, to: "By ICP-MS" } },
  ]);
});

test("a set is archived only once no package uses it, and then cannot be attached", async () => {
  const { lab, set, path, packagePath } = await labWithSet();
  const { body } = await lab.patch(path, { archived: true });
  expect(body.error_details.archived).toEqual([expect.stringContaining("Safety")]);

  await lab.ok.patch(packagePath, { limit_set_ids: "" });
  expect((await lab.ok.patch(path, { archived: true })).limit_set.archived).toBe(true);
  expect((await lab.patch(packagePath, { limit_set_ids: set.id })).status).toBe(400);
});

test.each([
  ["[{", [/limits is not JSON/]],
  ["", [/limits is not JSON/]],
  ['[{"limit": "1", "limit": "2"}]', [/"limit" is in one object twice/]],
  [
    [
      { ...lead, name: "leed" },
      { ...mercury, limit: 100 },
    ],
    [/Did you mean lead/, /^Mercury: limit must be decimal text/],
  ],
])("bad limits are refused with every fault, and change nothing: %j", async (limits, messages) => {
  const { lab, set, path } = await labWithSet();
  expect((await lab.patch(path, { name: "Renamed", limits })).body).toMatchObject({
    error_code: "invalid_request",
    error_details: { limits: messages.map((message) => expect.stringMatching(message)) },
  });
  expect((await lab.ok.get(path)).limit_set).toEqual(set);
});

test("the example is marked as no legal reference, and works as it stands", async () => {
  const { example } = await (await service.newLab()).ok.get(`${SETS}/example`);
  expect(example.name).toMatch(/not a legal reference/);
  const { lab, set, id } = await labWithSet(example.limits, "6");
  expect(set.limits).toEqual(example.limits);
  const statusAt = async (each: string) => {
    const mycotoxins = assay("ppb", { b1: each, b2: each, g1: each, g2: each, ochratoxin_a: "0" });
    return (await lab.submit(id, { mycotoxins })).status;
  };
  expect([await statusAt("5"), await statusAt("8")]).toEqual([1, 2]);
});
