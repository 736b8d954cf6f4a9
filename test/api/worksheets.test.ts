import { beforeAll, describe, expect, test } from "vitest";
import { verifyTrails } from "../../src/lab/audit/verify.ts";
import type { TestLab } from "../support/lab.ts";
import { newPerson } from "../support/people.ts";
import { newBatch } from "../support/quality.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";
import { bench, drafted, draftOf, figuresOf, reason } from "../support/worksheets.ts";

const service = useService();

const MOISTURE = { test_type_id: 10, rules: [] };
const WEIGHTS = { pan_g: "1.512", wet_g: "3.512", dry_g: "3.277" };

let lab: TestLab;

beforeAll(async () => {
  lab = await service.newLab();
});

describe("moisture", () => {
  test("weights that two people type become a result, and each cell keeps who and when", async () => {
    const { put, sample_id, id } = await bench(lab, MOISTURE);
    const ana = await newPerson(service, lab, "analyst", { name: "Ana" });
    const first = await put({ pan_g: 1.512, wet_g: "ST,+0003.512  g" }, {}, ana);
    expect(first.worksheet).toMatchObject({
      kind: "moisture",
      rows: [{ wet_g: "3.512", dry_g: null, figure: null }],
    });
    expect(await draftOf(lab, sample_id)).toBeNull();

    const [row] = (await put({ pan_g: "1.5120", dry_g: "3.277" })).worksheet.rows;
    expect(row.figure).toBe("11.75 %");
    expect(row.entered.pan_g).toEqual({ by: "Ana", at: first.worksheet.rows[0].entered.pan_g.at });
    expect(row.entered.dry_g.by).not.toBe("Ana");
    expect(await drafted(lab, sample_id, "percent_moisture")).toMatchObject({
      value: "11.75",
      batch_id: id,
      report: { text: "11.8" },
    });
    expect(await figuresOf(lab, sample_id)).toMatchObject([
      { readings: WEIGHTS, authors: [{ name: "Ana" }, { type: "key" }] },
    ]);
  });

  test("a correction needs a reason, and is a new revision that keeps the limit", async () => {
    const { put, sample_id } = await bench(lab, MOISTURE);
    await put(WEIGHTS);
    const test_results = { categories: { moisture: assay("%", { percent_moisture: { limit: "15" } }) } };
    await lab.ok.patch(`/v0/labs/sample/${sample_id}/test_results`, { test_results });
    expect((await put(WEIGHTS)).success).toBe(true);
    expect((await put({ dry_g: "3.177" })).error_details).toHaveProperty("reason");
    expect((await put({ dry_g: null }, { reason })).error_message).toContain("rest on this row");
    expect(await draftOf(lab, sample_id)).toMatchObject({ revision: 2, status: 1 });

    await put({ dry_g: "3.177" }, { reason });
    expect(await draftOf(lab, sample_id)).toMatchObject({ revision: 3, status: 2 });
    const { entries } = await lab.ok.get(`/v0/labs/sample/${sample_id}/audit`);
    expect(entries.find(({ action }) => action === "sample.readings_corrected")).toMatchObject({ reason });
    expect(await verifyTrails(service.services)).toMatchObject([{ problems: [] }]);
  });

  test.each([
    [{ ...WEIGHTS, dry_g: "3.6" }, "dry weight is above"],
    [{ wet_g: "US,+0003.512  g" }, "had not settled"],
    [{ mass_g: "1" }, "no such cell"],
    [{ plates: [{ colonies: 1 }] }, "no such cell"],
    [{ control: "BLANK-1" }, "either sample_id or control"],
    [{ sample_id: "2601NONE0001.0001" }, "not in this batch"],
    [{ sample_id: null, control: "Mystery" }, "is no control"],
    [{ compound: "lead" }, "not a compound of Moisture"],
  ])("%j is refused, and so are the rows beside it: %s", async (cells, cause) => {
    const { ids, enter, sheet } = await bench(lab, MOISTURE, 2);
    const before = await sheet();
    const answer = await enter([
      { sample_id: ids[0], ...WEIGHTS },
      { sample_id: ids[1], ...cells },
    ]);
    expect(answer.error_details.rows[0]).toMatch(new RegExp(`^Entry 2.*${cause}`));
    expect([await sheet(), await draftOf(lab, ids[0])]).toEqual([before, null]);
  });

  test("a duplicate's row is recorded as its control, and a correction as a further run", async () => {
    const { sample_id, put, enter, read } = await bench(lab, {
      ...MOISTURE,
      rules: [{ kind: "duplicate", max_rpd: "10" }],
    });
    const control = `${sample_id} DUP`;
    expect((await put(WEIGHTS)).worksheet.rows).toMatchObject([
      { sample_id },
      { control, name: "Duplicate" },
    ]);
    await enter([{ control, ...WEIGHTS, dry_g: "3.177" }]);
    expect((await read()).status).toBe("failed");
    expect((await enter([{ control, dry_g: "3.27" }])).error_details).toHaveProperty("reason");
    await enter([{ control, dry_g: "3.27" }], { reason });
    expect(await read()).toMatchObject({
      status: "passed",
      qc: [{ status: "rerun" }, { sample_id, reason }],
    });
  });

  test("a correction in the first batch leaves a rerun's result alone", async () => {
    const { put, sample_id, method_id } = await bench(lab, MOISTURE);
    await put(WEIGHTS);
    const rerun = await newBatch(lab, method_id, [sample_id]);
    await lab.ok.patch(`${rerun.path}/worksheet`, { rows: [{ sample_id, ...WEIGHTS, dry_g: "3.112" }] });
    expect((await put({ dry_g: "3.3" }, { reason })).warnings).toMatchObject([{ code: "results_unchanged" }]);
    expect(await drafted(lab, sample_id, "percent_moisture")).toMatchObject({
      value: "20",
      batch_id: rerun.id,
    });
  });

  test("saves at the same moment lose no cell, and If-Match stops a stale one", async () => {
    const { put, sheet, path, sample_id } = await bench(lab, MOISTURE);
    const { etag } = await sheet();
    await Promise.all(Object.entries(WEIGHTS).map(([name, grams]) => put({ [name]: grams })));
    expect(await drafted(lab, sample_id, "percent_moisture")).toMatchObject({ value: "11.75" });
    const rows = [{ sample_id, dry_g: "3.3" }];
    const stale = await lab.patch(`${path}/worksheet`, { rows, reason }, { headers: { "if-match": etag } });
    expect(stale.status).toBe(412);
  });

  test("an invalidated batch takes nothing", async () => {
    const { put, path } = await bench(lab, MOISTURE);
    await lab.ok.post(`${path}/invalidate`, { reason });
    expect((await put(WEIGHTS)).error_message).toContain("is invalidated");
  });
});

test("plates give each of the method's counts, by its countable range", async () => {
  const analytes = [{ name: "aerobic_bacteria" }, { name: "yeast_and_mold" }];
  const method = { test_type_id: 4, rules: [], analytes, countable_range: { low: 15, high: 300 } };
  const { put, sample_id } = await bench(lab, method);
  const plates = (...counts: [number | string, number | string][]) =>
    counts.map(([colonies, dilution]) => ({ colonies, dilution, volume_ml: 1 }));
  expect((await put({ plates: plates([1, 10]) })).error_message).toContain("Give the row's compound");

  await put({ compound: "tamc", plates: plates([212, "1:100"], [198, 100], [27, 1000], [31, 1000]) });
  const { worksheet } = await put({ compound: "yeast_and_mold", plates: plates([14, 100]) });
  expect(worksheet.rows.map(({ figure }) => figure)).toEqual(["21000 cfu/g", "<1500 cfu/g"]);
  expect((await draftOf(lab, sample_id)).categories.microbials.compounds).toMatchObject([
    { report: { text: "21000", units: "cfu/g" } },
    { finding: "below_loq", loq: "1500" },
  ]);
  await put({ compound: "aerobic_bacteria", plates: plates(["tntc", 100]) }, { reason });
  expect(await drafted(lab, sample_id, "aerobic_bacteria")).toMatchObject({
    finding: "too_numerous",
    max: "30000",
  });
});

test("what is read directly is the result, and a method may choose that kind", async () => {
  const water = await bench(lab, { test_type_id: 11, rules: [] });
  expect((await water.put({ result: "1.2" })).error_message).toContain("pure water");
  await water.put({ result: "0.55" });
  expect(await drafted(lab, water.sample_id, "water_activity")).toMatchObject({ value: "0.55" });

  const analyzer = await bench(lab, { ...MOISTURE, worksheet: "direct" });
  await analyzer.put({ result: "9.5 %" });
  expect(await drafted(lab, analyzer.sample_id, "percent_moisture")).toMatchObject({ value: "9.5" });
  const path = `/v0/labs/method/${water.method_id}`;
  expect((await lab.patch(path, { worksheet: "plate_count" })).body.error_details).toHaveProperty(
    "worksheet",
  );
  expect(
    (await lab.ok.patch(path, { worksheet: "", countable_range: "", preparation: "" })).method.version,
  ).toBe(1);
});

test("a batch names its balance, whose calibration counts as its instrument's does", async () => {
  const { instrument } = await lab.ok.post("/v0/labs/instruments", {
    name: "Analyzer",
    valid_until: "2020-01-01",
  });
  const { path } = await bench(lab, MOISTURE);
  const { batch } = await lab.ok.patch(path, { balance_id: instrument.id });
  expect(batch).toMatchObject({
    instrument: null,
    balance: { name: "Analyzer" },
    out_of_date: { length: 1 },
  });
  const both = await lab.ok.patch(path, { instrument_id: instrument.id });
  expect(both.batch).toMatchObject({ instrument: { id: instrument.id }, balance: { id: instrument.id } });
  expect((await lab.patch(path, { balance_id: 999 })).body.error_details).toHaveProperty("balance_id");
});
