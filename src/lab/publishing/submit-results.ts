import type { Caller } from "../../platform/actor.ts";
import type { Services } from "../../platform/services.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Submission } from "../submissions/judge-payload.ts";
import {
  commitSubmission,
  type PreparedSubmission,
  prepareSubmission,
  type Submitted,
} from "../submissions/submit.ts";

export interface PendingResults extends PreparedSubmission {
  /** Stores the results, under the lab's lock. */
  commit(
    change: Change,
    ifMatch?: string,
    added?: Pick<PreparedSubmission, "notes" | "sourceId">,
  ): Promise<Submitted>;
}

/** Submits results for the API and for imports alike: judges them now, and stores them on `commit`. */
export async function submitResults(
  services: Services,
  caller: Caller,
  sampleId: string,
  submission: Submission,
  { proofread = false, judging = services.judging } = {},
): Promise<PendingResults> {
  const prepared = await prepareSubmission(
    services.database.read,
    services.catalog,
    caller,
    sampleId,
    submission,
    judging,
  );
  const notes = proofread ? await services.certificates.proofread(prepared) : [];
  return {
    commit: (change, ifMatch, added) => commitSubmission(change, { notes, ...prepared, ...added }, ifMatch),
    ...prepared,
  };
}
