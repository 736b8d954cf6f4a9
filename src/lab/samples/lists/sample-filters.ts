import type { Expression, ExpressionBuilder, SelectQueryBuilder, SqlBool } from "kysely";
import { expressionBuilder, sql } from "kysely";
import { z } from "zod";
import type { Scope } from "../../../platform/actor.ts";
import type { Db } from "../../../platform/database/database.ts";
import { inScope, ofLab } from "../../../platform/database/scoped.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import { shortText } from "../../../platform/forms/text.ts";
import { CANCELED } from "../../../rules/samples/order-statuses.ts";
import { getLab } from "../../accounts/labs.ts";
import { labSettings } from "../../accounts/profile.ts";
import { today } from "../details/dates.ts";
import { scannedId } from "../details/field-schemas.ts";
import { hasFormerId, hasTag } from "../details/tags.ts";
import { commonFilters } from "../orders/common-filters.ts";
import { clientOrderFilters } from "../orders/order-queries.ts";
import { reissueCauseSchema } from "../review-schemas.ts";
import { searchCondition } from "../search/search.ts";
import { equals, facetConditions, facetFilters, within } from "./facets.ts";

const DAY_MS = 86_400_000;

export const QUEUES = [
  "to_receive",
  "in_progress",
  "awaiting_review",
  "overdue",
  "failed",
  "needs_reissue",
  "held",
  "to_dispose",
] as const;
export type Queue = (typeof QUEUES)[number];

export const clientSampleFilters = {
  ...clientOrderFilters,
  order_status_id: clientOrderFilters.status_id.describe("Another name for `status_id`"),
  order_id: scannedId.optional(),
  regulator_sample_id: scannedId.describe("In any letter case").optional(),
  former_id: scannedId.describe("A historic sample's, in any letter case").optional(),
  batch_id: scannedId.optional(),
  ...facetFilters,
  q: shortText
    .describe("Beginnings of the words of a name or id, an id's last digits, or for a lab the client's name")
    .optional(),
};

export const labSampleFilters = {
  ...clientSampleFilters,
  lims_id: scannedId.describe("The sample's own").optional(),
  location: scannedId.describe("Where it is kept, in any letter case").optional(),
  reissue_cause: reissueCauseSchema.shape.code
    .describe("Only those that need a reissue for this cause")
    .optional(),
  queue: z.enum(QUEUES, `Use one of ${QUEUES.join(", ")}.`).optional(),
};

export type SampleFilters = z.output<z.ZodObject<typeof labSampleFilters>>;

/** Selects nothing yet. */
export type FilteredSamples = SelectQueryBuilder<Tables, "samples", object>;

/** The filters that match a small part of a lab's samples. */
const NARROW = [
  "order_id",
  "lims_id",
  "batch_id",
  "regulator_sample_id",
  "former_id",
  "location",
  "queue",
  "reissue_cause",
] as const;

const where: ExpressionBuilder<Tables, "samples"> = expressionBuilder();

/** `isNarrow` is for a caller that adds a narrow condition of its own. */
export async function filterSamples(
  db: Db,
  scope: Scope,
  filters: SampleFilters,
  isNarrow = NARROW.some((name) => filters[name] !== undefined),
): Promise<FilteredSamples> {
  const {
    order_id,
    lims_id,
    regulator_sample_id,
    batch_id,
    client_id,
    order_status_id = filters.status_id,
    queue,
    q,
  } = filters;
  const equal = { order_id, lims_id, batch_id };
  const conditions = await commonFilters(db, scope, "samples", filters.modified_since_time, equal);
  // The overdue are among the open samples, which are few beside all of a client's or a status's.
  const isOpenOnly = queue === "overdue";
  if (client_id !== undefined) conditions.push(equals(db, "client_id", client_id, isOpenOnly));
  if (order_status_id !== undefined)
    conditions.push(equals(db, "order_status_id", order_status_id, isOpenOnly));
  if ((scope.clientId ?? client_id) !== undefined && (order_id ?? batch_id) !== undefined)
    conditions.push(byOwnIndex(db, scope, where.and({ order_id, batch_id })));
  if (regulator_sample_id !== undefined) conditions.push(hasTag([regulator_sample_id]));
  if (filters.former_id !== undefined) conditions.push(hasFormerId([filters.former_id]));
  if (filters.location !== undefined)
    conditions.push(
      sql`(samples.location is not null and upper(samples.location) = upper(${filters.location}))`,
    );
  if (queue === "to_dispose")
    conditions.push(await within(db, scope, "retained_since", ["", await retentionStart(db, scope)], true));
  else if (queue) conditions.push(await inQueue(db, scope, queue));
  if (filters.reissue_cause) {
    const hasCause = where("samples.reissue_causes", "like", `%"code":"${filters.reissue_cause}"%` as never);
    conditions.push(await inQueue(db, scope, "needs_reissue"), hasCause);
  }
  if (q?.trim()) conditions.push(await searchCondition(db, scope, q));
  conditions.push(...(await facetConditions(db, scope, filters, isNarrow)));
  return inScope(db, scope).selectFrom("samples").where(where.and(conditions));
}

export async function inQueue(db: Db, scope: Scope, queue: Queue): Promise<Expression<SqlBool>> {
  // The literal lets the planner choose the partial index.
  if (queue === "failed") return where("samples.failed", "=", sql.lit(1));
  if (queue === "needs_reissue")
    return where("samples.needs_reissue", "=", sql.lit(1)).and("samples.order_status_id", "<>", CANCELED);
  if (queue === "held") return where("samples.holds", "is not", null);
  if (queue === "to_dispose") return where("samples.retained_since", "<", await retentionStart(db, scope));
  if (queue !== "overdue") return where("samples.queue", "=", queue);
  const lab = await getLab(db, scope);
  const neverOut = where
    .selectFrom("sample_tests")
    .select("sample_tests.seq")
    .whereRef("sample_tests.lab_id", "=", "samples.lab_id")
    .whereRef("sample_tests.seq", "=", "samples.seq")
    .where("backlog", "=", 1)
    .where("first_published_at", "is", null);
  return where.and([
    where("samples.queue", "is not", null),
    where("samples.next_due", "<", today({ lab })),
    // The draft of an amendment is not late, since its tests were out in time.
    where.or([
      where("samples.published_version", "is", null),
      where("samples.queue", "=", "in_progress"),
      where.exists(neverOut),
    ]),
  ]);
}

/** For a condition that few samples meet, where SQLite would rather read all of a lab's or a client's, in order. */
function byOwnIndex(db: Db, { labId }: Scope, condition: Expression<SqlBool>): Expression<SqlBool> {
  return where(
    "samples.seq",
    "in",
    ofLab(db, labId).selectFrom("samples").select("samples.seq").where(condition),
  );
}

/** What has been kept since before this time is due for disposal. Nothing comes before the empty text. */
async function retentionStart(db: Db, scope: Scope): Promise<string> {
  const days = labSettings(await getLab(db, scope)).retention_days;
  return days === null ? "" : new Date(Date.now() - days * DAY_MS + 1).toISOString();
}
