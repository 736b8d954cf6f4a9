import { getLab } from "../../accounts/labs.ts";
import { shortText } from "../../fields/text.ts";
import { type Route, route } from "../../http/route.ts";
import { getSample } from "../../samples/sample-queries.ts";
import { regulatorReportSchema } from "./report-schema.ts";
import { sampleReport } from "./sample-report.ts";

export const regulatorRoutes: Route[] = [
  route({
    name: "getRegulatorReport",
    method: "GET",
    path: "/v0/labs/sample/{sample_id}/regulator_report",
    tag: "Regulator",
    summary: "Read a sample's report for the regulator",
    description: "For the published results, or else the draft. `blockers` lists what would stop a filing.",
    permission: "read",
    params: { sample_id: shortText },
    answer: { report: regulatorReportSchema },
    async handle({ db, caller, params }) {
      const sample = await getSample(db, caller, params.sample_id);
      return { report: await sampleReport(db, await getLab(db, caller), sample) };
    },
  }),
];
