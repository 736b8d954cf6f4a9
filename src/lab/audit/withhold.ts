import { type Actor, isBelowAdmin } from "../../platform/actor.ts";
import { fromJson, type Json, toJson } from "../../platform/database/json.ts";
import type { AuditRow } from "../../platform/writer/tables.ts";

const SUBJECTS_WITH_EMAIL = ["person", "contact", "email"];

/**
 * An entry as this reader may see it. People's addresses and webhook details are hidden from roles below
 * admin.
 */
export function shownTo(actor: Actor, entry: AuditRow): AuditRow {
  if (!isBelowAdmin(actor)) return entry;
  if (entry.subject_type === "webhook") {
    const subject =
      entry.subject && toJson({ ...fromJson(entry.subject), name: `Webhook ${entry.subject_id}` });
    return { ...entry, subject, reason: null, changes: toJson({}), details: toJson({}) };
  }
  if (!SUBJECTS_WITH_EMAIL.includes(entry.subject_type)) return entry;
  return { ...entry, changes: withoutEmail(entry.changes), details: withoutEmail(entry.details) };
}

function withoutEmail<Value>(text: Json<Record<string, Value>>): Json<Record<string, Value>> {
  const { email, ...rest } = fromJson(text);
  return toJson(rest);
}
