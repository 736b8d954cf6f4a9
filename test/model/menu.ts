// What the made-up lab offers, and what its instruments can find.

import type { Assay, Packages, Result } from "./model.ts";

export const ASSAYS: Record<Assay, { testTypeId: number; units: string; title: string }> = {
  metals: { testTypeId: 7, units: "ppm", title: "Heavy Metals" },
  pesticides: { testTypeId: 5, units: "ppm", title: "Pesticides" },
  microbials: { testTypeId: 4, units: "cfu/g", title: "Microbials" },
  cannabinoids: { testTypeId: 1, units: "mg/g", title: "Cannabinoids" },
};

export const PACKAGES: Packages = {
  metals: {
    assay: "metals",
    limits: { lead: 0.5, arsenic: 0.2 },
    oldLimits: { lead: 1 },
    lods: { lead: 0.01 },
  },
  laxMetals: { assay: "metals", limits: { lead: 2, arsenic: 0.2 }, lods: { lead: 0.01 } },
  pesticides: { assay: "pesticides", limits: { chlorpyrifos: 0 }, lods: { chlorpyrifos: 0.01 } },
  microbials: { assay: "microbials", limits: { salmonella: 0 } },
  edible: { assay: "cannabinoids", limits: { total_thc: 110 } },
  laxEdible: { assay: "cannabinoids", limits: { total_thc: 400 } },
};

/** A day before the limits of `PACKAGES` took over from the old ones. */
export const LONG_AGO = "2020-06-01";

type Found = Omit<Result, "name">;

const ND: Found = { finding: "not_detected" };

interface Compound {
  assay: Assay;
  /** As a certificate prints it. */
  title: string;
  /** What a sound sample has. A compound with none is seldom reported. */
  clean: Found[];
  troubled: Found[];
}

export const COMPOUNDS: Record<string, Compound> = {
  lead: {
    assay: "metals",
    title: "Lead",
    clean: [{ value: 0.1 }, { value: 0.1 }, { value: 0.45 }, ND],
    troubled: [
      { value: 0.9 },
      { value: 0.9 },
      { value: 5 },
      { value: 0.501 },
      { value: 5, limit: 10 },
      { finding: "above_uloq", max: 0.3 },
      { finding: "below_loq", loq: 3 },
      { value: 0.9, lod: 4, loq: 0.05 },
    ],
  },
  arsenic: {
    assay: "metals",
    title: "Arsenic",
    clean: [{ value: 0.05 }, ND],
    troubled: [{ value: 0.3 }, { ...ND, loq: 5 }, { ...ND, lod: 1 }],
  },
  chlorpyrifos: {
    assay: "pesticides",
    title: "Chlorpyrifos",
    clean: [ND],
    troubled: [{ value: 0.8 }, { value: 0.9, lod: 5, loq: 0.05 }, { finding: "below_loq", loq: 0.03 }],
  },
  myclobutanil: {
    assay: "pesticides",
    title: "Myclobutanil",
    clean: [ND],
    troubled: [{ value: 40 }, { value: 40 }, { value: 40, limit: 100 }, { value: 40, limit: 9 }],
  },
  salmonella: {
    assay: "microbials",
    title: "Salmonella spp.",
    clean: [ND],
    troubled: [{ finding: "detected" }, { value: 10 }],
  },
  // In ten servings of 4 g, 2 mg/g are 80 mg.
  d9_thc: {
    assay: "cannabinoids",
    title: "Δ9-THC",
    clean: [{ value: 2 }],
    troubled: [{ value: 4 }, { value: 4 }, { value: 1 }, { value: 12 }, { ...ND, loq: 6 }],
  },
  thca: { assay: "cannabinoids", title: "THCA", clean: [ND], troubled: [{ value: 3 }] },
  d8_thc: { assay: "cannabinoids", title: "Δ8-THC", clean: [], troubled: [{ value: 15 }] },
  total_thc: { assay: "cannabinoids", title: "Total THC", clean: [], troubled: [{ value: 0.5 }] },
};

export const compoundsOf = (assay: Assay) =>
  Object.keys(COMPOUNDS).filter((name) => COMPOUNDS[name].assay === assay);
