import type { Catalog } from "../catalog/compound.ts";
import { FINDING_WORDS } from "./words.ts";

const LABELS = new Map([
  ["value", "Result"],
  ["finding", "Result"],
  ["max", "ULOQ"],
  ["limitrangelow", "Lower limit"],
  ["limitrangehigh", "Upper limit"],
  ["option_limit_greater_than_or_equal", "Fails on the limit"],
  ["limit_text", "Limit in words"],
  ["no_limit", "Exempt"],
  ["stdev", "Standard deviation"],
  ["regulatornotes", "Regulator notes"],
  ["input_units", "Entered in"],
  ["report_units", "Reported in"],
  ["secondary_report_units", "Also reported in"],
  ["status", "Lab's own verdict"],
  ["ml_weight", "Density (g/ml)"],
  ["unit_weight", "Unit weight (g)"],
  ["totalthc_outsidelimitrange", "Total THC out of range"],
  ["totalcbd_outsidelimitrange", "Total CBD out of range"],
  ["totalterpenes_outsidelimitrange", "Total terpenes out of range"],
  ["skip_coa", "Skip the certificate"],
]);
const COMPARED = new Map([
  ["value", "As entered"],
  ["report.text", "As received"],
  ["dry_report.text", "On dry weight"],
  ["report.units", "Reported in"],
  ["secondary_report.text", "In the second unit"],
  ["per_unit.text", "mg per unit"],
  ["per_serving.text", "mg per serving"],
  ["per_container.text", "mg per container"],
]);
const FINDINGS = new Map<unknown, string>(Object.entries(FINDING_WORDS));

/** A compound's key or an info field, in words. */
export function keyLabel(key: string): string {
  const words = key
    .replaceAll("_", " ")
    .replace(/\b(lod|loq|rsd|rpd|qc|lcs|id|thc|cbd)\b/g, (word) => word.toUpperCase());
  return LABELS.get(key) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

/** A field in which two sets of results differ, in words. */
export function differenceLabel(field: string): string {
  return COMPARED.get(field) ?? keyLabel(field.replace("info_fields.", ""));
}

export function compoundLabel(catalog: Catalog, name: string): string {
  return catalog.find(name)?.displayName ?? name;
}

/** "Lead result", "Lead LOQ", or an info field's label alone. */
export function cellLabel(catalog: Catalog, compound: string | null, key: string): string {
  if (!compound) return keyLabel(key);
  const label = keyLabel(key).replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
  return `${compoundLabel(catalog, compound)} ${label}`.trim();
}

/** A submitted value as a lab writes it. */
export function submittedText(key: string, value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return (key === "finding" && FINDINGS.get(value)) || String(value ?? "");
}
