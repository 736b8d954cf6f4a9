import { z } from "zod";
import { fromJson } from "../../platform/database/json.ts";
import { pageAnswer, pageFields } from "../../platform/forms/paging.ts";
import { integer } from "../../platform/forms/scalars.ts";
import { recordId } from "../../platform/forms/text.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { compareResults, differenceSchema } from "../../rules/results/compare.ts";
import { labDataSchema, warningSchema } from "../../rules/results/lab-data.ts";
import { getRevision, readLabData, readResults } from "../samples/revisions.ts";
import { getSampleRow } from "../samples/sample-rows.ts";
import { sourceFileSchema, sourceFilesOf } from "../uploads/sources.ts";
import { figureHistory, figureSchema } from "./figure-history.ts";
import { lastPublicationOf, listRevisions, listVersions, revisionSchema, versionSchema } from "./history.ts";

const common = { method: "GET", tag: "History", permission: "read" } as const;
const sample_id = recordId;

export const historyRoutes: Route[] = [
  route({
    ...common,
    name: "listRevisions",
    path: "/v0/labs/sample/{sample_id}/revisions",
    summary: "List a sample's accepted submissions",
    params: { sample_id },
    query: pageFields,
    answer: { revisions: z.array(revisionSchema), ...pageAnswer },
    async handle({ db, caller, params, query, services }) {
      const { items, paging } = await listRevisions(
        db,
        await getSampleRow(db, caller, params.sample_id),
        query,
        services.links,
      );
      return { revisions: items, ...paging };
    },
  }),
  route({
    ...common,
    name: "getRevision",
    path: "/v0/labs/sample/{sample_id}/revision/{n}",
    summary: "Read one revision",
    params: { sample_id, n: integer },
    answer: {
      lab_data: labDataSchema,
      warnings: z.array(warningSchema),
      source_files: z.array(sourceFileSchema),
      figures: z.array(figureSchema),
      test_results: z
        .string()
        .describe(
          "The JSON as it was submitted; after a merge, the merged whole, where a converted figure with no decimal form is a ratio such as 1000/93",
        ),
    },
    async handle({ db, caller, params: { sample_id, n }, services }) {
      const sample = await getSampleRow(db, caller, sample_id);
      const { submitted, warnings, source_id } = await getRevision(db, sample, n, [
        "submitted",
        "warnings",
        "source_id",
      ]);
      const source_files = await sourceFilesOf(db, services.links, sample.lab_id, source_id);
      const lab_data = await readLabData(db, sample, n, await lastPublicationOf(db, sample, n));
      const figures = await figureHistory(db, sample, n);
      return { lab_data, warnings: fromJson(warnings), source_files, figures, test_results: submitted };
    },
  }),
  route({
    ...common,
    name: "compareRevisions",
    path: "/v0/labs/sample/{sample_id}/revisions/compare",
    summary: "Compare two revisions compound by compound",
    params: { sample_id },
    query: { from: integer, to: integer },
    answer: { differences: z.array(differenceSchema) },
    async handle({ db, caller, params, query }) {
      const sample = await getSampleRow(db, caller, params.sample_id);
      const read = (n: number) => readResults(db, sample, n);
      return { differences: compareResults(await read(query.from), await read(query.to)) };
    },
  }),
  route({
    ...common,
    name: "listVersions",
    path: "/v0/labs/sample/{sample_id}/versions",
    summary: "List a sample's publications, with their certificates",
    params: { sample_id },
    answer: { versions: z.array(versionSchema) },
    handle: async ({ db, caller, params, services }) => ({
      versions: await listVersions(db, await getSampleRow(db, caller, params.sample_id), services.links),
    }),
  }),
];
