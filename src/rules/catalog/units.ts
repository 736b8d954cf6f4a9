/** The facts about a sample that some conversions need, named as their info fields are. */
export const FACTOR_NAMES = [
  "ml_weight",
  "unit_weight",
  "units_per_serving",
  "servings_per_container",
] as const;

export type FactorName = (typeof FACTOR_NAMES)[number];

export const FACTOR_WORDS: Record<FactorName, string> = {
  ml_weight: "density",
  unit_weight: "unit weight",
  units_per_serving: "units per serving",
  servings_per_container: "servings per container",
};

/** The factors that the lab weighs. */
export const WEIGHT_NAMES = ["unit_weight", "ml_weight"] as const;

export const MASS_UNITS = [
  "%",
  "mg/container",
  "mg/g",
  "mg/ml",
  "mg/serving",
  "mg/unit",
  "ppb",
  "ppm",
] as const;

export const UNIT_NAMES = [
  ...MASS_UNITS,
  "mg/lb",
  "cfu",
  "cfu/g",
  "cfu/m^3",
  "cfu/ml",
  "cfu/plate",
  "cq",
  "mpn/g",
  "eu/g",
  "eu/mg",
  "eu/ml",
  "iu",
  "aw",
  "ph",
  "days",
] as const;

export type Unit = (typeof UNIT_NAMES)[number];

/** A figure in this unit is the figure in `base` times a constant or a factor. */
type UnitDefinition = { base: Unit; times: string } | { base: Unit; factor: FactorName };

/** Units convert to each other where a chain of these rows joins them. */
export const UNIT_DEFINITIONS: Readonly<Partial<Record<Unit, UnitDefinition>>> = {
  "%": { base: "mg/g", times: "0.1" },
  ppm: { base: "mg/g", times: "1000" },
  ppb: { base: "mg/g", times: "1000000" },
  "mg/lb": { base: "mg/g", times: "453.59237" },
  "mg/ml": { base: "mg/g", factor: "ml_weight" },
  "mg/unit": { base: "mg/g", factor: "unit_weight" },
  "mg/serving": { base: "mg/unit", factor: "units_per_serving" },
  "mg/container": { base: "mg/serving", factor: "servings_per_container" },
  "cfu/ml": { base: "cfu/g", factor: "ml_weight" },
  "eu/ml": { base: "eu/g", factor: "ml_weight" },
  "eu/mg": { base: "eu/g", times: "0.001" },
};

/** Naming one of these units in a submission requires the factor, whether or not anything is converted. */
export const REQUIRED_FACTORS: Readonly<Partial<Record<Unit, FactorName>>> = {
  "mg/ml": "ml_weight",
  "mg/unit": "unit_weight",
};

/** No result can be higher than these, in any unit that converts to theirs. */
export const CEILINGS: readonly { unit: Unit; value: string; name: string }[] = [
  { unit: "%", value: "100", name: "the whole sample (100 %)" },
  { unit: "aw", value: "1", name: "that of pure water (1 aw)" },
  { unit: "ph", value: "14", name: "the end of the pH scale (14)" },
];
