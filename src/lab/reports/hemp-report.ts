import { Readable } from "node:stream";
import { BYTE_ORDER_MARK, csvRow } from "../../platform/csv.ts";
import { fromJson } from "../../platform/database/json.ts";
import { unpack } from "../../platform/database/packed.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { downloadRoute, type Route } from "../../platform/http/route.ts";
import { getLab } from "../accounts/labs.ts";
import { labProfile } from "../accounts/profile.ts";
import { onVersionFor } from "../samples/publications.ts";
import { readSnapshot } from "../samples/snapshot.ts";
import { HEMP_COLUMNS, hempRow } from "./hemp-row.ts";
import { periodFields, type ReportPeriod, readPeriod } from "./period.ts";
import { BY_PUBLICATION, scan } from "./scan.ts";

async function* csvChunks({ db, labId, times }: ReportPeriod, dea: string | null): AsyncIterable<string> {
  const current = ofLab(db, labId)
    .selectFrom("samples")
    .innerJoin("publications", onVersionFor("lab"))
    .where("samples.former_id", "is", null)
    .select([...BY_PUBLICATION, "publications.snapshot", "publications.client_data", "samples.suspended"]);

  yield BYTE_ORDER_MARK + csvRow(HEMP_COLUMNS);
  for await (const page of scan(current, BY_PUBLICATION, times)) {
    for (const { snapshot, client_data, suspended } of page) {
      if (!client_data) continue;
      const row = hempRow(readSnapshot(snapshot), fromJson(unpack(client_data)), {
        dea,
        isSuspended: suspended === 1,
      });
      if (row) yield csvRow(HEMP_COLUMNS.map((column) => row[column]));
    }
  }
}

export const hempReportRoute: Route = downloadRoute({
  name: "exportHempReport",
  method: "GET",
  path: "/v0/labs/hemp_report.csv",
  tag: "Regulator",
  summary: "Download what 7 CFR 990 has a lab report, as CSV",
  description:
    "A row for each compliance sample or retest that a limit on dry total THC judged, by the day on which its current version was published. `lacks` names what a row is missing.",
  permission: "read",
  query: periodFields,
  download: "text/csv; charset=utf-8",
  async handle({ db, caller, query }) {
    const asked = await readPeriod(db, caller, query);
    const { dea_registration } = labProfile(await getLab(db, caller));
    return {
      filename: `hemp-report-${asked.period.from}-to-${asked.period.to}.csv`,
      body: Readable.from(csvChunks(asked, dea_registration), { objectMode: false }),
    };
  },
});
