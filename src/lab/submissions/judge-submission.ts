import type { Actor } from "../../platform/actor.ts";
import { actorKey, wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { toJson } from "../../platform/database/json.ts";
import type { Catalog } from "../../rules/catalog/compound.ts";
import { addSums } from "../../rules/catalog/sums.ts";
import { labProfile } from "../accounts/profile.ts";
import { joinedBy } from "../quality/stamps.ts";
import { readPackedFigures } from "../samples/figures.ts";
import { standingRevision } from "../samples/publications.ts";
import { getRevision } from "../samples/revisions.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { judgedToday, type LabRules, rulesHaveChanged, todaysInputs } from "./context.ts";
import type { JudgedPayload, JudgingJob, Submission } from "./judge-payload.ts";
import type { Judging } from "./judging.ts";
import { readPublicationDate } from "./publication-date.ts";
import { refusalOf } from "./refuse-faults.ts";
import type { NewRevision } from "./store-revision.ts";

/** A submission that has passed validation, ready to store. */
export interface Judgment extends JudgedPayload, NewRevision {
  /** A fingerprint of everything that the verdicts depended on, besides the submission itself. */
  basis: string;
  datePublished: string | null;
}

export function basisOf(lab: LabRules, sample: SampleRow): string {
  const { revision_count, draft_revision, published_version } = sample;
  return `${revision_count} ${draft_revision} ${published_version} ${judgedToday(lab, sample)}`;
}

export async function judge(
  db: Db,
  { catalog, judging, actor }: { catalog: Catalog; judging: Judging; actor: Actor },
  lab: LabRules,
  sample: SampleRow,
  submission: Submission,
): Promise<Judgment> {
  const date = readPublicationDate(submission.datePublished, labProfile(lab).time_zone);
  const inputs = todaysInputs(lab, sample);
  const keepsRanges = submission.merge && sample.revision_count > 0 && rulesHaveChanged(lab, sample);
  const judged = await judging.run({
    submission,
    arrival: {
      revision: sample.revision_count + 1,
      authors: [actorKey(actor)],
      batches: joinedBy(sample, await judging.batches(sample), inputs.today),
      batchId: submission.batchId,
      origins: submission.origins,
    },
    earlier: await earlierFigures(db, sample),
    judgedAs: keepsRanges
      ? (await getRevision(db, sample, sample.revision_count, ["results"])).results
      : null,
    inputs,
    rules: await judging.rules(lab, sample),
    addedCompounds: toJson(addSums(catalog.added, await judging.sums(lab))),
  });
  if (!judged.ok) throw refusalOf([...judged.faults, ...date.faults]);
  if (date.faults.length > 0) throw refusalOf(date.faults);
  return {
    basis: basisOf(lab, sample),
    judgedBy: judgedToday(lab, sample, judged.keepsRanges),
    datePublished: date.moment,
    ...judged,
    warnings: [...judged.warnings, ...date.warnings],
  };
}

/** The latest figures: the sample's own, or else those of the record that it was logged again for. */
export async function earlierFigures(db: Db, sample: SampleRow): Promise<JudgingJob["earlier"]> {
  if (sample.revision_count > 0) {
    const state = (await standingRevision(db, sample)) === null ? "withdrawn" : "standing";
    return { state, ...(await readPackedFigures(db, sample, sample.revision_count)) };
  }
  if (sample.in_place_of === null) return null;
  const old = await earlierFigures(db, await getSampleRow(db, wholeLab(sample.lab_id), sample.in_place_of));
  return old && { ...old, state: "logged_again" };
}
