import type { CategoryName } from "../../catalog/category-names.ts";
import type { EvaluationContext } from "../context.ts";
import { judgeAssay } from "../judging/assay.ts";
import { raisedFlags } from "../judging/status.ts";
import type { Verdict } from "../judging/verdict.ts";
import { readSubmission } from "../reading/read-submission.ts";
import { listed, Remarks } from "../remarks.ts";
import { FAILED, PASSED } from "../statuses.ts";
import type { Assay, Figure } from "./figure-set.ts";
import { isResult, union } from "./figure-set.ts";
import { payloadOf, withFractions } from "./payload.ts";

/**
 * A status that comes with some results is the lab's verdict on those alone. So it is dropped if it would cover a
 * failure or an undecided result among the rest. One that comes without results is for the whole assay.
 */
export function withFittingStatus(
  category: CategoryName,
  { earlier, patch, merged }: Record<"earlier" | "patch" | "merged", Assay>,
  context: EvaluationContext,
  remarks: Remarks,
): Assay {
  const { status } = patch.info;
  const own = patch.figures.filter(isResult).map(({ name }) => name);
  if (status === undefined || Number(status) === FAILED || own.length === 0) return merged;
  const { status: _sent, ...info } = merged.info;
  const hides: Verdict[] = Number(status) === PASSED ? ["fail", "undecided"] : ["fail"];
  const doubted = (figures: Figure[]) => namesJudged(category, { info, figures }, hides, context);
  const vouched = doubted(
    merged.figures.filter(({ name }) => patch.figures.some((sent) => sent.name === name)),
  );
  const covered = [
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
  assay: Assay,
  verdicts: readonly Verdict[],
  context: EvaluationContext,
): string[] {
  const unheard = new Remarks();
  const payload = withFractions(payloadOf({ [category]: assay }, context.sample, unheard), context);
  const [read] = readSubmission(payload, context, unheard).categories;
  if (category === "general" || !read?.scale) return [];
  const { rows, unlimited } = judgeAssay(category, { ...read, scale: read.scale }, context, unheard);
  const names = [...rows].filter(([, { verdict }]) => verdicts.includes(verdict)).map(([name]) => name);
  return verdicts.includes("undecided")
    ? union(
        names,
        unlimited.map(({ name }) => name),
      )
    : names;
}
