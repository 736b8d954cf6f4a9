import type { AssayCategory } from "../catalog/category-names.ts";
import type { EvaluationContext } from "./context.ts";
import type { Fault } from "./fault.ts";
import { applyBatches } from "./judging/apply-batch.ts";
import { type JudgedAssay, judgeAssay } from "./judging/assay.ts";
import { judgeReplicates, trackerFields } from "./judging/replicates.ts";
import { sampleStatus } from "./judging/status.ts";
import type { ReplicateResult, Results, Warning } from "./lab-data.ts";
import { citeLimitSet, entriesInForce } from "./limits/dated-limits.ts";
import type { Submission } from "./reading/read-submission.ts";
import { checkPayload } from "./reading/read-submission.ts";
import { countsOf } from "./reading/scale.ts";
import { Remarks } from "./remarks.ts";
import { COMPLETED, PASSED } from "./statuses.ts";
import { measuredMoisture } from "./totals/moisture.ts";

export type { EvaluationContext };

export type Evaluation =
  { ok: true; results: Results; skipCoa: boolean; warnings: Warning[] } | { ok: false; faults: Fault[] };

/** Checks, converts, totals and judges a parsed `test_results` payload. */
export function evaluate(payload: unknown, context: EvaluationContext): Evaluation {
  const remarks = new Remarks();
  const submission = checkPayload(payload, context, remarks);
  if (remarks.faults.length > 0) return { ok: false, faults: remarks.faults };
  return judgeSubmission(submission, context, remarks);
}

export function judgeSubmission(
  submission: Submission,
  given: EvaluationContext,
  remarks: Remarks,
): Evaluation {
  const { judged, context, day } = judgeAssays(submission, given, remarks);
  if (remarks.faults.length > 0) return { ok: false, faults: remarks.faults };
  const replicates = context.replicates ? compareReplicates(judged, context) : [];
  const { status, reasons, assays } = sampleStatus(judged, context, remarks);

  const categories: Results["categories"] = {};
  for (const { name, info } of submission.categories) {
    const assay = name === "general" ? undefined : judged.get(name);
    categories[name] = {
      status: COMPLETED,
      ...assays.get(name as AssayCategory),
      info_fields: assay?.info_fields ?? info,
      ...(assay?.dry_basis && { dry_basis: assay.dry_basis }),
      ...(assay?.left_out && { left_out: assay.left_out }),
      compounds: assay?.compounds ?? [],
      totals: assay?.totals ?? [],
    };
  }
  const limitSets = given.limitSets.map((set) => citeLimitSet(set, day, [...judged.keys()]));
  const sample_counts = countsOf(context.sample);
  const results: Results = {
    status,
    ...(reasons.length > 0 && { status_reasons: reasons }),
    ...(limitSets.length > 0 && { limit_sets: limitSets }),
    ...(context.formats?.length && { report_formats: [...context.formats] }),
    ...(Object.values(sample_counts).some((count) => count !== null) && { sample_counts }),
    ...(replicates.length > 0 && { replicates }),
    categories,
  };
  return { ok: true, results, skipCoa: submission.skipCoa, warnings: remarks.warnings };
}

/** Each assay's rows, by the limits in force on the sample's `day`. Those are the only ones left in `context`. */
export function judgeAssays({ categories }: Submission, given: EvaluationContext, remarks: Remarks) {
  const day = given.receivedOn ?? given.today;
  const inForce = given.limitSets.map((set) => ({ ...set, limits: entriesInForce(set.limits, day) }));
  const context: EvaluationContext = { ...given, limitSets: inForce };
  const moisture = measuredMoisture(categories);
  const stated = categories.find(({ name }) => name === "cannabinoids")?.info.moisture_percent;
  const judged = new Map<AssayCategory, JudgedAssay>();
  for (const { name, info: sent, entries, scale } of categories) {
    if (name === "general" || !scale) continue;
    const info = context.batchOf ? applyBatches(name, { info: sent, entries, scale }, context.batchOf) : sent;
    const assay = { info, entries, scale, moisture, statedMoisture: stated?.toString() };
    judged.set(name, judgeAssay(name, assay, context, remarks.about(name)));
  }
  return { judged, context, day };
}

/** Notes on each assay how the lot's field replicates agree. Tracker fields that the lab sent itself stay. */
function compareReplicates(
  judged: ReadonlyMap<AssayCategory, JudgedAssay>,
  context: EvaluationContext,
): ReplicateResult[] {
  const compared = judgeReplicates(Object.fromEntries(judged), context);
  for (const [name, assay] of judged) {
    const own = compared.filter(({ category }) => category === name);
    assay.info_fields = { ...trackerFields(own), ...assay.info_fields };
    assay.disagreements = own.filter(({ status }) => status !== PASSED);
  }
  return compared;
}
