import { type Amounts, type Assay, assay, measured } from "./made-up-rows.ts";

const HPLC = "HPLC-DAD";

// biome-ignore format: a table
const NO_CANNABINOIDS: Amounts = {
  thca: 0, d9_thc: 0, d8_thc: 0, thcv: 0, thcva: 0, cbda: 0, cbd: 0, cbdv: 0, cbga: 0, cbg: 0, cbn: 0, cbca: 0, cbc: 0, cbl: 0,
};

/** In percent. */
// biome-ignore format: a table
const PROFILES = {
  flower: { thca: 24.1, d9_thc: 0.62, thcva: 0.14, cbda: 0.07, cbga: 0.88, cbg: 0.11, cbca: 0.31 },
  trim: { thca: 11.4, d9_thc: 0.95, cbda: 0.04, cbga: 0.37, cbg: 0.06, cbn: 0.02, cbca: 0.18 },
  distillate: { d9_thc: 81.5, thcv: 0.58, cbd: 0.27, cbg: 2.9, cbn: 0.84, cbc: 0.66 },
  resin: { thca: 76.2, d9_thc: 3.4, thcva: 0.41, cbda: 0.19, cbga: 2.6, cbg: 0.35, cbca: 0.92 },
  hemp: { thca: 0.21, d9_thc: 0.03, cbda: 8.7, cbd: 0.46, cbga: 0.33, cbg: 0.06, cbca: 0.42, cbc: 0.06 },
} satisfies Record<string, Amounts>;

/** In percent. */
// biome-ignore format: a table
const TERPENES: Amounts = {
  beta_myrcene: 0.71, limonene: 0.48, beta_caryophyllene: 0.39, linalool: 0.17, alpha_humulene: 0.13, alpha_pinene: 0.11,
  beta_pinene: 0.08, alpha_bisabolol: 0.06, fenchol: 0.05, alpha_terpineol: 0.04, trans_nerolidol: 0.03, terpinolene: 0.03,
  caryophyllene_oxide: 0.02, camphene: 0.012, borneol: 0.006, cis_nerolidol: 0, ocimene: 0, "3_carene": 0, alpha_terpinene: 0,
  gamma_terpinene: 0, alpha_phellandrene: 0, eucalyptol: 0, geraniol: 0, guaiol: 0, isopulegol: 0, p_cymene: 0, camphor: 0,
  pulegone: 0, sabinene: 0, valencene: 0,
};

export function cannabinoids(profile: keyof typeof PROFILES, batch: number): Assay {
  const rows = measured({ ...NO_CANNABINOIDS, ...PROFILES[profile] }, { lod: "0.005", loq: "0.015" }, batch);
  return assay("%", HPLC, rows, { secondary_report_units: "mg/g" });
}

export function terpenes(batch: number): Assay {
  const rows = measured(TERPENES, { lod: "0.003", loq: "0.01" }, batch);
  return assay("%", "GC-MS", rows, { secondary_report_units: "mg/g", digits: 3 });
}

/** Its limits, and its uncertainty, come from its package. */
export function hempCannabinoids(batch: number): Assay {
  const { info_fields, compounds } = cannabinoids("hemp", batch);
  return { info_fields: { ...info_fields, digits: 3 }, compounds };
}

/** A 4 g gummy whose label claims 5 mg of THC. */
export function gummyCannabinoids(batch: number): Assay {
  const amounts = { ...NO_CANNABINOIDS, d9_thc: 1.24, cbd: 1.27, cbg: 0.04, cbn: 0.012 };
  const label = { label_claim: "5", label_tolerance: "10" };
  const rows = [
    ...measured(amounts, { lod: "0.005", loq: "0.015" }, batch),
    { name: "total_thc", ...label, limit_per_serving: "10", limit_per_container: "100" },
    { name: "total_cbd", ...label },
  ];
  return assay("mg/g", HPLC, rows, {
    report_units: "mg/serving",
    secondary_report_units: "mg/g",
    unit_weight: "4",
  });
}
