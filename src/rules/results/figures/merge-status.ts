import type { CategoryName } from "../../catalog/category-names.ts";
import type { EvaluationContext } from "../context.ts";
import { judgeAssays } from "../evaluate.ts";
import { raisedFlags } from "../judging/status.ts";
import type { Verdict } from "../judging/verdict.ts";
import { readSubmission } from "../reading/read-submission.ts";
import { listed, Remarks } from "../remarks.ts";
import { FAILED, PASSED } from "../statuses.ts";
import type { Assay, Assays, Figure } from "./figure-set.ts";
import { isResult, union } from "./figure-set.ts";
import { payloadOf, withFractions } from "./payload.ts";

/**
 * A status that comes with some results is the lab's verdict on those alone. So it is dropped if it would cover a
 * failure or an undecided result among the rest. One that comes without results is for the whole assay.
 */
export function withFittingStatus(
  category: CategoryName,
  { earlier, patch, merged }: Record<"earlier" | "patch" | "merged", Assay>,
  others: Assays,
  context: EvaluationContext,
  remarks: Remarks,
): Assay {
  const { status } = patch.info;
  const own = patch.figures.filter(isResult).map(({ name }) => name);
  if (status === undefined || Number(status) === FAILED || own.length === 0) return merged;
  const { status: _sent, ...info } = merged.info;
  const hides: Verdict[] = Number(status) === PASSED ? ["fail", "undecided"] : ["fail"];
  const doubted = (figures: Figure[]) =>
    namesJudged(category, { ...others, [category]: { info, figures } }, hides, context);
  const vouched = doubted(
    merged.figures.filter(({ name }) => patch.figures.some((sent) => sent.name === name)),
  );
  // A failure that the lab declared may rest on any of the earlier results, so only a rerun of some can end it.
  const declared = Number(earlier.info.status) === FAILED ? earlier.figures.filter(isResult) : [];
  const covered = [
    ...(declared.length > 0 && !declared.some(({ name }) => own.includes(name))
      ? ["the earlier status 2"]
      : []),
    ...doubted(merged.figures).filter((name) => !vouched.includes(name)),
    ...raisedFlags(info).filter((flag) => raisedFlags(earlier.info).includes(flag)),
  ];
  if (covered.length === 0) return merged;
  const message = `The patch's status ${status} was dropped, since it would cover ${listed(covered)}. To judge the whole assay, give a status with no compounds.`;
  remarks.warn("status_dropped", "status", message);
  return { ...merged, info: Number(earlier.info.status) === FAILED ? { ...info, status: FAILED } : info };
}

function namesJudged(
  category: CategoryName,
  assays: Assays,
  verdicts: readonly Verdict[],
  context: EvaluationContext,
): string[] {
  const unheard = new Remarks();
  const payload = withFractions(payloadOf(assays, context.sample, unheard), context);
  const { judged } = judgeAssays(readSubmission(payload, context, unheard), context, unheard);
  const assay = category !== "general" && judged.get(category);
  if (!assay) return [];
  const { rows, unlimited } = assay;
  const names = [...rows].filter(([, { verdict }]) => verdicts.includes(verdict)).map(([name]) => name);
  return verdicts.includes("undecided")
    ? union(
        names,
        unlimited.map(({ name }) => name),
      )
    : names;
}
