import { beforeAll, describe, expect, test } from "vitest";
import { BUILT_IN_CATALOG } from "../../src/rules/catalog/catalog.ts";
import { CATEGORIES } from "../../src/rules/catalog/categories.ts";
import { CATEGORY_NAMES } from "../../src/rules/catalog/category-names.ts";
import { testResultsSchema } from "../../src/rules/results/reading/payload-schema.ts";
import type { TestLab } from "../support/lab.ts";
import { sharedJson } from "../support/real-certificates.ts";
import { assay } from "../support/results.ts";
import { useService } from "../support/service.ts";

const service = useService();
let lab: TestLab;
beforeAll(async () => {
  lab = await service.newLab();
});

/** Follows `status`, `metals.status`, `metals.info_fields.digits` or `metals.lead.report.text`. */
function at(data, path: string) {
  const [first = "", second = "", ...rest] = path.split(".");
  const category = data.categories[first];
  if (!category) return data[first];
  const row =
    category[second] ?? [...category.compounds, ...category.totals].find(({ name }) => name === second);
  return rest.reduce((found, key) => found?.[key], row) ?? null;
}

/** Submits to a fresh sample. `expected` is an error envelope, or paths into the draft and warnings among those given. */
async function check(categories: object, { warnings = [], ...expected }: any) {
  const id = await lab.newSample();
  const { status, body } = await lab.post(`/v0/labs/sample/${id}/test_results`, {
    test_results: { categories },
  });
  const draft = (await lab.read(id)).lab_data_draft;
  if (expected.error_code) {
    expect([status, body, draft]).toMatchObject([400, { ...expected, errors: { 0: expected } }, null]);
    return;
  }
  expect(body.warnings.map(({ code }) => code)).toEqual(expect.arrayContaining(warnings));
  expect(Object.fromEntries(Object.keys(expected).map((path) => [path, at(draft, path)]))).toEqual(expected);
}

const potency = (compounds, info = {}, units = "%") => ({ cannabinoids: assay(units, compounds, info) });
const nd = { finding: "not_detected" };

test.each([
  [
    "a half goes up, where a double would go down",
    potency({ cbg: "8.345" }),
    { "cannabinoids.cbg.report.text": "8.35", "cannabinoids.cbg.value": "8.345" },
  ],
  [
    "significant figures pad, carry and never take an exponent",
    {
      solvents: assay(
        "ppm",
        { propane: "7", toluene: "0.0999", pentanes: "48750" },
        { digits: 2, digits_method: "significant" },
      ),
    },
    {
      "solvents.propane.report.text": "7.0",
      "solvents.toluene.report.text": "0.10",
      "solvents.pentanes.report.text": "49000",
    },
  ],
  ["digits can be zero", potency({ thca: "24.5" }, { digits: 0 }), { "cannabinoids.thca.report.text": "25" }],
  [
    "a total is rounded after its parts are added",
    potency({ cbda: "12.344", cbd: "0.454" }),
    {
      "cannabinoids.total_cbd.report.text": "11.28",
      "cannabinoids.sum_of_cannabinoids.report.text": "12.80",
      "cannabinoids.total_thc": null,
    },
  ],
  [
    "a minute bound is written out",
    { mycotoxins: assay("ppm", { b1: { value: "1", loq: "25e-9" } }) },
    { "mycotoxins.b1.loq": "25e-9", "mycotoxins.b1.report.loq": "0.000000025" },
  ],
  [
    "the LOD and LOQ decide what is printed and summed",
    {
      terpenes: assay("%", {
        guaiol: { value: "0.019", lod: "0.02", loq: "0.06" },
        nerol: { value: "0.02", lod: "0.02", loq: "0.06" },
        cedrol: { value: "0.06", lod: "0.02", loq: "0.06" },
      }),
    },
    {
      "terpenes.guaiol.report.text": "ND",
      "terpenes.nerol.report.text": "<LOQ",
      "terpenes.total_terpenes.report.text": "0.06",
    },
  ],
  [
    "a limit of zero is a limit",
    {
      microbials: assay("cfu/g", {
        ecoli: { value: "0", limit: "0" },
        coliforms: { value: "3", limit: "0" },
      }),
    },
    { "microbials.ecoli.status": 1, "microbials.coliforms.status": 2 },
  ],
  [
    "a limit is converted with its result",
    { metals: assay("ppb", { cadmium: { value: "115", limit: "200" } }, { report_units: "ppm", digits: 2 }) },
    { "metals.cadmium.report.text": "0.12", "metals.cadmium.report.limit": "0.20", status: 1 },
  ],
  [
    "an oil is converted by its density",
    potency({ cbg: "50" }, { report_units: "mg/g", ml_weight: 0.92 }, "mg/ml"),
    { "cannabinoids.cbg.report.text": "54.35" },
  ],
  [
    "a result on its limit passes, unless the option is set",
    {
      solvents: assay("ppm", {
        benzene: { value: "2", limit: "2.0" },
        chloroform: { value: "2", limit: "2.0", option_limit_greater_than_or_equal: true },
      }),
    },
    { "solvents.benzene.status": 1, "solvents.chloroform.status": 2, status: 2 },
  ],
  [
    "the lab's pass over a failure stands, with a warning",
    { solvents: assay("ppm", { benzene: { value: "3", limit: "2" } }, { status: 1 }) },
    { "solvents.status": 1, "solvents.benzene.status": 2, warnings: ["status_conflict"] },
  ],
  [
    "the lab's own total carries a limit and is not summed",
    potency({ thca: "0.4", d9_thc: "0.02", total_thc: { value: "0.371", limit: "0.3" } }),
    { status: 2, "cannabinoids.sum_of_cannabinoids.report.text": "0.42" },
  ],
  [
    "findings are printed and judged",
    {
      microbials: assay("cfu/g", {
        listeria: { ...nd, limit: "0" },
        coliforms: { finding: "too_numerous", limit: "100" },
      }),
    },
    {
      "microbials.listeria.status": 1,
      "microbials.coliforms.report.text": "TNTC",
      "microbials.coliforms.status": 2,
    },
  ],
  [
    "a synonym comes back under the canonical name",
    { pesticides: assay("ppm", { gamma_bhc: "0.25" }) },
    { "pesticides.lindane.report.text": "0.250", "pesticides.gamma_bhc": null },
  ],
  [
    "rounding hides no trace and no failure",
    { metals: assay("ppb", { mercury: "0.271", arsenic: { value: "200.2", limit: "200" } }) },
    {
      "metals.mercury.report.value": "0",
      "metals.mercury.report.text": "0.27",
      "metals.arsenic.report.text": "200.2",
    },
  ],
  [
    "ND by a method that cannot see the limit is no pass",
    { metals: assay("ppb", { mercury: { value: "0", lod: "150", limit: "100" } }) },
    { "metals.mercury.status": 3, status: 3, warnings: ["undecided"] },
  ],
  [
    "four aflatoxins of 8 ppb fail a total of 20",
    { mycotoxins: assay("ppb", { b1: "8", b2: "8", g1: "8", g2: "8", total_aflatoxins: { limit: "20" } }) },
    { "mycotoxins.total_aflatoxins.report.text": "32.00", status: 2 },
  ],
  [
    "hemp is judged dry",
    potency(
      { d9_thc: "0.03", thca: "0.29", total_thc_dry: { limit: "0.3" } },
      { moisture_percent: 12, digits: 3 },
    ),
    {
      "cannabinoids.total_thc.report.text": "0.284",
      "cannabinoids.total_thc_dry.report.text": "0.323",
      status: 2,
    },
  ],
  [
    "hemp has the benefit of its uncertainty",
    potency(
      { total_thc: { value: "0.35", uncertainty: "0.06", limit: "0.3" } },
      { decision_rule: "subtract_uncertainty" },
    ),
    { "cannabinoids.total_thc.report.uncertainty": "0.06", status: 1 },
  ],
  [
    "a chocolate is held to its serving, its container and its label",
    potency(
      {
        d9_thc: "0.8",
        thca: nd,
        total_thc: {
          limit_per_serving: "10",
          limit_per_container: "100",
          label_claim: "10",
          label_tolerance: "10",
        },
      },
      {
        report_units: "mg/serving",
        secondary_report_units: "mg/container",
        unit_weight: "6",
        units_per_serving: "2",
        servings_per_container: "11",
      },
      "mg/g",
    ),
    {
      "cannabinoids.d9_thc.secondary_report.text": "105.60",
      "cannabinoids.total_thc.per_unit.text": "4.80",
      "cannabinoids.total_thc.per_serving.status": 1,
      "cannabinoids.total_thc.per_container.status": 2,
      "cannabinoids.total_thc.label": { variance: "-4.00", status: 1 },
      status: 2,
    },
  ],
  [
    "an inspection is passed in words",
    { foreign_matter: assay("%", { rodent_hair: { finding: "pass", limit_text: "1 per 3 grams" } }) },
    {
      "foreign_matter.rodent_hair.report.text": "Pass",
      "foreign_matter.rodent_hair.limit_text": "1 per 3 grams",
      status: 1,
    },
  ],
])("%s", (_, categories, expected) => check(categories, expected));

test.each([
  ["duplicate_compound", "thc", potency({ d9_thc: "2", thc: "2" })],
  ["unknown_compound", "linalool", potency({ linalool: "2" })],
  ["invalid_field", "value", potency({ cbg: { value: 2 } })],
  ["invalid_field", "qc_lcs_id", { nutrients: assay("ppm", { iron: "2" }, { qc_lcs_id: "L-4" }) }],
  ["invalid_field", "heavy_metals", { heavy_metals: assay("ppb", { lead: "2" }) }],
  ["conversion_error", "value", potency({ cbg: "Infinity" })],
  [
    "conversion_error",
    "report_units",
    { microbials: assay("mpn/g", { ecoli: "2" }, { report_units: "cfu" }) },
  ],
  ["missing_required_field", "report_units", potency({ cbg: "2" }, { report_units: undefined })],
  ["missing_required_field", "unit_weight", potency({ cbg: "2" }, {}, "mg/unit")],
  ["invalid_unit", "report_units", { pesticides: assay("ppm", { naled: "2" }, { report_units: "mg/ml" }) }],
  ["invalid_data", "ml_weight", potency({ cbg: "2" }, { report_units: "mg/ml", ml_weight: "0.0" })],
  ["invalid_data", "value", potency({ cbg: "100.01" })],
  ["invalid_date", "date_prepared", potency({ cbg: "2" }, { date_prepared: "2024-04-31" })],
  ["suspicious_date", "date_prepared", potency({ cbg: "2" }, { date_prepared: "1970-01-01" })],
  ["invalid_status", "status", potency({ cbg: "2" }, { status: 0 })],
])("%s at %s is refused and stores nothing", (error_code, error_field, categories) =>
  check(categories, { error_code, error_field, error_category: Object.keys(categories)[0] }),
);

const reference = sharedJson("cases.json");
test.skipIf(!reference)("every worked case gives its stated result (reference data)", async () => {
  expect(reference.cases.length).toBeGreaterThan(30);
  for (const { categories, expect: expected } of reference.cases) await check(categories, expected);
});

test("the counts of a serving come from the sample unless the results give them", async () => {
  const id = await lab.newSample({ units_per_serving: "2", servings_per_container: "5" });
  await lab.submit(id, potency({ cbd: "1" }, { unit_weight: 3, servings_per_container: 7 }));
  expect(at((await lab.read(id)).lab_data_draft, "cannabinoids.total_cbd.per_container.text")).toBe("420.00");
});

test("the lab's settings and regulator reach the results", async () => {
  const own = await service.newLab({
    assume_default_units: true,
    total_thc_includes_d8: true,
    regulator: "or",
  });
  const { compounds } = assay("%", { d9_thc: "1", thca: "0", d8_thc: "2" });
  const info_fields = { report_units: "%", tracker_or_potency_status: 1, tracker_mi_potency_status: 1 };
  const answer = await own.submit(
    await own.newSample(),
    { cannabinoids: { info_fields, compounds } },
    { include_results: true },
  );
  expect(at(answer.results, "cannabinoids.total_thc.report.text")).toBe("3.00");
  expect(answer.warnings).toMatchObject([
    { code: "other_regulator", error_field: "tracker_mi_potency_status" },
    { code: "assumed_units", error_field: "input_units" },
  ]);
});

describe("all 21 categories with every field", () => {
  const examples = {
    text: "Δ <b>",
    name: "B-7",
    date: "2024-02-29",
    number: "2.5",
    value: 4.5,
    flag: 0,
    status: 1,
    digits: 3,
  };
  const keys = {
    ...{
      value: "0.5",
      lod: "0.01",
      loq: "0.03",
      max: "0.9",
      limit: "0.8",
      limitrangelow: "0.1",
      limitrangehigh: "0.7",
    },
    ...{ stdev: "0.02", rsd: "1.5", rpd: "2.5", spike: "103", purity_percent: "99", uncertainty: "0.04" },
    ...{
      qualifiers: "J",
      regulatornotes: "For the state",
      option_limit_greater_than_or_equal: true,
      accredited: true,
    },
  };
  const categories = Object.fromEntries(
    CATEGORY_NAMES.map((name) => {
      const { fields, defaults } = CATEGORIES[name];
      const example = (field) =>
        field.kind === "unit" ? defaults?.units : (field.choices?.[0] ?? examples[field.kind]);
      const info_fields = Object.fromEntries([...fields].map(([key, field]) => [key, example(field)]));
      const compounds =
        name === "general" ? [] : [{ name: BUILT_IN_CATALOG.inCategory(name)[0]?.name, ...keys }];
      return [name, { info_fields, compounds }];
    }),
  );

  test("fit the documented schema", () => {
    expect(testResultsSchema.safeParse({ categories }).error).toBeUndefined();
  });

  test("come back as sent, less what is the lab's own in the client's view", async () => {
    const id = await lab.newSample();
    expect((await lab.submit(id, categories, { publish_data: true })).status).toBe(1);
    const { lab_data } = await lab.read(id);
    expect(Object.keys(lab_data.categories)).toHaveLength(21);
    expect(lab_data.categories).toMatchObject(categories);

    const isPrivate = /^(qc_|tracker_|regulatornotes$|revision$|notes(_\d+)?$)/;
    const visible = JSON.stringify(lab_data, (key, value) => (isPrivate.test(key) ? undefined : value));
    expect((await lab.client.ok.get(`/v0/clients/sample/${id}`)).sample.lab_data).toEqual(
      JSON.parse(visible),
    );
  });
});
