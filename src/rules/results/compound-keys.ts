import type { Fraction } from "./fraction.ts";

interface CompoundKey {
  readonly kind: "decimal" | "text" | "flag" | "finding";
  readonly description: string;
  /** Written in the category's input units, and converted with the value. */
  readonly inInputUnits?: true;
  /** A criterion that the result is judged against. A merge keeps it when the result is replaced. */
  readonly criterion?: true;
  readonly atMost?: string;
  readonly labOnly?: true;
}

const measure = (description: string) => ({ kind: "decimal", inInputUnits: true, description }) as const;
const statistic = (description: string) => ({ kind: "decimal", description }) as const;
const criterion = true;

const KEYS = {
  value: measure("The result"),
  finding: { kind: "finding", description: "The result, where it has no number" },
  lod: measure("Limit of detection"),
  loq: measure("Limit of quantitation"),
  max: measure("Upper limit of quantitation"),
  extra_dilution: statistic("This compound's own, in place of the assay's `extra_dilution`"),
  uncertainty: measure("Measurement uncertainty, printed as ±"),
  limit: { ...measure("A result above this fails"), criterion },
  option_limit_greater_than_or_equal: {
    kind: "flag",
    criterion,
    description: "A result on the limit fails too",
  },
  limitrangelow: { ...measure("A result below this fails"), criterion },
  limitrangehigh: { ...measure("The top of the range; a result above it fails"), criterion },
  limit_text: { kind: "text", criterion, description: 'A limit in words, such as "1 per 3 grams"' },
  limit_per_serving: { kind: "decimal", criterion, description: "The most that a serving may hold, in mg" },
  limit_per_container: {
    kind: "decimal",
    criterion,
    description: "The most that a container may hold, in mg",
  },
  no_limit: {
    kind: "flag",
    criterion,
    description: "No limit applies, so finding this contaminant does not stop a pass",
  },
  label_claim: { kind: "decimal", criterion, description: "What the label says, in report units" },
  label_tolerance: {
    kind: "decimal",
    criterion,
    description: "How far the result may be from `label_claim`, in percent of the claim",
  },
  stdev: { ...statistic("Standard deviation of the replicates"), atMost: "1" },
  rsd: statistic("Relative standard deviation"),
  rpd: statistic("Relative percent difference"),
  spike: statistic("Spike recovery"),
  purity_percent: { ...statistic("Purity, in percent"), atMost: "100" },
  qualifiers: { kind: "text", description: "Data qualifiers, as the regulator defines them" },
  regulatornotes: { kind: "text", labOnly: true, description: "Notes for the state's tracking system" },
  accredited: { kind: "flag", description: "Whether this compound is within the lab's accreditation" },
} as const satisfies Record<string, CompoundKey>;

/** The keys that a submitted compound takes besides `name`. */
export const COMPOUND_KEYS: ReadonlyMap<string, CompoundKey> = new Map(Object.entries(KEYS));

export type DecimalKey = {
  [K in keyof typeof KEYS]: (typeof KEYS)[K]["kind"] extends "decimal" ? K : never;
}[keyof typeof KEYS];

/** A compound's numbers, by their keys. */
export type Figures = Partial<Record<DecimalKey, Fraction>>;

/** What bounds a measurement. To change one is to make a new figure of the same run. */
export const RANGE_KEYS = ["lod", "loq", "max"] as const;

/** The limits that are in the result's own unit. */
export const BOUND_KEYS = ["limit", "limitrangelow", "limitrangehigh"] as const;

export const PORTIONS = [
  { key: "per_unit", units: "mg/unit", limit: null },
  { key: "per_serving", units: "mg/serving", limit: "limit_per_serving" },
  { key: "per_container", units: "mg/container", limit: "limit_per_container" },
] as const;
