import { z } from "zod";
import { invalidFields } from "../../../platform/api-error.ts";
import { pageAnswer, pageFields } from "../../../platform/forms/paging.ts";
import { integer } from "../../../platform/forms/scalars.ts";
import { shortText } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { KINDS } from "../../../rules/qc/kinds.ts";
import { wordsFor } from "../../../rules/records/words.ts";
import { methods } from "../../methods/analytical/methods.ts";
import { aboveZero, controlKind } from "../../methods/analytical/schemas.ts";
import { equipment } from "../../methods/equipment/equipment.ts";
import { EQUIPMENT_KINDS, type EquipmentKind } from "../../methods/equipment/tables.ts";
import { sourceFileSchema, sourceFilesOfBatch } from "../../uploads/sources.ts";
import { getBatch } from "../batch-rows.ts";
import { affectedByBatch, affectedByEquipment, affectedSchema, dayFields } from "./affected.ts";
import { chartSchema, controlChart } from "./chart.ts";

const common = { method: "GET", tag: "Batches", permission: "read", params: { id: integer } } as const;
const affected = z.array(affectedSchema);

function affectedRoute(kind: EquipmentKind): Route {
  const { title, one } = wordsFor({ noun: kind });
  return route({
    ...common,
    name: `listAffectedBy${title}`,
    path: `/v0/labs/${kind}/{id}/affected`,
    summary: `List the published samples that rest on ${one}`,
    query: { ...dayFields, ...pageFields },
    answer: { affected, ...pageAnswer },
    async handle({ db, caller: { labId }, params, query }) {
      const { id } = await equipment[kind].get(db, labId, params.id);
      const { items, paging } = await affectedByEquipment(db, labId, id, query);
      return { affected: items, ...paging };
    },
  });
}

/** Routes that query past batches. */
export const inquiryRoutes: Route[] = [
  route({
    ...common,
    name: "getAffectedByBatch",
    path: "/v0/labs/batch/{id}/affected",
    summary: "List the published samples that rest on a batch",
    answer: { affected },
    handle: async ({ db, caller, params }) => ({
      affected: await affectedByBatch(db, await getBatch(db, caller, params.id)),
    }),
  }),
  route({
    ...common,
    name: "getBatchSources",
    path: "/v0/labs/batch/{id}/sources",
    summary: "List the files that were imported into a batch",
    answer: { source_files: z.array(sourceFileSchema) },
    async handle({ db, caller, params, services }) {
      const { id, lab_id } = await getBatch(db, caller, params.id);
      return { source_files: await sourceFilesOfBatch(db, services.links, lab_id, id) };
    },
  }),
  ...EQUIPMENT_KINDS.map(affectedRoute),
  route({
    ...common,
    name: "getControlChart",
    path: "/v0/labs/method/{id}/chart",
    summary: "Get a control chart, with its Westgard violations",
    query: {
      compound: shortText,
      kind: controlKind,
      level: aboveZero.describe("One of the chart's `levels`; by default that of the latest run").optional(),
    },
    answer: { chart: chartSchema },
    async handle({ db, caller, params, query: { kind, compound, level }, services }) {
      const method = await methods.get(db, caller.labId, params.id);
      const name = (await services.catalog.current()).find(compound)?.name;
      if (!name) throw invalidFields({ compound: ["Choose a name from the list of compounds."] });
      if (KINDS[kind].measure === "detection")
        throw invalidFields({ kind: ["This control has no figure to chart."] });
      return { chart: await controlChart(db, { method, kind, compound: name }, level) };
    },
  }),
];
