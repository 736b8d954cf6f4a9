import { setImmediate } from "node:timers/promises";
import { ApiError, invalidRequest } from "../../platform/api-error.ts";
import type { Change } from "../../platform/writer/change.ts";
import { getBatch } from "../quality/batch-rows.ts";
import { recordControls } from "../quality/record-controls.ts";
import type { BatchView } from "../quality/schemas.ts";
import { batchView } from "../quality/views.ts";
import { requireUnchanged } from "../samples/etag.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import type { ImportPlan } from "./plan-import.ts";

export function requireSubmittable(
  { samples, controls, report, digest }: ImportPlan,
  { partial, preview }: { partial?: boolean | undefined; preview?: string | undefined },
): void {
  const [first] = report.problems;
  if (first && (!partial || samples.length + controls.length === 0)) {
    const more =
      report.counts.problems > 1 ? ` See error_details for ${report.counts.problems - 1} more.` : "";
    const file = report.problems.map(({ message }) => message);
    throw invalidRequest(`Nothing was submitted. ${first.message}${more}`, { file });
  }
  if (preview !== undefined && preview !== digest) {
    const message =
      "The file, its options or one of its samples has changed since the preview. Preview it again.";
    throw new ApiError(412, "precondition_failed", message);
  }
}

/** All of the samples or none, each as a new draft, and then the batch's controls. Gives the batch, if there is one. */
export async function submitImport(
  change: Change,
  { submissions, batchId, controls, reason }: ImportPlan,
  sourceId?: number,
): Promise<{ batch?: BatchView }> {
  const { db, lab } = change;
  for (const { prepared, etag } of submissions)
    requireUnchanged(await getSampleRow(db, change, prepared.sample.id), etag);
  for (const { prepared, notes } of submissions) {
    await prepared.commit(change, undefined, { notes, sourceId });
    await setImmediate();
  }
  if (batchId === undefined) return {};
  if (controls.length > 0)
    await recordControls(change, await getBatch(db, change, batchId), controls, { reason });
  await change.settle();
  return { batch: await batchView(db, lab, await getBatch(db, change, batchId)) };
}
