import { invalidRequest } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import type { Change } from "../../platform/writer/change.ts";
import { figuresIn, isResult } from "../../rules/results/figures/figure-set.ts";
import { withdrawFigures } from "../../rules/results/figures/withdrawn.ts";
import { testedIn } from "../../rules/samples/test-progress.ts";
import { readFigures } from "../samples/figures.ts";
import { requireLive } from "../samples/orders/status-guards.ts";
import { standingRevision } from "../samples/publications.ts";
import { NO_DRAFT, saveSample } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { judgeAgain, type Rejudgment, type Rules } from "./judge-again.ts";
import { storeRevision } from "./store-revision.ts";

/** Stores results that were judged again after the sample changed, as a new draft if they differ. */
export async function storeIfChanged(
  change: Change,
  sample: SampleRow,
  judged: Rejudgment,
): Promise<SampleRow> {
  if (judged.differs) return storeRejudgment(change, sample, judged, "as_judged");
  // Nothing that anyone can see has changed, so the sample keeps its version and its time of modification.
  const columns = { judged_by: judged.judgedBy };
  await ofLab(change.db, sample.lab_id)
    .updateTable("samples")
    .set(columns)
    .where("id", "=", sample.id)
    .execute();
  return { ...sample, ...columns };
}

/** Makes a new draft of the standing results, by today's limit sets and settings. */
export async function rejudge(change: Change, sample: SampleRow): Promise<SampleRow> {
  requireLive(sample);
  if ((await standingRevision(change.db, sample)) === null) {
    throw invalidRequest(
      `Sample ${sample.id} has no draft or published results to judge. Enter results first.`,
    );
  }
  const judged = await judgeAgain(change.db, change.lab, sample, "todays");
  return storeRejudgment(change, sample, judged, "todays");
}

/** Takes the figures of a withdrawn revision out of the draft, which goes too if it has no others. */
export async function withdrawFromDraft(
  change: Change,
  sample: SampleRow,
  revision: number,
): Promise<SampleRow> {
  if (sample.draft_revision === null) return sample;
  const draft = await readFigures(change.db, sample, sample.draft_revision);
  const left = withdrawFigures(draft, revision);
  const [had, has] = [draft, left].map(({ assays }) => figuresIn(assays).filter(isResult).length);
  if (has === 0) return saveSample(change, sample, NO_DRAFT, "lab");
  if (has === had) return sample;
  const judged = await judgeAgain(change.db, change.lab, sample, "as_judged", { amend: () => left });
  const progress = toJson({ ...fromJson(sample.progress), results: testedIn(judged.results) });
  const occasion = {
    details: { withdrawn_revision: revision },
    origin: judged.origin,
    columns: { progress },
  };
  return (await storeRevision(change, sample, judged, { action: "sample.results_rejudged", ...occasion }))
    .sample;
}

async function storeRejudgment(change: Change, sample: SampleRow, judged: Rejudgment, rules: Rules) {
  const stored = await storeRevision(change, sample, judged, {
    action: "sample.results_rejudged",
    details: { rules },
    origin: judged.origin,
  });
  return stored.sample;
}
