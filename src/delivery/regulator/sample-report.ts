import { labProfile } from "../../accounts/profile.ts";
import { invalidRequest } from "../../api-error.ts";
import { describeSample } from "../../samples/freeze.ts";
import { getRevision } from "../../samples/revisions.ts";
import type { Db } from "../../storage/database.ts";
import { fromJson } from "../../storage/json.ts";
import type { LabRow } from "../../storage/tables/accounts.ts";
import type { SampleRow } from "../../storage/tables/orders.ts";
import { publishedReport, versionsSentBefore } from "./published-report.ts";
import { regulatorReport } from "./report.ts";
import type { RegulatorReport } from "./report-schema.ts";

/** The report of the published results, or else of the draft. */
export async function sampleReport(db: Db, lab: LabRow, sample: SampleRow): Promise<RegulatorReport> {
  const { published_version: version, draft_revision: revision } = sample;
  if (version !== null) return publishedReport(db, lab, sample.id, version);
  if (revision === null) throw invalidRequest("The sample has no results to report. Submit them first.");
  return regulatorReport({
    snapshot: { ...(await describeSample(db, lab, sample)), version: null, date_published: null },
    lab: labProfile(lab),
    revision,
    results: fromJson((await getRevision(db, sample, revision, ["results"])).results),
    sentVersions: await versionsSentBefore(db, lab.id, sample.id, sample.publication_count + 1),
  });
}
