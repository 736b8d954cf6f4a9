import { setImmediate as nextTurn } from "node:timers/promises";
import type { SelectQueryBuilder } from "kysely";
import { z } from "zod";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import type { NamedSubject } from "../../platform/writer/audit-note.ts";
import type { AuditRow, LabRow } from "../../platform/writer/tables.ts";

export const actorType = z.enum(["key", "person", "operator", "system"]);

export const entrySchema = z
  .object({
    seq: z.int().describe("The entry's place in its lab's trail, from 1 and without gaps"),
    date_created: z.string(),
    actor: z.object({ type: actorType, id: z.string(), name: z.string() }),
    action: z.string(),
    subject: z.object({
      type: z.string(),
      id: z.string(),
      name: z.string().nullable().describe("What it was called then. Null in entries up to release 0.17.0"),
      client: z
        .object({ id: z.int(), name: z.string() })
        .nullable()
        .describe("Whose it was. Null for the lab"),
    }),
    reason: z.string().nullable(),
    changes: z.record(z.string(), z.object({ from: z.unknown(), to: z.unknown() })),
    details: z.record(z.string(), z.unknown()),
    hash: z.string(),
  })
  .meta({ id: "AuditEntry" });

export type Entries = SelectQueryBuilder<Tables, "audit_entries", AuditRow>;

/** Entries can be long, and whoever reads them all holds one page at a time. */
const PAGE_SIZE = 200;
const STRETCH = 5000;

export function entriesOfLab(db: Db, labId: number): Entries {
  return ofLab(db, labId).selectFrom("audit_entries").selectAll();
}

/** Subjects' ids by their type. At least one must be given. */
type Subjects = Record<string, readonly (string | number)[]>;

/** A range of the index for each subject. With an OR, the databases would rather read the lab's whole trail in order. */
export function seqsAbout(
  db: Db,
  labId: number,
  subjects: Subjects,
): SelectQueryBuilder<Tables, "audit_entries", { seq: number }> {
  return Object.entries(subjects)
    .filter(([, ids]) => ids.length > 0)
    .map(([type, ids]) =>
      ofLab(db, labId)
        .selectFrom("audit_entries")
        .select("seq")
        .where("subject_type", "=", type)
        .where("subject_id", "in", ids.map(String)),
    )
    .reduce((all, more) => all.unionAll(more));
}

/** `from` is not left to `entries`, since of two lower bounds SQLite may search from the lower for every page. */
export async function* oldestFirst(entries: Entries, from?: number): AsyncGenerator<AuditRow> {
  let rest = from === undefined ? entries : entries.where("seq", ">=", from);
  for (;;) {
    const page = await rest.orderBy("seq").limit(PAGE_SIZE).execute();
    yield* page;
    const last = page[PAGE_SIZE - 1];
    if (!last) return;
    rest = entries.where("seq", ">", last.seq);
    // SQLite answers without waiting, so other requests would get no turn.
    await nextTurn();
  }
}

/** Searches a stretch of the trail in each turn, so that a filter which few entries pass holds up no request. */
export async function* oldestFirstUpTo(entries: Entries, last: number): AsyncGenerator<AuditRow> {
  for (let from = 0; from <= last; from += STRETCH) {
    yield* oldestFirst(entries.where("seq", "<", Math.min(from + STRETCH, last + 1)), from);
    await nextTurn();
  }
}

/** Where the trail ends, as `assay audit verify --head` takes it. */
export function headOf(lab: Pick<LabRow, "audit_count" | "audit_head">): string {
  return `${lab.audit_count}:${lab.audit_head}`;
}

export function subjectOf({ subject }: AuditRow): NamedSubject | { name: null; client: null } {
  return subject ? fromJson(subject) : { name: null, client: null };
}

export function entryView(row: AuditRow): z.output<typeof entrySchema> {
  return {
    seq: row.seq,
    date_created: row.at,
    actor: { type: row.actor_type, id: row.actor_id, name: row.actor_name },
    action: row.action,
    subject: { type: row.subject_type, id: row.subject_id, ...subjectOf(row) },
    reason: row.reason,
    changes: fromJson(row.changes),
    details: fromJson(row.details),
    hash: row.hash,
  };
}
