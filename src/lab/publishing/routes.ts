import { z } from "zod";
import { ApiError } from "../../platform/api-error.ts";
import { unreadJsonField } from "../../platform/forms/json.ts";
import { refuseErrors } from "../../platform/forms/read-fields.ts";
import { boolean, commaSeparated, integer } from "../../platform/forms/scalars.ts";
import { clearable, filled, longText, recordId, shortText } from "../../platform/forms/text.ts";
import { ETAG } from "../../platform/http/envelope.ts";
import { type Route, route } from "../../platform/http/route.ts";
import type { Change } from "../../platform/writer/change.ts";
import { checkSchema } from "../../rules/checks/checks.ts";
import { replacedSchema } from "../../rules/results/figures/replaced-schema.ts";
import { resultsSchema, statusSchema, warningSchema } from "../../rules/results/lab-data.ts";
import { testResultsSchema } from "../../rules/results/reading/payload-schema.ts";
import { MAX_COMPOUNDS } from "../../rules/results/reading/read-submission.ts";
import { getLab } from "../accounts/labs.ts";
import { etagOf, requireUnchanged } from "../samples/etag.ts";
import { readResults } from "../samples/revisions.ts";
import { getSampleRow, settledRow } from "../samples/sample-rows.ts";
import { labSampleSchema } from "../samples/views/sample-schemas.ts";
import { settledSample } from "../samples/views/sample-view.ts";
import { refusalOf } from "../submissions/refuse-faults.ts";
import { findSource } from "../uploads/sources.ts";
import { actOnEach, EACH_ALONE, outcomesAnswer, sampleIds } from "./each-sample.ts";
import { PublicationHeld } from "./hold.ts";
import { publishSample, publishUnlessHeld } from "./publish.ts";
import { assayList, publicationMoment, publishedOn, reasonFields } from "./publish-fields.ts";
import { releaseRoutes } from "./release/routes.ts";
import { submitResults } from "./submit-results.ts";
import { withdrawSample } from "./withdraw.ts";

const common = { tag: "Results", params: { sample_id: recordId }, conditional: true } as const;

const submissionAnswer = {
  revision: z.int(),
  published: z.boolean(),
  status: statusSchema,
  warnings: z.array(warningSchema),
  checks: z.array(checkSchema).optional().describe("After publishing: the checks that were open"),
  replaced: z.array(replacedSchema).optional().describe("After a merge: the earlier values that gave way"),
  results: resultsSchema.meta({ id: "Results" }).optional(),
};

const mergeFields = {
  remove: commaSeparated(shortText, MAX_COMPOUNDS)
    .describe("Assays, or compounds such as `metals.lead`, to take out")
    .optional(),
  keep_withdrawn: boolean.describe("Bring the results that were withdrawn back into the draft").optional(),
};

const publishFields = {
  categories: assayList.describe("Publish only these assays, and leave the rest in the draft").optional(),
  date_published: publishedOn,
  ...reasonFields,
};

function submissionRoute(
  merge: boolean,
  text: Pick<Route, "name" | "summary"> & { description: string },
): Route {
  return route({
    ...common,
    ...text,
    method: merge ? "PATCH" : "POST",
    path: "/v0/labs/sample/{sample_id}/test_results",
    permission: "results.submit",
    form: {
      test_results: unreadJsonField(testResultsSchema, "The results, as JSON"),
      publish_data: clearable(boolean)
        .describe("Publish at once, with any draft certificate and additions")
        .optional(),
      date_published: publishedOn,
      ...reasonFields,
      source_id: integer
        .describe("From `POST /results/source`: the files that these were read from")
        .optional(),
      ...((merge && mergeFields) as typeof mergeFields),
      validate_only: boolean.describe("Answer as the real call would, and store nothing").optional(),
      include_results: boolean.describe("Also answer with the converted and judged results").optional(),
    },
    checksOwnForm: true,
    answer: submissionAnswer,
    async handle({ caller, params, reading, ifMatch, write, services }) {
      const { test_results, publish_data, validate_only, include_results, date_published } = reading.values;
      if (!test_results) {
        const error_message = "Send the results as JSON in the form field test_results.";
        throw refusalOf([
          { error_code: "missing_required_field", error_message, error_field: "test_results" },
        ]);
      }
      refuseErrors(reading.errors);
      const sourceId = reading.values.source_id;
      if (sourceId !== undefined && !(await findSource(services.database.read, caller.labId, sourceId))) {
        refuseErrors({ source_id: ["Use an id that /v0/labs/results/source gave."] });
      }
      const { reason, override_reason, remove, keep_withdrawn: keepWithdrawn } = reading.values;
      const submission = { text: test_results, merge, remove, keepWithdrawn, datePublished: date_published };
      const publish = publish_data === true;
      const pending = await submitResults(services, caller, params.sample_id, submission, {
        proofread: true,
      });
      const work = async (change: Change) => {
        const { warnings, replaced, datePublished, ...stored } = await pending.commit(change, ifMatch, {
          sourceId,
        });
        const options = { reason, override_reason, datePublished };
        const outcome = publish
          ? await publishUnlessHeld(change, services.links, params.sample_id, options)
          : { sample: await settledRow(change, stored.sample), checks: undefined };
        if (outcome instanceof PublicationHeld) {
          const { revision_count } = await getSampleRow(change.db, change, params.sample_id);
          return outcome.keepingDraft(revision_count);
        }
        const { sample, checks } = outcome;
        const revision = sample.revision_count;
        return {
          revision,
          published: publish,
          status: sample.draft_status ?? sample.published_status ?? pending.judgment.status,
          warnings,
          ...(checks && { checks }),
          ...(merge && { replaced }),
          ...(include_results && { results: await readResults(change.db, sample, revision) }),
          ...(!validate_only && { [ETAG]: etagOf(sample, "lab") }),
        };
      };
      if (!validate_only) return write(work);
      const trial = await services.writer.dryRun(caller, work);
      if (trial instanceof ApiError) throw trial;
      return trial;
    },
  });
}

export const resultRoutes: Route[] = [
  submissionRoute(false, {
    name: "submitTestResults",
    summary: "Submit a sample's results",
    description:
      "Replaces the whole draft. The client goes on seeing the last published results until the next publication.",
  }),
  submissionRoute(true, {
    name: "mergeTestResults",
    summary: "Add to a sample's results",
    description: "Adds these figures to those of the latest revision, and makes a new draft of the whole.",
  }),
  route({
    ...common,
    name: "publishSample",
    method: "POST",
    path: "/v0/labs/sample/{sample_id}/publish",
    summary: "Publish a sample's drafts",
    description:
      "Issues a new version if there is a draft or the details on the certificate have changed; else does nothing.",
    permission: "results.publish",
    form: publishFields,
    answer: { sample: labSampleSchema, checks: z.array(checkSchema).describe("The checks that were open") },
    handle: ({ write, params, form, ifMatch, services: { links } }) =>
      write(async (change) => {
        const sample = await getSampleRow(change.db, change, params.sample_id);
        requireUnchanged(sample, ifMatch);
        const { checks } = await publishSample(change, links, sample.id, {
          ...form,
          datePublished: publicationMoment(change.lab, form.date_published),
        });
        return { ...(await settledSample(change, sample.id, links)), checks };
      }),
  }),
  route({
    name: "publishSamples",
    method: "POST",
    path: "/v0/labs/samples/publish",
    tag: "Results",
    summary: "Publish the drafts of several samples",
    description: `${EACH_ALONE} The reasons go with every sample.`,
    permission: "results.publish",
    conditional: true,
    form: { sample_ids: sampleIds, ...publishFields },
    answer: outcomesAnswer,
    async handle(call) {
      const { db, caller, form, services } = call;
      const datePublished = publicationMoment(await getLab(db, caller), form.date_published);
      return actOnEach(call, (change, { id }) =>
        publishSample(change, services.links, id, { ...form, datePublished }),
      );
    },
  }),
  route({
    ...common,
    name: "withdrawSample",
    method: "POST",
    path: "/v0/labs/sample/{sample_id}/withdraw",
    summary: "Withdraw a sample's published results and certificates",
    permission: "results.publish",
    form: {
      reason: filled(longText),
      keep_withdrawn: boolean
        .describe("Leave the withdrawn results in a draft that was built on them")
        .optional(),
    },
    answer: { sample: labSampleSchema },
    handle: ({ write, params, form, ifMatch, services }) =>
      write(async (change) => {
        const sample = await getSampleRow(change.db, change, params.sample_id);
        requireUnchanged(sample, ifMatch);
        await withdrawSample(change, sample, form.reason, form.keep_withdrawn);
        return settledSample(change, sample.id, services.links);
      }),
  }),
  ...releaseRoutes,
];
