import type { Actor } from "../actor.ts";
import type { Db } from "../database/database.ts";
import { toJson } from "../database/json.ts";
import { prepared } from "../database/prepared.ts";
import { acrossLabs } from "../database/scoped.ts";
import type { Vault } from "../secrets/vault.ts";
import { type AuditNote, type NamedSubject, subjectType } from "./audit-note.ts";
import type { AuditRow, LabRow } from "./tables.ts";

/** The hash that a lab's first entry follows. */
export const CHAIN_START = "";

/**
 * Used as the previous hash when the seal was already wrong, since the new seal would otherwise hide the
 * tampering.
 */
export const AFTER_BROKEN_SEAL = "broken-seal";

const ENTRIES_AT_ONCE = 1000;

const insertEntries = prepared((db, { rows }: { rows: AuditRow[] }) =>
  db.insertInto("audit_entries").values(rows),
);

const moveHead = prepared(
  (db, { id, ...head }: Pick<LabRow, "id" | "audit_count" | "audit_head" | "audit_seal">) =>
    acrossLabs(db).updateTable("labs").set(head).where("id", "=", id),
);

export function entryHash(vault: Vault, previous: string, entry: Omit<AuditRow, "hash">): string {
  return vault.hash("audit", JSON.stringify([previous, ...hashedFields(entry)]));
}

export function hashedFields(entry: Omit<AuditRow, "hash">): unknown[] {
  return [
    entry.lab_id,
    entry.seq,
    entry.at,
    entry.actor_type,
    entry.actor_id,
    entry.actor_name,
    entry.action,
    entry.subject_type,
    entry.subject_id,
    entry.reason,
    entry.changes,
    entry.details,
    ...(entry.subject === null ? [] : [entry.subject]),
  ];
}

/** An HMAC of the chain's end. Without it, deleting the newest entries would leave a valid chain. */
export function chainSeal(vault: Vault, labId: number, count: number, head: string): string {
  return vault.hash("audit-seal", `${labId}:${count}:${head}`);
}

/** The audit notes of one change. */
export interface Noted {
  actor: Actor;
  now: string;
  notes: readonly [AuditNote, NamedSubject][];
}

/** The lab's row must be locked, and `lab` read under that lock. */
export async function appendEntries(
  db: Db,
  vault: Vault,
  lab: LabRow,
  changes: readonly Noted[],
): Promise<void> {
  let { audit_count: count, audit_head: head } = lab;
  if (count > 0 && lab.audit_seal !== chainSeal(vault, lab.id, count, head)) head = AFTER_BROKEN_SEAL;
  const rows = changes.flatMap(({ actor, now, notes }) =>
    notes.map(([note, subject]): AuditRow => {
      const entry = {
        lab_id: lab.id,
        seq: ++count,
        at: now,
        actor_type: actor.type,
        actor_id: actor.id,
        actor_name: actor.name,
        action: note.action,
        subject_type: subjectType(note),
        subject_id: String(note.id),
        subject: toJson(subject),
        reason: note.reason ?? null,
        changes: toJson(note.changes ?? {}),
        details: toJson(note.details ?? {}),
      };
      head = entryHash(vault, head, entry);
      return { hash: head, ...entry };
    }),
  );
  if (rows.length === 0) return;

  while (rows.length > 0) await insertEntries(db, { rows: rows.splice(0, ENTRIES_AT_ONCE) });
  const audit_seal = chainSeal(vault, lab.id, count, head);
  await moveHead(db, { id: lab.id, audit_count: count, audit_head: head, audit_seal });
}
