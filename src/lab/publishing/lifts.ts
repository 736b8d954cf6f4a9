import { isDeepStrictEqual } from "node:util";
import { ApiError } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import type { CheckFacts, Lift, ReplicateLift } from "../../rules/checks/facts.ts";
import { improvedBetween, liftBetween } from "../../rules/checks/lifts.ts";
import { figuresIn, isResult } from "../../rules/results/figures/figure-set.ts";
import { restoreWithdrawn } from "../../rules/results/figures/withdrawn.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { getRevision } from "../samples/revisions.ts";
import type { SampleRow } from "../samples/tables.ts";
import { detailsOf, verdictInputs } from "../samples/verdict-inputs.ts";
import { judgeAgain, type Rejudgment, type Supposing } from "../submissions/judge-again.ts";

/** The sample's lifts, once an edit has had its results judged again. */
export async function liftsAfter(
  change: Change,
  sample: SampleRow,
  judged: Rejudgment,
): Promise<SampleRow["lifts"]> {
  const { db, clientId } = change;
  const now = verdictInputs(sample);
  const inputsIn = (judgedBy: SampleRow["judged_by"]) => ({
    ...now,
    ...(judgedBy && { replicates: undefined, labelClaims: [], ...fromJson(judgedBy).inputs }),
  });
  const [inputs, details] = [inputsIn(sample.judged_by), detailsOf(now)];
  // A replicate that leaves is kept as a former lot, so their number counts only where one joins with results.
  const isJoined = now.replicates?.some(
    ({ id, levels }) =>
      Object.keys(levels).length > 0 && !inputs.replicates?.some((other) => other.id === id),
  );
  const detailsBefore = detailsOf(isJoined ? inputs : { ...inputs, replicates: now.replicates });
  // One that is undone stays, since it can be done again.
  const lifts = fromJson(sample.lifts);
  function note(earlier: Results, results: Results): void {
    const lift = liftBetween(
      { details: detailsBefore, results: earlier },
      { details, results },
      clientId !== null,
    );
    const isKnown = lifts.some(
      (old) => "before" in old && isDeepStrictEqual({ before: old.before, improved: old.improved }, lift),
    );
    if (lift && !isKnown) lifts.push({ ...lift, inputs });
  }
  // It is no lift for the lab to put back what the results were entered under.
  const entered = inputsIn((await getRevision(db, sample, judged.origin, ["judged_by"])).judged_by);
  if (clientId !== null || !isDeepStrictEqual(detailsOf(entered), details))
    note(judged.earlier, judged.results);

  // Withdrawn figures can come back beside these.
  if (figuresIn(judged.set.withdrawn).some(isResult)) {
    const before = await resultsIf(db, change.lab, sample, { amend: restoreWithdrawn, asIf: inputs });
    const after = await resultsIf(db, change.lab, sample, { amend: restoreWithdrawn });
    if (before && after) note(before, after);
  }
  return toJson(lifts);
}

/** The lifts that these results rest on. A rerun that would have passed before the edit owes it nothing. */
export async function liftsBehind(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  results: Results,
): Promise<CheckFacts["lifts"]> {
  const behind: (Lift | ReplicateLift)[] = [];
  for (const stored of fromJson(sample.lifts)) {
    if ("dropped" in stored) {
      const compared = await resultsIf(db, lab, sample, { asIf: { replicates: stored.replicates } });
      const improved = compared ? improvedBetween(compared, results) : [null];
      if (improved.length > 0) behind.push({ dropped: stored.dropped, improved });
      continue;
    }
    const { inputs, ...lift } = stored;
    const details = detailsOf(verdictInputs(sample));
    const isUndone = Object.entries(lift.before).every(([name, value]) => details[name] === value);
    if (isUndone) continue;
    const unedited = await resultsIf(db, lab, sample, { asIf: inputs });
    const improved = unedited && improvedBetween(unedited, results);
    if (!improved || lift.improved.some((part) => improved.includes(part))) behind.push(lift);
  }
  return behind;
}

/** Null where the figures cannot be judged that way. */
async function resultsIf(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  supposed: Supposing,
): Promise<Results | null> {
  try {
    return (await judgeAgain(db, lab, sample, "as_judged", supposed)).results;
  } catch (error) {
    if (error instanceof ApiError) return null;
    throw error;
  }
}
