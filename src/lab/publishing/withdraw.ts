import { invalidRequest } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import { saveOrder } from "../samples/orders/order-queries.ts";
import { publishedRevision } from "../samples/publications.ts";
import { STANDS } from "../samples/review-columns.ts";
import { getSampleRow, saveSample } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { withdrawFromDraft } from "../submissions/rejudge.ts";

/**
 * Takes the published results and certificates from the client. The lab keeps them in its history. They leave the
 * draft too, or `complete` would publish them again, unless `keepInDraft` asks for them.
 */
export async function withdrawSample(
  change: Change,
  before: SampleRow,
  reason: string,
  keepInDraft = false,
): Promise<void> {
  const version = before.published_version;
  if (version === null) throw invalidRequest("The sample is not published, so there is nothing to withdraw.");

  const revision = await publishedRevision(change.db, before);
  const sample =
    revision === null || keepInDraft ? before : await withdrawFromDraft(change, before, revision);
  await ofLab(change.db, sample.lab_id)
    .updateTable("publications")
    .set({ withdrawn_at: change.now, withdrawal_reason: reason })
    .where("sample_id", "=", sample.id)
    .where("version", "=", version)
    .execute();
  const files = fromJson(sample.files).filter((file) => file.draft || file.kind !== "coa_addition");
  const dropsDraft = before.draft_revision !== null && sample.draft_revision === null;
  const columns: Partial<SampleRow> = {
    published_version: null,
    published_status: null,
    ...STANDS,
    // They may bear on what stays in the draft.
    lifts: sample.lifts,
    files: toJson(files),
    ...(sample.draft_revision === null && { approvals: toJson([]) }),
  };
  // A new revision may have changed the sample's batches, and so its row.
  await saveSample(change, await getSampleRow(change.db, change, sample.id), columns, "both");
  await saveOrder(change, sample.order_id, {}, "both");

  change.audit({
    action: "sample.withdrawn",
    id: sample.id,
    reason,
    changes: { version: { from: version, to: null } },
    details: { version, ...(dropsDraft && { dropped_draft: before.draft_revision }) },
  });
  change.emit({
    type: "sample.withdrawn",
    clientId: sample.client_id,
    data: { order_id: sample.order_id, sample_id: sample.id, version, status: null },
  });
}
