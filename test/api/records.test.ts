import { describe, expect, test } from "vitest";
import { newPerson } from "../support/people.ts";
import { newMethod } from "../support/quality.ts";
import { useService } from "../support/service.ts";

const service = useService();
const ifMatch = (etag: string) => ({ headers: { "if-match": etag } });
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

const EDITED = [
  { key: "client", list: "clients", warning: "duplicate_client" },
  { key: "test_package", list: "testpackages", warning: "duplicate_name" },
  { key: "method", list: "methods", warning: "duplicate_name", more: { test_type_id: 7 } },
  { key: "instrument", list: "instruments", warning: "duplicate_name" },
  { key: "priority", list: "priorities", warning: "duplicate_name", more: { turnaround_days: 1 } },
  { key: "lot", list: "lots", warning: "duplicate_name" },
  { key: "contact", list: "client/{client}/contacts", more: { email: "pat@example.com" } },
];

describe.each(EDITED)("a $key", ({ key, list, more, warning }) => {
  async function setUp() {
    const lab = await service.newLab();
    const all = `/v0/labs/${list.replace("{client}", String(lab.client.id))}`;
    const record = (await lab.ok.post(all, { name: "First", ...more }))[key];
    return { lab, all, record, path: `/v0/labs/${key.replace("_", "")}/${record.id}` };
  }

  test("is not edited from a stale copy, and only a real change is audited, under its name", async () => {
    const { lab, record, path } = await setUp();
    expect((await lab.get(path)).headers.get("etag")).toBe(record.etag);
    const edited = (await lab.ok.patch(path, { name: "Second" }, ifMatch(record.etag)))[key];
    const stale = await lab.patch(path, { name: "Third" }, ifMatch(record.etag));
    expect([stale.status, stale.body.error_code]).toEqual([412, "precondition_failed"]);
    expect((await lab.ok.patch(path, { name: "Second" }, ifMatch(edited.etag)))[key]).toEqual(edited);

    const { entries } = await lab.ok.get("/v0/labs/audit", { limit: 2 });
    expect(entries).toMatchObject([
      {
        action: `${key}.edited`,
        subject: { name: "Second" },
        changes: { name: { from: "First", to: "Second" } },
      },
      { action: `${key}.created`, subject: { name: "First" } },
    ]);
  });

  test("needs a name that shows, and warns of a namesake", async () => {
    const { lab, all, path } = await setUp();
    expect((await lab.patch(path, { name: " \u200b" })).body.error_details).toEqual({
      name: ["This cannot be empty."],
    });
    expect(codesOf(await lab.ok.patch(path, { name: "first" }))).toEqual([]);
    if (warning) expect(codesOf(await lab.ok.post(all, { name: " FIRST", ...more }))).toEqual([warning]);
  });
});

test.each([
  ["alias", "aliases", { printed: "Peak 7", compound: "cbd" }, { printed: "PEAK 7", compound: "cbn" }],
  [
    "import_profile",
    "importprofiles",
    { name: "ICP", settings: { headings: ["A"] } },
    { name: "icp", settings: { headings: ["B"] } },
  ],
])("an %s is replaced or removed only as it was read", async (key, list, first, second) => {
  const lab = await service.newLab();
  const all = `/v0/labs/${list}`;
  const saved = (await lab.ok.post(all, first, ifMatch('"none"')))[key];
  expect((await lab.post(all, second, ifMatch('"none"'))).status).toBe(412);
  const replaced = (await lab.ok.post(all, second, ifMatch(saved.etag)))[key];
  expect(replaced).toMatchObject({ id: saved.id, ...second });

  const path = `/v0/labs/${key.replace("_", "")}/${saved.id}`;
  expect((await lab.delete(path, {}, ifMatch(saved.etag))).status).toBe(412);
  await lab.ok.delete(path, {}, ifMatch(replaced.etag));
  expect((await lab.post(all, first, ifMatch(replaced.etag))).status).toBe(412);
});

test("a stale mapping does not bring a removed name back", async () => {
  const lab = await service.newLab();
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", { name: "Metals" });
  const tests = ["lead", "arsenic"].map((compound) => ({ name: compound, compound, units: "ppm" }));
  const confirm = (sent: object[], etag: string) =>
    lab.post("/v0/labs/metrc/mappings", { test_package_id: test_package.id, tests: sent }, ifMatch(etag));
  const { etag } = (await confirm(tests, '"none"')).body.mapping;
  expect((await confirm(tests.slice(1), etag)).status).toBe(200);
  expect((await confirm(tests, etag)).status).toBe(412);
  expect((await confirm(tests, '"none"')).status).toBe(412);
  expect((await lab.ok.get("/v0/labs/metrc/mappings")).mappings).toMatchObject([
    { tests: [{ name: "arsenic" }] },
  ]);
});

test("lots of one standard are no namesakes, but limit sets and batches can be", async () => {
  const lab = await service.newLab();
  for (const number of ["1", "2"])
    expect(codesOf(await lab.ok.post("/v0/labs/lots", { name: "Mix", number }))).toEqual([]);

  const method_id = await newMethod(lab);
  for (const [key, list, more] of [
    ["limit_set", "limitsets", { limits: [] }],
    ["batch", "batches", { method_id }],
  ] as const) {
    const add = (name: string) => lab.ok.post(`/v0/labs/${list}`, { name, ...more });
    expect(codesOf(await add("State"))).toEqual([]);
    expect(codesOf(await add(" state"))).toEqual(["duplicate_name"]);
    const path = `/v0/labs/${key.replace("_", "")}/${(await add("Other"))[key].id}`;
    expect(codesOf(await lab.ok.patch(path, { name: "other" }))).toEqual([]);
    expect(codesOf(await lab.ok.patch(path, { name: "STATE" }))).toEqual(["duplicate_name"]);
  }
});

test("an invitation and a contact refuse the same addresses", async () => {
  const lab = await service.newLab();
  const admin = await newPerson(service, lab, "admin");
  for (const email of [
    "<ang@lab.example>",
    "Ang <ang@lab.example>",
    "ang@lab.example,",
    "mailto:ang@lab.example",
  ]) {
    const invited = await admin.post("/v0/labs/people", { name: "Ang", role: "analyst", email });
    const added = await admin.post(`/v0/labs/client/${lab.client.id}/contacts`, { name: "Ang", email });
    expect(Object.keys(invited.body.error_details)).toEqual(["email"]);
    expect(added.body.error_details).toEqual(invited.body.error_details);
  }
});
