import { CLIENT_FIELDS, LAB_ONLY_FIELDS, type SampleField } from "../../../src/rules/samples/fields.ts";
import type { Session } from "../api/session.ts";

export const FIELDS = { ...CLIENT_FIELDS, ...LAB_ONLY_FIELDS };
export type FieldName = keyof typeof FIELDS;

interface FieldGroup {
  title: string;
  names: readonly FieldName[];
  labOnly?: boolean;
}

export const MAIN_FIELDS: readonly FieldName[] = ["name", "type_id", "strain_name", "batch_id"];

// biome-ignore format: a table
const CHOSEN: readonly FieldGroup[] = [
  { title: "Sampling", names: ["purpose", "retest_of", "date_samples_collected", "date_received", "due_date", "sample_size", "manifest_id",
    "sampler", "sampling_method", "notes"] },
  { title: "Product", names: ["production_method_id", "classification_id", "production_date", "units_per_serving",
    "servings_per_container", "unit_description", "container_description", "report_heading"] },
  { title: "Weights and label", names: ["unit_weight", "ml_weight", "label_claims"], labOnly: true },
  { title: "Batch and lot", names: ["batch_size", "batch_size_unit", "lot_id", "lot_size", "lot_size_unit",
    "production_run_id", "production_run_size", "production_run_size_unit"] },
];

const placed = [...MAIN_FIELDS, ...CHOSEN.flatMap(({ names }) => names)];

/** Every field but the main ones. A field that is named nowhere above lands in one of the last two groups. */
export const FIELD_GROUPS: readonly FieldGroup[] = [
  ...CHOSEN,
  { title: "Producer and tracking", names: namesOf(CLIENT_FIELDS).filter((name) => !placed.includes(name)) },
  {
    title: "For the lab only",
    names: namesOf(LAB_ONLY_FIELDS).filter((name) => !placed.includes(name)),
    labOnly: true,
  },
];

export const ALL_FIELDS = [...MAIN_FIELDS, ...FIELD_GROUPS.flatMap(({ names }) => names)];

/** A custom field goes by the lab's name for it. */
export function labelOf(name: FieldName, lab: Session["lab"]): string {
  const named: Partial<Record<FieldName, { label: string }>> = lab.custom_fields ?? {};
  return (named[name] ?? FIELDS[name]).label;
}

/** What a control's text stands for, in an order's JSON. */
export function fieldValue(name: FieldName, text: string | null): unknown {
  const { kind }: SampleField = FIELDS[name];
  if (text === null) return null;
  if (kind === "label_claims") return JSON.parse(text);
  if (kind === "boolean") return text === "true";
  return kind === "type" || kind === "production_method" || kind === "classification" ? Number(text) : text;
}

function namesOf(table: Partial<typeof FIELDS>): FieldName[] {
  return Object.keys(table) as FieldName[];
}
