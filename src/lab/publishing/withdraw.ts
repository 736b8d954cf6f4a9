import { invalidRequest } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import { union } from "../../rules/results/figures/figure-set.ts";
import { afterWithdrawal } from "../../rules/samples/test-progress.ts";
import { eventAbout } from "../samples/events.ts";
import { publishedRevision } from "../samples/publications.ts";
import { STANDS } from "../samples/review-columns.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { withdrawFromDraft } from "../submissions/rejudge.ts";
import { saveAndRelease } from "./release/release.ts";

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
  // Behind a held version the client may still have an earlier one, whose results are among those withdrawn.
  const kept = before.taken_back === "withdrawn" ? null : before.last_released;
  const versions = union([kept ?? version, version]);
  await ofLab(change.db, sample.lab_id)
    .updateTable("publications")
    .set({ withdrawn_at: change.now, withdrawal_reason: reason })
    .where("sample_id", "=", sample.id)
    .where("version", "in", versions)
    .execute();
  const files = fromJson(sample.files).filter((file) => file.draft || file.kind !== "coa_addition");
  const dropsDraft = before.draft_revision !== null && sample.draft_revision === null;
  const columns: Partial<SampleRow> = {
    published_version: null,
    published_status: null,
    holds: null,
    progress: toJson(afterWithdrawal(fromJson(sample.progress), sample.draft_revision !== null)),
    ...STANDS,
    // They may bear on what stays in the draft.
    lifts: sample.lifts,
    files: toJson(files),
    ...(sample.draft_revision === null && { approvals: toJson([]) }),
  };
  // A new revision may have changed the sample's batches, and so its row.
  await saveAndRelease(change, await getSampleRow(change.db, change, sample.id), columns);

  for (const each of versions) {
    change.audit({
      action: "sample.withdrawn",
      id: sample.id,
      reason,
      changes: { version: { from: each, to: null } },
      details: { version: each, ...(dropsDraft && { dropped_draft: before.draft_revision }) },
    });
  }
  // No listener and no filing has heard of a historic sample.
  if (sample.former_id !== null) return;
  change.emit({ type: "sample.withdrawn", data: { ...eventAbout(sample).data, version, status: null } });
}
