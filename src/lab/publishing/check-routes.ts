import { z } from "zod";
import { commaSeparated } from "../../platform/forms/scalars.ts";
import { filled, longText, recordId, shortText } from "../../platform/forms/text.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { checkSchema, departuresOf, holdingChecks } from "../../rules/checks/checks.ts";
import { resultsSchema, statusSchema } from "../../rules/results/lab-data.ts";
import { getLab } from "../accounts/labs.ts";
import { codeField, confirmPassword, confirmSigningCode } from "../accounts/people/confirm-identity.ts";
import { requireSamePassword } from "../accounts/people/credentials.ts";
import { labSettings } from "../accounts/profile.ts";
import { requireUnchanged } from "../samples/etag.ts";
import { getPublication } from "../samples/publications.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import { labSampleSchema } from "../samples/views/sample-schemas.ts";
import { settledSample } from "../samples/views/sample-view.ts";
import { rejudge } from "../submissions/rejudge.ts";
import { approveSample } from "./approve.ts";
import { isOwnWork } from "./authors.ts";
import { checkSample } from "./check-facts.ts";
import { isPreliminary, onlyAdds } from "./freeze.ts";
import { lastingDepartures } from "./publication.ts";
import { assayList, publicationMoment, publishedOn } from "./publish-fields.ts";
import { letStand } from "./upgrade.ts";

const common = { tag: "Results", params: { sample_id: recordId } } as const;

export const checkRoutes: Route[] = [
  route({
    ...common,
    name: "listChecks",
    method: "GET",
    path: "/v0/labs/sample/{sample_id}/checks",
    summary: "List the open checks of what publishing would now issue",
    permission: "read",
    query: { date_published: publishedOn },
    answer: {
      checks: z.array(checkSchema),
      holding: z.array(checkSchema).describe("Those that stop a publication which has no `override_reason`"),
      departures: z
        .array(checkSchema)
        .describe("Those that the certificate would state, if they were overridden"),
      status: statusSchema.nullable().describe("The verdict that would be issued"),
      status_reasons: z.array(z.string()),
      amends: z.boolean().describe("It would follow another version, and do more than add assays to it"),
      preliminary: z.boolean().describe("It would be issued while ordered tests are pending"),
      judged_again: resultsSchema
        .nullable()
        .describe("The results that a reissue would have, where they are not the published ones"),
      own_work: z
        .boolean()
        .describe(
          "The lab requires review, and the caller is an author, who can neither approve nor publish",
        ),
    },
    async handle({ db, caller, params, query }) {
      const sample = await getSampleRow(db, caller, params.sample_id);
      const lab = await getLab(db, caller);
      const { checks, results, differs } = await checkSample(
        db,
        lab,
        sample,
        publicationMoment(lab, query.date_published),
      );
      const { published_version: version } = sample;
      const current = version === null ? null : await getPublication(db, sample, version, ["departures"]);
      return {
        checks,
        holding: holdingChecks(checks, results, labSettings(lab).hold_on_checks),
        departures: [...departuresOf(checks, results), ...lastingDepartures(sample, current)],
        status: results?.status ?? null,
        status_reasons: results?.status_reasons ?? [],
        amends:
          sample.publication_count > 0 &&
          !(await onlyAdds(db, lab, sample, sample.publication_count, results)),
        preliminary: await isPreliminary(db, sample, results),
        judged_again: differs ? results : null,
        own_work: await isOwnWork(db, lab, sample, caller.actor),
      };
    },
  }),
  route({
    ...common,
    name: "rejudgeSample",
    method: "POST",
    path: "/v0/labs/sample/{sample_id}/rejudge",
    summary: "Judge a sample's results by today's limit sets and settings",
    description: "Makes a new draft from the draft, or else from the published results.",
    permission: "results.submit",
    conditional: true,
    answer: { sample: labSampleSchema },
    handle: ({ write, params, ifMatch, services }) =>
      write(async (change) => {
        const sample = await getSampleRow(change.db, change, params.sample_id);
        requireUnchanged(sample, ifMatch);
        await rejudge(change, sample);
        return settledSample(change, sample.id, services.links);
      }),
  }),
  route({
    ...common,
    name: "approveSample",
    method: "POST",
    path: "/v0/labs/sample/{sample_id}/approve",
    summary: "Approve assays of a sample's draft",
    description:
      "For a signed-in reviewer. An approval prints on the certificate, and lapses when its assay's results change.",
    permission: "results.approve",
    conditional: true,
    form: {
      categories: assayList.describe("The assays to approve; all by default").optional(),
      password: shortText.meta({ format: "password" }),
      code: codeField,
    },
    answer: { sample: labSampleSchema },
    async handle({ db, caller, write, params, form, ifMatch, request, services }) {
      await getSampleRow(db, caller, params.sample_id);
      const person = await confirmPassword(db, caller, form.password);
      await confirmSigningCode(services, request, person, form.code);
      return write(async (change) => {
        await requireSamePassword(change, person);
        const sample = await getSampleRow(change.db, change, params.sample_id);
        requireUnchanged(sample, ifMatch);
        await approveSample(change, sample, form.categories);
        return settledSample(change, sample.id, services.links);
      });
    },
  }),
  route({
    name: "letSamplesStand",
    method: "POST",
    path: "/v0/labs/samples/let_stand",
    tag: "Results",
    summary: "Let certificates stand that an upgrade has marked",
    description: "For those whose cause of reissue is `new_rules`: up to 100, all or none.",
    permission: "results.publish",
    form: { sample_ids: commaSeparated(recordId), reason: filled(longText) },
    answer: {},
    handle: ({ write, form }) =>
      write(async (change) => {
        for (const id of form.sample_ids)
          await letStand(change, await getSampleRow(change.db, change, id), form.reason);
        return {};
      }),
  }),
];
