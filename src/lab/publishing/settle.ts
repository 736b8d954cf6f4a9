import { wholeLab } from "../../platform/actor.ts";
import { ApiError } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toFlag, toJson } from "../../platform/database/json.ts";
import { changesBetween, isEmpty } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import { WEIGHT_NAMES } from "../../rules/catalog/units.ts";
import { eventAbout } from "../samples/events.ts";
import { standingRevision } from "../samples/publications.ts";
import { shareLevels } from "../samples/replicates.ts";
import { getSampleRow, hasDraft, saveSample, uploadedCoa } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { isStale } from "../submissions/context.ts";
import { judgeAgain, type Rejudgment } from "../submissions/judge-again.ts";
import { storeIfChanged } from "../submissions/rejudge.ts";
import { liftsAfter } from "./lifts.ts";
import { holdsOn, saveAndRelease } from "./release/release.ts";
import { causesOfReissue, suspends } from "./standing.ts";
import { noteUpload } from "./uploaded-coa.ts";

/** The version of a sample that the state has. */
type FiledVersion = (db: Db, labId: number, sampleId: string) => Promise<number | null>;

/**
 * The one step that follows a change. It brings the touched samples' lots up to date and judges their drafts again,
 * which may touch others. Once nothing moves, it works out whether each one's certificate still stands,
 * and whether it is still held.
 */
export async function settleSamples(
  change: Change,
  touched: Set<string>,
  filedVersion: FiledVersion,
): Promise<void> {
  const read = (id: string) => getSampleRow(change.db, wholeLab(change.labId), id);
  const toAssess = new Set<string>();
  while (touched.size > 0 || toAssess.size > 0) {
    const changed: SampleRow[] = [];
    for (const id of touched) changed.push(await read(id));
    for (const id of await shareLevels(change, changed)) toAssess.add(id);
    for (const id of [...touched]) {
      touched.delete(id);
      await refresh(change, await read(id));
      toAssess.add(id);
    }
    if (touched.size > 0) continue;
    for (const id of toAssess) {
      await recordStanding(change, await read(id), filedVersion);
      toAssess.delete(id);
      touched.delete(id);
    }
  }
}

/** Judges the sample's results again if it has changed. Published results stay as they are until they are reissued. */
async function refresh(change: Change, before: SampleRow): Promise<void> {
  let sample = before;
  const stands = isStale(sample) && (await standingRevision(change.db, sample)) !== null;
  const judged = isStale(sample) && (await judgeEdited(change, sample, stands));
  if (judged) {
    // Withdrawn results can come back, so an edit can lift them too.
    const lifts = await liftsAfter(change, sample, judged);
    if (lifts !== sample.lifts) sample = await saveSample(change, sample, { lifts }, "lab");
    if (stands && (hasDraft(sample) || !judged.differs)) await storeIfChanged(change, sample, judged);
  }
  if (!uploadedCoa(sample)) return;
  sample = await getSampleRow(change.db, wholeLab(change.labId), sample.id);
  const files = await noteUpload(change, sample, before.draft_revision !== null);
  if (files !== sample.files) await saveSample(change, sample, { files }, "lab");
}

/** The lab's edit is refused if standing results cannot fit it. A client's is not, since that would tell of the draft. */
async function judgeEdited(change: Change, sample: SampleRow, stands: boolean): Promise<Rejudgment | null> {
  try {
    return await judgeAgain(change.db, change.lab, sample, "as_judged");
  } catch (error) {
    // An edit moves `client_modified`, except one to the weights, which only the lab sees.
    const judged = sample.judged_by ? fromJson(sample.judged_by).inputs.sample : undefined;
    const isWeighed = WEIGHT_NAMES.some((name) => judged?.[name] !== fromJson(sample.fields)[name]);
    const isLabsEdit = change.clientId === null && (sample.client_modified === change.now || isWeighed);
    if ((isLabsEdit && stands) || !(error instanceof ApiError)) throw error;
    return null;
  }
}

async function recordStanding(change: Change, sample: SampleRow, filedVersion: FiledVersion): Promise<void> {
  const { db, lab } = change;
  const { published_version: version, published_status } = sample;
  const causes = await causesOfReissue(db, lab, sample);
  const isSuspended = causes.some(suspends);
  const isFiled = sample.holds !== null && (await filedVersion(db, lab.id, sample.id)) === version;
  const columns = {
    reissue_causes: toJson(causes),
    suspended: toFlag(isSuspended),
    needs_reissue: toFlag(causes.length > 0),
    holds: sample.holds && (await holdsOn(db, sample, { isFiled, isSuspended, causes })),
  };
  if (isEmpty(changesBetween(sample, columns))) return;
  await saveAndRelease(change, sample, columns);
  if (version !== null && columns.needs_reissue !== sample.needs_reissue)
    change.emit({
      type: "sample.standing_changed",
      sampleId: sample.id,
      version,
      stands: causes.length === 0,
    });
  if (version === null || columns.suspended === sample.suspended) return;
  const type = isSuspended ? "sample.suspended" : "sample.reinstated";
  change.emit({
    type,
    data: { ...eventAbout(sample).data, version, status: isSuspended ? null : published_status },
  });
  const reason =
    causes
      .filter(suspends)
      .map(({ message }) => message)
      .join(" ") || null;
  change.audit({ action: type, id: sample.id, reason, details: { version } });
}
