import type { LabelClaim } from "../results/context.ts";

/** What each kind of field holds. */
export interface FieldValues {
  name: string;
  text: string;
  date: string;
  quantity: string;
  weight: string;
  label_claims: LabelClaim[];
  size_unit: (typeof SIZE_UNITS)[number];
  purpose: Purpose;
  sample_id: string;
  boolean: boolean;
  json: string;
  type: number;
  production_method: number;
  classification: number;
}

export const SIZE_UNITS = ["units", "lb", "g"] as const;

export const PURPOSES = {
  compliance: "Compliance",
  r_and_d: "Research and development",
  retest: "Retest",
  remediation: "After remediation",
  proficiency: "Proficiency test",
} as const;

export type Purpose = keyof typeof PURPOSES;

/** What was tested, for each purpose whose results cannot release a product. */
const NOT_FOR_COMPLIANCE: Partial<Record<Purpose, string>> = {
  r_and_d: "This sample was tested for research and development.",
  proficiency: "This sample is a proficiency test of the lab.",
};

export function isForCompliance(purpose: Purpose | null | undefined): boolean {
  return complianceCaution(purpose) === null;
}

export function complianceCaution(purpose: Purpose | null | undefined): string | null {
  const what = purpose && NOT_FOR_COMPLIANCE[purpose];
  return what ? `${what} These results cannot release a product for sale.` : null;
}

export interface SampleField {
  readonly kind: keyof FieldValues;
  readonly label: string;
  /** Cannot be left out of an order, nor cleared. */
  readonly required?: true;
}

/** The editable fields that a client sees too. */
export const CLIENT_FIELDS = {
  name: { kind: "name", label: "Name", required: true },
  strain_name: { kind: "name", label: "Strain" },
  type_id: { kind: "type", label: "Type", required: true },
  production_method_id: { kind: "production_method", label: "Production method" },
  classification_id: { kind: "classification", label: "Classification" },
  production_date: { kind: "date", label: "Harvested or produced" },
  manifest_id: { kind: "name", label: "Manifest" },
  batch_id: { kind: "name", label: "Batch" },
  batch_size: { kind: "quantity", label: "Batch size" },
  batch_size_unit: { kind: "size_unit", label: "Batch size unit" },
  lot_id: { kind: "name", label: "Lot" },
  lot_size: { kind: "quantity", label: "Lot size" },
  lot_size_unit: { kind: "size_unit", label: "Lot size unit" },
  production_run_id: { kind: "name", label: "Production run" },
  production_run_size: { kind: "quantity", label: "Production run size" },
  production_run_size_unit: { kind: "size_unit", label: "Production run size unit" },
  units_per_serving: { kind: "quantity", label: "Units per serving" },
  servings_per_container: { kind: "quantity", label: "Servings per container" },
  unit_description: { kind: "text", label: "One unit is" },
  container_description: { kind: "text", label: "One container is" },
  regulator_batch_id: { kind: "name", label: "Regulator's batch id" },
  pre_transfer_batch_id: { kind: "name", label: "Pre-transfer batch id" },
  pre_transfer_lot_id: { kind: "name", label: "Pre-transfer lot id" },
  regulator_lot_id: { kind: "name", label: "Regulator's lot id" },
  harvest_id: { kind: "name", label: "Harvest id" },
  notes: { kind: "text", label: "Notes" },
  date_samples_collected: { kind: "date", label: "Collected" },
  due_date: { kind: "date", label: "Due" },
  date_received: { kind: "date", label: "Received" },
  sample_size: { kind: "name", label: "Sample size" },
  sampler: { kind: "name", label: "Sampled by" },
  sampling_method: { kind: "text", label: "Sampling method" },
  producer_name: { kind: "name", label: "Producer" },
  producer_address: { kind: "text", label: "Producer's address" },
  producer_license: { kind: "name", label: "Producer's license" },
  report_heading: { kind: "name", label: "Report heading" },
  purpose: { kind: "purpose", label: "Purpose" },
  retest_of: { kind: "sample_id", label: "Retest of" },
} as const satisfies Record<string, SampleField>;

/** A client's dates are wishes until the lab takes them. */
export const WISHED_DATES = ["date_received", "due_date"] as const;

/** A client may send these, but they would read as the lab's own words. */
export const STATED_FIELDS = [...WISHED_DATES, "report_heading", "notes"] as const;
export type StatedField = (typeof STATED_FIELDS)[number];

export const LAB_ONLY_FIELDS = {
  // Verdicts rest on these, so they are what the lab weighed and read, never a client's word.
  unit_weight: { kind: "weight", label: "Unit weight (g)" },
  ml_weight: { kind: "weight", label: "Density (g/ml)" },
  label_claims: { kind: "label_claims", label: "Label claims" },
  lims_id: { kind: "name", label: "LIMS id" },
  replicate_of: { kind: "sample_id", label: "Field replicate of" },
  custom_field: { kind: "text", label: "Custom field" },
  ...numbered("custom_text", [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], "text", "Custom text"),
  ...numbered("custom_date", [1, 2, 3, 4, 5], "date", "Custom date"),
  ...numbered("custom_bool", [1, 2, 3, 4, 5], "boolean", "Custom flag"),
  metadata: { kind: "json", label: "Metadata" },
} as const satisfies Record<string, SampleField>;

function numbered<Name extends string, N extends number, Kind extends keyof FieldValues>(
  name: Name,
  numbers: N[],
  kind: Kind,
  label: string,
): Record<`${Name}_${N}`, { kind: Kind; label: string }> {
  const fields = numbers.map((n) => [`${name}_${n}`, { kind, label: `${label} ${n}` }]);
  return Object.fromEntries(fields);
}

export function claimText({ value, units, tolerance }: LabelClaim): string {
  return `${value} ${units}${tolerance === undefined ? "" : ` ± ${tolerance} %`}`;
}

export type ValuesOf<Table extends Record<string, SampleField>> = {
  -readonly [Name in keyof Table]:
    | FieldValues[Table[Name]["kind"]]
    | (Table[Name] extends { required: true } ? never : null);
};

type ClientFields = ValuesOf<typeof CLIENT_FIELDS>;
export type SampleFields = ClientFields & ValuesOf<typeof LAB_ONLY_FIELDS>;

/** Exactly the fields of a table, null where they are unset. */
export function pickFields<Table extends Record<string, SampleField>>(
  table: Table,
  stored: object,
): ValuesOf<Table> {
  const picked: Record<string, unknown> = {};
  for (const name in table) picked[name] = (stored as Record<string, unknown>)[name] ?? null;
  return picked as ValuesOf<Table>;
}
