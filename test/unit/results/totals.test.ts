import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { TOTALS } from "../../../src/rules/results/totals/formulas.ts";
import { accepted, assay, refused } from "../../support/results.ts";

const potency = (compounds: Record<string, string | object>, info = {}, context = {}) =>
  accepted({ cannabinoids: assay("%", compounds, { digits: 3, ...info }) }, context);
const printed = ({ totals }: any) =>
  Object.fromEntries(totals.map((row: any) => [row.name, row.report.text]));
const nd = { finding: "not_detected" };

test("the catalog's totals and the formulas are the same list", () => {
  const totals = BUILT_IN_CATALOG.compounds.filter(({ total }) => total).map(({ name }) => name);
  expect([...TOTALS.keys()].sort()).toEqual(totals.sort());
});

describe("totals", () => {
  test("weigh acids, and count ND and <LOQ as zero", () => {
    const trace = { value: "0.04", loq: "0.05" };
    const { categories, row } = potency({
      thca: "10",
      d9_thc: "1",
      cbga: "2",
      cbd: trace,
      cbda: nd,
      d8_thc: "0.5",
    });
    expect(printed(categories.cannabinoids)).toEqual({
      total_thc: "9.770",
      total_cbd: "<LOQ",
      total_cannabinoids: "12.024",
      sum_of_cannabinoids: "13.500",
    });
    expect(row("total_thc").formula).toBe("Δ9-THC + 0.877 × THCA");
  });

  test("include Δ8-THC where the lab says so", () => {
    const settings = { assume_default_units: false, total_thc_includes_d8: true };
    expect(
      potency({ thca: "10", d9_thc: "1", d8_thc: "0.5" }, {}, { settings }).row("total_thc"),
    ).toMatchObject({
      formula: "Δ9-THC + 0.877 × THCA + Δ8-THC",
      report: { text: "10.270" },
    });
  });

  test("print ND when nothing was detected", () => {
    expect(potency({ thca: nd, d9_thc: nd }).row("total_thc").report).toMatchObject({
      value: null,
      text: "ND",
    });
  });

  test("are left out when a part is above the range with no number", () => {
    const { categories } = potency({
      thca: { finding: "above_uloq" },
      d9_thc: "1",
      cbd: { value: "9", max: "5" },
    });
    expect(printed(categories.cannabinoids)).toEqual({ total_cbd: "9.000" });
  });

  test("total THC warns of a missing part", () => {
    expect(potency({ d9_thc: "80", cbd: "1" }).warnings).toMatchObject([
      { code: "incomplete_total", error_field: "total_thc" },
    ]);
  });

  test("the minor ones are given when listed", () => {
    expect(potency({ cbg: "1", cbga: "1" }).row("total_cbg")).toBeUndefined();
    expect(potency({ cbg: "1", cbga: "1", total_cbg: {} }).row("total_cbg").report.text).toBe("1.877");
  });

  test("warn when they come to more than the whole", () => {
    expect(potency({ cbd: "60", cbg: "45" }).codes).toContain("total_above_whole");
  });

  test.each([
    [{ nerolidol: "0.3", cis_nerolidol: "0.1", trans_nerolidol: "0.2" }, "1.30"],
    [{ cis_nerolidol: "0.1", trans_nerolidol: "0.2" }, "1.30"],
    [{ nerolidol: nd, trans_nerolidol: "0.2" }, "1.20"],
    [{ ocimene: "0.5", cis_ocimene: "0.1" }, "1.50"],
  ])("a group and its isomers count once: %j", (compounds, total) => {
    const { row } = accepted({ terpenes: assay("%", { linalool: "1", ...compounds }) });
    expect(row("total_terpenes").report.text).toBe(total);
  });
});

describe("a total that the lab submits", () => {
  test("is the total, stands in both lists and is never summed", () => {
    const { categories, codes } = potency({ thca: "10", d9_thc: "1", total_thc: "9.8" });
    expect(categories.cannabinoids.compounds.at(-1).name).toBe("total_thc");
    expect(printed(categories.cannabinoids)).toMatchObject({
      total_thc: "9.800",
      sum_of_cannabinoids: "11.000",
    });
    expect(codes).toEqual([]);
  });

  test.each([["9.5"], ["11"], [nd]])("warns when %j disagrees with its parts", (total_thc) => {
    expect(potency({ thca: "10", d9_thc: "1", total_thc }).codes).toEqual(["total_mismatch"]);
  });

  test("is undecided when rounding has brought it within its limit", () => {
    const { row, warnings } = potency({
      thca: "0.3",
      d9_thc: "0.04",
      total_thc: { value: "0.3", limit: "0.3" },
    });
    expect(row("total_thc").status).toBe(3);
    expect(warnings).toMatchObject([
      { code: "total_mismatch", message: expect.stringContaining("0.3031 %") },
      { code: "undecided" },
    ]);
  });
});

describe("a limit on a group", () => {
  const aflatoxins = (members: object, limit = "20") =>
    accepted({ mycotoxins: assay("ppb", { ...members, total_aflatoxins: { limit } }) });
  const rest = { g1: "1", g2: "1" };

  test("four aflatoxins at 8 ppb fail a total of 20", () => {
    const each = { value: "8", limit: "20" };
    const { row, status, categories } = aflatoxins({ b1: each, b2: each, g1: each, g2: each });
    expect(row("total_aflatoxins")).toMatchObject({ status: 2, report: { text: "32.00", limit: "20.00" } });
    expect([status, categories.mycotoxins.compounds.length]).toEqual([2, 4]);
  });

  test.each([
    ["every member has a number", { b1: "9", b2: "9", ...rest }, 1],
    ["a member is untested", { b1: "1", ...rest }, 3],
    ["the rest fail without the untested one", { b1: "19", ...rest }, 2],
    ["a trace cannot tip it", { b1: "13", b2: { finding: "below_loq", loq: "5" }, ...rest }, 1],
    ["a trace could tip it", { b1: "14", b2: { finding: "below_loq", loq: "5" }, ...rest }, 3],
    ["a trace has no LOQ", { b1: "1", b2: { finding: "below_loq" }, ...rest }, 3],
    ["a number below its LOQ would tip it", { b1: "15", b2: { value: "4", loq: "5" }, ...rest }, 3],
    ["what a blunt method missed could tip it", { b1: "17", b2: { ...nd, lod: "2" }, ...rest }, 3],
    ["a member is only detected", { b1: "1", b2: { finding: "detected" }, ...rest }, 3],
    ["a member has only a word", { b1: "1", b2: { finding: "pass" }, ...rest }, 3],
    ["a member is above a low range", { b1: { finding: "above_uloq", max: "9" }, b2: "1", ...rest }, 3],
    ["a member is above a high range", { b1: { finding: "above_uloq", max: "50" }, b2: "1", ...rest }, 2],
    ["nothing is detected", { b1: nd, b2: nd, g1: nd, g2: nd }, 1],
    ["nothing is detected in three", { b1: nd, b2: nd, g1: nd }, 3],
    ["no member is tested", { ochratoxin_a: { value: "1", limit: "20" } }, 3],
  ])("where %s", (_, members, status) => {
    const results = aflatoxins(members);
    expect([results.row("total_aflatoxins").status, results.status]).toEqual([status, status]);
  });

  test("of zero fails on any trace", () => {
    expect(aflatoxins({ b1: { finding: "below_loq" }, b2: nd, g1: nd, g2: nd }, "0").status).toBe(2);
  });

  test("reaches through groups within groups", () => {
    const xylenes = { limit: "100" };
    expect(accepted({ solvents: assay("ppm", { o_xylene: "40", m_p_xylene: "60", xylenes }) }).status).toBe(
      1,
    );
    expect(accepted({ solvents: assay("ppm", { o_xylene: "40", m_xylene: "1", xylenes }) }).status).toBe(3);
  });

  test("never adds cycle numbers", () => {
    const { row } = accepted({
      microbials: assay("cq", { yeast: "30", mold: "30", yeast_and_mold: { limit: "99" } }),
    });
    expect(row("yeast_and_mold")).toMatchObject({ status: 3, report: { value: null } });
  });

  test("a group with no result, limit or member is an omission", () => {
    expect(refused({ pesticides: assay("ppm", { abamectin: { lod: "0.1" } }) })).toMatchObject([
      { error_code: "missing_required_field", error_field: "value", error_compound: "abamectin" },
    ]);
  });
});

describe("hemp", () => {
  const flower = {
    d9_thc: "0.03",
    thca: "0.29",
    total_thc: { limit: "0.3" },
    total_thc_dry: { limit: "0.3" },
  };

  test("a flower that passes wet fails dry", () => {
    const { row, status } = potency(flower, { moisture_percent: 12, reported_as_wet: true });
    expect(row("total_thc")).toMatchObject({ status: 1, report: { text: "0.284" } });
    expect(row("total_thc_dry")).toMatchObject({ status: 2, report: { text: "0.323" } });
    expect(status).toBe(2);
  });

  test("dry totals come with the moisture, and from the lab's own total where it gives one", () => {
    const { row } = potency({ cbd: "8", total_thc: "0.4" }, { moisture_percent: "20" });
    expect([row("total_cbd_dry").report.text, row("total_thc_dry").report.text]).toEqual(["10.000", "0.500"]);
    expect(potency({ cbd: "8" }).row("total_cbd_dry")).toBeUndefined();
  });

  test("dry results are not dried again", () => {
    const { row, codes } = potency(flower, { moisture_percent: "12", reported_as_wet: 0 });
    expect([row("total_thc_dry").report.text, codes]).toEqual(["0.284", ["moisture_ignored"]]);
  });

  test("without the moisture a dry limit can fail but never pass", () => {
    expect(potency(flower).row("total_thc_dry")).toMatchObject({
      status: 3,
      undecided: expect.stringContaining("the sample's moisture was not given"),
    });
    expect(potency({ ...flower, thca: "0.4" }).row("total_thc_dry").status).toBe(2);
  });

  test.each([
    ["0.35", "subtract_uncertainty", 1],
    ["0.36", "subtract_uncertainty", 1],
    ["0.361", "subtract_uncertainty", 2],
    ["0.35", "simple", 2],
    ["0.35", undefined, 2],
  ])("%s ± 0.06 under %s against 0.3 is %i", (d9_thc, decision_rule, status) => {
    const total_thc = { uncertainty: "0.06", limit: "0.3" };
    const { row } = potency(
      { d9_thc, thca: nd, total_thc },
      { decision_rule, secondary_report_units: "mg/g" },
    );
    expect(row("total_thc")).toMatchObject({ status, secondary_report: { uncertainty: "0.600" } });
  });
});

describe("edibles", () => {
  const gummy = { unit_weight: "4", units_per_serving: 2, servings_per_container: 12, digits: 1 };
  const thc = { d9_thc: "0.12", thca: nd };

  test("totals are given for each portion whose factors are known", () => {
    const sample = { units_per_serving: "3", servings_per_container: null };
    const total = potency(thc, { unit_weight: "4" }, { sample }).row("total_thc");
    expect([total.per_unit.text, total.per_serving.text, total.per_container]).toEqual([
      "4.800",
      "14.400",
      undefined,
    ]);
  });

  test("a serving can pass while its container fails", () => {
    const total_thc = { limit_per_serving: "10", limit_per_container: "100" };
    expect(potency({ ...thc, total_thc }, gummy).row("total_thc")).toMatchObject({
      status: 2,
      per_serving: { units: "mg/serving", text: "9.6", limit: "10.0", status: 1 },
      per_container: { units: "mg/container", text: "115.2", limit: "100.0", status: 2 },
    });
  });

  test("a limit per serving needs to know the serving", () => {
    const cannabinoids = assay("%", { ...thc, total_thc: { limit_per_serving: "10" } }, { unit_weight: "4" });
    expect(refused({ cannabinoids })).toMatchObject([
      { error_code: "conversion_error", error_field: "units_per_serving" },
    ]);
  });

  test.each([
    ["0.1375", "10", "10.00", 1],
    ["0.13750125", "10", "10.001", 2],
    ["0.1125", "10", "-10.00", 1],
    ["0.11", "10", "-12.00", 2],
    ["0.11", undefined, "-12.00", 3],
    [undefined, "10", null, 2],
  ])(
    "a result of %s against a claim of 10 mg with a tolerance of %s is off by %s",
    (value, label_tolerance, variance, status) => {
      const cbd = { ...(value ? { value } : nd), label_claim: "10", label_tolerance };
      expect(potency({ cbd }, { ...gummy, report_units: "mg/serving" }).row("cbd")).toMatchObject({
        status,
        label: { variance, status },
      });
    },
  );
});

test("a total whose parts were only detected says so", () => {
  expect(potency({ d9_thc: { finding: "detected" }, thca: nd }).row("total_thc").report.text).toBe(
    "Detected",
  );
});

test("a dry total is not multiplied by the weight of a wet unit", () => {
  const { row } = potency({ d9_thc: "0.03", thca: "0.29" }, { moisture_percent: "12", unit_weight: "1" });
  expect([row("total_thc").per_unit.text, row("total_thc_dry").per_unit]).toEqual(["2.843", undefined]);
});

test("a group asks for its minor members only from a lab that reports one", () => {
  const pyrethrins = (members: object) =>
    accepted({ pesticides: assay("ppm", { ...members, pyrethrins: { limit: "1" } }) }).row("pyrethrins");
  const usual = { pyrethrin_i: "0.4", pyrethrin_ii: "0.4" };
  expect(pyrethrins(usual)).toMatchObject({ status: 1, formula: "Pyrethrin I + Pyrethrin II" });
  expect(pyrethrins({ pyrethrin_i: "0.4" }).status).toBe(3);
  expect(pyrethrins({ ...usual, cinerin_i: "0.1" }).status).toBe(3);
  expect(pyrethrins({ ...usual, cinerin_i: "0.3" }).status).toBe(2);
});

test("a group's unnamed peaks stand for its members, and count once beside it", () => {
  const terpenes = (nerolidol: string | object) =>
    accepted({ terpenes: assay("%", { nerolidol_1: "0.1", nerolidol_2: "0.2", nerolidol }) });
  expect(terpenes("0.3").row("total_terpenes").report.text).toBe("0.30");
  expect(terpenes({ limit: "0.3" }).row("nerolidol")).toMatchObject({ status: 1, report: { text: "0.30" } });
});
