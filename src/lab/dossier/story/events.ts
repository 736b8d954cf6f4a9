import { fromJson } from "../../../platform/database/json.ts";
import type { AuditRow } from "../../../platform/writer/tables.ts";
import { CATEGORIES } from "../../../rules/catalog/categories.ts";
import type { CategoryName } from "../../../rules/catalog/category-names.ts";
import type { Status } from "../../../rules/results/lab-data.ts";
import { STATUS_WORDS } from "../../../rules/results/statuses.ts";
import { CLIENT_FIELDS, LAB_ONLY_FIELDS, type SampleField } from "../../../rules/samples/fields.ts";
import { type OrderStatusId, statusName } from "../../../rules/samples/order-statuses.ts";
import { timeIn } from "../../certificates/document/wording.ts";
import type { Table } from "../../certificates/pdf/render-job.ts";
import type { Gathered } from "../gather.ts";
import { inWords, joined, table } from "./tables.ts";

/** Where each action is told: in the first part that it matches. Custody and revisions have tables of their own. */
const PARTS = {
  elsewhere: /^sample\.(custody_recorded|received|results_submitted|results_rejudged|certificate_drawn)$/,
  batches: /^sample\.(joined_batch|left_batch|readings_)/,
  approvals: /^sample\.approv/,
  overrides: /^sample\.(checks_overridden|let_stand)$/,
  versions: /^sample\.(published|withdrawn|held|released|suspended|reinstated|recalled|certificate_)/,
  filing: /^sample\.(filed$|filing_)/,
  order: /./,
};

const FIELDS: Record<string, SampleField> = { ...CLIENT_FIELDS, ...LAB_ONLY_FIELDS };
const LONGEST_VALUE = 200;

export function eventsIn(
  { events, zone, sample }: Gathered,
  part: keyof typeof PARTS,
  title: string | null,
): Table[] {
  const partOf = ({ action }: AuditRow) =>
    Object.entries(PARTS).find(([, actions]) => actions.test(action))?.[0];
  const rows = events
    .filter((event) => partOf(event) === part)
    .map((event) => {
      const other =
        event.subject_type === "sample" && event.subject_id !== sample.id && `(${event.subject_id})`;
      return [
        timeIn(zone, event.at),
        event.actor_name,
        joined(" ", inWords(part === "order" ? event.action : event.action.replace("sample.", "")), other),
        particulars(event),
      ];
    });
  return table(title, { When: 19, Who: 16, What: 20, Particulars: 45 }, rows);
}

function particulars({ action, reason, ...event }: AuditRow): string {
  const { version, revision, batch_id, categories, meaning, checks, cause } = fromJson(event.details);
  // What it was ordered with is among the facts above, as edited since.
  const changes = action.endsWith(".created")
    ? []
    : Object.entries(fromJson(event.changes)).filter(([field]) => field !== "version");
  return joined(
    "\n",
    joined(
      ", ",
      typeof version === "number" && `Version ${version}`,
      typeof revision === "number" && `Revision ${revision}`,
      typeof batch_id === "number" && `Batch #${batch_id}`,
      ...((categories ?? []) as CategoryName[]).map((name) => CATEGORIES[name].title),
    ),
    typeof meaning === "string" && meaning,
    typeof cause === "string" && cause,
    ...((checks ?? []) as { message: string }[]).map(({ message }) => message),
    ...changes.map(
      ([field, { from, to }]) =>
        `${FIELDS[field]?.label ?? inWords(field.replace(/_id$/, ""))}: ${joined(" → ", from !== null && valueText(field, from), valueText(field, to))}`,
    ),
    reason && `Reason: ${reason}`,
  );
}

function valueText(field: string, value: unknown): string {
  if (value === null) return "none";
  if (field === "status") return STATUS_WORDS[value as Status];
  if (field === "status_id") return statusName(value as OrderStatusId);
  const text = plainText(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function plainText(value: unknown): string {
  if (value === null) return "none";
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.map(plainText).join("; ") || "none";
  const parts = Object.entries(value).map(([key, part]) => `${inWords(key)} ${plainText(part)}`);
  return parts.join(", ") || "none";
}
