import { describe, expect, test } from "vitest";
import { operatorOf } from "../../src/platform/actor.ts";
import { ofLab } from "../../src/platform/database/scoped.ts";
import type { Api } from "../support/api.ts";
import { lead } from "../support/lab.ts";
import { newPerson } from "../support/people.ts";
import { metals, newBatch, newMethod, tryPublishing } from "../support/quality.ts";
import { assay, rowIn } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();

const HELD = ["qc_not_passed"];
const RANGE = { units: "ppm", lod: "0.01", loq: "0.03", required: false };
const LIMITS = [
  { category: "pesticides", name: "chlorpyrifos", limit: "0", ...RANGE },
  { category: "pesticides", name: "myclobutanil", limit: "9", ...RANGE },
  ...["lead", "arsenic"].map((name) => ({ category: "metals", name, limit: "0.5", ...RANGE })),
];
const pesticides = (compounds: any, info = {}) => ({ pesticides: assay("ppm", compounds, info) });

async function scene(settings = {}) {
  const lab = await service.newLab(settings);
  const { limit_set } = await lab.ok.post("/v0/labs/limitsets", { name: "Trace", limits: LIMITS });
  const fields = { name: "Metals", test_type_ids: 7, limit_set_ids: limit_set.id };
  const { test_package } = await lab.ok.post("/v0/labs/testpackages", fields);
  const id = await lab.newSample({ test_package_ids: [test_package.id] });
  const path = `/v0/labs/sample/${id}`;
  const method = await newMethod(lab);
  const draft = async () => (await lab.read(id)).lab_data_draft;
  return {
    ...{ lab, id, path, draft, limitSet: `/v0/labs/limitset/${limit_set.id}` },
    merge: (categories: object, form = {}, who: Api = lab) =>
      who.ok.patch(`${path}/test_results`, { test_results: { categories }, ...form }),
    join: (fields = {}) => newBatch(lab, method, [id], fields),
    row: async (name: string) => rowIn(await draft(), name),
    figures: async () => (await lab.ok.get(`${path}/revision/${(await draft()).revision}`)).figures,
  };
}

describe("a figure", () => {
  test("that was published without a batch joins its sample's when it is corrected", async () => {
    const { lab, id, join, row } = await scene();
    const run = (info = {}) => ({ metals: assay("ppm", { lead: "0.1" }, info) });
    await lab.submit(id, run(), { publish_data: true });
    await join();
    await lab.submit(id, run({ extra_dilution: 2 }));
    expect((await row("lead")).batch_id).toEqual(expect.any(Number));
  });

  test("does not take the dilution of the one before", async () => {
    const { lab, id, merge, row } = await scene();
    await lab.submit(id, pesticides({ myclobutanil: "4" }, { extra_dilution: 100 }));
    expect((await merge(pesticides({ chlorpyrifos: "0.8" }))).status).toBe(2);
    expect([await row("myclobutanil"), await row("chlorpyrifos")]).toMatchObject([
      { lod: "1" },
      { lod: "0.01" },
    ]);
  });

  test("nor a correction of another's", async () => {
    const { lab, path, merge, figures } = await scene();
    await merge(pesticides({ chlorpyrifos: "0.05" }));
    await merge(pesticides({ myclobutanil: "4" }, { extra_dilution: 100 }));
    await merge(pesticides({ myclobutanil: { limit: "8" } }, { extra_dilution: "100" }));
    const test_results = { categories: pesticides({}, { extra_dilution: 50 }) };
    expect((await lab.patch(`${path}/test_results`, { test_results })).body.error_field).toBe(
      "extra_dilution",
    );
    await merge(pesticides({ myclobutanil: { extra_dilution: "50" } }));
    expect(await figures()).toMatchObject([{ extra_dilution: "1" }, { extra_dilution: "50" }]);
  });

  test("can be corrected to no dilution once it is the only one left", async () => {
    const { merge, figures } = await scene();
    await merge(pesticides({ myclobutanil: "4" }, { extra_dilution: 100 }));
    await merge(pesticides({ chlorpyrifos: "0.05" }));
    await merge(pesticides({}, { extra_dilution: 1 }), { remove: "pesticides.chlorpyrifos" });
    expect(await figures()).toMatchObject([{ extra_dilution: "1" }]);
  });

  test("does not take the dilution of the one that it replaces", async () => {
    const { merge, row } = await scene();
    await merge(metals({ arsenic: "0.04" }, { extra_dilution: 2 }));
    await merge(metals({ arsenic: "0.05" }));
    expect((await row("arsenic")).report.text).toBe("0.050");
  });

  test("keeps the LOD that it was entered under, and the check says if today's would differ", async () => {
    const { lab, path, merge, row, limitSet } = await scene();
    await merge(pesticides({ chlorpyrifos: "0.02" }));
    await lab.ok.patch(limitSet, { limits: LIMITS.map((entry) => ({ ...entry, lod: "0.03" })) });
    await merge(pesticides({ myclobutanil: "1" }));
    await merge(metals({ lead: "0.1" }));
    expect([await row("chlorpyrifos"), await row("myclobutanil")]).toMatchObject([
      { lod: "0.01", status: 2 },
      { lod: "0.03" },
    ]);
    expect((await lab.ok.get(`${path}/checks`)).checks).toMatchObject([{ code: "limits_changed" }]);
    await lab.ok.post(`${path}/rejudge`);
    expect(await row("chlorpyrifos")).toMatchObject({ lod: "0.03", status: 1 });
  });

  test("keeps its own unit, so a corrected weight does not change what was measured", async () => {
    const { merge, row, figures } = await scene();
    await merge({ cannabinoids: assay("mg/g", { cbd: "1" }, { unit_weight: 4, report_units: "mg/unit" }) });
    await merge({ cannabinoids: assay("mg/unit", { d9_thc: "10" }) });
    await merge({ cannabinoids: assay("mg/unit", {}, { unit_weight: 5 }) });
    expect([(await row("cbd")).report.text, (await row("d9_thc")).report.text]).toEqual(["5.00", "10.00"]);
    expect(await figures()).toMatchObject([
      { name: "cbd", value: "1", units: "mg/g", revision: 1, authors: [{ type: "key" }] },
      { name: "d9_thc", value: "10", units: "mg/unit", revision: 2 },
    ]);
  });

  test("can have its limit changed, or be removed, without being sent again", async () => {
    const { lab, path, merge, figures } = await scene();
    await merge({ ...metals({ lead: "0.4", arsenic: "0.1" }), ...pesticides({ myclobutanil: "1" }) });
    const stricter = { metals: assay("ppb", { lead: { limit: "300" } }) };
    const { status, replaced } = await merge(stricter, { remove: "metals.arsenic,pesticides" });
    expect([status, await figures()]).toMatchObject([2, [{ name: "lead", value: "0.4", revision: 1 }]]);
    expect(replaced.filter(({ field }) => field === "value").map(({ name }) => name)).toEqual([
      "arsenic",
      "myclobutanil",
    ]);
    const refused = await lab.patch(`${path}/test_results`, {
      test_results: { categories: {} },
      remove: "metals.led",
    });
    expect(refused.body).toMatchObject({ error_code: "invalid_field", error_field: "remove" });
  });
});

describe("after its batch is invalidated and the sample joins another", () => {
  const FIRST = metals({ lead: "0.1", arsenic: "0.1" });
  async function rerun() {
    const made = await scene();
    const first = await made.join({ name: "A" });
    await made.lab.submit(made.id, FIRST);
    await made.lab.ok.post(`${first.path}/invalidate`, { reason: "Wrong standard" });
    await (await made.join({ name: "B" })).run();
    return made;
  }

  test.each([
    ["the same set", FIRST],
    ["another lead", metals({ lead: "0.2", arsenic: "0.1" })],
    ["the same amounts in ppb", { metals: assay("ppb", { lead: "100", arsenic: "100" }) }],
    ["a corrected unit", { metals: assay("ppb", { lead: "0.1", arsenic: "0.1" }) }],
    ["a corrected dilution", metals({ lead: "0.1", arsenic: "0.1" }, { extra_dilution: 2 })],
  ])("a POST of %s leaves it held", async (_, categories) => {
    const { lab, id } = await rerun();
    await lab.submit(id, categories);
    expect(await tryPublishing(lab, id)).toEqual(HELD);
  });

  test.each([{ analytical_batch_id: "B" }, { date_tested: "2026-01-05" }])(
    "a POST with %j is the rerun",
    async (info) => {
      const { lab, id } = await rerun();
      await lab.submit(id, metals({ lead: "0.1", arsenic: "0.1" }, info));
      expect(await tryPublishing(lab, id)).toEqual([]);
    },
  );

  test("sending back a revision's own payload names no rerun", async () => {
    const { lab, id, path, merge } = await rerun();
    const { revision } = await merge(
      metals({ lead: "0.2" }, { analytical_batch_id: "B", date_tested: "2026-01-05" }),
    );
    await lab.submit(
      id,
      JSON.parse((await lab.ok.get(`${path}/revision/${revision}`)).test_results).categories,
    );
    expect(await tryPublishing(lab, id)).toEqual(HELD);
  });

  test("correcting a dilution by a merge is no rerun, and merging the same figures is", async () => {
    const { lab, id, merge, figures } = await rerun();
    const { revision } = await merge(metals({}, { extra_dilution: 2 }));
    expect(await figures()).toMatchObject([{ revision, extra_dilution: "2" }, { revision }]);
    expect(await tryPublishing(lab, id)).toEqual(HELD);
    await merge(FIRST);
    expect(await tryPublishing(lab, id)).toEqual([]);
  });

  test("logging the sample again does not free it", async () => {
    const { lab, path } = await rerun();
    const { sample } = await lab.ok.post(`${path}/log_again`, {
      reason: "Wrong tag",
      regulator_sample_id: "T2",
    });
    await lab.submit(sample.id, FIRST);
    expect(await tryPublishing(lab, sample.id)).toEqual(HELD);
  });
});

test("the lab's Pass lapses when a corrected LOD turns ND into a detection", async () => {
  const { merge } = await scene();
  const both = {
    ...metals({ lead: "0.1" }),
    ...pesticides({ bifenazate: { value: "40", lod: "100" } }, { status: 1 }),
  };
  expect((await merge(both)).status).toBe(1);
  expect((await merge(pesticides({ bifenazate: { lod: "0.1" } }))).status).toBe(3);
});

test("a rerun does not print the first run's date and method", async () => {
  const { merge, join, draft } = await scene();
  await join();
  await merge(metals({ lead: "0.1" }, { date_tested: "2026-01-05", method: "Old", footnote: "Stays" }));
  const { date_prepared } = await (await join()).read();
  await merge(metals({ lead: "0.2" }));
  const { info_fields } = (await draft()).categories.metals;
  expect(info_fields).toMatchObject({
    date_tested: date_prepared,
    method: "Metals by ICP-MS",
    footnote: "Stays",
  });
});

test("a sample that is logged again keeps its batch and its custody", async () => {
  const { lab, id, path, join } = await scene();
  await lab.ok.post(`${path}/custody`, { event: "moved", location: "Freezer 2", weight: "12" });
  const batch = await join();
  await batch.fail();
  const { sample } = await lab.ok.post(`${path}/log_again`, {
    reason: "Wrong tag",
    regulator_sample_id: "T2",
  });
  await lab.submit(sample.id, metals({ lead: "0.1" }));
  expect(await tryPublishing(lab, sample.id)).toEqual(HELD);
  expect((await batch.read()).samples).toMatchObject([{ id: sample.id }]);
  expect((await lab.ok.get(`/v0/labs/sample/${sample.id}/custody`)).custody).toMatchObject([
    { event: "received" },
    { event: "moved", location: "Freezer 2" },
    { event: "logged_again", weight_left: "12", note: `In place of ${id}.` },
  ]);
});

test("a record that was logged again and restored can take its place in the batch again", async () => {
  const { lab, id, path, join } = await scene();
  const batch = await join();
  const { sample } = await lab.ok.post(`${path}/log_again`, { reason: "Tag", regulator_sample_id: "T2" });
  await lab.ok.post(`${path}/restore`, { reason: "Both are real" });
  await lab.ok.patch(batch.path, { sample_ids: `${sample.id},${id}` });
  expect((await batch.read()).samples).toMatchObject([{ id: sample.id }, { id }]);
});

describe("a figure from no batch rests on the failed one that its sample has joined", () => {
  const FOUND = metals({ lead: "0.1" });

  test.each([
    ["post", { test_results: { categories: FOUND } }],
    ["patch", { test_results: { categories: {} }, keep_withdrawn: true }],
  ])("when a %s brings it to the record that was logged again", async (verb, form) => {
    const { lab, id, path } = await scene();
    await lab.submit(id, FOUND);
    const { sample } = await lab.ok.post(`${path}/log_again`, { reason: "Tag", regulator_sample_id: "T2" });
    await (await newBatch(lab, await newMethod(lab, { name: "Other" }), [sample.id])).fail();
    await lab.ok[verb](`/v0/labs/sample/${sample.id}/test_results`, form);
    expect(await tryPublishing(lab, sample.id)).toEqual(HELD);
  });

  test("when it is submitted again after a withdrawal", async () => {
    const { lab, id, path, join } = await scene();
    await lab.submit(id, FOUND, { publish_data: true });
    await lab.ok.post(`${path}/withdraw`, { reason: "To run again" });
    await (await join()).fail();
    await lab.submit(id, FOUND);
    expect(await tryPublishing(lab, id)).toEqual(HELD);
  });
});

describe("withdrawn figures", () => {
  const LATER = pesticides({ myclobutanil: "1" });
  const assaysOf = (data) => Object.keys(data.categories).sort();
  async function published() {
    const made = await scene();
    await made.merge(metals({ lead: "0.1" }), { publish_data: true });
    return {
      ...made,
      withdraw: (form = {}) => made.lab.ok.post(`${made.path}/withdraw`, { reason: "Wrong", ...form }),
    };
  }

  test("leave a draft that was built on them", async () => {
    const { lab, id, merge, withdraw } = await published();
    await merge(LATER);
    expect((await withdraw()).sample).toMatchObject({ draft_status: 3, tests: [{ state: "waiting" }] });
    await lab.ok.post(`/v0/labs/order/${id.split(".")[0]}/status/complete`);
    expect(assaysOf((await lab.read(id)).lab_data)).toEqual(["pesticides"]);
  });

  test("stay out of later merges until they are asked for", async () => {
    const { merge, withdraw, draft } = await published();
    await withdraw();
    expect((await merge(LATER)).warnings).toContainEqual(
      expect.objectContaining({ code: "withdrawn_results" }),
    );
    await merge(LATER);
    expect(assaysOf(await draft())).toEqual(["pesticides"]);
    await merge({}, { keep_withdrawn: true });
    expect(assaysOf(await draft())).toEqual(["metals", "pesticides"]);
  });

  async function broughtBack(first: object, since: object, fields = {}, edit = {}) {
    const lab = await service.newLab();
    const id = await lab.newSample(fields);
    const path = `/v0/labs/sample/${id}`;
    await lab.submit(id, first, { publish_data: true });
    await lab.ok.post(`${path}/withdraw`, { reason: "Wrong" });
    await lab.ok.patch(path, { name: "Renamed", ...edit });
    await lab.ok.patch(`${path}/test_results`, { test_results: { categories: since } });
    const form = { test_results: { categories: {} }, keep_withdrawn: true, include_results: true };
    return (await lab.patch(`${path}/test_results`, form)).body;
  }
  const potency = (...args: Parameters<typeof assay>) => ({ cannabinoids: assay(...args) });
  const HEMP = potency(
    "%",
    { thca: "0.3", d9_thc: "0.02", total_thc_dry: { limit: "0.3" } },
    { moisture_percent: 12 },
  );

  test.each([
    ["the lab's Fail", metals({ lead: "0.1" }, { status: 2 }), metals({ mercury: "0.1" }), { status: 2 }],
    ["their moisture", HEMP, potency("%", { cbd: "10" }), { status: 2 }],
    [
      "their weight",
      potency("mg/unit", { d9_thc: "10" }, { unit_weight: 4 }),
      potency("%", { cbd: "1" }),
      { success: true },
    ],
    [
      "no later basis",
      HEMP,
      potency("%", { cbd: "10" }, { reported_as_wet: false }),
      { error_field: "reported_as_wet" },
    ],
    [
      "no later Pass",
      pesticides({ myclobutanil: "40" }),
      pesticides({ bifenazate: { finding: "not_detected" } }, { status: 1 }),
      { status: 3 },
    ],
  ])("come back beside later ones with %s", async (_, first, since, answer) => {
    expect(await broughtBack(first, since)).toMatchObject(answer);
  });

  test("come back with the serving that they were measured in", async () => {
    const first = potency("mg/serving", { d9_thc: "10" }, { unit_weight: 4, report_units: "mg/g" });
    const { results } = await broughtBack(first, LATER, { units_per_serving: 1 }, { units_per_serving: 2 });
    expect(rowIn(results, "d9_thc").report.text).toBe("2.50");
  });

  test("are told from later ones in revisions of a release that kept no history", async () => {
    const { lab, id, path, merge, join, draft } = await scene();
    await (await join()).run();
    await merge(metals({ lead: "0.1", arsenic: "0.1" }, { date_tested: "2026-01-05" }), {
      publish_data: true,
    });
    await join();
    await merge(metals({ arsenic: "0.1" }, { date_tested: "2026-01-06" }));
    await service.services.writer.write(operatorOf(lab.id), ({ db }) =>
      ofLab(db, lab.id).updateTable("revisions").set({ figures: null }).where("sample_id", "=", id).execute(),
    );
    await lab.ok.post(`${path}/withdraw`, { reason: "Wrong" });
    expect((await draft()).categories.metals.compounds.map(({ name }) => name)).toEqual(["arsenic"]);
  });

  test("stay in the draft if the withdrawal asks for that", async () => {
    const { merge, withdraw } = await published();
    await merge(LATER);
    expect(assaysOf((await withdraw({ keep_withdrawn: true })).sample.lab_data_draft)).toEqual([
      "metals",
      "pesticides",
    ]);
  });
});

test.each([
  ["a unit weight", { test_results: { categories: { cannabinoids: assay("%", {}, { unit_weight: 3 }) } } }],
  ["a laxer limit", { test_results: { categories: { metals: assay("ppb", { lead: { limit: "700" } }) } } }],
  ["a verdict", { test_results: { categories: { metals: assay("ppb", {}, { status: 1 }) } } }],
  ["a deletion", { test_results: { categories: {} }, remove: "metals.lead" }],
])("a reviewer who made %s stays an author after a colleague's saves", async (_, form) => {
  const { lab, id, path, merge } = await scene({ require_review: true });
  const [reviewer, other] = [
    await newPerson(service, lab, "reviewer"),
    await newPerson(service, lab, "reviewer"),
  ];
  await lab.submit(id, { ...lead(600), cannabinoids: assay("%", { cbd: "1" }) });
  await reviewer.ok.patch(`${path}/test_results`, form);
  await merge(pesticides({ myclobutanil: "1" }));
  await lab.submit(id, lead(601));
  expect((await reviewer.post(`${path}/publish`)).body.error_code).toBe("review_required");
  const ownWork = async (who: Api) => (await who.ok.get(`${path}/checks`)).own_work;
  expect([await ownWork(reviewer), await ownWork(other)]).toEqual([true, false]);
});
