import { LAB_ONLY_FIELDS, type SampleFields } from "./fields.ts";

export type CustomField = Extract<keyof typeof LAB_ONLY_FIELDS, `custom_${string}`>;

export const CUSTOM_FIELDS = Object.keys(LAB_ONLY_FIELDS).filter((name) =>
  name.startsWith("custom_"),
) as CustomField[];

/** What a lab calls its custom fields, and which of them its certificates show. */
export type CustomFieldNames = Partial<Record<CustomField, { label: string; print: boolean }>>;

export function printedFields(
  names: CustomFieldNames,
  values: Partial<SampleFields>,
): { field: CustomField; label: string; value: string | boolean }[] {
  return CUSTOM_FIELDS.flatMap((field) => {
    const [named, value = null] = [names[field], values[field]];
    return named?.print && value !== null && value !== "" ? { field, label: named.label, value } : [];
  });
}
