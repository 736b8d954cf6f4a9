import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { compare, multiply } from "../../../src/rules/results/fraction.ts";
import { checkLimits } from "../../../src/rules/results/limits/check-limits.ts";
import { untestedNote } from "../../../src/rules/results/shown.ts";
import { squareRoot } from "../../../src/rules/results/statistics.ts";
import { LIMIT_PACKS } from "../../../src/rules/states/packs/limit-packs.ts";
import { accepted, assay } from "../../support/results.ts";

const entry = (name: string, keys: object) => ({ category: "cannabinoids", name, units: "%", ...keys });
const SUBTRACT = { limit: "0.3", decision_rule: "subtract_uncertainty" };
const tenPercent = (name: string, keys = {}) => entry(name, { uncertainty_percent: "10", ...keys });
const pack = (wanted: string) => LIMIT_PACKS.find(({ id }) => id === wanted)?.limits ?? [];

function judge(
  sets: any[][],
  compounds: Record<string, string | object>,
  info = {},
  receivedOn = "2026-12-11",
) {
  const limitSets = sets.map((limits, id) => ({ id, name: "Hemp", version: 1, limits }));
  return accepted({ cannabinoids: assay("%", compounds, info) }, { limitSets, receivedOn });
}

describe("total_thcs", () => {
  const limited = [[entry("total_thcs", { limit: "0.3" })]];
  const required = { d9_thc: "0.05", thca: "0.1", d8_thc: "0.02" };

  test("counts each isomer and homolog that was tested, and each acid by its own weight", () => {
    const others = { thcva: "0.1", "9r_d10_thc": "0.01", thcp: "0.003", hhc: "5", thco: "5", cbd: "5" };
    const { row } = judge(limited, { ...required, ...others }, { digits: 4 });
    expect(row("total_thcs")).toMatchObject({
      formula: "Δ9-THC + 0.877 × THCA + Δ8-THC + (6aR,9R)-Δ10-THC + 0.867 × THCVA + THCP",
      report: { text: "0.2574" },
      status: 1,
    });
  });

  test("counts a group and its members once, and appears only where it is named", () => {
    const d10 = { d10_thc: "0.03", "9r_d10_thc": "0.01", "9s_d10_thc": "0.02" };
    expect(judge(limited, { ...required, ...d10 }, { digits: 4 }).row("total_thcs").report.text).toBe(
      "0.1877",
    );
    expect(judge([], required).row("total_thcs")).toBeUndefined();
  });

  test.each([
    [{ total_thcv: "0.9" }, 3],
    [{ total_thc: "0.29" }, 3],
    [{ total_thcv: "0.01" }, 1],
    [{ total_thcv: "0.14", thcv: "0.14" }, 1],
    [{ total_thc: "0.14", thcv: "0.142" }, 1],
  ])("beside the lab's own %j has the status %i", (declared, status) => {
    expect(judge(limited, { ...required, ...declared }).row("total_thcs").status).toBe(status);
  });

  test.each(Object.keys(required))("can fail without %s, but never pass", (untested) => {
    const rest = Object.fromEntries(Object.entries(required).filter(([name]) => name !== untested));
    const results = judge(limited, rest);
    expect([results.status, judge(limited, { ...rest, thcv: "0.3" }).status]).toEqual([3, 2]);
    expect(untestedNote(results.categories.cannabinoids)).toMatch(
      /was not tested, so .*Total THCs may be higher/,
    );
  });
});

describe("uncertainty", () => {
  const ownTenPercent = [[tenPercent("total_thc", SUBTRACT)]];

  test.each([
    ["0.32", 1, "0.32", "0.032"],
    ["0.3333", 1, "0.33", "0.033"],
    ["0.3334", 2, "0.3334", "0.0333"],
    ["18.406", 2, "18.41", "1.84"],
  ])(
    "%s %% with 10 %% against 0.3 has the status %i, which its printed figures bear out",
    (d9_thc, status, text, uncertainty) => {
      expect(judge(ownTenPercent, { d9_thc, thca: "0" }).row("total_thc")).toMatchObject({
        status,
        report: { text, uncertainty },
        uncertainty_percent: "10",
        decision_rule: "subtract_uncertainty",
      });
    },
  );

  test("a total without its own takes the root sum of squares of its parts', submitted or not", () => {
    const limit = entry("total_thc", SUBTRACT);
    const submitted = {
      d9_thc: { value: "0.05", uncertainty: "0.005" },
      thca: { value: "0.32", uncertainty: "0.032" },
    };
    const parts = { d9_thc: "0.05", thca: "0.32" };
    for (const { row } of [
      judge([[limit]], submitted),
      judge([[limit, tenPercent("d9_thc"), tenPercent("thca")]], parts),
    ])
      expect(row("total_thc")).toMatchObject({
        status: 2,
        report: { uncertainty: "0.029" },
        uncertainty_from: ["Δ9-THC", "THCA"],
      });
    expect(judge(ownTenPercent, submitted).row("total_thc")).toMatchObject({
      status: 1,
      report: { uncertainty: "0.033" },
    });
  });

  test("a total takes none from parts that are a small share of it", () => {
    const { row } = judge([[tenPercent("thca")]], { d9_thc: "0.03", thca: "0.28", cbda: "11.4" });
    expect(["total_thc", "total_cannabinoids"].map((name) => row(name).report.uncertainty)).toEqual([
      "0.025",
      undefined,
    ]);
  });

  test("the lab's own figure for a total takes it too, in both places where it is listed", () => {
    const sets = [[entry("total_thc", SUBTRACT), tenPercent("d9_thc")]];
    const { status, categories, row } = judge(sets, { d9_thc: "0.32", thca: "0", total_thc: "0.32" });
    expect([status, row("total_thc").status, categories.cannabinoids.totals[0].status]).toEqual([1, 1, 1]);
  });

  test("a dry total keeps the wet one's share, and without a moisture fails only for certain", () => {
    const sets = [[entry("total_thc_dry", SUBTRACT), tenPercent("total_thc")]];
    const dry = (d9_thc: string, info = {}) => judge(sets, { d9_thc, thca: "0" }, info).row("total_thc_dry");
    expect(dry("0.256", { moisture_percent: "20" })).toMatchObject({
      status: 1,
      report: { text: "0.32", uncertainty: "0.032" },
    });
    expect([dry("0.32").status, dry("0.34").status]).toEqual([3, 2]);
    expect(dry("0.32").report.uncertainty).toBeUndefined();
  });

  test("a submitted one wins, and a result without a number has none", () => {
    const { row } = judge([[tenPercent("cbd"), tenPercent("cbg")]], {
      cbd: { value: "1", uncertainty: "0.01234" },
      cbg: { value: "0.01", loq: "0.05" },
    });
    expect([row("cbd").report.uncertainty, row("cbg").report.uncertainty]).toEqual(["0.01234", undefined]);
    expect(row("cbd").uncertainty_percent).toBeUndefined();
  });

  test("is subtracted only where no rule says otherwise, and the smallest counts", () => {
    const statusOf = (sets: object[][], info = {}) => judge(sets, { d9_thc: "0.32", thca: "0" }, info).status;
    const subtracting = { decision_rule: "subtract_uncertainty" };
    expect(statusOf([[entry("total_thc", SUBTRACT)], [tenPercent("total_thc")]])).toBe(1);
    expect(statusOf([[tenPercent("total_thc", { limit: "0.3" })]], subtracting)).toBe(1);
    expect(statusOf([[tenPercent("total_thc", { limit: "0.3" })]])).toBe(2);
    expect(
      statusOf([[tenPercent("total_thc", { limit: "0.3", decision_rule: "simple" })]], subtracting),
    ).toBe(2);
    expect(statusOf(ownTenPercent, { decision_rule: "simple" })).toBe(2);
    expect(statusOf([...ownTenPercent, [entry("total_thc", { limit: "0.31" })]])).toBe(2);
    expect(statusOf([...ownTenPercent, [entry("total_thc", { uncertainty_percent: "5" })]])).toBe(2);
  });

  test.each([
    ["uncertainty_percent", "0"],
    ["uncertainty_percent", "100"],
    ["uncertainty_percent", "10 %"],
    ["uncertainty_percent", 10],
    ["decision_rule", "guard_band"],
  ])("an entry's %s of %j is refused", (key, value) => {
    expect(checkLimits([entry("total_thc", { [key]: value })], BUILT_IN_CATALOG)).toMatchObject({
      faults: [{ error_field: key }],
    });
  });

  test("a square root is exact where it can be, and otherwise just below", () => {
    const whole = fc.bigInt(0n, 10n ** 30n);
    fc.assert(
      fc.property(whole, whole, (n, below) => {
        const value = { n, d: below + 1n };
        const root = squareRoot(value);
        const next = { ...root, n: root.n + 1n };
        expect(compare(squareRoot(multiply(value, value)), value)).toBe(0);
        expect(compare(multiply(root, root), value)).toBeLessThan(1);
        expect(compare(multiply(next, next), value)).toBe(1);
      }),
      { seed: 990 },
    );
  });
});

describe("the federal packs", () => {
  test("a plant is judged dry, and by every THC from 2026-12-11", () => {
    const compounds = { d9_thc: "0.02", thca: "0.2", d8_thc: "0", thcva: "0.15" };
    const on = (day: string) => judge([pack("us-hemp-plant")], compounds, { moisture_percent: "10" }, day);
    expect([on("2026-12-10").status, on("2026-12-11").status]).toEqual([1, 2]);
    expect(on("2026-12-10").codes).toEqual(["other_thc", "no_uncertainty"]);
  });

  test("a container passes only where what was not detected could not exceed 0.4 mg", () => {
    const container = { unit_weight: "30", units_per_serving: "1", servings_per_container: "1" };
    function statusOf(lod: string | undefined, d9_thc = "0") {
      const compounds = {
        d9_thc: { value: d9_thc, lod },
        thca: { value: "0", lod },
        d8_thc: { value: "0", lod },
      };
      return judge([pack("us-hemp-final-product")], compounds, container).status;
    }
    expect([statusOf("0.0004"), statusOf("0.01"), statusOf("0.0004", "0.0014")]).toEqual([1, 3, 2]);
    expect([statusOf(undefined), statusOf("0"), statusOf(undefined, "0.0014")]).toEqual([3, 3, 2]);
  });
});
