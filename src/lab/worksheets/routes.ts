import { z } from "zod";
import type { Scope } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import { jsonList } from "../../platform/forms/json-list.ts";
import { integer } from "../../platform/forms/scalars.ts";
import { ETAG } from "../../platform/http/envelope.ts";
import { type Route, route } from "../../platform/http/route.ts";
import { warningSchema } from "../../rules/results/lab-data.ts";
import { MAX_COMPOUNDS } from "../../rules/worksheet/sheet.ts";
import { MAX_BATCH_SAMPLES } from "../methods/analytical/schemas.ts";
import { getBatch } from "../quality/batch-rows.ts";
import { batchReason } from "../quality/schemas.ts";
import { editWorksheet, planEdit } from "./edit-worksheet.ts";
import { sentRowSchema, worksheetSchema } from "./schemas.ts";
import { worksheetView } from "./view.ts";
import { readWorksheet } from "./worksheet.ts";

const common = { tag: "Batches", path: "/v0/labs/batch/{id}/worksheet", params: { id: integer } };

async function answerFor(db: Db, scope: Scope, id: number) {
  const worksheet = await worksheetView(db, await readWorksheet(db, await getBatch(db, scope, id)));
  return { worksheet, [ETAG]: worksheet.etag };
}

export const worksheetRoutes: Route[] = [
  route({
    ...common,
    name: "getWorksheet",
    method: "GET",
    summary: "Get a batch's worksheet",
    permission: "read",
    answer: { worksheet: worksheetSchema },
    handle: ({ db, caller, params }) => answerFor(db, caller, params.id),
  }),
  route({
    ...common,
    name: "editWorksheet",
    method: "PATCH",
    summary: "Enter weights, counts or readings in a batch's worksheet",
    description:
      "A complete row gives its sample's result, or its preparation for an import. Correcting one works its figures out again, as a new draft.",
    permission: "results.submit",
    conditional: true,
    form: {
      rows: jsonList(
        sentRowSchema,
        MAX_BATCH_SAMPLES * MAX_COMPOUNDS,
        "Each is merged with the row of its sample or control",
      ),
      reason: batchReason.describe("Needed to change a row that has results").optional(),
    },
    answer: { worksheet: worksheetSchema, warnings: z.array(warningSchema) },
    async handle({ db, caller, params, form, ifMatch, services, write }) {
      const edit = { ...form, batchId: params.id, catalog: await services.catalog.current() };
      const plan = await planEdit(db, services.judging, caller, edit);
      return write(async (change) => {
        const warnings = await editWorksheet(change, edit, plan, ifMatch);
        return { ...(await answerFor(change.db, change, params.id)), warnings };
      });
    },
  }),
];
