import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Replicate } from "../../rules/results/context.ts";
import { levelsOf } from "../../rules/results/judging/replicates.ts";
import { CANCELED } from "../../rules/samples/order-statuses.ts";
import { publishedRevision, standingRevision } from "./publications.ts";
import { readResults } from "./revisions.ts";
import { fieldColumns, findSampleRow, getSampleRow, saveSample } from "./sample-rows.ts";
import type { FormerLot, SampleRow } from "./tables.ts";

// Each sample of a lot keeps a copy of the others' figures in `replicates`. That is an input of its verdict,
// so the sample is judged again when it changes.

const MAX_REPLICATES = 20;

/** Why a sample cannot be a field replicate of `primaryId`. `unsaved` counts those of the same request before it. */
export async function replicateFault(
  db: Db,
  sample: Pick<SampleRow, "lab_id" | "client_id"> & Partial<Pick<SampleRow, "id" | "replicates" | "fields">>,
  primaryId: string | null | undefined,
  unsaved = 0,
): Promise<string[] | undefined> {
  if (!primaryId) return undefined;
  const primary = await findSampleRow(db, { labId: sample.lab_id, clientId: sample.client_id }, primaryId);
  if (!primary || primary.id === sample.id) return ["Use the id of another sample of the same client."];
  if (primaryOf(primary) !== primary.id)
    return [`That is a replicate itself. Use its primary, ${primaryOf(primary)}.`];
  if (sample.replicates && sample.fields && !fromJson(sample.fields).replicate_of) {
    return ["This sample has replicates of its own. Unlink those first."];
  }
  const others = idsOfReplicates(primary).filter((id) => id !== sample.id);
  return others.length + unsaved < MAX_REPLICATES
    ? undefined
    : [`A sample has at most ${MAX_REPLICATES} replicates.`];
}

/** Tells each sample of these samples' lots, old and new, what the others' results are now. Gives their ids. */
export async function shareLevels(change: Change, changed: readonly SampleRow[]): Promise<string[]> {
  const linked = new Map(changed.filter(isInLot).map((sample) => [sample.id, sample]));
  // Reaches the samples that are added on the way, too.
  for (const sample of linked.values()) {
    for (const id of [primaryOf(sample), ...idsOfReplicates(sample)])
      if (!linked.has(id)) linked.set(id, await getSampleRow(change.db, wholeLab(change.labId), id));
  }
  const members: (Replicate & { lot: string })[] = [];
  for (const sample of [...linked.values()].sort((a, b) => a.seq - b.seq)) {
    const isOut = sample.rejection !== null || sample.order_status_id === CANCELED;
    const levels = isOut ? {} : await levelsIn(change.db, sample, await standingRevision(change.db, sample));
    members.push({ id: sample.id, levels, ...(isOut && { isOut }), lot: primaryOf(sample) });
  }
  for (const sample of linked.values()) {
    const others = members.flatMap(({ lot, ...other }) =>
      lot === primaryOf(sample) && other.id !== sample.id ? other : [],
    );
    const replicates = others.length > 0 ? toJson(others) : null;
    if (replicates !== sample.replicates)
      await saveSample(change, sample, { replicates, lifts: withFormerLots(sample, others) }, "lab");
  }
  return [...linked.keys()];
}

/** Keeps the figures that cease to count, since a Pass may come to rest on their absence. */
function withFormerLots(sample: SampleRow, now: readonly Replicate[]): SampleRow["lifts"] {
  const levelsNow = (id: string) => now.find((other) => other.id === id)?.levels ?? {};
  const isDropped = ({ id, levels }: Replicate) =>
    Object.keys(levels).some((name) => !(name in levelsNow(id)));
  const last = {
    replicates: sample.replicates ? fromJson(sample.replicates) : [],
    version: sample.published_version,
  };
  const lots = new Map<string, FormerLot>();
  for (const { replicates: lot, version } of [...formerLots(sample), last]) {
    const dropped = lot.filter(isDropped).map(({ id }) => id);
    const counted = lot.map(({ id, levels }) => ({ id, levels: { ...levels, ...levelsNow(id) } }));
    if (dropped.length > 0) lots.set(toJson(counted), { replicates: counted, dropped, version });
  }
  return toJson([...fromJson(sample.lifts).filter((lift) => !("dropped" in lift)), ...lots.values()]);
}

export function formerLots({ lifts }: SampleRow): FormerLot[] {
  return fromJson(lifts).filter((lift) => "dropped" in lift);
}

function isInLot(sample: SampleRow): boolean {
  return sample.replicates !== null || primaryOf(sample) !== sample.id;
}

/**
 * The other samples of its lot as far as they are published. Figures that suspended it count until others are published
 * in their place, since withdrawing or unlinking a replicate does not show that the lot agrees.
 */
export async function publishedReplicates(db: Db, sample: SampleRow): Promise<Replicate[]> {
  const compared = fromJson(sample.reissue_causes).flatMap(({ replicates = [] }) => replicates);
  const lot = new Map(compared.map(({ id, levels }) => [id, levels]));
  for (const id of idsOfReplicates(sample)) {
    const other = await getSampleRow(db, wholeLab(sample.lab_id), id);
    lot.set(id, { ...lot.get(id), ...(await levelsIn(db, other, await publishedRevision(db, other))) });
  }
  return [...lot].map(([id, levels]) => ({ id, levels }));
}

async function levelsIn(db: Db, sample: SampleRow, revision: number | null): Promise<Replicate["levels"]> {
  if (revision === null) return {};
  const results = await readResults(db, sample, revision);
  return levelsOf(results.categories, results.sample_counts);
}

function primaryOf(sample: SampleRow): string {
  return fromJson(sample.fields).replicate_of ?? sample.id;
}

export function idsOfReplicates({ replicates }: SampleRow): string[] {
  return replicates ? fromJson(replicates).map(({ id }) => id) : [];
}

/** Makes the record that takes a primary's place the primary of its lot. */
export async function takeOverReplicates(change: Change, old: SampleRow, primaryId: string): Promise<void> {
  if (primaryOf(old) !== old.id) return;
  for (const id of idsOfReplicates(old)) {
    const sample = await getSampleRow(change.db, change, id);
    change.audit({ action: "sample.edited", id, changes: { replicate_of: { from: old.id, to: primaryId } } });
    await saveSample(
      change,
      sample,
      fieldColumns(sample, { ...fromJson(sample.fields), replicate_of: primaryId }),
      "lab",
    );
  }
}
