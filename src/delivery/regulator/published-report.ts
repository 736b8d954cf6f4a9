import { labProfile } from "../../accounts/profile.ts";
import type { Db } from "../../storage/database.ts";
import { fromJson } from "../../storage/json.ts";
import type { LabRow } from "../../storage/tables/accounts.ts";
import { REPORT_READY } from "../webhooks/event-types.ts";
import { regulatorReport } from "./report.ts";
import type { RegulatorReport } from "./report-schema.ts";

/** The report of one publication: its frozen sample and results, under the lab's licence and regulator of today. */
export async function publishedReport(
  db: Db,
  lab: LabRow,
  sampleId: string,
  version: number,
): Promise<RegulatorReport> {
  const { snapshot, revision, results } = await db
    .selectFrom("publications as p")
    .leftJoin("revisions as r", (join) =>
      join
        .onRef("r.lab_id", "=", "p.lab_id")
        .onRef("r.sample_id", "=", "p.sample_id")
        .onRef("r.revision", "=", "p.revision"),
    )
    .select(["p.snapshot", "p.revision", "r.results"])
    .where("p.lab_id", "=", lab.id)
    .where("p.sample_id", "=", sampleId)
    .where("p.version", "=", version)
    .executeTakeFirstOrThrow();
  return regulatorReport({
    snapshot: fromJson(snapshot),
    lab: labProfile(lab),
    revision,
    results: results && fromJson(results),
    sentVersions: await versionsSentBefore(db, lab.id, sampleId, version),
  });
}

/** When in doubt a report counts as sent: filing twice unawares is the worse mistake. */
export async function versionsSentBefore(
  db: Db,
  labId: number,
  sampleId: string,
  version: number,
): Promise<number[]> {
  if (version === 1) return [];
  const rows = await db
    .selectFrom("deliveries")
    .select("version")
    .distinct()
    .where((eb) => eb.and({ lab_id: labId, sample_id: sampleId, type: REPORT_READY }))
    .where("version", "<", version)
    .where(({ or, eb, exists, selectFrom }) =>
      or([
        eb("state", "=", "pending"),
        exists(
          selectFrom("delivery_attempts")
            .select("number")
            .whereRef("delivery_id", "=", "deliveries.id")
            .where("outcome", "<>", "failed"),
        ),
      ]),
    )
    .orderBy("version")
    .execute();
  return rows.flatMap((row) => row.version ?? []);
}
