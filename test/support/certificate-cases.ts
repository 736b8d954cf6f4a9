// Made-up organisations and results, for certificates.

import type { RenderJob } from "../../src/lab/certificates/pdf/render-job.ts";
import type { Snapshot } from "../../src/lab/samples/snapshot.ts";
import { sha256Of } from "../../src/platform/files/digest.ts";
import { BUILT_IN_CATALOG } from "../../src/rules/catalog/catalog.ts";
import type { AssayCategory } from "../../src/rules/catalog/category-names.ts";
import { evaluate } from "../../src/rules/results/evaluate.ts";

export const PUBLIC_URL = "https://results.example.com/c/Zk3v9QxT1bLr8WmYp2HdNg";

const NOWHERE = { email: null, phone: null, url: null, address_line_2: null, state: "OR" };

export function snapshotOf(changes: Partial<Snapshot> = {}, sample: object = {}): Snapshot {
  return {
    lab: {
      ...NOWHERE,
      name: "Example Analytical",
      email: "results@example.com",
      phone: "(503) 555-0142",
      license_number: "010-EXAMPLE",
      address_line_1: "100 Sample Street",
      city: "Portland",
      zipcode: "97201",
      time_zone: "America/Los_Angeles",
      regulator: "or",
      accreditation: "ISO/IEC 17025 no. 0000",
      disclaimer: "The laboratory, its client and these results are made up.",
      accent_color: "#14606b",
    },
    client: {
      ...NOWHERE,
      name: "Example Farms",
      license_number: "020-EXAMPLE",
      address_line_1: "7 Orchard Road",
      city: "Hood River",
      zipcode: "97031",
    },
    sample: {
      id: "2603EXA0042.0001",
      order_id: "2603EXA0042",
      name: "Harvest Moon",
      regulator_sample_id: "1A4000000000000000001234",
      category_name: "Plant",
      type_name: "Flower - Cured",
      production_method_name: "Indoor",
      classification_name: "Hybrid",
      batch_id: "HM-0226",
      batch_size: "14.5",
      batch_size_unit: "lb",
      harvest_id: "H-2026-02",
      sample_size: "12 g",
      sampling_method: "SOP-002, by the lab",
      production_date: "2026-02-26",
      date_samples_collected: "2026-03-12",
      date_received: "2026-03-13",
      producer_name: "Example Growers",
      producer_license: "030-EXAMPLE",
      ...sample,
    },
    test_types: [],
    logo: null,
    photo: null,
    signatures: {},
    additions: [],
    qc: [],
    approvals: [],
    departures: [],
    signed_in_person: {},
    version: 1,
    date_published: "2026-03-19T02:00:00.000Z",
    authorised_by: { type: "person", name: "Quality Manager" },
    public_url: PUBLIC_URL,
    replaces: null,
    ...changes,
  };
}

export function resultsOf(
  categories: object,
  { catalog = BUILT_IN_CATALOG, ordered = [] as AssayCategory[] } = {},
) {
  const evaluation = evaluate(
    { categories },
    {
      catalog,
      today: "2026-03-18",
      settings: { assume_default_units: false, total_thc_includes_d8: false },
      regulator: "or",
      sample: { units_per_serving: null, servings_per_container: null },
      orderedCategories: ordered,
      receivedOn: null,
      plantMaterial: false,
      limitSets: [],
    },
  );
  if (!evaluation.ok) throw new Error(JSON.stringify(evaluation.faults));
  return evaluation.results;
}

export function fileOf(bytes: Uint8Array, filename: string, content_type = "image/png") {
  return { filename, content_type, sha256: sha256Of(bytes), bytes };
}

export function jobOf(
  categories: object,
  snapshot = snapshotOf(),
  files: ReturnType<typeof fileOf>[] = [],
): RenderJob {
  return {
    snapshot,
    results: resultsOf(categories),
    fetchedSignatures: new Map(),
    files: new Map(files.map((file) => [file.sha256, file.bytes])),
  };
}

export function assay(units: string, compounds: object[], info: object = {}) {
  return {
    info_fields: { input_units: units, report_units: units, date_tested: "2026-03-17", ...info },
    compounds,
  };
}

/** The named values, then further compounds of the category as not detected, `count` in all. */
function panel(category: AssayCategory, count: number, values: Record<string, string>, bounds: object) {
  const others = BUILT_IN_CATALOG.inCategory(category).filter(
    ({ name, total, members }) => !total && !members && !(name in values),
  );
  return [...Object.entries(values), ...others.map(({ name }) => [name, "0"])]
    .slice(0, count)
    .map(([name, value]) => ({ name, value, ...bounds }));
}

const POTENCY = {
  thca: "24.312",
  d9_thc: "0.684",
  cbga: "1.126",
  cbca: "0.412",
  cbg: "0.173",
  thcva: "0.158",
  cbda: "0.081",
  cbc: "0.064",
  cbn: "0.03",
  cbd: "0",
};
const AROMA = {
  beta_myrcene: "0.842",
  limonene: "0.516",
  beta_caryophyllene: "0.437",
  linalool: "0.188",
  alpha_humulene: "0.142",
  alpha_pinene: "0.109",
  beta_pinene: "0.087",
  alpha_bisabolol: "0.054",
  fenchol: "0.041",
};

export const metals = (lead: string, info = {}) =>
  assay(
    "ppb",
    [
      { name: "arsenic", value: "31", lod: "5", loq: "15", limit: "200" },
      { name: "cadmium", value: "9", lod: "5", loq: "15", limit: "200" },
      { name: "lead", value: lead, lod: "5", loq: "15", limit: "500" },
      { name: "mercury", value: "0", lod: "2", loq: "6", limit: "100" },
    ],
    { method: "ICP-MS, SOP-140", ...info },
  );

/** 150 compounds in 8 assays. */
export const FULL_PANEL = {
  cannabinoids: assay("%", panel("cannabinoids", 16, POTENCY, { lod: "0.02", loq: "0.05" }), {
    secondary_report_units: "mg/g",
    method: "HPLC-DAD, SOP-101",
    reported_as_wet: true,
    date_tested: "2026-03-16",
  }),
  terpenes: assay("%", panel("terpenes", 30, AROMA, { lod: "0.01", loq: "0.02" }), {
    secondary_report_units: "mg/g",
    method: "GC-MS, SOP-110",
  }),
  pesticides: assay(
    "ppm",
    panel("pesticides", 72, { bifenazate: "0.062" }, { lod: "0.01", loq: "0.03", limit: "0.2" }),
    {
      method: "LC-MS/MS and GC-MS/MS, SOP-120",
    },
  ),
  solvents: assay("ppm", panel("solvents", 18, { ethanol: "112" }, { lod: "10", loq: "30", limit: "5000" }), {
    method: "HS-GC-MS, SOP-130",
    digits: 0,
  }),
  metals: metals("48"),
  microbials: assay(
    "cfu/g",
    [
      { name: "yeast_and_mold", value: "1200", loq: "100", limit: "10000" },
      { name: "coliforms", finding: "below_loq", loq: "10", limit: "1000" },
      { name: "salmonella", finding: "not_detected", limit: "0" },
      { name: "shiga_toxin_ecoli", finding: "not_detected", limit: "0" },
    ],
    { method: "qPCR and plating, SOP-150" },
  ),
  mycotoxins: assay(
    "ppb",
    ["b1", "b2", "g1", "g2", "ochratoxin_a"].map((name) => ({
      name,
      value: "0",
      lod: "1",
      loq: "3",
      limit: "20",
    })),
    { method: "LC-MS/MS, SOP-120" },
  ),
  moisture: assay("%", [{ name: "percent_moisture", value: "10.84", limit: "15" }], {
    method: "Loss on drying",
  }),
  general: { info_fields: { signatory_name: "Lab Director" } },
};

export const GUMMY = {
  cannabinoids: assay(
    "mg/g",
    [
      { name: "d9_thc", value: "2.43", loq: "0.02", rsd: "2.1", rpd: "3.4", spike: "98.7", qualifiers: "J" },
      { name: "thca", value: "0", loq: "0.02" },
      { name: "cbd", value: "1.27", loq: "0.02", label_claim: "5", label_tolerance: "10", accredited: false },
      { name: "cbda", value: "0", loq: "0.02" },
      { name: "cbn", value: "0.06", loq: "0.02" },
      {
        name: "total_thc",
        limit_per_serving: "10",
        limit_per_container: "100",
        label_claim: "10",
        label_tolerance: "10",
      },
    ],
    {
      report_units: "mg/serving",
      secondary_report_units: "mg/g",
      unit_weight: "4",
      units_per_serving: "1",
      servings_per_container: "10",
      unit_description: "1 gummy",
      method: "HPLC-DAD, SOP-101",
      footnote: "J: estimated from two replicates.",
      signatory_name: "Senior Analyst",
      signatory_title: "Potency Bench",
    },
  ),
};

export const HEMP = {
  cannabinoids: assay(
    "%",
    [
      { name: "d9_thc", value: "0.03", loq: "0.01", uncertainty: "0.005" },
      { name: "thca", value: "0.29", loq: "0.01", uncertainty: "0.04" },
      { name: "cbd", value: "0.61", loq: "0.01", uncertainty: "0.05" },
      { name: "cbda", value: "11.4", loq: "0.01", uncertainty: "0.9" },
      { name: "total_thc_dry", limit: "0.3", uncertainty: "0.06" },
    ],
    { digits: 3, moisture_percent: "12", reported_as_wet: true, decision_rule: "subtract_uncertainty" },
  ),
};
