import type { SelectQueryBuilder } from "kysely";
import type { Scope } from "../../../platform/actor.ts";
import { audienceOf } from "../../../platform/actor.ts";
import { notFound } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { inScope } from "../../../platform/database/scoped.ts";
import type { Tables } from "../../../platform/database/tables.ts";
import { type Page, type PageQuery, readPage } from "../../../platform/forms/paging.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import { amongSeqs } from "../orders/common-filters.ts";
import { onVersionFor } from "../publications.ts";
import type { PublicationRow, SampleRow } from "../tables.ts";
import {
  type FilteredSamples,
  filterSamples,
  inQueue,
  QUEUES,
  type Queue,
  type SampleFilters,
} from "./sample-filters.ts";

/** A queue is counted this far and no further, so that counting costs the same in a lab of any size. */
export const QUEUE_COUNT_CAP = 100;

const SHORT_QUEUE = 500;
/** The other queues have an index by client too. */
const INDEXED_BY_LAB_ALONE: readonly Queue[] = ["needs_reissue", "held"];

const OF_PUBLICATION = [
  "revision",
  "date_published",
  "public_token",
  "coa",
  "coa_filename",
  "coa_sha256",
  "coa_problems",
  "summary",
  "status",
  "departures",
  "preliminary",
] as const;

/** A sample with all that its views need, read in one query and so from one moment. It has only the version that
 * its reader may see. */
export type SampleRecord = SampleRow &
  Pick<LabRow, "settings"> & { version_seen: number | null; issued_at: string | null } & {
    [Column in (typeof OF_PUBLICATION)[number]]: PublicationRow[Column] | null;
  };

function asRecords(
  scope: Scope,
  samples: SelectQueryBuilder<Tables, "samples", object>,
): SelectQueryBuilder<Tables, "samples", SampleRecord> {
  const query = samples
    .leftJoin("publications", onVersionFor(audienceOf(scope)))
    .selectAll("samples")
    .select(["publications.version as version_seen", "publications.created_at as issued_at"])
    .select(OF_PUBLICATION.map((column) => `publications.${column}` as const))
    .select((row) =>
      row.selectFrom("labs").select("settings").whereRef("labs.id", "=", "samples.lab_id").as("settings"),
    );
  return query as never;
}

export function getSample(db: Db, scope: Scope, id: string): Promise<SampleRecord> {
  return asRecords(
    scope,
    inScope(db, scope).selectFrom("samples").where("samples.id", "=", id),
  ).executeTakeFirstOrThrow(() => notFound("sample"));
}

export async function listSamples(
  db: Db,
  scope: Scope,
  filters: SampleFilters & PageQuery,
): Promise<Page<SampleRecord>> {
  return pageOfSamples(scope, await filterSamples(db, scope, filters), filters);
}

export function pageOfSamples(
  scope: Scope,
  samples: FilteredSamples,
  page: PageQuery,
): Promise<Page<SampleRecord>> {
  return readPage(asRecords(scope, samples), "samples.seq", (sample) => sample.seq, page);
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
  const filtered = await filterSamples(db, scope, filters, true);
  const isPlain = Object.entries(filters).every(
    ([name, value]) => name === "client_id" || value === undefined,
  );
  const first = async (samples: FilteredSamples, count: number): Promise<number[]> =>
    (await samples.select("samples.seq").limit(count).execute()).map(({ seq }) => seq);

  async function membersOf(queue: Queue): Promise<FilteredSamples> {
    const queued = await inQueue(db, scope, queue);
    if (isPlain && !INDEXED_BY_LAB_ALONE.includes(queue)) return filtered.where(queued);
    // A short queue is filtered row by row, since the index of a large client could span the whole lab.
    const seqs = await first(inScope(db, scope).selectFrom("samples").where(queued), SHORT_QUEUE);
    const among = seqs.length < SHORT_QUEUE ? amongSeqs("samples", seqs) : queued;
    return filtered.where(among).orderBy("samples.seq", "desc");
  }
  const counts = QUEUES.map(async (queue) => [
    queue,
    (await first(await membersOf(queue), QUEUE_COUNT_CAP)).length,
  ]);
  return Object.fromEntries(await Promise.all(counts));
}
