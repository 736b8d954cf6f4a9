import { wholeLab } from "../../platform/actor.ts";
import { ApiError } from "../../platform/api-error.ts";
import { toFlag } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import { shareLevels } from "../samples/replicates.ts";
import { draftFiles, getSampleRow, saveSample } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { refreshResults } from "../submissions/rejudge.ts";
import { standingOf } from "./standing.ts";

/**
 * The one step that follows a change. It brings the touched samples' lots up to date and judges their drafts again,
 * which may touch others. Once nothing moves, it works out whether each one's certificate still stands.
 */
export async function settleSamples(change: Change, touched: Set<string>): Promise<void> {
  const read = (id: string) => getSampleRow(change.db, wholeLab(change.labId), id);
  const settled = new Set<string>();
  while (touched.size > 0) {
    const changed: SampleRow[] = [];
    for (const id of touched) changed.push(await read(id));
    await shareLevels(change, changed);
    for (const id of [...touched]) {
      touched.delete(id);
      settled.add(id);
      await refreshDraft(change, await read(id));
    }
  }
  for (const id of settled) await recordStanding(change, await read(id));
  touched.clear();
}

/** A refusal would tell a client of the draft. So that draft stays stale, and the lab is refused when it uses it. */
async function refreshDraft(change: Change, sample: SampleRow): Promise<void> {
  if (sample.draft_revision === null && !draftFiles(sample).some(({ kind }) => kind === "coa")) return;
  try {
    await refreshResults(change, sample);
  } catch (error) {
    if (change.clientId === null || !(error instanceof ApiError)) throw error;
  }
}

async function recordStanding(change: Change, sample: SampleRow): Promise<void> {
  const { fallen, isOutdated } = await standingOf(change.db, change.lab, sample);
  const [recalled, needs_reissue] = [toFlag(fallen.length > 0), toFlag(fallen.length > 0 || isOutdated)];
  if (recalled === sample.recalled && needs_reissue === sample.needs_reissue) return;
  await saveSample(change, sample, { recalled, needs_reissue }, "lab");
  if (recalled <= sample.recalled) return;
  change.emit({ type: "sample.recalled", data: { sample_id: sample.id } });
  for (const { id, status } of fallen) {
    const details = { version: sample.published_version, batch_id: id, batch_status: status };
    change.audit({ action: "sample.recalled", id: sample.id, details });
  }
}
