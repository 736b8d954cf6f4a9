import { Readable } from "node:stream";
import { boolean, date } from "../../../platform/forms/scalars.ts";
import { recordId } from "../../../platform/forms/text.ts";
import { downloadRoute, type Route, route } from "../../../platform/http/route.ts";
import { getLab } from "../../accounts/labs.ts";
import { today } from "../../samples/details/dates.ts";
import { getSample } from "../../samples/lists/sample-queries.ts";
import { issuedOn, reportsCsv } from "./daily-csv.ts";
import { regulatorReportSchema } from "./report-schema.ts";
import { sampleReport } from "./sample-report.ts";

export const dayOfPublishing = date
  .refine((day) => day >= "2012" && day < "3000", "Give a date from 2012 to 2999.")
  .describe("The day of publishing, in the lab's time zone; today by default")
  .optional();

export const regulatorRoutes: Route[] = [
  route({
    name: "getRegulatorReport",
    method: "GET",
    path: "/v0/labs/sample/{sample_id}/regulator_report",
    tag: "Regulator",
    summary: "Read a sample's report for the regulator",
    description: "For the published results, or else the draft. `blockers` lists what would stop a filing.",
    permission: "read",
    params: { sample_id: recordId },
    query: {
      draft: boolean
        .describe("Report on the draft, if there is one, although a version is published")
        .optional(),
    },
    answer: { report: regulatorReportSchema },
    async handle({ db, caller, params, query }) {
      const sample = await getSample(db, caller, params.sample_id);
      return { report: await sampleReport(db, await getLab(db, caller), sample, query.draft) };
    },
  }),
  downloadRoute({
    name: "exportRegulatorReports",
    method: "GET",
    path: "/v0/labs/regulator_reports.csv",
    tag: "Regulator",
    summary: "Download a day's reports as CSV",
    permission: "read",
    query: { date: dayOfPublishing },
    download: "text/csv; charset=utf-8",
    async handle({ db, caller, query }) {
      const lab = await getLab(db, caller);
      const day = query.date ?? today({ lab });
      const body = Readable.from(reportsCsv(db, lab, await issuedOn(db, lab, day)), { objectMode: false });
      return { filename: `regulator-reports-${day}.csv`, body };
    },
  }),
];
