import { existsSync, readFileSync } from "node:fs";
import { BUILT_IN_CATALOG } from "../../src/rules/catalog/catalog.ts";
import { matchName } from "../../src/rules/spreadsheets/compounds/match-name.ts";

/** Other people's data, kept beside the project. Null where it is absent. */
export function sharedJson(path: string): any {
  const url = new URL(`../../../shared/${path}`, import.meta.url);
  return existsSync(url) ? JSON.parse(readFileSync(url, "utf8")) : null;
}

const UNITS: Record<string, string> = {
  "ug/g": "ppm",
  "ug/kg": "ppb",
  "mg/package": "mg/container",
  "in 1 g": "cfu/g",
  presence: "cfu/g",
  CFU: "cfu/g",
  "CFU/g": "cfu/g",
};

export const unitOf = (printed: string) => UNITS[printed] ?? printed;
export const isNumber = (printed?: string) => /^[\d,]*\.?\d+$/.test(printed ?? "");
export const numberOf = (printed: string) => Number(printed.replaceAll(",", ""));

/** How far a printed figure can be from the one that was rounded to it. */
export function roundingOf(printed: string, significantFigures?: number): number {
  const [whole = "", decimals = ""] = printed.split(".");
  if (significantFigures && !decimals) return 0.5 * 10 ** Math.max(0, whole.length - significantFigures);
  return 0.5 * 10 ** -decimals.length;
}

/** One mg/g in each unit, in floating point and by other means than the product's. */
export function perMilligramPerGram(certificate: any, units: string): number {
  const { unit_weight_g: grams, servings_per_container: servings } = certificate;
  const sizes = {
    "%": 0.1,
    "mg/g": 1,
    "mg/unit": grams,
    "mg/serving": grams,
    "mg/container": grams * servings,
  };
  return sizes[units as keyof typeof sizes];
}

export function nameOf(analyte: any): string {
  const { compound } = matchName(analyte.substance, BUILT_IN_CATALOG, { category: analyte.category });
  if (!compound) throw new Error(`No compound for ${analyte.substance}`);
  return compound.name;
}

export function analytesOf(certificate: any, category: string): any[] {
  const tested = (analyte: any) => analyte.category === category && analyte.value_as_printed !== "NR";
  return certificate.analytes.filter(tested);
}

/** One assay of a certificate as its lab would submit it. */
export function assayOf(certificate: any, category: string, info: object = {}) {
  const analytes = analytesOf(certificate, category);
  const units = unitOf(analytes[0].unit);
  const byMass = category === "cannabinoids" || category === "terpenes";
  const portions = byMass &&
    certificate.unit_weight_g && {
      unit_weight: certificate.unit_weight_g,
      units_per_serving: 1,
      servings_per_container: certificate.servings_per_container,
    };
  return {
    info_fields: { input_units: units, report_units: units, digits: 8, ...portions, ...info },
    compounds: analytes.map((analyte) => compoundOf(certificate, analyte)),
  };
}

function compoundOf(certificate: any, analyte: any) {
  const { value_as_printed: printed, unit, lod_loq_unit: boundsUnit = unit, limit, uncertainty } = analyte;
  const ratio = perMilligramPerGram(certificate, unit) / perMilligramPerGram(certificate, boundsUnit);
  const bound = (text?: string) => {
    if (!text || !isNumber(text)) return undefined;
    return boundsUnit === unit ? text : (numberOf(text) * ratio).toPrecision(10);
  };
  const isPresenceTest = unit === "in 1 g" || unit === "presence";
  return {
    name: nameOf(analyte),
    ...(isNumber(printed)
      ? { value: printed.replaceAll(",", "") }
      : { finding: printed.startsWith("<") ? "below_loq" : "not_detected" }),
    lod: bound(analyte.lod),
    loq: bound(analyte.loq),
    uncertainty: uncertainty?.replace("±", ""),
    ...(isNumber(limit) && { limit }),
    ...(limit === "≥ LOD" && {
      limit: analyte.lod,
      option_limit_greater_than_or_equal: true,
      limit_text: limit,
    }),
    ...(isPresenceTest && { limit: "0", limit_text: "Not detected" }),
  };
}
