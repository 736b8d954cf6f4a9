import type { EvaluationContext } from "../context.ts";
import { judgeSubmission } from "../evaluate.ts";
import type { Fault } from "../fault.ts";
import type { Results, Warning } from "../lab-data.ts";
import { flagValue, isObject } from "../read-values.ts";
import { checkPayload } from "../reading/read-submission.ts";
import { Remarks } from "../remarks.ts";
import type { Arrival, Joined } from "./batches.ts";
import { correctionsAdopted, originsIn, withOrigins } from "./batches.ts";
import type { Counts, FigureSet } from "./figure-set.ts";
import type { Patch } from "./merge.ts";
import { mergeFigures, withCounts } from "./merge.ts";
import type { Payload } from "./payload.ts";
import { assaysOf, payloadOf, withFractions } from "./payload.ts";
import { replaceFigures } from "./replace.ts";
import type { Replaced } from "./replaced-schema.ts";

/** A set of figures with its results: all that a revision holds. */
export interface Judged {
  set: FigureSet;
  /** The set as the spec's payload. */
  text: string;
  /** Whether `text` is what was sent, and so has every figure as it was entered. */
  isAsSent: boolean;
  results: Results;
  skipCoa: boolean;
  warnings: Warning[];
  /** After a merge: the earlier values that gave way. */
  replaced?: Replaced[];
}

type Outcome<Success> = ({ ok: true } & Success) | { ok: false; faults: Fault[] };

/** Judges a POST, which replaces the earlier set. */
export function judgeReplacement(
  earlier: FigureSet,
  sent: { payload: unknown; text: string },
  arrival: Arrival,
  context: EvaluationContext,
): Outcome<Judged> {
  const remarks = new Remarks();
  const submission = checkPayload(sent.payload, context, remarks);
  if (remarks.faults.length > 0) return { ok: false, faults: remarks.faults };
  const assays = assaysOf(sent.payload as Payload, context.catalog, (category, info) =>
    originsIn(category, info, arrival),
  );
  const set = correctionsAdopted(replaceFigures(earlier, assays, arrival, context.sample), arrival);
  const evaluation = judgeSubmission(submission, withOrigins(context, set.assays, arrival.batches), remarks);
  return evaluation.ok ? { set, text: sent.text, isAsSent: true, ...evaluation } : evaluation;
}

/** Judges a PATCH, which joins the earlier set. */
export function judgeMerge(
  earlier: FigureSet,
  patch: Patch,
  arrival: Arrival,
  context: EvaluationContext,
): Outcome<Judged> {
  const remarks = new Remarks();
  const { set, replaced } = mergeFigures(earlier, patch, arrival, context, remarks);
  const skipCoa = isObject(patch.payload) && flagValue(patch.payload.skip_coa) === true;
  const judged = judgeSet(correctionsAdopted(set, arrival), skipCoa, arrival.batches, context, remarks);
  return judged.ok ? { ...judged, replaced } : judged;
}

/** Judges a stored set in a new context. Results that cannot do without a count or weight keep it once the sample has lost it. */
export function judgeStored(
  set: FigureSet,
  skipCoa: boolean,
  batches: readonly Joined[],
  context: EvaluationContext,
): Outcome<Judged> {
  const judgeWith = (sample: Counts) =>
    judgeSet(withCounts(set, sample), skipCoa, batches, { ...context, sample }, new Remarks());
  const judged = judgeWith(context.sample);
  if (judged.ok) return judged;
  const lost = Object.entries(set.counts).filter(
    ([key]) => !(Number(context.sample[key as keyof Counts]) > 0),
  );
  return judgeWith({ ...context.sample, ...Object.fromEntries(lost) });
}

function judgeSet(
  set: FigureSet,
  skipCoa: boolean,
  batches: readonly Joined[],
  context: EvaluationContext,
  remarks: Remarks,
): Outcome<Judged> {
  const payload = remarks.faults.length === 0 && payloadOf(set.assays, set.counts, remarks);
  const submission =
    payload && remarks.faults.length === 0 && checkPayload(withFractions(payload, context), context, remarks);
  if (!submission || remarks.faults.length > 0) return { ok: false, faults: remarks.faults };
  const evaluation = judgeSubmission(submission, withOrigins(context, set.assays, batches), remarks);
  const text = JSON.stringify({ ...payload, ...(skipCoa && { skip_coa: true }) });
  return evaluation.ok ? { ...evaluation, skipCoa, set, text, isAsSent: false } : evaluation;
}
