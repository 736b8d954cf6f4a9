import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { fromJson } from "../../platform/database/json.ts";
import { filled, longText, recordId, shortText } from "../../platform/forms/text.ts";
import { etagField } from "../../platform/http/if-match.ts";
import { type Call, type Route, route } from "../../platform/http/route.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import { getLab } from "../accounts/labs.ts";
import { codeField, confirmPassword, confirmSigningCode } from "../accounts/people/confirm-identity.ts";
import { requireSamePassword } from "../accounts/people/credentials.ts";
import { etagOf, requireUnchanged } from "../samples/etag.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { labSampleSchema } from "../samples/views/sample-schemas.ts";
import { settledSample } from "../samples/views/sample-view.ts";
import { rejudge } from "../submissions/rejudge.ts";
import { approveSample } from "./approve.ts";
import { actOnEach, EACH_ALONE, outcomesAnswer, sampleIds } from "./each-sample.ts";
import { outlookOf, outlookSchema } from "./outlook.ts";
import { assayList, publicationMoment, publishedOn } from "./publish-fields.ts";
import { letStand } from "./upgrade.ts";

const common = { tag: "Results", params: { sample_id: recordId } } as const;

const sampleOutlookSchema = outlookSchema
  .extend({
    id: z.string(),
    name: z.string().nullable(),
    etag: etagField,
    awaiting_review: z.boolean().describe("It is in the queue of that name"),
  })
  .meta({ id: "SampleOutlook" });

const approvalFields = {
  categories: assayList.describe("The assays to approve; all by default").optional(),
  password: shortText.meta({ format: "password" }),
  code: codeField,
};

interface Signature {
  categories?: AssayCategory[] | undefined;
  password: string;
  code?: string | undefined;
}

/** Checks who is signing, outside the lock. Gives the step that approves a sample in their name. */
async function signing({
  db,
  caller,
  form,
  request,
  services,
}: Omit<Call<object, object, Signature, never>, "write">) {
  const person = await confirmPassword(db, caller, form.password);
  await confirmSigningCode(services, request, person, form.code);
  return async (change: Change, sample: SampleRow) => {
    await requireSamePassword(change, person);
    return { sample: await approveSample(change, sample, form.categories) };
  };
}

export const checkRoutes: Route[] = [
  route({
    ...common,
    name: "listChecks",
    method: "GET",
    path: "/v0/labs/sample/{sample_id}/checks",
    summary: "List the open checks of what publishing would now issue",
    permission: "read",
    query: { date_published: publishedOn },
    answer: outlookSchema.shape,
    async handle({ db, caller, params, query }) {
      const sample = await getSampleRow(db, caller, params.sample_id);
      const lab = await getLab(db, caller);
      return outlookOf(db, lab, sample, caller.actor, publicationMoment(lab, query.date_published));
    },
  }),
  route({
    name: "listChecksOfSamples",
    method: "GET",
    path: "/v0/labs/samples/checks",
    tag: "Results",
    summary: "List the open checks of several samples, with their ETags",
    permission: "read",
    query: { sample_ids: sampleIds, date_published: publishedOn },
    answer: { samples: z.array(sampleOutlookSchema) },
    async handle({ db, caller, query }) {
      const lab = await getLab(db, caller);
      const date = publicationMoment(lab, query.date_published);
      const samples: z.output<typeof sampleOutlookSchema>[] = [];
      for (const id of query.sample_ids) {
        const sample = await getSampleRow(db, caller, id);
        samples.push({
          id: sample.id,
          name: fromJson(sample.fields).name ?? null,
          etag: etagOf(sample, "lab"),
          awaiting_review: sample.queue === "awaiting_review",
          ...(await outlookOf(db, lab, sample, caller.actor, date)),
        });
        await setImmediate();
      }
      return { samples };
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
    form: approvalFields,
    answer: { sample: labSampleSchema },
    async handle(call) {
      const { db, caller, write, params, ifMatch, services } = call;
      await getSampleRow(db, caller, params.sample_id);
      const approve = await signing(call);
      return write(async (change) => {
        const sample = await getSampleRow(change.db, change, params.sample_id);
        requireUnchanged(sample, ifMatch);
        await approve(change, sample);
        return settledSample(change, sample.id, services.links);
      });
    },
  }),
  route({
    name: "approveSamples",
    method: "POST",
    path: "/v0/labs/samples/approve",
    tag: "Results",
    summary: "Approve the drafts of several samples",
    description: EACH_ALONE,
    permission: "results.approve",
    conditional: true,
    form: { sample_ids: sampleIds, ...approvalFields },
    answer: outcomesAnswer,
    handle: async (call) => actOnEach(call, await signing(call)),
  }),
  route({
    name: "letSamplesStand",
    method: "POST",
    path: "/v0/labs/samples/let_stand",
    tag: "Results",
    summary: "Let certificates stand that an upgrade has marked",
    description: "For those whose cause of reissue is `new_rules`: up to 100, all or none.",
    permission: "results.publish",
    form: { sample_ids: sampleIds, reason: filled(longText) },
    answer: {},
    handle: ({ write, form }) =>
      write(async (change) => {
        for (const id of form.sample_ids)
          await letStand(change, await getSampleRow(change.db, change, id), form.reason);
        return {};
      }),
  }),
];
