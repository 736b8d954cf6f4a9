import { describe, expect, test } from "vitest";
import { assay, formatWith, mergeInto, rowIn } from "../../support/results.ts";

/** `earlier` is a payload's categories, or the set that an earlier merge gave. */
function merge(earlier: any, patch: object, context = {}) {
  const set = earlier.assays ? earlier : mergeInto(null, { categories: earlier }, context).set;
  return mergeInto(set, { categories: patch }, context);
}

function merged(earlier: object, patch: object, context = {}) {
  const { faults, results, set, text, replaced, warnings } = merge(earlier, patch, context);
  expect(faults).toBeUndefined();
  const notes = warnings.map(({ code }) => code).filter((code) => code === "status_dropped");
  return {
    ...results,
    row: (name: string) => rowIn(results, name),
    set,
    stored: JSON.parse(text).categories,
    replaced,
    notes,
  };
}

const failing = { value: "0.5", limit: "0.1" };
const passing = { value: "0", limit: "0.1" };

test("a first patch is a submission like any other", () => {
  const payload = { categories: { metals: assay("ppb", { lead: "1" }) }, skip_coa: true };
  const { text, replaced } = mergeInto(null, payload);
  expect([JSON.parse(text), replaced]).toEqual([payload, []]);
});

test("the GC's pesticides never erase a failure from the LC, even one of a group", () => {
  const lc = {
    pesticides: assay("ppm", { permethrin: failing }, { method: "LC" }),
    ph: assay("ph", { ph: "7" }),
  };
  const results = merged(lc, { pesticides: assay("ppb", { captan: { value: "20", limit: "700" } }) });
  expect([results.status, results.replaced.length, results.row("ph").value]).toEqual([2, 1, "7"]);
  expect(results.categories.pesticides.info_fields).toMatchObject({ input_units: "ppm", method: "LC" });
  expect(results.row("captan")).toMatchObject({ value: "0.02", limit: "0.7", report: { text: "20.000" } });
});

test("a touched category loses its status, and another keeps it", () => {
  const earlier = {
    pesticides: assay("ppm", { captan: passing }, { status: 1 }),
    ph: assay("ph", { ph: "7" }, { status: 1 }),
  };
  const { categories, replaced } = merged(earlier, { pesticides: assay("ppm", { naled: failing }) });
  expect([categories.pesticides.status, categories.ph.status]).toEqual([2, 1]);
  expect(replaced).toEqual([
    { category: "pesticides", name: null, field: "status", previous: 1, units: null },
  ]);
});

describe("a patch's status", () => {
  const lc = (abamectin: object, info = {}) => ({ pesticides: assay("ppm", { abamectin }, info) });
  const gc = (status: number, captan: object = passing) => ({
    pesticides: assay("ppm", { captan }, { status }),
  });
  const outcome = ({ status, notes }: any) => [status, ...notes];

  test("never covers an earlier failure or doubt", () => {
    expect(outcome(merged(lc(failing), gc(1)))).toEqual([2, "status_dropped"]);
    expect(outcome(merged(lc(failing), gc(3)))).toEqual([2, "status_dropped"]);
    expect(outcome(merged(lc({ finding: "detected" }), gc(1)))).toEqual([3, "status_dropped"]);
  });

  test("never covers a total that fails once the parts are together, or that the lab has flagged", () => {
    const part = (compounds: any) => ({ mycotoxins: assay("ppb", compounds, { status: 1 }) });
    const first = part({ b1: "12", total_aflatoxins: { limit: "20" } });
    expect(merged(first, part({ g1: "12" })).status).toBe(2);
    const flagged = { cannabinoids: assay("%", { thca: "9" }, { totalthc_outsidelimitrange: 1 }) };
    expect(merged(flagged, { cannabinoids: assay("%", { cbd: "1" }, { status: 1 }) }).status).toBe(2);
  });

  test("stands for the patch's own results, or for all where it comes alone", () => {
    expect(outcome(merged(lc({ value: "0" }), gc(1, { value: "0" })))).toEqual([1]);
    expect(merged(lc(passing), gc(1, failing)).categories.pesticides.status).toBe(1);
    expect(outcome(merged(lc(passing), gc(1, { value: "40" })))).toEqual([1]);
    expect(outcome(merged(lc({ value: "40" }), gc(1)))).toEqual([3, "status_dropped"]);
    expect(outcome(merged(lc(passing), gc(2)))).toEqual([2]);
    expect(outcome(merged(lc({ value: "40" }), { pesticides: assay("ppm", {}, { status: 1 }) }))).toEqual([
      1,
    ]);
  });

  test("is weighed by the limits in force, not by one that has been replaced", () => {
    const entry = { category: "pesticides", name: "abamectin", units: "ppm" };
    const limits = [
      { ...entry, limit: "0.1" },
      { ...entry, limit: "0.5", valid_from: "2026-01-01" },
    ];
    const context = { limitSets: [{ id: 1, name: "State", version: 1, limits }] };
    expect(outcome(merged(lc({ value: "0.3" }), gc(1), context))).toEqual([1]);
  });

  test.each([
    ["0.08", 1, [1]],
    ["0.095", 1, [2, "status_dropped"]],
    ["0.095", 3, [2, "status_dropped"]],
  ])(
    "is weighed in dry weight, by a moisture that comes with it: %s ppm, status %i",
    (value, status, expected) => {
      const context = { formats: [formatWith({ pesticides: { basis: "dry" } })] };
      const patch = { ...gc(status), moisture: assay("%", { percent_moisture: "10" }) };
      expect(outcome(merged(lc({ value, limit: "0.1" }), patch, context))).toEqual(expected);
    },
  );

  test("of 2 stays until a status is sent again, alone or with a rerun", () => {
    const failed = lc(passing, { status: 2 });
    expect(outcome(merged(failed, { pesticides: assay("ppm", { captan: passing }) }))).toEqual([2]);
    expect(outcome(merged(failed, gc(1)))).toEqual([2, "status_dropped"]);
    expect(outcome(merged(failed, lc(passing, { status: 1 })))).toEqual([1]);
    expect(outcome(merged(failed, { pesticides: assay("ppm", {}, { status: null }) }))).toEqual([1]);
  });
});

describe("a result that is sent again", () => {
  const earlier = {
    pesticides: assay("ppm", { dichlorvos: { ...failing, qualifiers: "J" }, naled: passing }),
  };

  test("replaces the earlier one in its place, keeps its limit, and is reported", () => {
    const { categories, replaced } = merged(earlier, { pesticides: assay("ppm", { ddvp: "0.4" }) });
    const [first] = categories.pesticides.compounds;
    expect([first.name, first.value, first.status, first.qualifiers]).toEqual([
      "dichlorvos",
      "0.4",
      2,
      undefined,
    ]);
    expect(replaced).toMatchObject([
      { name: "dichlorvos", field: "value", previous: "0.5", units: "ppm" },
      { name: "dichlorvos", field: "qualifiers", previous: "J" },
    ]);
  });

  test("may become a finding, and may clear its limit with null", () => {
    const { row } = merged(earlier, {
      pesticides: assay("ppm", { ddvp: { finding: "not_detected", limit: null } }),
    });
    expect([row("dichlorvos").report.text, row("dichlorvos").limit]).toEqual(["ND", undefined]);
  });
});

describe("totals", () => {
  test("are worked out afresh under their earlier limits", () => {
    const earlier = {
      cannabinoids: assay("%", { d9_thc: "0.1", total_thc: { value: "0.1", limit: "0.3" } }),
    };
    const { row, replaced } = merged(earlier, { cannabinoids: assay("%", { thca: "1" }) });
    expect(row("total_thc")).toMatchObject({ status: 2, report: { text: "0.98", limit: "0.30" } });
    expect(replaced).toMatchObject([{ name: "total_thc", field: "value", previous: "0.1" }]);
  });

  test("keep the lab's figure while there is nothing to work them out from", () => {
    const earlier = { cannabinoids: assay("%", { total_thc: failing }) };
    expect(merged(earlier, { cannabinoids: assay("%", { cbd: "9" }) }).status).toBe(2);
  });

  test("of a group are worked out afresh when a member arrives", () => {
    const earlier = { mycotoxins: assay("ppb", { b1: "9", total_aflatoxins: { value: "9", limit: "20" } }) };
    expect(merged(earlier, { mycotoxins: assay("ppb", { g1: "12" }) }).status).toBe(2);
  });

  test("can be given a limit later without losing their figure", () => {
    const earlier = { pesticides: assay("ppm", { spinosad: "0.5" }) };
    expect(merged(earlier, { pesticides: assay("ppm", { spinosad: { limit: "0.1" } }) }).status).toBe(2);
  });
});

describe("units", () => {
  const byWeight = { cannabinoids: assay("mg/g", { cbd: "1" }, { unit_weight: "3" }) };

  test("are those in which every figure is exact", () => {
    const onTheLimit = { value: "5", limit: "5" };
    const { categories, row } = merged(byWeight, { cannabinoids: assay("mg/unit", { cbg: onTheLimit }) });
    expect(categories.cannabinoids.info_fields.input_units).toBe("mg/unit");
    expect([row("cbd").value, row("cbg").value, row("cbg").status]).toEqual(["3", "5", 1]);
  });

  test("convert exactly where no unit makes every figure a decimal, through any later patch", () => {
    const info = { report_units: "mg/unit", ml_weight: "0.93", unit_weight: "7" };
    const patch = (units: string, compounds: any) => ({ cannabinoids: assay(units, compounds, info) });
    const first = merged(
      patch("mg/ml", { cbd: "10" }),
      patch("mg/unit", { cbg: { value: "10", limit: "10" } }),
    );
    expect(first.stored.cannabinoids.compounds[1]).toEqual({ name: "cbg", value: "93/70", limit: "93/70" });
    expect(first.row("cbg")).toMatchObject({ value: "1.328571429", status: 1, report: { limit: "10.00" } });

    const aside = merged(first.set, { ph: assay("ph", { ph: "7" }) });
    const beside = merged(aside.set, patch("%", { cbn: "1" }));
    expect(beside.row("cbg")).toEqual(first.row("cbg"));
    const retest = (cbg: string) => merged(beside.set, patch("mg/unit", { cbg })).row("cbg").status;
    expect([retest("10"), retest("10.00000000000000000001")]).toEqual([1, 2]);
  });

  test("of a label claim follow the report units", () => {
    const earlier = {
      cannabinoids: assay("%", { cbd: { value: "2", label_claim: "2", label_tolerance: "5" } }),
    };
    const { row } = merged(earlier, { cannabinoids: assay("mg/g", { cbg: "1" }) });
    expect(row("cbd")).toMatchObject({ label_claim: "20", label: { variance: "0.00", status: 1 } });
  });

  test("a weight can be corrected where no result was measured in it", () => {
    const { row } = merged(byWeight, { cannabinoids: assay("mg/g", {}, { unit_weight: "4" }) });
    expect(row("total_cbd").per_unit.text).toBe("4.00");
  });

  const perUnit = assay("mg/unit", { cbd: "1" }, { unit_weight: "3", reported_as_wet: true });

  test.each([
    [assay("mg/unit", { cbg: "1" }, { unit_weight: "4" }), "invalid_data", "unit_weight"],
    [assay("mg/unit", { cbg: "1" }, { reported_as_wet: false }), "invalid_data", "reported_as_wet"],
    [assay("mg/serving", { cbg: "1" }, { report_units: "mg/serving" }), "conversion_error", "input_units"],
    [assay("mg/unit", { cbg: "1/3" }), "conversion_error", "value"],
    [assay("mg/unit", { cbg: { value: { n: 1, d: 3 } } }), "invalid_field", "value"],
    [assay("mg/unit", { cbg: "1" }, { input_units: undefined }), "missing_required_field", "input_units"],
    [assay("mg/unit", { cbg: "1", cannabigerol: "1" }), "duplicate_compound", "cannabigerol"],
  ])("a patch is refused, case %#", (cannabinoids, error_code, error_field) => {
    expect(merge({ cannabinoids: perUnit }, { cannabinoids }).faults).toMatchObject([
      { error_code, error_field },
    ]);
  });

  test("the basis may change when every result is replaced", () => {
    const patch = assay("mg/unit", { cbd: "2" }, { unit_weight: "4", reported_as_wet: false });
    expect(merged({ cannabinoids: perUnit }, { cannabinoids: patch }).row("cbd").value).toBe("2");
  });

  test("are not assumed where the earlier ones were not the default", () => {
    const settings = { assume_default_units: true, total_thc_includes_d8: false };
    const patch = { cannabinoids: { info_fields: {}, compounds: [{ name: "cbg", value: "1" }] } };
    expect(merge(byWeight, patch, { settings }).faults).toMatchObject([{ error_field: "input_units" }]);
    expect(
      merged(mergeInto(null, { categories: patch }, { settings }).set, { ph: assay("ph", { ph: "7" }) })
        .stored.cannabinoids.info_fields,
    ).toEqual({
      input_units: "%",
    });
  });
});

describe("after the sample's serving has been edited", () => {
  const counts = (units_per_serving: string) => ({ units_per_serving, servings_per_container: null });
  const info = { unit_weight: "5", report_units: "mg/g" };
  const perServing = (name: string) => ({ cannabinoids: assay("mg/serving", { [name]: "10" }, info) });
  const now = { sample: counts("4") };
  const { set } = mergeInto(null, { categories: perServing("cbd") }, { sample: counts("2") });

  test("results in mg/serving keep the serving that they were measured in", () => {
    expect(merged(set, { ph: assay("ph", { ph: "7" }) }, now).row("cbd").report.text).toBe("1.00");
  });

  test("results in the new serving cannot join them, but can replace them", () => {
    const inNewServing = (name: string) => ({
      cannabinoids: assay("mg/serving", { [name]: "10" }, { ...info, units_per_serving: "4" }),
    });
    expect(merge(set, perServing("cbg"), now).faults).toMatchObject([{ error_field: "units_per_serving" }]);
    expect(merge(set, inNewServing("cbg"), now).faults).toMatchObject([{ error_field: "units_per_serving" }]);
    expect(merged(set, perServing("cbd"), now).row("cbd").report.text).toBe("0.50");
  });
});
