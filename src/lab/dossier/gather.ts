import type { Caller } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { AuditRow, LabRow } from "../../platform/writer/tables.ts";
import { getLab } from "../accounts/labs.ts";
import { labProfile } from "../accounts/profile.ts";
import { type Entries, entriesOfLab, seqsAbout } from "../audit/trail.ts";
import { batchesOf } from "../quality/batch-rows.ts";
import type { BatchRow } from "../quality/tables.ts";
import { getOrder } from "../samples/orders/order-queries.ts";
import { getSampleRow, recordIdsOf } from "../samples/sample-rows.ts";
import type { OrderRow, RevisionRow, SampleRow } from "../samples/tables.ts";

/** The PDF tells this many of the newest events, and as many revisions. The files beside it have them all. */
export const MOST_TOLD = 1000;

const OF_REVISION = [
  "sample_id",
  "revision",
  "created_at",
  "actor_name",
  "status",
  "origin",
  "source_id",
] as const;

export type RevisionHead = Pick<RevisionRow, (typeof OF_REVISION)[number]>;

/** What one sample's record is made from. Lists are oldest first. */
export interface Gathered {
  db: Db;
  lab: LabRow;
  zone: string;
  order: OrderRow;
  sample: SampleRow;
  /** The records that it was logged again for, and then its own. */
  records: SampleRow[];
  batches: BatchRow[];
  revisions: RevisionHead[];
  /** The imports behind its revisions and its batches. */
  sourceIds: number[];
  /** The newest audit entries of its records and its order. */
  events: AuditRow[];
  /** All of those, with its batches' and its sources'. */
  trail: Entries;
}

export async function gather(db: Db, caller: Caller, id: string): Promise<Gathered> {
  const { labId } = caller;
  const sample = await getSampleRow(db, caller, id);
  const lab = await getLab(db, caller);
  const ids = (await recordIdsOf(db, sample)).toReversed();
  const batches = await batchesOf(db, sample);
  const batchIds = batches.map((batch) => batch.id);
  const revisions = await ofLab(db, labId)
    .selectFrom("revisions")
    .select(OF_REVISION)
    .where("sample_id", "in", ids)
    .orderBy("sample_id")
    .orderBy("revision")
    .execute();
  const sources = ofLab(db, labId).selectFrom("sources").select("id");
  const ofBatches = batches.length > 0 ? await sources.where("batch_id", "in", batchIds).execute() : [];
  const sourceIds = [
    ...new Set([...revisions.flatMap(({ source_id }) => source_id ?? []), ...ofBatches.map((row) => row.id)]),
  ].sort((a, b) => a - b);

  const own = { sample: ids, order: [sample.order_id] };
  const entries = entriesOfLab(db, labId).where("seq", "<=", lab.audit_count);
  const newest = entries
    .where("seq", "in", seqsAbout(db, labId, own))
    .orderBy("seq", "desc")
    .limit(MOST_TOLD);
  return {
    db,
    lab,
    zone: labProfile(lab).time_zone,
    order: await getOrder(db, caller, sample.order_id),
    sample,
    records: await Promise.all(ids.map((each) => getSampleRow(db, caller, each))),
    batches,
    revisions,
    sourceIds,
    events: (await newest.execute()).toReversed(),
    trail: entries.where("seq", "in", seqsAbout(db, labId, { ...own, batch: batchIds, source: sourceIds })),
  };
}
