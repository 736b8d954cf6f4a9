import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { checkLimits } from "../../../src/rules/results/limits/check-limits.ts";
import { accepted, assay } from "../../support/results.ts";

const sets = (...lists: any[][]) => ({
  limitSets: lists.map((limits, index) => ({ id: index + 1, name: `Set ${index + 1}`, version: 2, limits })),
});
const lead = (keys: object) => ({ category: "metals", name: "lead", units: "ppm", ...keys });
const metals = (keys: string | object) => ({ metals: assay("ppb", { lead: keys }) });

describe("a limit set", () => {
  test("fills in, converted, what the submission leaves out", () => {
    const results = accepted(
      metals({ value: "30", loq: "40" }),
      sets([lead({ lod: "0.01", loq: "0.02", limit: "0.5" })]),
    );
    expect(results.row("lead")).toMatchObject({
      status: 1,
      limit: "500",
      from_limit_set: ["limit", "lod"],
      report: { text: "<LOQ", lod: "10", loq: "40", limit: "500" },
    });
    expect(results.limit_sets).toEqual([{ id: 1, name: "Set 1", version: 2 }]);
  });

  test("does not hide a quantified result under an LOD that is above the submitted LOQ", () => {
    const { row } = accepted(metals({ value: "7", loq: "5" }), sets([lead({ lod: "0.01", limit: "0" })]));
    expect(row("lead")).toMatchObject({ status: 2, from_limit_set: ["limit"], report: { text: "7" } });
  });

  test("yields to a submitted limit, with a warning if that is more lenient", () => {
    const context = sets([lead({ limit: "0.5", option_limit_greater_than_or_equal: true })]);
    expect(accepted(metals({ value: "600", limit: "600" }), context)).toMatchObject({
      status: 1,
      codes: ["limit_overridden"],
    });
    expect(accepted(metals({ value: "450", limit: "400" }), context)).toMatchObject({ status: 2, codes: [] });
  });

  test("keeps a limit exact where its decimal never ends", () => {
    const context = sets([{ category: "cannabinoids", name: "cbd", units: "mg/unit", limit: "5" }]);
    const status = (cbd: string) =>
      accepted({ cannabinoids: assay("mg/g", { cbd }, { unit_weight: 3 }) }, context).status;
    expect([status("1.66666666666666666666"), status("1.66666666666666666667")]).toEqual([1, 2]);
  });

  test("leaves a result undecided where its limit cannot be converted, unless the limit is zero", () => {
    const status = (limit: string) =>
      accepted(
        { microbials: assay("mpn/g", { ecoli: { finding: "not_detected" } }) },
        sets([{ category: "microbials", name: "ecoli", units: "cfu/g", limit }]),
      ).status;
    expect([status("100"), status("0")]).toEqual([3, 1]);
  });

  test("limits totals and portions", () => {
    const context = sets([
      { category: "cannabinoids", name: "total_thc", units: "%", limit_per_serving: "10" },
    ]);
    const status = (info: object) =>
      accepted({ cannabinoids: assay("mg/g", { d9_thc: "2", thca: "0" }, info) }, context).status;
    const weights = [5, 6, undefined].map((unit_weight) => status({ unit_weight, units_per_serving: 1 }));
    expect(weights).toEqual([1, 2, 3]);
  });
});

describe("where sets differ", () => {
  test.each([
    ["the lower limit", { limit: "0.5" }, { limit: "499", units: "ppb" }],
    [
      "the limit that fails on equality",
      { limit: "0.5" },
      { limit: "0.5", option_limit_greater_than_or_equal: true },
    ],
    ["the narrower range", { limitrangelow: "0.1", limitrangehigh: "1" }, { limitrangelow: "0.6" }],
    ["the stricter limit's own LOD", { lod: "0.6", limit: "5" }, { lod: "0.1", limit: "0" }],
  ])("%s holds, in either order", (_, lenient, strict) => {
    const status = (...limits: object[]) =>
      accepted(metals("500"), sets(...limits.map((keys) => [lead(keys)]))).status;
    expect([status(lenient), status(lenient, strict), status(strict, lenient)]).toEqual([1, 2, 2]);
  });
});

describe("a compound with no result", () => {
  const mercury = { category: "metals", name: "mercury", units: "ppm" };
  const acetone = { category: "solvents", name: "acetone", units: "ppm", limit: "5000" };

  test.each([
    ["has a limit", { ...mercury, limit: "0.1" }, 3],
    ["is required without a limit", { ...mercury, required: true }, 3],
    ["has only an LOD", { ...mercury, lod: "0.1" }, 1],
    ["is not required", { ...mercury, limit: "0.1", required: false }, 1],
    ["belongs to an assay that is not run", acetone, 1],
    ["is required in an assay that is not run", { ...acetone, required: true }, 3],
  ])("that %s makes the sample %i", (_, entry, status) => {
    const results = accepted(metals("1"), sets([lead({ limit: "0.5" }), entry]));
    expect([results.status, results.codes]).toEqual([status, status === 3 ? ["missing_compound"] : []]);
  });

  test("holds the sample back even where the lab passes the assay", () => {
    const results = accepted(
      { metals: assay("ppb", { lead: "1" }, { status: 1 }) },
      sets([{ ...mercury, limit: "1" }]),
    );
    expect([results.categories.metals.status, results.status]).toEqual([1, 3]);
    expect(results.status_reasons).toEqual([expect.stringContaining("no result for Mercury")]);
  });
});

describe("checking a set", () => {
  test("gives canonical names and drops what is empty", () => {
    const entry = {
      category: "pesticides",
      name: "ddvp",
      units: "ppm",
      limit: "0.1",
      lod: null,
      required: "0",
    };
    expect(checkLimits([entry], BUILT_IN_CATALOG)).toEqual({
      ok: true,
      limits: [{ category: "pesticides", name: "dichlorvos", units: "ppm", limit: "0.1", required: false }],
    });
  });

  test.each([
    [{}, "invalid_field"],
    [[7], "invalid_field"],
    [[lead({ category: undefined })], "missing_required_field"],
    [[lead({ category: "general" })], "invalid_data"],
    [[lead({ name: "cbd" })], "unknown_compound"],
    [[lead({}), lead({})], "duplicate_compound"],
    [[lead({ units: "" })], "missing_required_field"],
    [[lead({ units: "%" })], "invalid_unit"],
    [[lead({ limit: 5 })], "invalid_field"],
    [[lead({ value: "5" })], "invalid_field"],
    [[lead({ limit: "low" })], "conversion_error"],
    [[lead({ lod: "2", loq: "1" })], "invalid_data"],
    [[lead({ limitrangelow: "2", limitrangehigh: "1" })], "invalid_data"],
  ])("%j is %s", (entries, error_code) => {
    expect(checkLimits(entries, BUILT_IN_CATALOG)).toMatchObject({ faults: [{ error_code }] });
  });
});
