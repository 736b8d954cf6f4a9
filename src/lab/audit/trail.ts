import { setImmediate as nextTurn } from "node:timers/promises";
import type { SelectQueryBuilder } from "kysely";
import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import { timestamp } from "../../platform/forms/scalars.ts";
import { shortText } from "../../platform/forms/text.ts";
import type { NamedSubject } from "../../platform/writer/audit-note.ts";
import type { AuditRow, LabRow } from "../../platform/writer/tables.ts";
import { getSampleRow } from "../samples/sample-rows.ts";

const actorType = z.enum(["key", "person", "operator", "system"]);

export const trailFilters = {
  sample_id: shortText.describe("This sample's entries and its order's").optional(),
  subject_type: shortText.describe("Such as `order` or `client`").optional(),
  subject_id: shortText.optional(),
  action: shortText.describe("Such as `sample.published`").optional(),
  actor_type: actorType.optional(),
  actor_id: shortText.optional(),
  since: timestamp.describe("At or after this time").optional(),
  until: timestamp.describe("Before this time").optional(),
};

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

export type TrailFilters = z.output<z.ZodObject<typeof trailFilters>>;
export type Entries = SelectQueryBuilder<Tables, "audit_entries", AuditRow>;

/** Entries can be long, and whoever reads them all holds one page at a time. */
const PAGE_SIZE = 200;

export function entriesOfLab(db: Db, labId: number): Entries {
  return ofLab(db, labId).selectFrom("audit_entries").selectAll();
}

/** The query is wrapped in an object, since a promise must not resolve to a query builder. */
export async function selectEntries(
  db: Db,
  scope: Scope,
  filters: TrailFilters,
): Promise<{ entries: Entries }> {
  const { sample_id, since, until, ...columns } = filters;
  let entries = entriesOfLab(db, scope.labId);
  for (const [column, value] of Object.entries(columns)) {
    entries = entries.where(column as keyof typeof columns, "=", value);
  }
  if (since) entries = entries.where("at", ">=", since);
  if (until) entries = entries.where("at", "<", until);
  if (sample_id === undefined) return { entries };

  const { order_id } = await getSampleRow(db, scope, sample_id);
  return {
    entries: entries.where(
      "seq",
      "in",
      seqsAbout(db, scope.labId, { sample: [sample_id], order: [order_id] }),
    ),
  };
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

export async function* oldestFirst(entries: Entries): AsyncGenerator<AuditRow> {
  let rest = entries;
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
