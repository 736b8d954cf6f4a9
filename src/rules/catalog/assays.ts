import type { EXTRA_FIELDS } from "./info-fields.ts";
import { FACTOR_NAMES, MASS_UNITS, type Unit } from "./units.ts";

export type ExtraField = keyof typeof EXTRA_FIELDS;

export interface AssayRow {
  title: string;
  /** The analysis that can be ordered. Integrations store its id, so an id never changes. */
  testType: { readonly id: number; readonly name: string; readonly abbreviation: string };
  units: readonly Unit[];
  defaults: { readonly units: Unit; readonly digits: number };
  /** What the grid and imports ask for, where the default is finer than any instrument reads. */
  enteredDigits?: number;
  extras: readonly ExtraField[];
  qcIds?: boolean;
}

const TRACE_UNITS = ["mg/g", "ppb", "ppm"] as const;
const WEIGHTS = ["wet_weight", "dry_weight"] as const;
const PORTIONS = [...WEIGHTS, ...FACTOR_NAMES] as const;
const PRODUCT = ["reported_as_wet", ...PORTIONS, "unit_description", "container_description"] as const;

/**
 * The categories that hold measurements, in the order that lists and certificates show them. A new one is a row
 * here, and its compounds in built-in-compounds.ts.
 */
export const ASSAYS = {
  cannabinoids: {
    title: "Cannabinoids",
    testType: { id: 1, name: "Cannabinoids", abbreviation: "CAN" },
    units: MASS_UNITS,
    defaults: { units: "%", digits: 2 },
    extras: [...PRODUCT, "moisture_percent", "totalthc_outsidelimitrange", "totalcbd_outsidelimitrange"],
  },
  terpenes: {
    title: "Terpenes",
    testType: { id: 2, name: "Terpenes", abbreviation: "TER" },
    units: MASS_UNITS,
    defaults: { units: "%", digits: 2 },
    extras: [...PRODUCT, "volume", "totalterpenes_outsidelimitrange"],
  },
  pesticides: {
    title: "Pesticides",
    testType: { id: 5, name: "Pesticides", abbreviation: "PES" },
    units: TRACE_UNITS,
    defaults: { units: "ppm", digits: 3 },
    extras: ["reported_as_wet", ...WEIGHTS, "volume"],
  },
  solvents: {
    title: "Residual Solvents",
    testType: { id: 3, name: "Solvents", abbreviation: "SOL" },
    units: ["%", ...TRACE_UNITS],
    defaults: { units: "ppm", digits: 3 },
    extras: ["reported_as_wet", ...WEIGHTS],
  },
  metals: {
    title: "Heavy Metals",
    testType: { id: 7, name: "Heavy Metals", abbreviation: "MET" },
    units: TRACE_UNITS,
    defaults: { units: "ppb", digits: 0 },
    extras: ["reported_as_wet"],
  },
  microbials: {
    title: "Microbials",
    testType: { id: 4, name: "Microbials", abbreviation: "MIC" },
    units: ["cfu", "cfu/g", "cfu/m^3", "cfu/ml", "cfu/plate", "cq", "mpn/g"],
    defaults: { units: "cfu/g", digits: 0 },
    extras: ["reported_as_wet", ...WEIGHTS, "ml_weight", "unit_weight"],
  },
  mycotoxins: {
    title: "Mycotoxins",
    testType: { id: 6, name: "Mycotoxins", abbreviation: "MYC" },
    units: TRACE_UNITS,
    defaults: { units: "ppb", digits: 2 },
    extras: ["reported_as_wet"],
  },
  moisture: {
    title: "Moisture",
    testType: { id: 10, name: "Moisture", abbreviation: "MOI" },
    units: ["%"],
    defaults: { units: "%", digits: 1 },
    extras: ["reported_as_wet", ...WEIGHTS],
  },
  water_activity: {
    title: "Water Activity",
    testType: { id: 11, name: "Water Activity", abbreviation: "AW" },
    units: ["aw"],
    defaults: { units: "aw", digits: 5 },
    enteredDigits: 3,
    extras: ["reported_as_wet"],
  },
  foreign_matter: {
    title: "Foreign Matter",
    testType: { id: 16, name: "Foreign Matter", abbreviation: "FM" },
    units: ["%", "mg/lb"],
    defaults: { units: "%", digits: 2 },
    extras: ["reported_as_wet"],
  },
  homogeneity: {
    title: "Homogeneity",
    testType: { id: 9, name: "Homogeneity", abbreviation: "HOM" },
    units: ["%", "mg/unit"],
    defaults: { units: "%", digits: 0 },
    extras: ["reported_as_wet", "unit_weight"],
  },
  nutrients: {
    title: "Nutrients",
    testType: { id: 12, name: "Nutrients", abbreviation: "NUT" },
    units: MASS_UNITS,
    defaults: { units: "ppm", digits: 2 },
    extras: PORTIONS,
    qcIds: false,
  },
  alkaloids: {
    title: "Alkaloids",
    testType: { id: 15, name: "Alkaloids", abbreviation: "ALK" },
    units: MASS_UNITS,
    defaults: { units: "%", digits: 2 },
    extras: PORTIONS,
  },
  flavonoids: {
    title: "Flavonoids",
    testType: { id: 14, name: "Flavonoids", abbreviation: "FLA" },
    units: MASS_UNITS,
    defaults: { units: "%", digits: 2 },
    extras: PORTIONS,
  },
  peptides: {
    title: "Peptides",
    testType: { id: 17, name: "Peptides", abbreviation: "PEP" },
    units: [...MASS_UNITS, "iu"],
    defaults: { units: "%", digits: 2 },
    extras: PORTIONS,
  },
  endotoxins: {
    title: "Endotoxins",
    testType: { id: 18, name: "Endotoxins", abbreviation: "END" },
    units: ["eu/g", "eu/mg", "eu/ml"],
    defaults: { units: "eu/ml", digits: 2 },
    extras: PORTIONS,
  },
  dna: {
    title: "DNA",
    testType: { id: 8, name: "DNA", abbreviation: "DNA" },
    units: ["%"],
    defaults: { units: "%", digits: 0 },
    extras: [],
  },
  ph: {
    title: "pH",
    testType: { id: 13, name: "pH", abbreviation: "PH" },
    units: ["ph"],
    defaults: { units: "ph", digits: 2 },
    extras: [],
  },
  shelflife: {
    title: "Shelf Life",
    testType: { id: 19, name: "Shelf Life", abbreviation: "SHL" },
    units: ["days"],
    defaults: { units: "days", digits: 0 },
    extras: [],
  },
  miscellaneous: {
    title: "Miscellaneous",
    testType: { id: 20, name: "Miscellaneous", abbreviation: "MSC" },
    units: MASS_UNITS,
    defaults: { units: "ppm", digits: 2 },
    extras: PORTIONS,
  },
} satisfies Record<string, AssayRow>;
