import { setImmediate } from "node:timers/promises";
import type { Caller } from "../../platform/actor.ts";
import { ApiError, invalidFields } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { requireMatch } from "../../platform/http/if-match.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { union } from "../../rules/results/figures/figure-set.ts";
import { restoreWithdrawn } from "../../rules/results/figures/withdrawn.ts";
import type { Warning } from "../../rules/results/lab-data.ts";
import { listed } from "../../rules/results/remarks.ts";
import { entryWarning } from "../../rules/samples/entry-warnings.ts";
import { assess } from "../../rules/worksheet/sheet.ts";
import { batchEtag, controlsOf, getBatch, requireNotInvalidated } from "../quality/batch-rows.ts";
import { recordControls } from "../quality/controls/record-controls.ts";
import { unpackFigures } from "../samples/revision-text.ts";
import { getSampleRows } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { formatsOfSample } from "../submissions/context.ts";
import { earlierFigures } from "../submissions/judge-submission.ts";
import { type Judging, judgingOn } from "../submissions/judging.ts";
import { commitSubmission, type PreparedSubmission, prepareSubmission } from "../submissions/submit.ts";
import { type ControlRun, runOf } from "./control-runs.ts";
import { readEdits, refusalOfRow } from "./read-edits.ts";
import { reworkedFigures } from "./reworked-figures.ts";
import { type EarlierFigures, newFigures } from "./sample-figures.ts";
import type { SentRow } from "./schemas.ts";
import { correctSharedRow, type SharedRow } from "./shared-rows.ts";
import { changesIn, enterRows, type RowEdit, readWorksheet, rowName, type Worksheet } from "./worksheet.ts";

export interface WorksheetEdit {
  batchId: number;
  rows: readonly SentRow[];
  reason?: string | undefined;
  catalog: Catalog;
}

interface Plan {
  worksheet: Worksheet;
  edits: RowEdit[];
  samples: SampleRow[];
  submissions: PreparedSubmission[];
  /** The ids of the samples whose results have their record changed. */
  corrected: string[];
  shared: SharedRow[];
  runs: ControlRun[];
  warnings: Warning[];
}

/** Of the warnings of judging, those about what a merge does to the rest of a sample. */
const SIDE_EFFECTS = ["withdrawn_results", "coa_replaced"];

/** The slow half of an edit, done before the lab is locked. It refuses whatever is wrong with the rows. */
export async function planEdit(db: Db, judging: Judging, caller: Caller, edit: WorksheetEdit): Promise<Plan> {
  const { catalog } = edit;
  const batch = await getBatch(db, caller, edit.batchId);
  requireNotInvalidated(batch);
  const worksheet = await readWorksheet(db, batch);
  const edits = readEdits(worksheet, edit.rows, catalog);
  const ids = union(edits.flatMap(({ sample_id }) => sample_id ?? []));
  const samples = ids.map(await getSampleRows(db, caller, ids));
  const plan: Plan = {
    worksheet,
    edits,
    samples,
    submissions: [],
    corrected: [],
    shared: [],
    runs: [],
    warnings: [],
  };
  for (const row of edits) {
    const { doubt } = assess(worksheet.sheet, row.after);
    if (doubt) plan.warnings.push(entryWarning("unusual_mass", "rows", `${rowName(row)}: ${doubt}`));
  }

  const mergeOf = worksheet.sheet.kind === "preparation" ? reworkedFigures : newFigures;
  for (const sample of samples) {
    const own = edits.filter(({ sample_id }) => sample_id === sample.id);
    const earlier = await figuresOf(db, sample, catalog);
    const formats = await formatsOfSample(db, sample);
    const { categories, origins, ...merge } = mergeOf({
      worksheet,
      sample,
      earlier,
      formats,
      edits: own,
      actor: caller.actor,
    });
    if (merge.isCorrection) plan.corrected.push(sample.id);
    const others = union(Object.values(origins).flatMap(({ readings }) => readings?.worksheets ?? []));
    for (const batchId of others.filter((id) => id !== batch.id))
      plan.shared.push(...own.map((edit) => ({ edit, batchId })));
    plan.warnings.push(
      ...merge.warnings.map((message) => entryWarning("results_unchanged", "rows", message)),
    );
    if (Object.keys(categories).length === 0) continue;
    const submission = { text: JSON.stringify({ categories }), merge: true, batchId: batch.id, origins };
    const judged = prepareSubmission(
      db,
      { current: async () => catalog },
      caller,
      sample.id,
      submission,
      judging,
    );
    plan.submissions.push(
      await judged.catch((error: unknown) => {
        const row = { sample_id: sample.id, control: null, compound: null };
        throw error instanceof ApiError && error.status === 400 ? refusalOfRow(row, error.message) : error;
      }),
    );
    await setImmediate();
  }

  const ofControls = edits.filter(({ control }) => control !== null);
  const recorded = ofControls.length > 0 ? await controlsOf(db, batch) : [];
  plan.runs = ofControls.flatMap((row) => runOf(worksheet, row, recorded, catalog) ?? []);
  const corrected = [
    ...plan.corrected,
    ...plan.runs.flatMap((run) => (run.rerun_of ? String(run.control.label) : [])),
  ];
  if (corrected.length > 0 && !edit.reason)
    throw invalidFields({
      reason: [`The batch has results of ${listed(corrected)}. Say why the readings change.`],
    });
  return plan;
}

/** Stores the rows, with the results and controls that follow from them: all or none. */
export async function editWorksheet(
  change: Change,
  edit: WorksheetEdit,
  planned?: Plan,
  ifMatch?: string,
): Promise<Warning[]> {
  const { db } = change;
  const { reason } = edit;
  const plan =
    planned && (await stillHolds(change, planned))
      ? planned
      : await planEdit(db, judgingOn(db), change, edit);
  const { worksheet, edits, warnings } = plan;
  requireMatch(worksheet.etag, ifMatch, "worksheet");
  await enterRows(change, worksheet, edits, {
    reason,
    replacedBy: plan.corrected.length > 0 ? "correction" : undefined,
  });
  for (const id of plan.corrected) {
    const changes = changesIn(edits.filter(({ sample_id }) => sample_id === id));
    change.audit({
      action: "sample.readings_corrected",
      id,
      changes,
      reason,
      details: { batch_id: edit.batchId },
    });
  }
  const sideEffects: Warning[] = [];
  for (const row of plan.shared) sideEffects.push(await correctSharedRow(change, row, reason));
  for (const submission of plan.submissions) {
    const { sample, warnings: own } = await commitSubmission(change, submission);
    for (const warning of own.filter(({ code }) => SIDE_EFFECTS.includes(code)))
      sideEffects.push({ ...warning, message: `${sample.id}: ${warning.message}` });
  }
  for (const { control, rerun_of, isFurther } of plan.runs) {
    const batch = await getBatch(db, change, edit.batchId);
    await recordControls(
      change,
      batch,
      [control],
      isFurther ? {} : { reason, rerun_of: rerun_of ? [rerun_of] : [] },
    );
  }
  return [...warnings, ...sideEffects];
}

async function stillHolds(change: Change, { worksheet, samples }: Plan): Promise<boolean> {
  const { db } = change;
  const batch = await getBatch(db, change, worksheet.batch.id);
  const now = await getSampleRows(
    db,
    change,
    samples.map(({ id }) => id),
  );
  return (
    batchEtag(batch) === batchEtag(worksheet.batch) &&
    (await readWorksheet(db, batch)).etag === worksheet.etag &&
    samples.every(({ id, version }) => now(id).version === version)
  );
}

async function figuresOf(db: Db, sample: SampleRow, catalog: Catalog): Promise<EarlierFigures> {
  const packed = await earlierFigures(db, sample);
  if (!packed) return { standing: {}, all: {}, isOwn: true };
  const set = unpackFigures(packed, catalog);
  return {
    standing: packed.state === "standing" ? set.assays : {},
    all: restoreWithdrawn(set).assays,
    isOwn: packed.state !== "logged_again",
  };
}
