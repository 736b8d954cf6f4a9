import { z } from "zod";
import type { Db } from "../../platform/database/database.ts";
import { ofLab } from "../../platform/database/scoped.ts";
import { jsonList } from "../../platform/forms/json-list.ts";
import { pageAnswer, pageFields, readPage } from "../../platform/forms/paging.ts";
import { refuseErrors } from "../../platform/forms/read-fields.ts";
import { boolean, commaSeparated, date, integer } from "../../platform/forms/scalars.ts";
import { clearable, filled, longText, shortText, textUpTo } from "../../platform/forms/text.ts";
import { ETAG } from "../../platform/http/envelope.ts";
import { downloadRoute, type Route, route } from "../../platform/http/route.ts";
import { savingWarnings, warnOfUsedName } from "../../platform/records/used-name.ts";
import type { Change } from "../../platform/writer/change.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { BATCH_STATUSES } from "../../rules/qc/kinds.ts";
import { getLab } from "../accounts/labs.ts";
import { controlKind, MAX_ANALYTES, unitName } from "../methods/analytical/schemas.ts";
import { getBatch, getUnchangedBatch, methodOf } from "./batch-rows.ts";
import { createBatch, editBatch } from "./batches.ts";
import { checkControl } from "./controls/check-control.ts";
import { editControl } from "./controls/edit-control.ts";
import { recordControls } from "./controls/record-controls.ts";
import { runListCsv } from "./controls/run-list.ts";
import { acceptBatch, invalidateBatch } from "./decisions.ts";
import { affectedSchema, batchesOn, batchesUsing, dayFields } from "./inquiries/affected.ts";
import { recallRoutes } from "./inquiries/recall.ts";
import { batchReason, batchSchema, batchSummarySchema, readingSchema } from "./schemas.ts";
import type { BatchRow } from "./tables.ts";
import { batchSummaries, batchView } from "./views.ts";
import { preparationOfControl } from "./worksheet-rows.ts";

const tag = "Batches";
const one = { tag, params: { id: integer } };
const answer = { batch: batchSchema };

const fields = {
  sample_ids: commaSeparated(shortText).describe("In bench order").optional(),
  name: clearable(filled(textUpTo(60)))
    .describe("The lab's own name for it; its id by default")
    .optional(),
  analyst: filled(shortText).describe("The caller by default").optional(),
  instrument_id: clearable(integer).optional(),
  balance_id: clearable(integer).describe("The instrument that its samples were weighed on").optional(),
  lot_ids: commaSeparated(integer).describe("The lots of the standards used").optional(),
  date_prepared: date.describe("Today by default").optional(),
  date_tested: clearable(date).describe("By default the day of its first QC or results").optional(),
  notes: clearable(longText).optional(),
};

async function batchAnswer({ db, lab }: { db: Db; lab: LabRow }, batch: BatchRow) {
  const view = await batchView(db, lab, batch);
  return { batch: view, [ETAG]: view.etag };
}

/** Settling may have given the batch the results that its samples already had. */
async function settledBatch(change: Change, { id }: BatchRow) {
  await change.settle();
  return batchAnswer(change, await getBatch(change.db, change, id));
}

async function savedBatch(change: Change, batch: BatchRow, name: string | null | undefined) {
  const warnings = await warnOfUsedName(change, "batches", "batch", { id: batch.id, name });
  return { ...(await settledBatch(change, batch)), warnings };
}

export const batchRoutes: Route[] = [
  route({
    name: "listBatches",
    method: "GET",
    path: "/v0/labs/batches",
    tag,
    summary: "List analytical batches",
    permission: "read",
    query: {
      status: z.enum(BATCH_STATUSES, `Use one of: ${BATCH_STATUSES.join(", ")}.`).optional(),
      method_id: integer.optional(),
      sample_id: shortText.describe("The batches that this sample is in").optional(),
      instrument_id: integer.optional(),
      lot_id: integer.optional(),
      ...dayFields,
      ...pageFields,
    },
    answer: { batches: z.array(batchSummarySchema), ...pageAnswer },
    async handle({
      db,
      caller,
      query: { status, method_id, sample_id, instrument_id, lot_id, from, to, ...page },
    }) {
      let batches = ofLab(db, caller.labId).selectFrom("batches").selectAll();
      if (status) batches = batches.where("status", "=", status);
      if (method_id !== undefined) batches = batches.where("method_id", "=", method_id);
      if (sample_id !== undefined) {
        const members = ofLab(db, caller.labId)
          .selectFrom("batch_samples")
          .where("sample_id", "=", sample_id);
        batches = batches.where("id", "in", members.select("batch_id"));
      }
      // The days go with the equipment, since SQLite would try every pair from two long lists of ids.
      const used = [instrument_id, lot_id].filter((id) => id !== undefined);
      for (const id of used)
        batches = batches.where("id", "in", batchesUsing(db, caller.labId, id, { from, to }));
      if (used.length === 0 && (from || to))
        batches = batches.where("id", "in", batchesOn(db, caller.labId, { from, to }));
      const { items, paging } = await readPage(batches, "id", ({ id }) => id, page);
      return { batches: await batchSummaries(db, caller.labId, items), ...paging };
    },
  }),
  route({
    name: "createBatch",
    method: "POST",
    path: "/v0/labs/batches",
    tag,
    summary: "Make a batch",
    description:
      "From now on, its samples' results of the method's test cannot be published until its QC has passed.",
    permission: "results.submit",
    form: { method_id: integer, ...fields },
    answer: { ...answer, warnings: savingWarnings },
    handle: ({ write, form }) =>
      write(async (change) => savedBatch(change, await createBatch(change, form), form.name)),
  }),
  route({
    ...one,
    name: "getBatch",
    method: "GET",
    path: "/v0/labs/batch/{id}",
    summary: "Get a batch, with its QC",
    permission: "read",
    answer,
    handle: async ({ db, caller, params }) =>
      batchAnswer({ db, lab: await getLab(db, caller) }, await getBatch(db, caller, params.id)),
  }),
  route({
    ...one,
    name: "editBatch",
    method: "PATCH",
    path: "/v0/labs/batch/{id}",
    summary: "Edit a batch",
    description: "`sample_ids` names every sample. Once the batch has QC or results, none can leave it.",
    permission: "results.submit",
    conditional: true,
    form: {
      method_id: integer.optional(),
      ...fields,
      reason: batchReason
        .describe("From a reviewer, for taking an instrument or a lot off a published batch")
        .optional(),
    },
    answer: { ...answer, warnings: savingWarnings },
    handle: ({ write, params, form: { reason, ...form }, ifMatch }) =>
      write(async (change) =>
        savedBatch(
          change,
          await editBatch(change, await getUnchangedBatch(change, params.id, ifMatch), form, reason),
          form.name,
        ),
      ),
  }),
  route({
    ...one,
    name: "recordControl",
    method: "POST",
    path: "/v0/labs/batch/{id}/qc",
    summary: "Record a control's results",
    description:
      "A control that the batch has already is a rerun, which needs a `reason` and leaves the first run on record. A CCV is a further one, unless `rerun_of` or its `label` names the one that it replaces.",
    permission: "results.submit",
    form: {
      kind: controlKind,
      units: unitName.describe("Required unless every result is a finding").optional(),
      results: jsonList(readingSchema, MAX_ANALYTES, "A result for each compound"),
      sample_id: clearable(shortText).describe("The parent of a duplicate or spike").optional(),
      label: clearable(shortText).describe("The lab's own name for the control").optional(),
      reason: batchReason.describe("Why the control was run again").optional(),
      rerun_of: integer.describe("The control that was run again").optional(),
    },
    answer,
    async handle({ write, params, form: { reason, rerun_of, ...sent }, services }) {
      const catalog = await services.catalog.current();
      return write(async (change) => {
        const batch = await getBatch(change.db, change, params.id);
        const method = await methodOf(change.db, batch);
        const own = await preparationOfControl(change.db, batch, sent, method);
        const { control, errors } = checkControl(sent, batch, method, catalog, own);
        refuseErrors(errors);
        const rerun = { reason, rerun_of: rerun_of === undefined ? [] : [rerun_of] };
        return settledBatch(change, await recordControls(change, batch, [control], rerun));
      });
    },
  }),
  route({
    tag,
    name: "editControl",
    method: "PATCH",
    path: "/v0/labs/batch/{id}/qc/{control_id}",
    summary: "Leave a control out of the charts, or say which one it replaces",
    permission: "results.submit",
    params: { id: integer, control_id: integer },
    form: {
      reason: batchReason,
      charted: boolean.describe("False leaves it out of the charts. Its batch still counts it").optional(),
      rerun_of: integer.describe("The earlier control that this one is a rerun of").optional(),
    },
    answer,
    handle: ({ write, params, form }) =>
      write(async (change) => {
        const batch = await getBatch(change.db, change, params.id);
        return settledBatch(change, await editControl(change, batch, params.control_id, form));
      }),
  }),
  route({
    ...one,
    name: "acceptBatch",
    method: "POST",
    path: "/v0/labs/batch/{id}/accept",
    summary: "Accept a failed batch",
    description:
      "The reason is printed as a qualifier on the affected results. A later finding fails the batch again.",
    permission: "results.publish",
    conditional: true,
    form: { reason: batchReason },
    answer,
    handle: ({ write, params, form, ifMatch }) =>
      write(async (change) =>
        settledBatch(
          change,
          await acceptBatch(change, await getUnchangedBatch(change, params.id, ifMatch), form.reason),
        ),
      ),
  }),
  route({
    ...one,
    name: "invalidateBatch",
    method: "POST",
    path: "/v0/labs/batch/{id}/invalidate",
    summary: "Invalidate a batch permanently",
    description: "The published samples that rest on it stay published, and are marked `needs_reissue`.",
    permission: "results.publish",
    form: { reason: batchReason },
    answer: { ...answer, affected: z.array(affectedSchema) },
    handle: ({ write, params, form }) =>
      write(async (change) => {
        const before = await getBatch(change.db, change, params.id);
        const { batch, affected } = await invalidateBatch(change, before, form.reason);
        return { ...(await settledBatch(change, batch)), affected };
      }),
  }),
  ...recallRoutes,
  downloadRoute({
    ...one,
    name: "exportRunList",
    method: "GET",
    path: "/v0/labs/batch/{id}/run_list.csv",
    summary: "Download a batch's run list for the instrument",
    permission: "read",
    download: "text/csv; charset=utf-8",
    async handle({ db, caller, params }) {
      const batch = await batchView(db, await getLab(db, caller), await getBatch(db, caller, params.id));
      return { filename: `batch-${batch.id}-run-list.csv`, body: runListCsv(batch) };
    },
  }),
];
