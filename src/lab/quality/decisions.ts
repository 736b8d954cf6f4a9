import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import { union } from "../../rules/results/figures/figure-set.ts";
import { readResults } from "../samples/revisions.ts";
import { saveSample } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { invalidBatchStatus, requireNotInvalidated, saveBatch, unbracketedOf } from "./batch-rows.ts";
import { batchesBehind } from "./batches-behind.ts";
import { uncoveredIn } from "./coverage.ts";
import { type Affected, touchAffected } from "./inquiries/affected.ts";
import { returnToBacklog } from "./membership.ts";
import { reevaluate, startBatch } from "./reevaluate.ts";
import type { BatchRow, Decision } from "./tables.ts";

/** Releases the batch despite its current findings, uncovered compounds and unbracketed samples. Later ones are not accepted. */
export async function acceptBatch(change: Change, batch: BatchRow, reason: string): Promise<BatchRow> {
  requireNotInvalidated(batch);
  const { findings, missing, qualified } = fromJson(batch.evaluation);
  if (batch.status === "open")
    throw invalidBatchStatus(batch, `It waits for: ${missing.join(", ") || "results"}.`);
  const uncovered = [...new Set((await uncoveredIn(change.db, batch)).map(({ compound }) => compound))];
  const holdsSome =
    uncovered.some((compound) => !qualified.includes(compound)) ||
    unbracketedOf(batch).some(({ accepted }) => !accepted);
  if (batch.status !== "failed" && !holdsSome) throw invalidBatchStatus(batch, "There is nothing to accept.");
  const unbracketed = unbracketedOf(batch).map(({ accepted: _, ...sample }) => sample);
  await saveBatch(change, batch, {
    acceptance: toJson({ ...decisionOf(change, reason), findings, uncovered, unbracketed }),
  });
  const details = {
    findings: findings.map(({ message }) => message),
    uncovered,
    ...(unbracketed.length > 0 && { unbracketed: unbracketed.map(({ sample_id }) => sample_id) }),
  };
  change.audit({ action: "batch.accepted", id: batch.id, reason, details });
  return reevaluate(change, batch);
}

/** Permanent: no result from the batch can be published again. */
export async function invalidateBatch(
  change: Change,
  before: BatchRow,
  reason: string,
): Promise<{ batch: BatchRow; affected: Affected[] }> {
  requireNotInvalidated(before);
  const status = "invalidated";
  const invalidation = toJson(decisionOf(change, reason));
  const batch = await saveBatch(change, await startBatch(change, before), { status, invalidation });
  const affected = await touchAffected(change, batch);
  for (const id of fromJson(batch.sample_ids))
    await askForRerun(change, batch, await returnToBacklog(change, batch, id));
  change.audit({
    action: "batch.invalidated",
    id: batch.id,
    reason,
    changes: { status: { from: before.status, to: status } },
    details: { affected: affected.map(({ sample_id }) => sample_id) },
  });
  return { batch, affected };
}

/** Puts the test back among those that wait, unless the sample has been rerun already. */
async function askForRerun(change: Change, batch: BatchRow, sample: SampleRow): Promise<void> {
  const results =
    sample.revision_count > 0 ? await readResults(change.db, sample, sample.revision_count) : null;
  const behind = await batchesBehind(change.db, sample, results);
  if (!behind.some((each) => each.batch.id === batch.id)) return;
  const progress = fromJson(sample.progress);
  const to_rerun = union(progress.to_rerun ?? [], [batch.test_type_id]);
  await saveSample(change, sample, { progress: toJson({ ...progress, to_rerun }) }, "lab");
}

export function decisionOf({ actor, now }: Change, reason: string): Decision {
  return { reason, by: actor.name, date: now };
}
