import { BUILT_IN_CATALOG } from "../../../src/rules/catalog/catalog.ts";
import { CATEGORIES } from "../../../src/rules/catalog/categories.ts";
import type { Catalog } from "../../../src/rules/catalog/compound.ts";
import {
  CLASSIFICATIONS,
  PRODUCTION_METHODS,
  SAMPLE_CATEGORIES,
  SAMPLE_TYPES,
} from "../../../src/rules/catalog/taxonomy.ts";
import { TEST_TYPES } from "../../../src/rules/catalog/test-types.ts";
import { SETTING_ROWS } from "../../../src/rules/lab-settings.ts";
import { keyLabel } from "../../../src/rules/results/labels.ts";
import { STATUS_WORDS } from "../../../src/rules/results/statuses.ts";
import { CUSTODY_LABELS } from "../../../src/rules/samples/custody.ts";
import { CLIENT_FIELDS, claimText, LAB_ONLY_FIELDS, PURPOSES } from "../../../src/rules/samples/fields.ts";
import { ORDER_STATUSES } from "../../../src/rules/samples/order-statuses.ts";
import { columnsOf, headingOf } from "../../../src/rules/worksheet/sheet.ts";
import type { AuditEntry, LabelClaim } from "../api/client.ts";

const ACTIONS = new Map([
  ["order.status_changed", "Order moved"],
  ["order.corrected", "Order moved to another client"],
  ["sample.custody_recorded", "Custody entry added"],
  ["sample.results_submitted", "Results submitted"],
  ["sample.results_rejudged", "Results judged again"],
  ["sample.checks_overridden", "Open checks overridden"],
  ["sample.certificate_failed", "Certificate could not be rendered"],
  ["sample.approved", "Results approved"],
  ["sample.joined_batch", "Added to a batch"],
  ["sample.readings_corrected", "Readings corrected in a worksheet"],
  ["batch.worksheet_edited", "Worksheet edited"],
  ["sample.left_batch", "Taken out of a batch"],
  // Releases up to 0.17.0 wrote this one, and suspended nothing.
  ["sample.recalled", "Marked for reissue by its batch's QC"],
  ["sample.suspended", "Certificate suspended"],
  ["sample.held", "Held from the client"],
  ["sample.released", "Released to the client"],
  ["sample.reinstated", "Certificate stands again"],
  ["sample.let_stand", "Certificate left to stand after an upgrade"],
  ["sample.logged_again", "Logged again as a new sample"],
  ["test_package.mapped_to_metrc", "Test package mapped to Metrc"],
  ["metrc.edited", "Metrc settings edited"],
  ["source.file_uploaded", "Source file uploaded"],
  ["sample.filing_queued", "Queued for Metrc"],
  ["sample.filed", "Filed in Metrc"],
  ["sample.filing_refused", "Refused by Metrc"],
  ["sample.filing_stopped", "Filing stopped"],
  ["sample.filing_marked", "Marked as filed"],
  ["sample.filing_reopened", "Filing reopened"],
  ["sample.filing_downloaded", "CSV for Metrc downloaded"],
  ["sample.filing_numbers_given", "Numbers to file entered"],
]);

const FIELD_LABELS = new Map([
  ...Object.entries({ ...CLIENT_FIELDS, ...LAB_ONLY_FIELDS }).map(
    ([name, { label }]) => [name, label] as const,
  ),
  ...SETTING_ROWS.map(([name, { label }]) => [name, label] as const),
  ["status_id", "Status"],
  ["status", "Verdict"],
  ["coa", "Certificate"],
  ["coa_addition", "Addition"],
  ["attachment", "Private file"],
  ["lims_id", "LIMS id"],
  ["license_number", "License number"],
  ["regulator_sample_id", "Regulator's sample id"],
  ["client_id", "Client"],
  ["license_id", "License"],
  ["priority_id", "Priority"],
  ["po_number", "PO number"],
  ["category_ids", "Sample categories"],
  ["method_id", "Method"],
  ["report_format_id", "Report format"],
  ["test_type_id", "Test"],
  ["test_type_ids", "Tests"],
]);

const CELL_LABELS = new Map(
  (["preparation", "moisture", "plate_count"] as const)
    .flatMap((kind) => columnsOf({ kind, units: null }))
    .map((column) => [column.name, headingOf(column)]),
);

/** Details that tell a reader nothing, or that the entry shows elsewhere. */
const UNSAID = /(^|_)(id|ids|digests?|sha256)$|^(action|filename|name|size|role|content_type|coa)$/;

const NAMED_IDS = new Map<string, readonly { id: number | string; name: string }[]>([
  ["status_id", ORDER_STATUSES],
  ["status", Object.entries(STATUS_WORDS).map(([id, name]) => ({ id: Number(id), name }))],
  ["purpose", Object.entries(PURPOSES).map(([id, name]) => ({ id, name }))],
  ["categories", Object.entries(CATEGORIES).map(([id, { title }]) => ({ id, name: title }))],
  ["event", Object.entries(CUSTODY_LABELS).map(([id, name]) => ({ id, name }))],
  ["type_id", SAMPLE_TYPES],
  ["hidden_type_ids", SAMPLE_TYPES],
  ["category_ids", SAMPLE_CATEGORIES],
  ["test_type_id", TEST_TYPES],
  ["test_type_ids", TEST_TYPES],
  ["production_method_id", PRODUCTION_METHODS],
  ["classification_id", CLASSIFICATIONS],
]);

export function actionText({ action, details }: AuditEntry): string {
  if (action === "sample.certificate_drawn") return `Certificate of version ${details.version} rendered`;
  if (action === "sample.results_rejudged" && details.categories)
    return `${valueText("categories", details.categories)} set apart for publishing`;
  if (action === "sample.results_rejudged" && details.rest_of) return "The rest kept in the draft";
  return ACTIONS.get(action) ?? inWords(action);
}

/** What was approved, overridden or done to the sample, which an entry holds apart from its changes. */
export function detailLines({ action, details }: Pick<AuditEntry, "action" | "details">): string[] {
  const { categories, checks, event, weight, location, cause } = details;
  switch (action) {
    case "sample.approved":
      return [valueText("categories", categories)];
    case "sample.checks_overridden":
      return (checks as { message: string }[]).map(({ message }) => message);
    case "sample.let_stand":
      return [String(cause)];
    case "sample.custody_recorded":
      return [[valueText("event", event), weight && `${weight} g`, location].filter(Boolean).join(" · ")];
    default:
      return Object.entries(details)
        .filter(([field, value]) => !UNSAID.test(field) && valueText(field, value) !== "none")
        .filter(([field]) => !action.startsWith("sample.") || !["version", "revision"].includes(field))
        .map(([field, value]) => `${fieldLabel(field)}: ${valueText(field, value)}`);
  }
}

interface ChangeRow {
  label: string;
  field: string;
  from: unknown;
  to: unknown;
}

/** A row for each change. Where a limit or the like was edited, one for each of its parts that moved. */
export function changeRows(changes: AuditEntry["changes"], catalog: Catalog | undefined): ChangeRow[] {
  return Object.entries(changes).flatMap(([field, change]) =>
    movedParts({ ...change, field, label: entryLabel(field, catalog) ?? fieldLabel(field) }, catalog),
  );
}

function movedParts(row: ChangeRow, catalog: Catalog | undefined): ChangeRow[] {
  const { label, from, to } = row;
  if (isEntryList(from) && isEntryList(to)) {
    return pairsThatDiffer(from, to).flatMap((pair) => {
      const names = namesOf(pair.to ?? pair.from).map((name) => catalog?.find(name)?.displayName ?? name);
      return movedParts({ ...row, ...pair, label: [label, ...names].join(", ") }, catalog);
    });
  }
  if (!hasParts(from) || !hasParts(to)) return [row];
  return Object.keys({ ...from, ...to })
    .filter((part) => !isSame(from[part], to[part]))
    .map((part) => ({
      label: `${label}, ${fieldLabel(part)}`,
      field: part,
      from: from[part] ?? null,
      to: to[part],
    }));
}

type Entry = Record<string, unknown>;

/** The entries that changed, came or went in a list such as a method's rules, of which there can be hundreds. */
function pairsThatDiffer(before: Entry[], after: Entry[]): { from: Entry | null; to: Entry | null }[] {
  const without = (these: Entry[], those: Entry[]) => these.filter((a) => !those.some((b) => isSame(a, b)));
  const gone = without(before, after);
  const pairs = without(after, before).map((to) => {
    const at = gone.findIndex((entry) => isSame(namesOf(entry), namesOf(to)));
    return { from: at < 0 ? null : (gone.splice(at, 1)[0] ?? null), to };
  });
  return [...pairs, ...gone.map((from) => ({ from, to: null }))];
}

/** What tells an entry from the others of its list. */
function namesOf(entry: Entry | null): string[] {
  return [entry?.kind, entry?.name, entry?.compound, entry?.compounds]
    .flat()
    .filter((each) => typeof each === "string");
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

function isEntryList(value: unknown): value is Entry[] {
  return Array.isArray(value) && value.every(hasParts);
}

function hasParts(value: unknown): value is Entry {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !("id" in value);
}

/** `limits.metals.lead@2026-12-30` is "Lead from 2026-12-30", and `tests.NAME` is a name of Metrc's. */
function entryLabel(field: string, catalog: Catalog | undefined): string | undefined {
  if (field.startsWith("rows.")) return field.slice("rows.".length).replaceAll("_", " ");
  if (field.startsWith("tests.")) return `“${field.slice("tests.".length)}”`;
  const [, category, name, date] = /^limits\.(\w+)\.([^@]+)@?(.*)$/.exec(field) ?? [];
  if (!category || !name) return undefined;
  const compound = catalog?.find(name)?.displayName ?? fieldLabel(name);
  return `${compound} (${valueText("categories", category)})${date ? ` from ${date}` : ""}`;
}

export function fieldLabel(field: string): string {
  return (
    FIELD_LABELS.get(field) ??
    CELL_LABELS.get(field) ??
    keyLabel(field.replace(/_ids$/, "s").replaceAll(".", " "))
  );
}

/** `named` gives the names of the lab's own records, where the value is their ids. */
export function valueText(field: string, value: unknown, named = NAMED_IDS.get(field)): string {
  if (value === null || value === undefined) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map((each) => valueText(field, each, named)).join(", ") || "none";
  if (field === "replaced" && typeof value === "string") return fieldLabel(value);
  if (typeof value !== "object") return named?.find(({ id }) => id === value)?.name ?? String(value);
  if (field === "label_claims") {
    const claim = value as LabelClaim;
    return `${BUILT_IN_CATALOG.find(claim.name)?.displayName ?? claim.name} ${claimText(claim)}`;
  }
  if ("id" in value && "name" in value) return String(value.name);
  return Object.entries(value)
    .filter(([, each]) => each !== null)
    .map(([key, each]) => `${fieldLabel(key)} ${valueText(key, each)}`)
    .join(" · ");
}

function inWords(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replace(/[._]/g, " ");
}
