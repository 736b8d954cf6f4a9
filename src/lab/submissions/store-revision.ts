import { type Actor, actorKey } from "../../platform/actor.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { changesBetween } from "../../platform/writer/audit-note.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Status, Warning } from "../../rules/results/lab-data.ts";
import type { Attachment } from "../attachments/attachments.ts";
import { noteResults } from "../quality/note-results.ts";
import { type RevisionText, resultsIn } from "../samples/revision-text.ts";
import { insertRevision } from "../samples/revisions.ts";
import { saveSample, uploadedCoa } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { approvalsOf } from "./approvals.ts";

export interface NewRevision extends RevisionText {
  status: Status;
  warnings: Warning[];
  judgedBy: SampleRow["judged_by"];
}

interface Occasion {
  action: "sample.results_submitted" | "sample.results_rejudged";
  details: Record<string, unknown>;
  origin?: number;
  sourceId?: number | undefined;
  /** Further columns of the sample, to save with the draft. */
  columns?: Partial<SampleRow>;
}

/** Stores results as the sample's next revision and its draft. Approvals of other results lapse. */
export async function storeRevision(
  change: Change,
  before: SampleRow,
  judged: NewRevision,
  { columns, ...occasion }: Occasion,
): Promise<{ sample: SampleRow; warnings: Warning[] }> {
  // Judging again never takes an upload away. The check `stale_coa` holds it if it no longer fits.
  const upload =
    occasion.origin === undefined
      ? settleUploadedCoa(before, judged.packed.skip_coa === 1, change.actor)
      : { files: before.files, warnings: [] };
  const warnings = [...judged.warnings, ...upload.warnings];
  const given = fromJson(before.approvals);
  const approvals = given.length > 0 ? approvalsOf(before, resultsIn(judged)) : [];
  const lapsed = given
    .map(({ category }) => category)
    .filter((category) => !approvals.some((approval) => approval.category === category));
  const details = {
    removed_coa: upload.removed?.filename,
    ...occasion.details,
    ...(lapsed.length > 0 && { lapsed_approvals: lapsed }),
  };
  const asDraft = await appendRevision(change, before, { ...judged, warnings }, { ...occasion, details });

  const draft = { approvals: toJson(approvals), files: upload.files, ...columns, ...asDraft };
  const sample = await saveSample(change, before, draft, "lab");
  if (uploadedCoa(sample) || sample.holds) change.touch(sample.id);
  await noteResults(change, sample, judged);
  return { sample, warnings };
}

/** Adds the sample's next revision to its history. Gives the columns that would make that its draft. */
export async function appendRevision(
  change: Change,
  before: SampleRow,
  { status, warnings, packed, digest, judgedBy }: NewRevision,
  { action, details, origin, sourceId }: Omit<Occasion, "columns">,
): Promise<Partial<SampleRow>> {
  const { db, actor } = change;
  const revision = before.revision_count + 1;
  await insertRevision(db, {
    lab_id: before.lab_id,
    sample_id: before.id,
    revision,
    origin: origin ?? null,
    source_id: sourceId ?? null,
    created_at: change.now,
    actor_type: actor.type,
    actor_id: actor.id,
    actor_name: actor.name,
    status,
    warnings: toJson(warnings),
    judged_by: judgedBy,
    ...packed,
  });
  change.audit({
    action,
    id: before.id,
    subject: { name: fromJson(before.fields).name ?? before.id, client_id: before.client_id },
    changes: changesBetween(
      { revision: before.revision_count || null, status: before.draft_status ?? before.published_status },
      { revision, status },
    ),
    details: { revision, ...details, source_id: sourceId, digest },
  });
  return {
    revision_count: revision,
    draft_revision: revision,
    draft_status: status,
    draft_skip_coa: packed.skip_coa,
    judged_by: judgedBy,
  };
}

/** An uploaded draft certificate outlives new results only if the lab says so, with `skip_coa`. */
function settleUploadedCoa(
  sample: SampleRow,
  skipCoa: boolean,
  submitter: Actor,
): { files: SampleRow["files"]; removed?: Attachment; warnings: Warning[] } {
  const files = fromJson(sample.files);
  const uploaded = files.find((file) => file.kind === "coa");
  const warn = (code: string, message: string): Warning[] => [
    { code, message, error_category: null, error_field: "skip_coa" },
  ];

  if (uploaded && !skipCoa) {
    const message = `The generated certificate replaces the uploaded ${uploaded.filename}. To use your own, upload it again.`;
    return {
      files: toJson(files.filter((file) => file !== uploaded)),
      removed: uploaded,
      warnings: warn("coa_replaced", message),
    };
  }
  if (!uploaded || wasMadeAhead(uploaded, submitter)) return { files: sample.files, warnings: [] };
  delete uploaded.made_for?.awaitsResultsAfter;
  const message = `${uploaded.filename} was uploaded for earlier results. If these differ, upload another.`;
  return { files: toJson(files), warnings: warn("stale_coa", message) };
}

/** Where the sample had results already, only the uploader knows whether the file shows those or the next. */
function wasMadeAhead({ made_for, uploaded_by }: Attachment, submitter: Actor): boolean {
  const earlier = made_for?.awaitsResultsAfter;
  return earlier === 0 || (earlier !== undefined && uploaded_by === actorKey(submitter));
}
