import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG as catalog } from "../../../src/rules/catalog/catalog.ts";
import { formatsInUse } from "../../../src/rules/results/report-format.ts";
import type { AssayFormat } from "../../../src/rules/results/report-format-schema.ts";
import { filingRows } from "../../../src/rules/states/metrc/rows.ts";
import { accepted, assay, formatWith, refused, rowIn } from "../../support/results.ts";

const following = (cannabinoids: AssayFormat, more = {}) => ({
  formats: [formatWith({ cannabinoids }, more)],
});
const DRY = following({ basis: "dry" });
const moisture = (percent: string) => ({ moisture: assay("%", { percent_moisture: percent }) });
const potency = (compounds: Record<string, string | object>, info = {}) => ({
  cannabinoids: assay("%", compounds, info),
});
const bare = (compounds: Record<string, string | object>, info = {}) =>
  potency(compounds, { report_units: undefined, ...info });
const hemp = (thca: string, info = {}) =>
  potency({ d9_thc: "0.03", thca, total_thc: { limit: "0.3" } }, info);
const codes = (results) => results.warnings.map(({ code }) => code);
const GUMMY = { unit_weight: "4", units_per_serving: "1", servings_per_container: "10" };

describe("a format fills in", () => {
  const format = following({ report_units: "mg/g", secondary_report_units: "%", digits: 1 });
  const shown = (info: object, context = format) => {
    const { report, secondary_report } = rowIn(accepted(bare({ cbd: "12.345" }, info), context), "cbd");
    return [report, secondary_report].map((figure) => figure && `${figure.text} ${figure.units}`);
  };

  test("what a submission leaves out, and nothing that it sent", () => {
    expect(shown({})).toEqual(["123.5 mg/g", "12.3 %"]);
    expect(shown({ digits: 0, secondary_report_units: "ppm" })).toEqual(["123 mg/g", "123450 ppm"]);
  });

  test("digits that are as fine in the unit that was sent", () => {
    expect(shown({ report_units: "%" })).toEqual(["12.35 %", undefined]);
  });

  test("no unit whose weight is still to come", () => {
    const servings = following({ report_units: "mg/serving" });
    expect(shown({}, servings)[0]).toBe("12.35 %");
    expect(accepted(bare({ cbd: "1" }), servings).warnings).toMatchObject([
      { code: "format_units", error_field: "units_per_serving" },
    ]);
    expect(shown(GUMMY, servings)[0]).toBe("493.80 mg/serving");
  });

  test("no unit for a label's claim", () => {
    expect(JSON.stringify(refused(bare({ cbd: { value: "1", label_claim: "10" } }), format))).toContain(
      "report_units",
    );
  });
});

describe("on a dry basis", () => {
  test("every compound and total has a dry figure, with its LOQ, and keeps the one as received", () => {
    const compounds = { thca: "20", d9_thc: "1", cbd: { value: "0.045", loq: "0.05" } };
    const results = accepted(
      { ...potency(compounds, { secondary_report_units: "mg/g" }), ...moisture("20") },
      DRY,
    );
    const { compounds: rows, totals, dry_basis } = results.categories.cannabinoids;
    expect(dry_basis).toEqual({ moisture_percent: "20" });
    expect([...rows, ...totals].map((row) => [row.name, row.report.text, row.dry_report.text])).toEqual([
      ["thca", "20.00", "25.00"],
      ["d9_thc", "1.00", "1.25"],
      ["cbd", "<LOQ", "<LOQ"],
      ["total_thc", "18.54", "23.18"],
      ["total_cbd", "<LOQ", "<LOQ"],
      ["total_cannabinoids", "18.54", "23.18"],
      ["sum_of_cannabinoids", "21.00", "26.25"],
    ]);
    expect(rowIn(results, "cbd").dry_report.loq).toBe("0.0625");
    expect(rowIn(results, "thca").dry_secondary_report.text).toBe("250.00");
  });

  test("a limit is judged dry, and stands beside the dry figure alone", () => {
    const results = accepted({ ...hemp("0.29"), ...moisture("12") }, DRY);
    const { status, report, dry_report } = rowIn(results, "total_thc");
    expect([results.status, status, report.limit, dry_report.text, dry_report.limit]).toEqual([
      2,
      2,
      undefined,
      "0.32",
      "0.30",
    ]);
    expect(accepted({ ...hemp("0.29"), ...moisture("12") }).status).toBe(1);
  });

  test("without a moisture nothing passes, and only what is too high as received fails", () => {
    const results = accepted(hemp("0.01"), DRY);
    expect(rowIn(results, "total_thc").undecided).toContain("no moisture");
    expect([results.status, codes(results)]).toEqual([3, ["no_moisture", "undecided"]]);
    expect(accepted(hemp("0.5"), DRY).status).toBe(2);
    expect(accepted(potency({ cbd: { value: "9", limitrangelow: "10" } }), DRY).status).toBe(3);
  });

  test("two moistures that disagree on the verdict leave it undecided", () => {
    const results = accepted({ ...hemp("0.29", { moisture_percent: "1" }), ...moisture("12") }, DRY);
    expect(rowIn(results, "total_thc").undecided).toContain("given as 1 % and was measured as 12 %");
  });

  test("figures sent as dry are not dried again", () => {
    const results = accepted({ ...hemp("0.29", { reported_as_wet: false }), ...moisture("12") }, DRY);
    expect([results.status, rowIn(results, "total_thc").dry_report.text]).toEqual([1, "0.28"]);
  });

  test("portions, and limits on them, are not dried and need no moisture", () => {
    const gummy = potency({ d9_thc: "0.25", thca: "0", total_thc: { limit_per_serving: "10" } }, GUMMY);
    for (const categories of [gummy, { ...gummy, ...moisture("20") }])
      expect(rowIn(accepted(categories, DRY), "total_thc")).toMatchObject({
        status: 1,
        per_serving: { text: "10.00", limit: "10.00" },
      });
    const inServings = { cannabinoids: assay("mg/serving", { d9_thc: { value: "10", limit: "10" } }, GUMMY) };
    expect(rowIn(accepted({ ...inServings, ...moisture("20") }, DRY), "d9_thc")).toMatchObject({
      status: 1,
      dry_report: { text: "10.00" },
    });
  });

  test("a limit set's limit on concentration is dry, whatever unit the results came in", () => {
    const limits = [{ category: "cannabinoids", name: "d9_thc", units: "%", limit: "0.3" }] as const;
    const context = { ...DRY, limitSets: [{ id: 1, name: "Hemp", version: 1, limits }] };
    const inServings = { cannabinoids: assay("mg/serving", { d9_thc: "10" }, GUMMY) };
    expect(
      ["10", "20"].map((percent) => accepted({ ...inServings, ...moisture(percent) }, context).status),
    ).toEqual([1, 2]);
  });

  test("a total above the whole dry weight is refused", () => {
    expect(
      JSON.stringify(refused({ ...potency({ thca: "30", d9_thc: "1" }), ...moisture("80") }, DRY)),
    ).toContain("of dry weight");
  });

  test("total THC has the verdict and the figure of total_thc_dry, also less its uncertainty", () => {
    const thousandths = (max: number) => fc.integer({ min: 0, max }).map((n) => `${n}e-3`);
    const property = fc.property(
      thousandths(200),
      thousandths(300),
      thousandths(60_000),
      fc.boolean(),
      (d9, thca, percent, subtracts) => {
        const judged = (total: string, context = {}) => {
          const compounds = {
            d9_thc: { value: d9, loq: "0.02", uncertainty: "0.01" },
            thca: { value: thca, loq: "0.02" },
            [total]: { limit: "0.3" },
          };
          const info = { decision_rule: subtracts ? "subtract_uncertainty" : "simple" };
          return rowIn(accepted({ ...potency(compounds, info), ...moisture(percent) }, context), total);
        };
        const [onBasis, dryTotal] = [judged("total_thc", DRY), judged("total_thc_dry")];
        expect([onBasis.status, onBasis.dry_report]).toEqual([dryTotal.status, dryTotal.report]);
      },
    );
    fc.assert(property, { seed: 20270101, numRuns: 200 });
  });
});

describe("the formula of total THC", () => {
  const delta8 = potency({ d9_thc: "0.1", thca: "0", d8_thc: "5", total_thc: { limit: "0.3" } });
  const settings = (total_thc_includes_d8: boolean) => ({
    settings: { assume_default_units: false, total_thc_includes_d8 },
  });

  test("overrules the lab's setting either way", () => {
    expect(
      accepted(delta8, { ...following({ total_thc_includes_d8: true }), ...settings(false) }).status,
    ).toBe(2);
    expect(
      accepted(delta8, { ...following({ total_thc_includes_d8: false }), ...settings(true) }).status,
    ).toBe(1);
  });

  test("once named, states what it leaves out in place of the warning", () => {
    const named = accepted(delta8, following({ total_thc_includes_d8: false }));
    expect([codes(named), named.categories.cannabinoids.left_out]).toEqual([
      [],
      expect.stringContaining("Δ8-THC (5.00 %)"),
    ]);
    expect(codes(accepted(delta8, following({ digits: 2 })))).toEqual(["other_thc"]);
  });
});

test("a headline brings its total, and its compound's portions", () => {
  const results = accepted(
    potency({ cbg: "1", cbga: "0" }, GUMMY),
    following({}, { headline: ["total_cbg", "cbg"] }),
  );
  expect(["total_cbg", "cbg"].map((name) => rowIn(results, name).per_serving.text)).toEqual([
    "40.00",
    "40.00",
  ]);
});

test("an assay follows the package that ordered it, and of two the dry one", () => {
  const both = (id: number, format: AssayFormat) =>
    formatWith({ cannabinoids: format, metals: format, terpenes: format }, { id });
  const inUse = formatsInUse([
    { ordered: ["cannabinoids"], format: both(1, { digits: 1 }) },
    { ordered: ["metals"], format: undefined },
    { ordered: ["cannabinoids"], format: formatWith({ cannabinoids: { basis: "dry" } }, { id: 2 }) },
  ]);
  expect(inUse.map(({ id, assays }) => [id, Object.keys(assays)])).toEqual([
    [1, ["terpenes"]],
    [2, ["cannabinoids"]],
  ]);
});

test.each([
  ["0.2997", "0.300"],
  ["0.002997", "0.00300"],
  ["0.0125", "0.0125"],
  ["1234", "1234.00"],
  // It must still be seen to lie above the limit.
  ["5.0004", "5.0004"],
])("an LOD of %s prints as %s", (lod, printed) => {
  const results = accepted({
    metals: assay("ppb", { lead: { value: "0", lod, limit: "5" } }, { digits: 2 }),
  });
  expect(rowIn(results, "lead").report.lod).toBe(printed);
});

describe("Metrc gets", () => {
  const flower = (info = {}) =>
    potency({ thca: "20", d9_thc: "1", total_thc: { limit: "30" } }, { ...GUMMY, ...info });
  function filed(results, mapped: object = {}) {
    const tests = [
      { name: "THC", category: "cannabinoids", compound: "total_thc", units: "%", required: true, ...mapped },
    ] as const;
    const conventions = { nd_note: "ND", below_loq_note: "<LOQ", below_loq_as: "zero" } as const;
    const { rows, faults } = filingRows({ results, tests, quantities: new Map(), conventions, catalog });
    return rows[0]?.Quantity ?? faults[0]?.message;
  }

  test("the basis of the format, unless the mapping names another", () => {
    const [dry, wet] = [DRY, {}].map((context) => accepted({ ...flower(), ...moisture("20") }, context));
    expect([filed(dry), filed(dry, { basis: "as_received" })]).toEqual([23.175, 18.54]);
    expect([filed(wet), filed(wet, { basis: "dry" })]).toEqual([18.54, 23.175]);
    expect(filed(dry, { units: "mg/serving" })).toBe(741.6);
  });

  test("figures that were sent dry as they are, or as received if asked", () => {
    const results = accepted({ ...flower({ reported_as_wet: false }), ...moisture("20") }, DRY);
    expect([filed(results), filed(results, { basis: "as_received" })]).toEqual([18.54, 14.832]);
  });

  test("no wet figure for want of a moisture", () => {
    expect(filed(accepted(flower(), DRY))).toContain("needs the sample's moisture");
  });
});
