import { type Actor, actorKey } from "../../platform/actor.ts";
import { ApiError } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { fromJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { authorsOf } from "../../rules/results/figures/figure-set.ts";
import { labSettings } from "../accounts/profile.ts";
import { readFigures } from "../samples/figures.ts";
import { standingRevision } from "../samples/publications.ts";
import { draftFiles } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";

/** Whether the lab requires review, and the actor contributed to what would be published. */
export async function isOwnWork(db: Db, lab: LabRow, sample: SampleRow, actor: Actor): Promise<boolean> {
  if (!labSettings(lab).require_review) return false;
  const revision = await standingRevision(db, sample);
  return [
    ...(revision === null ? [] : authorsOf(await readFigures(db, sample, revision))),
    ...fromJson(sample.editors),
    ...draftFiles(sample).map((file) => file.uploaded_by),
  ].includes(actorKey(actor));
}

export async function requireSecondPerson(
  { db, lab, actor }: Change,
  sample: SampleRow,
  deed: "publish" | "approve",
): Promise<void> {
  if (!(await isOwnWork(db, lab, sample, actor))) return;
  const message = `This lab requires review, and you worked on the results or details of ${sample.id}. Have someone else ${deed} it.`;
  throw new ApiError(403, "review_required", message);
}
