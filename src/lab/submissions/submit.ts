import type { Caller, Scope } from "../../platform/actor.ts";
import { ApiError } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { prepared } from "../../platform/database/prepared.ts";
import { inScope } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import type { Replaced } from "../../rules/results/figures/replaced-schema.ts";
import type { Warning } from "../../rules/results/lab-data.ts";
import { afterSubmission } from "../../rules/samples/test-progress.ts";
import type { LiveCatalog } from "../reference/live-catalog.ts";
import { requireUnchanged } from "../samples/etag.ts";
import { requireLive } from "../samples/orders/status-guards.ts";
import { findSampleRow } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import type { Submission } from "./judge-payload.ts";
import { basisOf, type Judgment, judge } from "./judge-submission.ts";
import { judgingOn } from "./judging.ts";
import { storeRevision } from "./store-revision.ts";

export interface PreparedSubmission {
  sample: SampleRow;
  submission: Submission;
  catalog: Catalog;
  judgment: Judgment;
  /** Warnings that did not come from judging, to store with the revision. */
  notes?: Warning[];
  /** The stored files that the results were read from. */
  sourceId?: number | undefined;
}

export interface Submitted {
  sample: SampleRow;
  warnings: Warning[];
  replaced: Replaced[];
  datePublished: string | null;
  /** False if it had to be judged again under the lock. */
  isAsPrepared: boolean;
}

const selectWithRules = prepared((db, { id, ...scope }: Scope & { id: string }) =>
  inScope(db, scope)
    .selectFrom("samples")
    .innerJoin("labs", "labs.id", "samples.lab_id")
    .selectAll("samples")
    .select(["labs.profile", "labs.settings", "labs.rules_version"])
    .where("samples.id", "=", id),
);

/** The slow half of submitting, done before the lab is locked. It refuses whatever is wrong with the results. */
export async function prepareSubmission(
  db: Db,
  liveCatalog: LiveCatalog,
  caller: Caller,
  sampleId: string,
  submission: Submission,
  judging = judgingOn(db),
): Promise<PreparedSubmission> {
  const catalog = await liveCatalog.current();
  const [found] = await selectWithRules(db, { labId: caller.labId, clientId: caller.clientId, id: sampleId });
  const { profile, settings, rules_version, ...sample } = requireOpen(found);
  const lab = { id: caller.labId, profile, settings, rules_version };
  return {
    sample,
    submission,
    catalog,
    judgment: await judge(db, { catalog, judging, actor: caller.actor }, lab, sample, submission),
  };
}

/** Stores the results as the sample's next revision and its draft. */
export async function commitSubmission(
  change: Change,
  prepared: PreparedSubmission,
  ifMatch?: string,
): Promise<Submitted> {
  const { db, lab, actor } = change;
  const { submission } = prepared;
  const before = requireOpen(await findSampleRow(db, change, prepared.sample.id));
  requireUnchanged(before, ifMatch);
  // Rarely, an input to the verdicts changed before the lock was taken. Under the lock it cannot change
  // again.
  const stillHolds = prepared.judgment.basis === basisOf(lab, before);
  const judgment = stillHolds
    ? prepared.judgment
    : await judge(db, { catalog: prepared.catalog, judging: judgingOn(db), actor }, lab, before, submission);

  const { notes = [] } = prepared;
  const { sample, warnings } = await storeRevision(
    change,
    before,
    { ...judgment, warnings: [...judgment.warnings, ...notes] },
    {
      action: "sample.results_submitted",
      details: { merged: submission.merge === true },
      sourceId: prepared.sourceId,
      columns: {
        progress: toJson(afterSubmission(fromJson(before.progress), judgment.tested)),
      },
    },
  );
  const { replaced, datePublished } = judgment;
  return { sample, warnings, replaced, datePublished, isAsPrepared: stillHolds };
}

function requireOpen<Sample extends SampleRow>(sample: Sample | undefined): Sample {
  if (!sample) throw new ApiError(400, "invalid_sample_id", "There is no such sample.");
  requireLive(sample);
  return sample;
}
