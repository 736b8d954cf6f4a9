import { isDeepStrictEqual } from "node:util";
import { ApiError } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { Lift } from "../../rules/checks/facts.ts";
import { improvedBetween, liftBetween } from "../../rules/checks/lifts.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { getRevision } from "../samples/revisions.ts";
import type { SampleRow } from "../samples/tables.ts";
import { detailsOf, verdictInputs } from "../samples/verdict-inputs.ts";
import { judgeAgain, type Rejudgement } from "../submissions/judge-again.ts";

/** The sample's lifts, once an edit has had its results judged again. */
export async function liftsAfter(
  { db, clientId }: Change,
  sample: SampleRow,
  judged: Rejudgement,
): Promise<SampleRow["lifts"]> {
  const now = verdictInputs(sample);
  const inputsIn = (judgedBy: SampleRow["judged_by"]) => ({
    ...now,
    ...(judgedBy && { replicates: undefined, labelClaims: [], ...fromJson(judgedBy).inputs }),
  });
  const [inputs, details] = [inputsIn(sample.judged_by), detailsOf(now)];
  const isUndone = (lift: Lift) =>
    Object.entries(lift.before).every(([name, value]) => details[name] === value);
  const lifts = fromJson(sample.lifts).filter((lift) => !isUndone(lift));
  const lift = liftBetween(
    { details: detailsOf(inputs), results: judged.earlier },
    { details, results: judged.results },
    clientId !== null,
  );
  if (!lift || lifts.some(({ before, improved }) => isDeepStrictEqual({ before, improved }, lift)))
    return toJson(lifts);
  // It is no lift for the lab to put back what the results were entered under.
  const entered = inputsIn((await getRevision(db, sample, judged.origin, ["judged_by"])).judged_by);
  const isPutBack = clientId === null && isDeepStrictEqual(detailsOf(entered), details);
  return toJson(isPutBack ? lifts : [...lifts, { ...lift, inputs }]);
}

/** The lifts that these results rest on. A rerun that would have passed before the edit owes it nothing. */
export async function liftsBehind(db: Db, lab: LabRow, sample: SampleRow, results: Results): Promise<Lift[]> {
  const behind: Lift[] = [];
  for (const { inputs, ...lift } of fromJson(sample.lifts)) {
    try {
      const unedited = await judgeAgain(db, lab, sample, "as_judged", { asIf: inputs });
      const improved = improvedBetween(unedited.results, results);
      if (lift.improved.some((part) => improved.includes(part))) behind.push(lift);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      behind.push(lift);
    }
  }
  return behind;
}
