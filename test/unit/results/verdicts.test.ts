import { describe, expect, test } from "vitest";
import { accepted, assay } from "../../support/results.ts";

const pass = [1, false];
const fail = [2, false];
const noLimit = [3, false];
const undecided = [3, true];

test.each([
  [{ value: "5" }, noLimit],
  [{ value: "5", limit: "5" }, pass],
  [{ value: "5.0000000000000000001", limit: "5" }, fail],
  [{ value: "5", limit: "5", option_limit_greater_than_or_equal: "true" }, fail],
  [{ value: "5", limit: "5", option_limit_greater_than_or_equal: "0" }, pass],
  [{ value: "2", limitrangelow: "2", limitrangehigh: "2" }, pass],
  [{ value: "1.9", limitrangelow: "2" }, fail],
  [{ value: "3.1", limitrangehigh: "3" }, fail],
  [{ value: "3", limitrangelow: "2", limitrangehigh: "4", limit: "2.5" }, fail],
  [{ value: "3", lod: "1", loq: "9", limit: "2" }, fail],
  [{ value: "3", lod: "1", loq: "9", limit: "4" }, pass],
  [{ value: "0.5", lod: "1", limit: "0" }, pass],
  [{ value: "0", lod: "3", limit: "2" }, undecided],
  [{ finding: "not_detected" }, noLimit],
  [{ finding: "not_detected", limit: "2" }, pass],
  [{ finding: "not_detected", lod: "2", limit: "2" }, pass],
  [{ finding: "not_detected", lod: "3", limit: "2" }, undecided],
  [{ finding: "not_detected", lod: "3", limit: "0" }, pass],
  [{ finding: "not_detected", lod: "3", limitrangelow: "3" }, fail],
  [{ finding: "not_detected", lod: "3", limitrangelow: "2" }, undecided],
  [{ finding: "not_detected", lod: "3", limitrangelow: "0", limitrangehigh: "5" }, pass],
  [{ finding: "below_loq" }, noLimit],
  [{ finding: "below_loq", limit: "0" }, fail],
  [{ finding: "below_loq", lod: "2", loq: "6", limit: "2" }, fail],
  [{ finding: "below_loq", lod: "2", loq: "6", limit: "4" }, undecided],
  [{ finding: "below_loq", lod: "2", loq: "6", limit: "6" }, pass],
  [{ finding: "below_loq", limit: "6" }, undecided],
  [{ finding: "below_loq", loq: "6", limitrangelow: "7" }, fail],
  [{ finding: "detected" }, undecided],
  [{ finding: "detected", limit: "0" }, fail],
  [{ finding: "detected", lod: "2", limit: "2" }, fail],
  [{ finding: "detected", lod: "2", loq: "3", limit: "900" }, undecided],
  [{ finding: "above_uloq" }, undecided],
  [{ finding: "above_uloq", limit: "9" }, fail],
  [{ finding: "above_uloq", max: "9", limit: "9" }, fail],
  [{ finding: "too_numerous", max: "8", limit: "9" }, undecided],
  [{ finding: "above_uloq", max: "8", limitrangelow: "5" }, pass],
  [{ finding: "pass" }, pass],
  [{ finding: "pass", limit: "1" }, pass],
  [{ finding: "fail", limit_text: "1 per 3 grams" }, fail],
  [{ value: "2", limit_text: "1 per 3 grams" }, undecided],
  [{ value: "0", limit_text: "1 per 3 grams" }, noLimit],
  [{ value: "2", limit: "3", limit_text: "3 at most" }, pass],
])("%j is %j (status, undecided)", (keys, [status, isUndecided]) => {
  const { row, codes } = accepted({ metals: assay("ppb", { lead: keys }) });
  expect([row("lead").status, "undecided" in row("lead"), codes.includes("undecided")]).toEqual([
    status,
    isUndecided,
    isUndecided,
  ]);
});

const passing = { value: "1", limit: "2" };
const failing = { value: "3", limit: "2" };
const doubtful = { finding: "detected" };

describe("a category's status", () => {
  test.each([
    [
      "a pass beside a compound that needs no limit",
      { lead: passing, zinc: { value: "1", no_limit: true } },
      {},
      1,
    ],
    ["no limits", { lead: "1" }, {}, 3],
    ["a doubt beside a pass", { lead: passing, zinc: doubtful }, {}, 3],
    ["a failure beside a doubt", { lead: failing, zinc: doubtful }, {}, 2],
    ["the lab's failure over a pass", { lead: passing }, { status: "2" }, 2],
  ])("with %s", (_, compounds, info, status) => {
    const results = accepted({ metals: assay("ppb", compounds, info) });
    expect([results.categories.metals.status, results.status]).toEqual([status, status]);
  });

  test.each([
    [1, 2],
    ["false", 3],
  ])("with totalthc_outsidelimitrange %j is %i", (flag, status) => {
    const info = { totalthc_outsidelimitrange: flag };
    expect(accepted({ cannabinoids: assay("%", { cbd: "1" }, info) }).status).toBe(status);
  });

  test.each([1, 3])("submitted as %i over a failure is kept and flagged", (status) => {
    const { categories, codes } = accepted({ metals: assay("ppb", { lead: failing }, { status }) });
    expect([categories.metals.status, codes]).toEqual([status, ["status_conflict"]]);
  });
});

describe("a sample's status", () => {
  const metals = assay("ppb", { lead: passing });

  test("potency without limits beside passing metals is a pass", () => {
    const results = accepted({
      metals,
      cannabinoids: assay("%", { cbd: "9" }),
      general: { info_fields: {} },
    });
    expect([results.status, results.status_reasons, results.codes]).toEqual([1, undefined, []]);
  });

  test("a doubt in any assay holds it back, and says so", () => {
    const results = accepted({ metals, microbials: assay("cfu/g", { salmonella: doubtful }) });
    expect(results.status).toBe(3);
    expect(results.status_reasons).toEqual([
      expect.stringMatching(/^Salmonella.*detected but not quantified/),
    ]);
  });

  test.each([
    ["left out", {}],
    ["empty", { pesticides: assay("ppm", {}, { status: 1 }) }],
  ])("an ordered test that is %s holds it back", (_, more) => {
    const results = accepted({ metals, ...more }, { orderedCategories: ["metals", "pesticides"] });
    expect(results.status).toBe(3);
    expect(results.warnings).toMatchObject([{ code: "missing_results", error_category: "pesticides" }]);
  });

  test("a failure stands whatever is missing", () => {
    const results = accepted(
      { metals: assay("ppb", { lead: failing }) },
      { orderedCategories: ["solvents"] },
    );
    expect(results.status).toBe(2);
    expect(results.status_reasons).toContain("Heavy Metals failed on Lead.");
  });

  test.each([[{}], [{ metals: assay("ppb", {}, { status: 1 }) }]])(
    "%j has no result to pass",
    (categories) => {
      expect(accepted(categories)).toMatchObject({ status: 3, codes: ["no_results"] });
    },
  );
});

describe("warnings", () => {
  test.each([
    [{ date_tested: "2026-06-16" }, "future_date", "date_tested"],
    [{ date_prepared: "2026-06-15", date_tested: "2026-06-14" }, "tested_before_prepared", "date_tested"],
    [{ tracker_mi_total_thc_status: 1 }, "deprecated_field", "tracker_mi_total_thc_status"],
    [{ tracker_or_potency_status: 1 }, "other_regulator", "tracker_or_potency_status"],
  ])("%j gives %s", (info, code, error_field) => {
    const { warnings } = accepted({ cannabinoids: assay("%", { cbd: "1" }, info) }, { regulator: "mi" });
    expect(warnings).toMatchObject([{ code, error_field, error_category: "cannabinoids" }]);
  });

  test("units are assumed only on the lab's say-so", () => {
    const settings = { assume_default_units: true, total_thc_includes_d8: false };
    const metals = { info_fields: { input_units: "ppm" }, compounds: [{ name: "lead", value: "2" }] };
    const { row, warnings } = accepted({ metals }, { settings });
    expect(row("lead").report).toMatchObject({ units: "ppb", text: "2000" });
    expect(warnings).toMatchObject([{ code: "assumed_units", error_field: "report_units" }]);
  });
});
