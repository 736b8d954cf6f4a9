import { z } from "zod";
import { integer } from "../../platform/forms/scalars.ts";
import { recordId } from "../../platform/forms/text.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import { recordLoss } from "./issued-file.ts";
import { previewRoute } from "./preview-route.ts";

export const certificateRoutes: Route[] = [
  previewRoute,
  route({
    name: "checkDraftCertificate",
    method: "GET",
    path: "/v0/labs/sample/{sample_id}/coa_draft/check",
    tag: "Results",
    summary: "Find what would go wrong in rendering the draft's certificate",
    description:
      "Renders the certificate of the draft results, and names any character that no font has, " +
      "signature that cannot be fetched or file that cannot be read.",
    permission: "read",
    params: { sample_id: recordId },
    answer: { coa_problems: z.array(z.string()).describe("Empty if the certificate is whole") },
    handle: async ({ db, caller, params, services }) => ({
      coa_problems: await services.certificates.draftProblems(
        await getSampleRow(db, caller, params.sample_id),
      ),
    }),
  }),
  route({
    name: "repairCertificate",
    method: "POST",
    path: "/v0/labs/sample/{sample_id}/version/{n}/repair",
    tag: "Results",
    summary: "Bring back an issued certificate that the file store has lost",
    description:
      "Renders it again, and keeps the result only if it has the SHA-256 that was issued. Otherwise the answer is " +
      "409 `cannot_repair`. A certificate that is whole is left alone.",
    permission: "results.submit",
    params: { sample_id: recordId, n: integer },
    answer: { coa_problems: z.array(z.string()).describe("Those that remain") },
    async handle({ db, caller, params, services, write }) {
      const { lab_id, id } = await getSampleRow(db, caller, params.sample_id);
      const issue = { lab_id, id, version: params.n };
      await services.certificates.repair(issue);
      return write(async (change) => ({ coa_problems: await recordLoss(change, issue, false) }));
    },
  }),
];
