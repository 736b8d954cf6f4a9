import { describe, expect, test } from "vitest";
import { evaluate } from "../../../src/rules/results/evaluate.ts";
import { parsePayload } from "../../../src/rules/results/reading/parse-payload.ts";
import { accepted, assay, contextWith, refused } from "../../support/results.ts";

const only = (error_code: string, error_field: string) => [
  expect.objectContaining({ error_code, error_field }),
];

test.each([
  [[], "invalid_field", "test_results"],
  [{}, "missing_required_field", "categories"],
  [{ categories: [] }, "invalid_field", "categories"],
  [{ categories: {}, skip_coa: "yes" }, "invalid_field", "skip_coa"],
  [{ categories: {}, skipcoa: true }, "invalid_field", "skipcoa"],
  [{ categories: { constructor: {} } }, "invalid_field", "constructor"],
  [{ categories: { ph: "7" } }, "invalid_field", "ph"],
  [{ categories: { ph: { compounds: [] } } }, "missing_required_field", "info_fields"],
  [
    { categories: { ph: { ...assay("ph", {}), compounds: undefined } } },
    "missing_required_field",
    "compounds",
  ],
  [{ categories: { ph: { ...assay("ph", {}), compounds: {} } } }, "invalid_field", "compounds"],
  [{ categories: { ph: { ...assay("ph", {}), compounds: [null] } } }, "invalid_field", "compounds"],
  [{ categories: { ph: { ...assay("ph", {}), status: 2 } } }, "invalid_field", "status"],
  [{ categories: { general: { info_fields: {}, compounds: [{}] } } }, "invalid_field", "compounds"],
  [{ categories: { general: { info_fields: { status: 1 } } } }, "invalid_field", "status"],
  [{ categories: { ph: assay("ph", { ph: "14.01" }) } }, "invalid_data", "value"],
  [{ categories: { water_activity: assay("aw", { water_activity: "1.01" }) } }, "invalid_data", "value"],
  [{ categories: { metals: assay("ppm", { lead: "1000001" }) } }, "invalid_data", "value"],
  [
    { categories: { alkaloids: assay("mg/unit", { caffeine: "2001" }, { unit_weight: 2 }) } },
    "invalid_data",
    "value",
  ],
  [
    { categories: { endotoxins: assay("eu/g", {}, { report_units: "eu/ml" }) } },
    "conversion_error",
    "ml_weight",
  ],
])("the payload %j is %s at %s", (payload, code, field) => {
  expect(evaluate(payload, contextWith())).toEqual({ ok: false, faults: only(code, field) });
});

test.each([
  [{ report_units: "" }, "missing_required_field", "report_units"],
  [{ report_units: 5 }, "invalid_field", "report_units"],
  [{ secondary_report_units: "PPM" }, "invalid_unit", "secondary_report_units"],
  [{ report_units: "mg/unit", secondary_report_units: "mg/unit" }, "missing_required_field", "unit_weight"],
  [{ report_units: "mg/unit", unit_weight: "heavy" }, "conversion_error", "unit_weight"],
  [{ report_units: "mg/serving", unit_weight: 1 }, "conversion_error", "units_per_serving"],
  [{ report_units: "mg/serving", unit_weight: 1, units_per_serving: 0 }, "invalid_data", "units_per_serving"],
  [{ wet_weight: -1 }, "invalid_data", "wet_weight"],
  [{ wet_weight: true }, "invalid_field", "wet_weight"],
  [{ digits: 11 }, "invalid_data", "digits"],
  [{ digits: 1.5 }, "invalid_data", "digits"],
  [{ digits: 0, digits_method: "significant" }, "invalid_data", "digits"],
  [{ digits_method: "floor" }, "invalid_data", "digits_method"],
  [{ decision_rule: "kind" }, "invalid_data", "decision_rule"],
  [{ moisture_percent: 100 }, "invalid_data", "moisture_percent"],
  [{ status: "passed" }, "invalid_status", "status"],
  [{ status: [1] }, "invalid_status", "status"],
  [{ tracker_or_potency_status: 0 }, "invalid_status", "tracker_or_potency_status"],
  [{ tracker_mi_potency_value: -2 }, "invalid_data", "tracker_mi_potency_value"],
  [{ reported_as_wet: 2 }, "invalid_field", "reported_as_wet"],
  [{ date_prepared: "2026-6-1" }, "invalid_date", "date_prepared"],
  [{ date_prepared: "2026-13-01" }, "invalid_date", "date_prepared"],
  [{ date_prepared: 20260601 }, "invalid_field", "date_prepared"],
  [{ footnote: 7 }, "invalid_field", "footnote"],
  [{ footnote: "x".repeat(10_001) }, "invalid_data", "footnote"],
  [{ notes: "a\0b" }, "invalid_data", "notes"],
  [{ qc_blank_id: "x".repeat(256) }, "invalid_data", "qc_blank_id"],
  [{ tracker_mi_metals_value: "1" }, "invalid_field", "tracker_mi_metals_value"],
  [JSON.parse('{"__proto__": "x"}'), "invalid_field", "__proto__"],
])("info fields, case %#", (info, code, field) => {
  expect(refused({ cannabinoids: assay("%", { cbd: "1" }, info) })).toEqual(only(code, field));
});

test.each([
  [{ name: undefined, value: "1" }, "missing_required_field", "name"],
  [{ name: 3, value: "1" }, "invalid_field", "name"],
  [{ name: "toString", value: "1" }, "unknown_compound", "toString"],
  [{ value: null }, "missing_required_field", "value"],
  [{ value: "" }, "conversion_error", "value"],
  [{ value: "-0.1" }, "invalid_data", "value"],
  [{ value: "1", finding: "detected" }, "invalid_data", "finding"],
  [{ finding: "ND" }, "invalid_data", "finding"],
  [{ value: "1", lod: 0.1 }, "invalid_field", "lod"],
  [{ value: "1", limit: "1e99" }, "conversion_error", "limit"],
  [{ value: "1", stdev: "1.1" }, "invalid_data", "stdev"],
  [{ value: "1", purity_percent: "100.1" }, "invalid_data", "purity_percent"],
  [{ value: "1", limitrangelow: "2", limitrangehigh: "1" }, "invalid_data", "limitrangelow"],
  [{ value: "1", qualifiers: ["J"] }, "invalid_field", "qualifiers"],
  [{ value: "1", label_claim: "0" }, "invalid_data", "label_claim"],
  [{ value: "1", label_tolerance: "10" }, "missing_required_field", "label_claim"],
  [{ value: "1", status: 1 }, "invalid_field", "status"],
])("the compound %j is %s at %s", (cbd, code, field) => {
  expect(refused({ cannabinoids: assay("%", { cbd }) })).toEqual(only(code, field));
});

test("every fault is found in one round, in the order sent, up to a hundred", () => {
  const faults = refused({ metals: assay("%", { leed: "1,5" }), ph: assay("ph", { ph: "x" }) });
  expect(faults.map((fault) => [fault.error_category, fault.error_field, fault.error_compound])).toEqual([
    ["metals", "input_units", undefined],
    ["metals", "report_units", undefined],
    ["metals", "leed", "leed"],
    ["metals", "value", "leed"],
    ["ph", "value", "ph"],
  ]);
  expect(faults[2]?.error_message).toMatch(/Did you mean lead/);
  const many = (count: number) => ({ ph: { ...assay("ph", {}), compounds: Array(count).fill({}) } });
  expect(refused(many(2000))).toHaveLength(100);
  expect(refused(many(2001))).toEqual(only("invalid_data", "compounds"));
});

test("what is null or empty is absent, and the rest comes back as sent", () => {
  const cbd = { value: " 1.50 ", lod: null, loq: "", finding: "", spike: "104", accredited: 0 };
  const { categories } = accepted({
    cannabinoids: assay("%", { cbd }, { notes: "", unit_weight: 0, digits: "1" }),
  });
  expect(categories.cannabinoids.info_fields).toEqual({
    input_units: "%",
    report_units: "%",
    unit_weight: 0,
    digits: "1",
    digits_method: "round",
  });
  expect(categories.cannabinoids.compounds).toEqual([
    {
      name: "cbd",
      display_name: "CBD",
      value: " 1.50 ",
      spike: "104",
      accredited: 0,
      status: 3,
      report: { units: "%", value: "1.5", text: "1.5" },
    },
  ]);
});

describe("parsing", () => {
  const withInfo = (info: string) => `{"categories": {"ph": {"info_fields": {${info}}, "compounds": []}}}`;

  test.each([
    ["{", "test_results"],
    ["", "test_results"],
    [`${"[".repeat(33)}${"]".repeat(33)}`, "test_results"],
    [`${"[".repeat(100_000)}${"]".repeat(100_000)}`, "test_results"],
    ['{"categories": {"ph": {}, "ph": {}}}', "ph"],
    [withInfo('"status": 2, "st\\u0061tus": 1'), "status"],
  ])("refuses case %#", (text, field) => {
    expect(parsePayload(text)).toEqual({ ok: false, faults: only("invalid_data", field) });
  });

  test("keeps every digit of a bare number in info_fields", () => {
    const text = withInfo(
      '"a": 0.10000000000000000001, "b": 2.50, "c": 9007199254740993, "d": 1e999, "e": true',
    );
    const info_fields = { a: "0.10000000000000000001", b: 2.5, c: "9007199254740993", d: "1e999", e: true };
    expect(parsePayload(text)).toMatchObject({ payload: { categories: { ph: { info_fields } } } });
  });

  test("is not misled by what strings hold, nor by one key in two objects", () => {
    const payload = [{ a: `${"[".repeat(40)}"a": \\`, b: { a: 1 } }, { a: 0.1 }];
    expect(parsePayload(JSON.stringify(payload))).toEqual({ ok: true, payload });
    expect(parsePayload(`${"[".repeat(32)}${"]".repeat(32)}`).ok).toBe(true);
  });
});
