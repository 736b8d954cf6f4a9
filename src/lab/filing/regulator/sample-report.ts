import { wholeLab } from "../../../platform/actor.ts";
import { invalidRequest } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import { ofLab } from "../../../platform/database/scoped.ts";
import type { LabRow } from "../../../platform/writer/tables.ts";
import { REPORT_READY } from "../../../rules/event-types.ts";
import { labProfile } from "../../accounts/profile.ts";
import { describeSample } from "../../publishing/freeze.ts";
import { readCatalog } from "../../reference/live-catalog.ts";
import { getPublication } from "../../samples/publications.ts";
import { getSampleRow } from "../../samples/sample-rows.ts";
import { readSnapshot } from "../../samples/snapshot.ts";
import type { SampleRow } from "../../samples/tables.ts";
import { type Filed, stateFacts } from "../state-facts.ts";
import { regulatorReport } from "./report.ts";
import type { RegulatorReport } from "./report-schema.ts";

/** The report of the published results, or else of the draft. `draft` puts the draft first. */
export async function sampleReport(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  draft = false,
): Promise<RegulatorReport> {
  const { published_version: version, draft_revision: revision } = sample;
  if (version !== null && !(draft && revision !== null)) return publishedReport(db, lab, sample.id, version);
  if (revision === null) throw invalidRequest("The sample has no results to report. Enter them first.");
  const snapshot = { ...(await describeSample(db, lab, sample)), version: null, date_published: null };
  return reportOf(db, lab, sample, { snapshot, revision });
}

/** One publication's frozen sample and results, under the lab's license and regulator of today. */
export async function publishedReport(
  db: Db,
  lab: LabRow,
  sampleId: string,
  version: number,
): Promise<RegulatorReport> {
  const sample = await getSampleRow(db, wholeLab(lab.id), sampleId);
  const { snapshot, revision } = await getPublication(db, sample, version, ["snapshot", "revision"]);
  return reportOf(db, lab, sample, { snapshot: readSnapshot(snapshot), revision });
}

async function reportOf(db: Db, lab: LabRow, sample: SampleRow, filed: Filed): Promise<RegulatorReport> {
  const facts = await stateFacts({ db, lab }, sample, filed, await readCatalog(db, lab.id));
  const sent = facts.version === 1 ? [] : await sentVersions(db, lab.id, sample.id);
  const earlier = sent.filter((version) => facts.version === null || version < facts.version);
  return regulatorReport(labProfile(lab).name, filed, { ...facts, sentVersions: earlier });
}

/** When in doubt a report counts as sent, since unknowingly filing twice is the worse mistake. */
async function sentVersions(db: Db, labId: number, sampleId: string): Promise<number[]> {
  const rows = await ofLab(db, labId)
    .selectFrom("deliveries")
    .select("version")
    .distinct()
    .where((eb) => eb.and({ sample_id: sampleId, type: REPORT_READY }))
    .where((eb) => {
      const attempts = eb
        .selectFrom("delivery_attempts")
        .select("number")
        .whereRef("delivery_id", "=", "deliveries.id");
      return eb.or([eb("state", "=", "pending"), eb.exists(attempts.where("outcome", "<>", "failed"))]);
    })
    .orderBy("version")
    .execute();
  return rows.flatMap((row) => row.version ?? []);
}
