import { z } from "zod";
import type { Actor } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { ASSAY_CATEGORIES } from "../../rules/catalog/category-names.ts";
import { checkSchema, departuresOf, holdingChecks } from "../../rules/checks/checks.ts";
import { assaysIn } from "../../rules/results/assays.ts";
import { resultsSchema, statusSchema } from "../../rules/results/lab-data.ts";
import { labSettings } from "../accounts/profile.ts";
import { getPublication } from "../samples/publications.ts";
import type { SampleRow } from "../samples/tables.ts";
import { isOwnWork } from "./authors.ts";
import { checkSample } from "./check-facts.ts";
import { isPreliminary, onlyAdds } from "./freeze.ts";
import { lastingDepartures } from "./publication.ts";

export const outlookSchema = z.object({
  checks: z.array(checkSchema),
  holding: z.array(checkSchema).describe("Those that stop a publication which has no `override_reason`"),
  departures: z
    .array(checkSchema)
    .describe("Those that the certificate would state, if they were overridden"),
  status: statusSchema.nullable().describe("The verdict that would be issued"),
  status_reasons: z.array(z.string()),
  draft_categories: z
    .array(z.enum(ASSAY_CATEGORIES))
    .describe("The assays of the draft. None if the sample is rejected"),
  amends: z.boolean().describe("It would follow another version, and do more than add assays to it"),
  preliminary: z.boolean().describe("It would be issued while ordered tests are pending"),
  judged_again: resultsSchema
    .nullable()
    .describe("The results that a reissue would have, where they are not the published ones"),
  own_work: z
    .boolean()
    .describe("The lab requires review, and the caller is an author, who can neither approve nor publish"),
});

/** What publishing the sample would do, under this date or else now. */
export async function outlookOf(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  actor: Actor,
  date: string | null,
): Promise<z.output<typeof outlookSchema>> {
  const { checks, results, differs } = await checkSample(db, lab, sample, date);
  const { published_version: version, publication_count: last } = sample;
  const current = version === null ? null : await getPublication(db, sample, version, ["departures"]);
  const isDraft = sample.draft_revision !== null && sample.rejection === null;
  return {
    checks,
    holding: holdingChecks(checks, results, labSettings(lab).hold_on_checks),
    departures: [...departuresOf(checks, results), ...lastingDepartures(sample, current)],
    status: results?.status ?? null,
    status_reasons: results?.status_reasons ?? [],
    draft_categories: isDraft ? assaysIn(results).map(([category]) => category) : [],
    amends: last > 0 && !(await onlyAdds(db, lab, sample, last, results)),
    preliminary: await isPreliminary(db, sample, results),
    judged_again: differs ? results : null,
    own_work: await isOwnWork(db, lab, sample, actor),
  };
}
