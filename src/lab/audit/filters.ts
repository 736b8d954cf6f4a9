import { type Expression, expressionBuilder, type SqlBool, sql } from "kysely";
import type { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import { timestamp } from "../../platform/forms/scalars.ts";
import { shortText } from "../../platform/forms/text.ts";
import { periodSpan } from "../samples/lists/period-span.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import { actorType, type Entries, entriesOfLab, seqsAbout } from "./trail.ts";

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

export type TrailFilters = z.output<z.ZodObject<typeof trailFilters>>;

/** Their indexes leave these out, which spares each submission two writes. They fill a page without one. */
const COMMONEST = { action: "sample.results_submitted", subject_type: "sample" } as const;

/** The query is wrapped in an object, since a promise must not resolve to a query builder. */
export async function selectEntries(
  db: Db,
  scope: Scope,
  filters: TrailFilters,
): Promise<{ entries: Entries }> {
  const { labId } = scope;
  const { sample_id, subject_id, since, until, ...columns } = filters;
  let entries = entriesOfLab(db, labId).where((eb) => eb.and(columns));

  // These two conditions change no answer. They let the database use an index.
  const { actor_type } = columns;
  if (actor_type === "operator" || actor_type === "system")
    entries = entries.where("actor_id", "=", actor_type);
  const kind = columns.action === undefined ? "subject_type" : "action";
  if (columns[kind] !== undefined && columns[kind] !== COMMONEST[kind])
    entries = entries.where(kind, "<>", sql.lit(COMMONEST[kind]));

  if (subject_id !== undefined) {
    const about = ofLab(db, labId)
      .selectFrom("audit_entries")
      .select("seq")
      .where("subject_id", "=", subject_id);
    entries = entries.where("seq", "in", about);
  }
  if (sample_id !== undefined) {
    const { order_id } = await getSampleRow(db, scope, sample_id);
    entries = entries.where("seq", "in", seqsAbout(db, labId, { sample: [sample_id], order: [order_id] }));
  }
  return { entries: entries.where(isDuring(filters)) };
}

/** The same entries, in a query whose newest page is found without passing over those outside the period. */
export async function selectForPage(
  db: Db,
  scope: Scope,
  filters: TrailFilters,
): Promise<{ entries: Entries }> {
  const { entries } = await selectEntries(db, scope, filters);
  if (!filters.since && !filters.until) return { entries };
  const span = await periodSpan(db, scope.labId, "audit_entries", "at", isDuring(filters));
  return { entries: entries.where((eb) => eb.between("seq", ...span)) };
}

function isDuring({ since, until }: TrailFilters): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, "audit_entries">();
  return eb.and([...(since ? [eb("at", ">=", since)] : []), ...(until ? [eb("at", "<", until)] : [])]);
}
