import type { SelectQueryBuilder } from "kysely";
import type { Scope } from "../../platform/actor.ts";
import { audienceOf } from "../../platform/actor.ts";
import { notFound } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { inScope } from "../../platform/database/scoped.ts";
import type { Tables } from "../../platform/database/tables.ts";
import { type Page, type PageQuery, readPage } from "../../platform/forms/paging.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { amongSeqs } from "./orders/common-filters.ts";
import { onVersionFor } from "./publications.ts";
import {
  type FilteredSamples,
  filterSamples,
  QUEUES,
  type Queue,
  type SampleFilters,
} from "./sample-filters.ts";
import { searchPage } from "./search/search.ts";
import type { PublicationRow, SampleRow } from "./tables.ts";

/** A queue is counted this far and no further, so that counting costs the same in a lab of any size. */
export const QUEUE_COUNT_CAP = 100;

const SHORT_QUEUE = 500;

const OF_PUBLICATION = [
  "revision",
  "date_published",
  "public_token",
  "coa_filename",
  "coa_sha256",
  "coa_problems",
  "summary",
  "status",
  "departures",
] as const;

/** A sample with all that its views need, read in one query and so from one moment. It has only the version that
 * its reader may see. */
export type SampleRecord = SampleRow &
  Pick<LabRow, "settings"> & { version_seen: number | null } & {
    [Column in (typeof OF_PUBLICATION)[number]]: PublicationRow[Column] | null;
  };

function asRecords(
  scope: Scope,
  samples: SelectQueryBuilder<Tables, "samples", object>,
): SelectQueryBuilder<Tables, "samples", SampleRecord> {
  const query = samples
    .leftJoin("publications", onVersionFor(audienceOf(scope)))
    .selectAll("samples")
    .select("publications.version as version_seen")
    .select(OF_PUBLICATION.map((column) => `publications.${column}` as const))
    .select((row) =>
      row.selectFrom("labs").select("settings").whereRef("labs.id", "=", "samples.lab_id").as("settings"),
    );
  return query as never;
}

export async function getSample(db: Db, scope: Scope, id: string): Promise<SampleRecord> {
  const sample = await asRecords(
    scope,
    inScope(db, scope).selectFrom("samples").where("samples.id", "=", id),
  ).executeTakeFirst();
  if (!sample) throw notFound("sample");
  return sample;
}

export async function listSamples(
  db: Db,
  scope: Scope,
  filters: SampleFilters & PageQuery,
): Promise<Page<SampleRecord>> {
  return readPage(
    asRecords(scope, await candidates(db, scope, filters)),
    "samples.seq",
    (sample) => sample.seq,
    filters,
  );
}

/** The samples that pass the filters. With a search, only as many as the page needs. */
async function candidates(
  db: Db,
  scope: Scope,
  filters: SampleFilters & PageQuery,
): Promise<FilteredSamples> {
  const { q, ...others } = filters;
  const filtered = await filterSamples(db, scope, others);
  return q?.trim() ? searchPage(db, scope, filtered, q, filters) : filtered;
}

export async function summariesOfOrder(
  db: Db,
  scope: Scope,
  orderId: string,
  seqs?: number[],
): Promise<SampleRecord[]> {
  const query = inScope(db, scope).selectFrom("samples").where("order_id", "=", orderId);
  return asRecords(scope, seqs ? query.where("samples.seq", "in", seqs) : query)
    .orderBy("samples.seq")
    .execute();
}

export async function countQueues(
  db: Db,
  scope: Scope,
  filters: SampleFilters,
): Promise<Record<Queue, number>> {
  const counts = QUEUES.map(async (queue) => {
    const query = await toCount(db, scope, queue, filters);
    const rows = await query
      .select("samples.seq")
      .orderBy("samples.seq", "desc")
      .limit(QUEUE_COUNT_CAP)
      .execute();
    return [queue, rows.length];
  });
  return Object.fromEntries(await Promise.all(counts));
}

/**
 * A short queue is filtered row by row, since the index for a common word or a large client could span the
 * whole lab.
 */
async function toCount(db: Db, scope: Scope, queue: Queue, filters: SampleFilters): Promise<FilteredSamples> {
  const whole = await filterSamples(db, scope, { queue });
  if (Object.keys(filters).length === 0) return whole;
  const rows = await whole.select("samples.seq").orderBy("samples.seq", "desc").limit(SHORT_QUEUE).execute();
  if (rows.length === SHORT_QUEUE)
    return candidates(db, scope, { ...filters, queue, limit: QUEUE_COUNT_CAP });
  return (await filterSamples(db, scope, filters)).where(
    amongSeqs(
      "samples",
      rows.map(({ seq }) => seq),
    ),
  );
}
