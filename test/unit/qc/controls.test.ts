import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { evaluateBatch, uncoveredAmong } from "../../../src/rules/qc/evaluate-batch.ts";
import { judgeReading } from "../../../src/rules/qc/judge-reading.ts";
import { runOrder } from "../../../src/rules/qc/run-order.ts";

const WIDE = { low: "70", high: "130" };
const ND = { finding: "not_detected" };

/** A reading is given as a value or as its keys. */
function judged(rule: any, reading: any, parent?: any) {
  const lead = (given: any) => ({ name: "lead", ...(typeof given === "string" ? { value: given } : given) });
  const { status, figure } = judgeReading(
    lead(reading),
    "ppm",
    rule,
    parent && { units: "ppm", ...lead(parent) },
  );
  return [status, figure];
}

describe("one compound of a control", () => {
  test.each([
    ["0.39", "0.30", "passed", "130"],
    ["0.21", "0.30", "passed", "70"],
    ["0.0699", "0.1", "failed", "69.9"],
    ["0.069996", "0.1", "failed", "69.996"],
    ["0.7", "0.9", "passed", "77.78"],
  ])("recovery: %s of %s has %s at %s %%", (value, expected, ...outcome) => {
    expect(judged({ kind: "lcs", ...WIDE }, { value, expected })).toEqual(outcome);
  });

  test("a strict rule fails on its bounds", () => {
    expect(judged({ kind: "lcs", ...WIDE, strict: true }, { value: "0.39", expected: "0.3" })).toEqual([
      "failed",
      "130",
    ]);
  });

  test.each([
    ["0.62", "0.15", "passed", "94"],
    ["0.45", "0.15", "failed", "60"],
    ["0.45", ND, "passed", "90"],
    ["0.45", { value: "0.004", lod: "0.01" }, "passed", "90"],
    ["0.62", { value: "150", units: "ppb" }, "passed", "94"],
    ["0.62", { finding: "above_uloq" }, "failed", null],
    ["0.62", { value: "1", units: "mg/unit" }, "failed", null],
    ["0.62", { value: "0.0006", units: "mg/unit", factors: { unit_weight: "4" } }, "passed", "94"],
    ["0.62", undefined, "waiting", null],
  ])("a spike of 0.50 that reads %s over a parent of %j has %s at %s %%", (value, parent, ...outcome) => {
    expect(judged({ kind: "spike", ...WIDE }, { value, expected: "0.50" }, parent)).toEqual(outcome);
  });

  test("a spike that its parent swamps is judged, unless the rule excuses it", () => {
    const spike = { value: "2.1", expected: "0.5" };
    const lenient = { kind: "spike", ...WIDE, max_parent_ratio: "4" };
    expect(judged({ kind: "spike", ...WIDE }, spike, "2.01")).toEqual(["failed", "18"]);
    expect(judged(lenient, spike, "2.01")).toEqual(["not_judged", null]);
    expect(judged(lenient, spike, "2")).toEqual(["failed", "20"]);
  });

  test.each([
    ["2.99", "2.21", { max_rpd: "30" }, "passed", "30"],
    ["0.33", "0.27", { max_rpd: "20", strict: true }, "failed", "20"],
    ["0.12", { ...ND, loq: "0.10" }, { max_rpd: "20" }, "passed", "18.18"],
    [{ ...ND, loq: "0.10" }, "0.12", { max_rpd: "20" }, "passed", "18.18"],
    ["0.12", ND, { max_rpd: "20" }, "failed", "200"],
    ["0.02", { value: "0.07", loq: "0.10" }, { max_rpd: "20" }, "passed", "0"],
    ["0", "0", { max_rpd: "20" }, "passed", "0"],
    [{ finding: "detected" }, { finding: "detected" }, { max_rpd: "20" }, "passed", null],
    [{ finding: "detected" }, ND, { max_rpd: "20" }, "failed", null],
  ])("a duplicate of %j and %j under %j has %s at %s %%", (reading, parent, rule, ...outcome) => {
    expect(judged({ kind: "duplicate", ...rule }, reading, parent)).toEqual(outcome);
  });

  test.each([
    ["blank", { value: "0.03", loq: "0.03" }, "passed"],
    ["blank", { value: "0.0301", loq: "0.03" }, "failed"],
    ["blank", { finding: "below_loq" }, "passed"],
    ["blank", { finding: "detected" }, "failed"],
    ["positive", { finding: "detected" }, "passed"],
    ["positive", ND, "failed"],
    ["negative", "0", "passed"],
    ["negative", "10", "failed"],
  ])("a %s that reads %j has %s", (kind, reading, status) => {
    expect(judged({ kind }, reading)[0]).toBe(status);
  });
});

describe("a batch", () => {
  const run = (id: number, kind: string, values: object, more = {}) => ({
    id,
    kind,
    units: "ppm",
    sample_id: null,
    rerun_of: null,
    results: Object.entries(values).map(([name, value]) => ({ name, value, expected: "1" })),
    ...more,
  });
  const evaluated = (rules: any[], runs: any[], more: any = {}) =>
    evaluateBatch(
      {
        rules,
        runs,
        sampleCount: 1,
        parents: new Map(),
        lostParents: [],
        sequences: [],
        unplaced: [],
        accepted: null,
        ...more,
      },
      BUILT_IN_CATALOG,
    );
  const LCS = { kind: "lcs", ...WIDE };

  test.each([
    [10, []],
    [11, ["CCV (1 of 2)"]],
    [21, ["CCV (1 of 3)"]],
  ])("of %i samples with one CCV for every ten waits for %j", (sampleCount, missing) => {
    const runs = [run(1, "ccv", { lead: "1" }), run(2, "ccv", { lead: "1" }, { rerun_of: 1 })];
    expect(evaluated([{ kind: "ccv", ...WIDE, every: 10 }], runs, { sampleCount }).missing).toEqual(missing);
  });

  test("holds a named compound to its own bounds", () => {
    const rules = [LCS, { kind: "lcs", compounds: ["mercury"], low: "80", high: "120" }];
    const { findings } = evaluated(rules, [run(1, "lcs", { lead: "0.75", mercury: "0.75" })]);
    expect(findings.map(({ message }) => message)).toEqual([
      "LCS, Mercury: recovery 75 % (must be 80 to 120 %).",
    ]);
  });

  test("counts a rerun only for the compounds that it has", () => {
    const runs = [
      run(1, "lcs", { lead: "0.5", arsenic: "0.5" }),
      run(2, "lcs", { lead: "1" }, { rerun_of: 1 }),
    ];
    expect(evaluated([LCS], runs)).toMatchObject({ status: "failed", findings: [{ compound: "arsenic" }] });
  });

  test("compares a spike duplicate with the spike", () => {
    const rules = [
      { kind: "spike", ...WIDE },
      { kind: "spike_duplicate", max_rpd: "20" },
    ];
    const runs = [
      run(1, "spike", { lead: "1.2" }, { sample_id: "a" }),
      run(2, "spike_duplicate", { lead: "0.8" }, { sample_id: "a" }),
    ];
    const parents = new Map([["a", [{ name: "lead", value: "0", units: "ppm" }]]]);
    expect(evaluated(rules, runs, { parents }).findings).toMatchObject([
      { kind: "spike_duplicate", figure: "40" },
    ]);
  });

  test.each([
    [["thca", "total_thc"], ["thca"], []],
    [["total_thc"], ["cbd"], ["total_thc"]],
    [["permethrin"], ["cis_permethrin", "trans_permethrin"], []],
    [["permethrin"], ["cis_permethrin"], ["permethrin"]],
    [["cis_permethrin"], ["permethrin"], ["cis_permethrin"]],
  ])("of %j, with a control of %j, leaves %j uncovered", (reported, lcs, uncovered) => {
    expect([...uncoveredAmong(reported, [LCS as any], { lcs }, BUILT_IN_CATALOG).keys()]).toEqual(uncovered);
  });

  test("is run with its calibration checks among the samples", () => {
    const rules: any[] = [{ kind: "blank" }, { kind: "spike" }, { kind: "ccv", every: 2 }];
    const order = runOrder("7", rules, ["a", "b", "c"]).map(({ id }) => id);
    expect(order).toEqual(["CCV-7-1", "BLANK-7", "a", "a MS", "b", "CCV-7-2", "c", "CCV-7-3"]);
  });
});
