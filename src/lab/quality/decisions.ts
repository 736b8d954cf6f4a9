import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import { type Affected, touchAffected } from "./affected.ts";
import { invalidBatchStatus, requireNotInvalidated, saveBatch } from "./batch-rows.ts";
import { uncoveredIn } from "./coverage.ts";
import { returnToBacklog } from "./membership.ts";
import { reevaluate, startBatch } from "./reevaluate.ts";
import type { BatchRow, Decision } from "./tables.ts";

/** Releases the batch despite its current findings and uncovered compounds. Later ones are not accepted. */
export async function acceptBatch(change: Change, batch: BatchRow, reason: string): Promise<BatchRow> {
  requireNotInvalidated(batch);
  const { findings, missing, qualified } = fromJson(batch.evaluation);
  if (batch.status === "open")
    throw invalidBatchStatus(batch, `It waits for: ${missing.join(", ") || "results"}.`);
  const uncovered = [...new Set((await uncoveredIn(change.db, batch)).map(({ compound }) => compound))];
  if (batch.status !== "failed" && uncovered.every((compound) => qualified.includes(compound))) {
    throw invalidBatchStatus(batch, "There is nothing to accept.");
  }
  await saveBatch(change, batch, {
    acceptance: toJson({ ...decisionOf(change, reason), findings, uncovered }),
  });
  const details = { findings: findings.map(({ message }) => message), uncovered };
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
  for (const id of fromJson(batch.sample_ids)) await returnToBacklog(change, batch, id);
  const affected = await touchAffected(change, batch);
  change.audit({
    action: "batch.invalidated",
    id: batch.id,
    reason,
    changes: { status: { from: before.status, to: status } },
    details: { affected: affected.map(({ sample_id }) => sample_id) },
  });
  return { batch, affected };
}

function decisionOf({ actor, now }: Change, reason: string): Decision {
  return { reason, by: actor.name, date: now };
}
