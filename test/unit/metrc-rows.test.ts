import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG as catalog } from "../../src/rules/catalog/catalog.ts";
import type { MappedTest } from "../../src/rules/states/metrc/mapping.ts";
import { type FilingSource, prepareFiling } from "../../src/rules/states/metrc/prepare.ts";
import { suggestTest, unitConflict } from "../../src/rules/states/metrc/suggest.ts";
import { accepted, assay } from "../support/results.ts";

const REAL_NAMES = new URL("../../../shared/data/metrc-test-types.tsv", import.meta.url);
const conventions = { nd_note: "ND", below_loq_note: "<LOQ", below_loq_as: "zero" } as const;
const mapped = (name: string) => ({ ...suggestTest(name, catalog), required: true }) as MappedTest;

function prepare(name: string, categories: object, source: Partial<FilingSource> = {}) {
  const packages = [{ name: "Panel", tests: [mapped(name)] }];
  const results = source.results ?? accepted(categories);
  const { rows, blockers } = prepareFiling({
    ...{ regulator: null, license: "LAB-1", tag: "1A4", version: 1, isCanceled: false, reissueCauses: [] },
    ...{ orderedCategories: [], batches: [], sentVersions: [], sameTag: [] },
    results,
    warnings: results.warnings,
    packages,
    isResearch: false,
    quantities: new Map(),
    conventions,
    catalog,
    ...source,
  });
  return blockers.length > 0
    ? blockers.map(({ code }) => code).join()
    : rows.flatMap(({ Quantity, Passed, Notes }) => [Quantity, Passed, Notes]);
}

const lead = (keys: object) => ({ metals: assay("ppb", { lead: { limit: "500", ...keys } }) });
const potency = (compounds: Record<string, string | object>, info = {}) => ({
  cannabinoids: assay("%", compounds, info),
});
const salmonella = (keys: object) => ({
  microbials: assay("cfu/g", { salmonella: { limit: "0", ...keys } }),
});
const pesticides = (value: string) => ({
  pesticides: assay("ppm", { captan: { value, limit: "0.7" }, naled: { finding: "not_detected" } }),
});

const spinosad = (spinosyn_a: string) => ({
  pesticides: assay("ppm", { spinosyn_a, spinosyn_d: "0", spinosad: { limit: "0.2" } }),
});

describe("suggestions", () => {
  test.each([
    ["Cadmium (ug/kg) Made-up Edibles", "cadmium", "ppb"],
    ["DDVP (Dichlorvos) (ug/g) (Vape) [Phase 3]", "dichlorvos", "ppm"],
    ["Total % CBG (Hash)", "total_cbg", "%"],
    ["Heptane & All Isomers (ppm) Oil", "heptanes", "ppm"],
    ["Listeria monocytogenes Infused Beverage", "listeria_monocytogenes", null],
    ["Aspergillus terreus (Pass/Fail) Trim", "aspergillus_terreus", "pass/fail"],
    ["Water Activity Raw Trim", "water_activity", "aw"],
    ["Total THC (%) Dry Weight Hemp", null, "%"],
    ["Permethrin (ppb) Oil", "permethrin", "ppb"],
    ["Hexane (ppm) Oil", null, "ppm"],
    ["E. coli (CFU/g) Trim", null, "cfu/g"],
    ["CBD (mg/unit) Edible", "cbd", null],
    ["Lead (ug/L) Water", "lead", null],
    ["Lead Acetate (ppm) Trim", null, "ppm"],
    ["THC Acetate Retest", "thco", null],
    ["", null, null],
  ])("%j is %s in %s", (name, compound, units) => {
    expect(suggestTest(name, catalog)).toMatchObject({ compound, units });
  });

  test.skipIf(!existsSync(REAL_NAMES))(
    "of real names, 95 % are right and none is wrong (reference data)",
    () => {
      const lines = readFileSync(REAL_NAMES, "utf8").trim().split(/\r?\n/).slice(1);
      const cases = lines
        .map((line) => line.split("\t"))
        .map(([, name, , compound, units]) => ({
          want: { compound, units },
          got: suggestTest(name, catalog),
        }));
      const labelled = cases.filter(({ want }) => want.compound);
      const right = labelled.filter(
        ({ want, got }) => got.compound === want.compound && (got.units ?? "") === want.units,
      );
      const wrong = cases.filter(
        ({ want, got }) =>
          (got.compound && got.compound !== want.compound) || (got.units && got.units !== want.units),
      );
      expect(wrong).toEqual([]);
      const refused = labelled.filter(
        ({ want, got }) =>
          got.category && unitConflict({ ...got, ...want, units: want.units || null } as MappedTest),
      );
      expect(refused).toEqual([]);
      expect(right.length / labelled.length).toBeGreaterThanOrEqual(0.95);
    },
  );
});

describe("rows", () => {
  test.each<[string, object, unknown]>([
    ["Lead (ppm)", lead({ value: "41.25" }), [0.0413, true, ""]],
    ["Lead (ppm)", lead({ value: "612", regulatornotes: "Run\ntwice" }), [0.612, false, "Run twice"]],
    ["Lead (ppm)", lead({ value: "2", lod: "5" }), [0, true, "ND"]],
    ["Lead (ppm)", lead({ value: "7", lod: "5", loq: "15" }), [0, true, "<LOQ"]],
    ["Lead (ppm)", lead({ finding: "below_loq", limit: "0" }), [0, false, "<LOQ"]],
    ["Lead (ppm)", lead({ finding: "not_detected", limit: null }), [0, true, "ND"]],
    ["Lead (ppm)", lead({ value: "0.04" }), "needs_quantity"],
    ["Lead (ppm)", lead({ value: "500.04" }), "needs_quantity"],
    ["Lead (ppm)", lead({ value: "499.96", option_limit_greater_than_or_equal: true }), "needs_quantity"],
    ["Lead (ppm)", lead({ value: "950", max: "900" }), "needs_quantity"],
    ["Lead (ppm)", lead({ finding: "not_detected", lod: "600" }), "undecided_result"],
    ["Lead (ppm)", lead({ value: "3", limit: null }), "no_limit"],
    ["Lead (ppm)", lead({ finding: "below_loq", limit: null }), "no_limit"],
    ["Mercury (ppm)", lead({ value: "3" }), "missing_result"],
    ["Lead Retest", lead({ value: "3" }), "needs_quantity"],
    ["Salmonella Retest", salmonella({ finding: "not_detected" }), [0, true, "ND"]],
    ["Salmonella (pass/fail)", salmonella({ finding: "pass" }), [0, true, "Pass"]],
    ["Salmonella (pass/fail)", salmonella({ value: "12" }), "needs_quantity"],
    ["Salmonella (CFU/g)", salmonella({ finding: "too_numerous" }), "needs_quantity"],
    ["Pesticides (pass/fail)", pesticides("0.1"), [0, true, ""]],
    ["Pesticides (pass/fail)", pesticides("0.9"), "needs_quantity"],
    // The certificate prints 19.23; 21.345 × 0.877 + 0.51 is 19.229565.
    ["Total THC (mg/g)", potency({ thca: "21.345", d9_thc: "0.51" }), [192.2957, true, ""]],
    [
      "CBD (mg/serving)",
      potency({ cbd: "0.26" }, { unit_weight: "4", units_per_serving: "2" }),
      [20.8, true, ""],
    ],
    ["CBD (mg/serving)", potency({ cbd: "0.26" }), "cannot_convert"],
    ["CBD (%)", potency({ cbd: { finding: "above_uloq" } }), "undecided_result"],
    ["CBD (%)", potency({ cbd: { finding: "above_uloq", no_limit: true } }), "needs_quantity"],
    ["CBD (%)", { ...potency({ cbd: "1" }), ...lead({ value: "3", limit: null }) }, "no_limit"],
    ["Lead (ppm)", lead({ value: "3", limit: null, no_limit: true }), [0.003, true, ""]],
    ["Lead (ppm)", { ...lead({ value: "900" }), solvents: assay("ppm", { benzene: "9" }) }, [0.9, false, ""]],
    ["Spinosyn A (ppm)", spinosad("0.05"), [0.05, true, ""]],
    ["Spinosyn A (ppm)", spinosad("0.5"), [0.5, false, ""]],
    ["Pesticides (pass/fail)", spinosad("0.05"), [0, true, ""]],
    ["Vitamin E Acetate (ppm)", { miscellaneous: assay("ppm", { vitamin_e_acetate: "9" }) }, "no_limit"],
    ["CBD (%)", { ...potency({ cbd: "1" }), ...lead({ value: "900" }) }, "failure_not_filed"],
    ["CBD (%)", { ...potency({ cbd: "1" }), ...lead({ finding: "detected" }) }, "undecided_result"],
  ])("%s of %j", (name, categories, expected) => {
    expect(prepare(name, categories)).toEqual(expected);
  });

  test("a total is summed as it was judged: with Δ8, or dried by the moisture assay", () => {
    const categories = potency({
      thca: "0.101",
      d9_thc: "0.1",
      d8_thc: "0.011",
      total_thc_dry: { limit: "0.3" },
    });
    const settings = { assume_default_units: false, total_thc_includes_d8: true };
    const results = accepted(
      { ...categories, moisture: assay("%", { percent_moisture: "12" }) },
      { settings },
    );
    const packages = [
      { name: "Hemp", tests: [mapped("Total THC (%)"), { ...mapped("THC (%)"), compound: "total_thc_dry" }] },
    ];
    expect(prepare("", categories, { results, packages })).toEqual([0.1996, true, "", 0.2268, true, ""]);
  });

  test("a person's number counts only where one is asked for, and cannot put a pass outside its limit", () => {
    const given = (number: string) => ({ quantities: new Map([["Lead (ppm)", number]]) });
    expect(prepare("Lead (ppm)", lead({ value: "100" }), given("0.2"))).toEqual([0.1, true, ""]);
    expect(prepare("Lead (ppm)", lead({ value: "0.04" }), given("0.0001"))).toEqual([0.0001, true, ""]);
    expect(prepare("Lead (ppm)", lead({ value: "0.04" }), given("0.6"))).toBe("needs_quantity");
  });

  test.each<[object, string, unknown]>([
    [{ finding: "above_uloq", max: "900" }, "0.1", "needs_quantity"],
    [{ finding: "above_uloq", max: "900" }, "0.6", "needs_quantity"],
    [{ finding: "above_uloq", max: "900" }, "0.9", [0.9, false, ">ULOQ"]],
    [{ value: "950", max: "900" }, "0.4", "needs_quantity"],
    [{ value: "500.04" }, "0.5", "needs_quantity"],
    [{ value: "500.04" }, "0.5001", [0.5001, false, ""]],
    [{ finding: "detected", limit: "0" }, "0", "needs_quantity"],
    [{ finding: "detected", limit: "0" }, "0.01", [0.01, false, "Detected"]],
  ])("nor a failure within its limit, or a >ULOQ within its range: %j as %s", (keys, given, expected) => {
    expect(prepare("Lead (ppm)", lead(keys), { quantities: new Map([["Lead (ppm)", given]]) })).toEqual(
      expected,
    );
  });

  test.each<[string, string, boolean]>([
    ["Lead (ppm) Flower", "ppb", true],
    ["Lead (ug/g) Flower", "ppm", false],
    ["Lead (ppm) Flower", "pass/fail", true],
    ["Lead (pass/fail)", "ppm", true],
    ["Lead Retest", "ppb", false],
    ["Lead (ug/L) Water", "ppb", false],
    ["CBD (ug/mL) Drink", "mg/ml", true],
    ["CBD (mg/unit) Edible", "mg/container", false],
    ["CBD (mg/unit) Edible", "%", true],
    ["Salmonella (CFU/g)", "pass/fail", false],
  ])("%s in %s is a conflict: %s", (name, units, conflicts) => {
    const packages = [{ name: "Panel", tests: [{ ...mapped(name), units } as MappedTest] }];
    expect(String(prepare(name, lead({ value: "100" }), { packages })).includes("conflicting_mapping")).toBe(
      conflicts,
    );
  });

  test("a lab can file <LOQ as half its LOQ", () => {
    const source = {
      conventions: { ...conventions, below_loq_as: "half_loq", below_loq_note: "Trace" },
    } as const;
    expect(prepare("Lead (ppm)", lead({ finding: "below_loq", loq: "15" }), source)).toEqual([
      0.0075,
      true,
      "Trace",
    ]);
  });

  test("every package needs a mapping, and they must agree", () => {
    const own = {
      name: "Metals",
      tests: [mapped("Lead (ppm)"), { ...mapped("Zinc (ppm)"), required: false }],
    };
    const beside = (tests?: MappedTest[]) =>
      prepare("", lead({ value: "100" }), { packages: [own, { name: "Other", tests }] });
    expect(beside([mapped("Lead (ppm)")])).toEqual([0.1, true, ""]);
    expect(beside(undefined)).toBe("no_mapping");
    expect(beside([{ ...mapped("Lead (ppm)"), units: "ppb" }])).toBe("conflicting_mapping");
  });

  test("an R&D sample goes only under R&D names", () => {
    expect(prepare("Lead (ppm) R&D Testing", lead({ value: "100" }), { isResearch: true })).toEqual([
      0.1,
      true,
      "",
    ]);
    expect(prepare("Lead (ppm) Flower", lead({ value: "100" }), { isResearch: true })).toBe(
      "research_sample",
    );
  });
});
