import { expect, test } from "vitest";
import { accepted, assay, refused } from "../../support/results.ts";

const ND = { finding: "not_detected" };
const LEAD = { value: "0.1", limit: "0.5" };
const GUMMY = { unit_weight: 4, units_per_serving: 1, servings_per_container: 10 };
const metals = (compounds: any, info = {}) => ({ metals: assay("ppm", compounds, info) });
const pesticides = (compounds: any, info = {}) => ({ pesticides: assay("ppm", compounds, info) });
const potency = (compounds: any, info = {}) => ({ cannabinoids: assay("%", compounds, info) });
const aflatoxins = (each: object, b1 = each) => ({
  mycotoxins: assay("ppb", { b1, b2: each, g1: each, g2: each, total_aflatoxins: { limit: "20" } }),
});
const zero = (name: string, more = {}) => [
  { category: "pesticides", name, units: "ppm", limit: "0", lod: "0.01", loq: "0.03", ...more },
];

test.each<[string, number, object, object[]?]>([
  ["a failure under the lab's Pass", 2, metals({ lead: { value: "5", limit: "0.5" } }, { status: 1 })],
  [
    "a failure under Completed",
    2,
    { ...metals({ lead: { value: "5", limit: "0.5" } }, { status: 3 }), ...pesticides({ naled: LEAD }) },
  ],
  [
    "Salmonella under the lab's Pass",
    3,
    { microbials: assay("cfu/g", { salmonella: { finding: "detected" } }, { status: 1 }) },
  ],
  ["ND with only an LOQ, above the limit", 3, metals({ lead: { ...ND, loq: "5", limit: "0.5" } })],
  [
    "ND with an LOD of zero and such an LOQ",
    3,
    metals({ lead: { ...ND, lod: "0", loq: "5", limit: "0.5" } }),
  ],
  ["a group of NDs with LODs of zero", 1, aflatoxins({ ...ND, lod: "0", loq: "10" })],
  [
    "ND against zero, with only an LOD, beyond max_loq",
    3,
    pesticides({ chlorpyrifos: { ...ND, lod: "10" } }),
    zero("chlorpyrifos", { max_loq: "0.1", lod: undefined, loq: undefined }),
  ],
  ["ND with only an LOQ, against zero", 1, metals({ lead: { ...ND, loq: "5", limit: "0" } })],
  ["ND with neither bound", 1, metals({ lead: { ...ND, limit: "0.5" } })],
  [
    "ND whose LOQ is 12 mg a container",
    3,
    potency({ d9_thc: { ...ND, loq: "0.03" }, thca: ND, total_thc: { limit_per_container: "0.4" } }, GUMMY),
  ],
  ["a group of NDs whose largest LOQ is within its limit", 1, aflatoxins({ ...ND, loq: "10" })],
  ["a group of NDs whose largest LOQ is not", 3, aflatoxins({ ...ND, loq: "1" }, { ...ND, loq: "25" })],
  [
    "ND against zero, just under twofold",
    1,
    pesticides({ chlorpyrifos: ND }, { extra_dilution: "1.99" }),
    zero("chlorpyrifos"),
  ],
  [
    "ND against zero, at twofold",
    3,
    pesticides({ chlorpyrifos: ND }, { extra_dilution: 2 }),
    zero("chlorpyrifos"),
  ],
  [
    "ND against zero, within max_loq",
    1,
    pesticides({ chlorpyrifos: ND }, { extra_dilution: 3 }),
    zero("chlorpyrifos", { max_loq: "0.1" }),
  ],
  [
    "ND against zero, beyond max_loq",
    3,
    pesticides({ chlorpyrifos: ND }, { extra_dilution: 4 }),
    zero("chlorpyrifos", { max_loq: "0.1" }),
  ],
  [
    "a diluted group of NDs against zero",
    3,
    pesticides({ cis_chlordane: ND, trans_chlordane: ND }, { extra_dilution: 1000 }),
    zero("chlordane"),
  ],
  [
    "a diluted ND against its own LOD",
    3,
    pesticides({ chlorpyrifos: { ...ND, lod: "10", limit: "10" } }, { extra_dilution: 1000 }),
    zero("chlorpyrifos"),
  ],
  [
    "an LOD and LOQ whose swap would fail",
    3,
    pesticides({ chlorpyrifos: { value: "0.9", lod: "5", loq: "0.05", limit: "0" } }),
  ],
  [
    "an LOD and LOQ whose swap changes nothing",
    1,
    pesticides({ naled: { value: "0.02", lod: "0.03", loq: "0.01", limit: "1" } }),
  ],
  ["a total that hides its parts", 3, potency({ thca: "18", total_thc: { value: "0.2", limit: "0.3" } })],
  [
    "a total that hides them from the dry one",
    3,
    potency(
      { thca: "18", d9_thc: "0", total_thc: "0.2", total_thc_dry: { limit: "0.3" } },
      { moisture_percent: 10 },
    ),
  ],
  ["a contaminant with no limit", 3, pesticides({ myclobutanil: "40", naled: LEAD })],
  ["one that is exempt", 1, pesticides({ myclobutanil: { value: "40", no_limit: true }, naled: LEAD })],
  [
    "one that its set exempts",
    1,
    pesticides({ myclobutanil: "40", naled: LEAD }),
    [{ category: "pesticides", name: "myclobutanil", units: "ppm", no_limit: true }],
  ],
  ["one that the lab passes", 1, pesticides({ myclobutanil: "40" }, { status: 1 })],
  ["one that a group counts", 1, aflatoxins(ND, { value: "3" })],
  [
    "moisture with no limit",
    1,
    { ...metals({ lead: LEAD }), moisture: assay("%", { percent_moisture: "11" }) },
  ],
  [
    "a flag that would relax the set's rule",
    2,
    metals({ lead: { value: "0.5", option_limit_greater_than_or_equal: false } }),
    [
      {
        category: "metals",
        name: "lead",
        units: "ppm",
        limit: "0.5",
        option_limit_greater_than_or_equal: true,
      },
    ],
  ],
])("%s gives the sample status %i", (_case, status, categories, limits) => {
  const results = accepted(categories, {
    limitSets: limits ? [{ id: 1, name: "Set", version: 1, limits: limits as any }] : [],
  });
  expect([results.status, results.status_reasons === undefined]).toEqual([status, status === 1]);
});

test("an assay keeps the status that it was sent with, beside what its figures prove", () => {
  const { categories } = accepted(metals({ lead: { value: "5", limit: "0.5" } }, { status: 1 }));
  expect(categories.metals).toMatchObject({ status: 1, verdict: 2 });
});

test("a total above 105 % is refused, and one from 100 % is warned of", () => {
  expect(refused(potency({ d9_thc: "68", thca: "85" }))[0]).toMatchObject({
    error_code: "invalid_data",
    error_field: "total_thc",
  });
  expect(accepted(potency({ cbd: "100" })).codes).toContain("total_above_whole");
  expect(accepted(potency({ cbd: "99.9" })).codes).toEqual([]);
});

test.each([
  [{ d8_thc: "1.59" }, true],
  [{ "9r_d10_thc": "1" }, true],
  [{ d8_thc: "0.0005" }, false],
  [{ cbd: "1.59" }, false],
])("%j beside no total THC gives the warning other_thc: %s", (found, warns) => {
  const { codes, status } = accepted(
    potency({ d9_thc: ND, thca: ND, ...found, total_thc: { limit_per_container: "0.4" } }, GUMMY),
  );
  expect([status, codes.includes("other_thc")]).toEqual([1, warns]);
});
