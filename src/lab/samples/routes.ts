import { z } from "zod";
import { pageAnswer, pageFields } from "../../platform/forms/paging.ts";
import { recordId } from "../../platform/forms/text.ts";
import { rawArray } from "../../platform/http/raw-json.ts";
import { downloadRoute, type Route, route } from "../../platform/http/route.ts";
import { forBoth, type Side } from "../../platform/http/sides.ts";
import { custodyRoutes } from "./custody/routes.ts";
import { deskRoutes } from "./desk/routes.ts";
import { sampleWarnings, warningsAnswer } from "./desk/warnings.ts";
import { sampleEditSchema } from "./details/field-schemas.ts";
import { editSample } from "./edit-sample.ts";
import { requireUnchanged } from "./etag.ts";
import { exportSamples, listFilename } from "./lists/export-samples.ts";
import { clientSampleFilters, labSampleFilters, QUEUES } from "./lists/sample-filters.ts";
import { countQueues, listSamples, QUEUE_COUNT_CAP } from "./lists/sample-queries.ts";
import { getSampleRow } from "./sample-rows.ts";
import { testRoutes } from "./tests/routes.ts";
import {
  clientSampleSchema,
  clientSummarySchema,
  labSampleSchema,
  labSummarySchema,
} from "./views/sample-schemas.ts";
import { settledSample, summaryView } from "./views/sample-view.ts";

function readRoutes({ audience, root, own, tagFor }: Side): Route[] {
  const isLab = audience === "lab";
  const common = { method: "GET", tag: tagFor("Samples"), permission: "read" } as const;
  return [
    route({
      ...common,
      name: `list${own}Samples`,
      path: `${root}/samples`,
      summary: "List samples, with their published verdicts and totals",
      query: { ...(isLab ? labSampleFilters : clientSampleFilters), ...pageFields },
      answer: { samples: z.array(isLab ? labSummarySchema : clientSummarySchema), ...pageAnswer },
      async handle({ db, caller, query, services }) {
        const { items, paging } = await listSamples(db, caller, query);
        return {
          samples: rawArray(items.map((sample) => summaryView(sample, caller, services.links))),
          ...paging,
        };
      },
    }),
    downloadRoute({
      ...common,
      name: `export${own}Samples`,
      path: `${root}/samples/export`,
      summary: "Download the sample list as CSV",
      description: "One row for each sample that the filters select, published or not.",
      query: isLab ? labSampleFilters : clientSampleFilters,
      download: "text/csv; charset=utf-8",
      handle: async ({ db, caller, query, services }) => ({
        filename: `${await listFilename(db, caller, "samples", query)}.csv`,
        body: await exportSamples(db, caller, query, services.links),
      }),
    }),
    route({
      ...common,
      name: `get${own}Sample`,
      path: `${root}/sample/{sample_id}`,
      summary: "Read a sample, with its results",
      params: { sample_id: recordId },
      answer: { sample: isLab ? labSampleSchema : clientSampleSchema },
      handle: ({ caller, params, services }) => services.samples.read(caller, params.sample_id),
    }),
  ];
}

const { queue: _queue, ...queueFilters } = labSampleFilters;

export const sampleRoutes: Route[] = [
  ...forBoth(readRoutes),
  route({
    name: "countQueues",
    method: "GET",
    path: "/v0/labs/queues",
    tag: "Samples",
    summary: "Count the samples in each work queue",
    permission: "read",
    query: queueFilters,
    answer: { queues: z.record(z.enum(QUEUES), z.int()), counted_up_to: z.int() },
    handle: async ({ db, caller, query }) => ({
      queues: await countQueues(db, caller, query),
      counted_up_to: QUEUE_COUNT_CAP,
    }),
  }),
  route({
    name: "editSample",
    method: "PATCH",
    path: "/v0/labs/sample/{sample_id}",
    tag: "Samples",
    summary: "Edit a sample",
    description:
      "Only the fields that are sent change, and an empty value clears one. The order must be Placed or In Progress.",
    permission: "orders.write",
    params: { sample_id: recordId },
    form: sampleEditSchema.shape,
    checksOwnForm: true,
    conditional: true,
    answer: { sample: labSampleSchema, ...warningsAnswer },
    handle: ({ write, params, reading, ifMatch, services }) =>
      write(async (change) => {
        const sample = await getSampleRow(change.db, change, params.sample_id);
        requireUnchanged(sample, ifMatch);
        await editSample(change, sample, reading);
        const warnings = await sampleWarnings(change, await getSampleRow(change.db, change, sample.id));
        return { ...(await settledSample(change, sample.id, services.links)), warnings };
      }),
  }),
  ...testRoutes,
  ...deskRoutes,
  ...custodyRoutes,
];
