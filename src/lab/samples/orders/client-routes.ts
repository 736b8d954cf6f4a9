import { z } from "zod";
import { jsonField } from "../../../platform/forms/json.ts";
import { commaSeparated, integer } from "../../../platform/forms/scalars.ts";
import { clearable, longText, recordId } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { PLACED } from "../../../rules/samples/order-statuses.ts";
import { TAKEN_OFF } from "../../../rules/samples/taken-off.ts";
import { correctSample } from "../desk/correct-sample.ts";
import { rejectSample } from "../desk/reject.ts";
import { sampleWarnings, warningsAnswer, warningsOfList } from "../desk/warnings.ts";
import { clientFieldShape, optionalId, priorityId } from "../details/field-schemas.ts";
import { editSample } from "../edit-sample.ts";
import { getSampleRow, samplesOfOrder } from "../sample-rows.ts";
import type { SampleRow } from "../tables.ts";
import { clientSampleSchema } from "../views/sample-schemas.ts";
import { settledSample } from "../views/sample-view.ts";
import { editOrder, moveOrder, previousComments } from "./change-order.ts";
import { extendOrder } from "./extend-order.ts";
import { getOrder } from "./order-queries.ts";
import { clientSamplesSchema, ownOrderFields } from "./order-schema.ts";
import { ORDER_SCHEMAS, settledOrder } from "./order-view.ts";
import { invalidOrderStatus, invalidSampleStatus } from "./status-guards.ts";

const common = {
  tag: "For clients",
  permission: "orders.write",
  description: "Only while the order is Placed, and the lab has received and published nothing of it.",
} as const;
const onOrder = { ...common, params: { id: recordId }, answer: { order: ORDER_SCHEMAS.client.whole } };

/** This check must ignore drafts, since a client may not learn that they exist. */
async function requireUntouched(change: Change, orderId: string): Promise<SampleRow[]> {
  const order = await getOrder(change.db, change, orderId);
  if (order.status_id !== PLACED) throw invalidOrderStatus(order.status_id, "Ask the lab to change it.");
  const samples = await samplesOfOrder(change.db, order);
  if (samples.some((sample) => sample.verified_on !== null || sample.publication_count > 0))
    throw invalidOrderStatus(PLACED, "The lab has begun work on it, so ask the lab to change it.");
  return samples;
}

/** What a client may change of an order that it has placed. */
export const ownOrderRoutes: Route[] = [
  route({
    ...onOrder,
    name: "editOwnOrder",
    method: "PATCH",
    path: "/v0/clients/order/{id}",
    summary: "Edit your order",
    form: { ...ownOrderFields, ...previousComments },
    handle: ({ write, params, form, services }) =>
      write(async (change) => {
        await requireUntouched(change, params.id);
        const order = await editOrder(change, params.id, form);
        return { order: await settledOrder(change, order, services.links) };
      }),
  }),
  route({
    ...onOrder,
    name: "cancelOwnOrder",
    method: "POST",
    path: "/v0/clients/order/{id}/status/cancel",
    summary: "Cancel your order",
    form: { message: clearable(longText).optional() },
    handle: ({ write, params, form, services }) =>
      write(async (change) => {
        await requireUntouched(change, params.id);
        const order = await moveOrder(change, params.id, "cancel", form.message ?? null);
        return { order: await settledOrder(change, order, services.links) };
      }),
  }),
  route({
    ...onOrder,
    name: "addOwnSamples",
    method: "POST",
    path: "/v0/clients/order/{id}/samples",
    summary: "Add samples to your order",
    form: { samples: jsonField(clientSamplesSchema, "The samples, as in an order") },
    answer: { ...onOrder.answer, ...warningsAnswer },
    handle: ({ write, params, form, services }) =>
      write(async (change) => {
        await requireUntouched(change, params.id);
        const { order, added } = await extendOrder(change, params.id, form.samples);
        const warnings = await warningsOfList(change, added);
        return { order: await settledOrder(change, order, services.links), warnings };
      }),
  }),
  route({
    ...common,
    name: "editOwnSample",
    method: "PATCH",
    path: "/v0/clients/sample/{sample_id}",
    summary: "Edit a sample of your order, or its tests",
    params: { sample_id: recordId },
    form: {
      ...z.object(clientFieldShape).partial().shape,
      test_package_ids: commaSeparated(integer).describe("All the packages that it should have").optional(),
      regulator_sample_id: optionalId.describe("Only where there is none yet").optional(),
      priority_id: priorityId.optional(),
    },
    answer: { sample: clientSampleSchema, ...warningsAnswer },
    handle: ({ write, params, form: { test_package_ids, regulator_sample_id, ...values }, services }) =>
      write(async (change) => {
        let sample = await getSampleRow(change.db, change, params.sample_id);
        await requireUntouched(change, sample.order_id);
        await editSample(change, sample, { values, errors: {} }, test_package_ids);
        sample = await getSampleRow(change.db, change, sample.id);
        if (test_package_ids !== undefined || regulator_sample_id !== undefined)
          sample = await correctSample(change, sample, { test_package_ids, regulator_sample_id }, null);
        const warnings = await sampleWarnings(change, sample);
        return { ...(await settledSample(change, sample.id, services.links)), warnings };
      }),
  }),
  route({
    ...common,
    name: "removeOwnSample",
    method: "POST",
    path: "/v0/clients/sample/{sample_id}/remove",
    summary: "Take a sample off your order",
    description: `${common.description} The sample keeps its id and gets a \`rejection\`, so it is neither tested nor billed.`,
    params: { sample_id: recordId },
    answer: { sample: clientSampleSchema },
    handle: ({ write, params, services }) =>
      write(async (change) => {
        const sample = await getSampleRow(change.db, change, params.sample_id);
        const samples = await requireUntouched(change, sample.order_id);
        if (!samples.some(({ id, rejection }) => id !== sample.id && rejection === null))
          throw invalidSampleStatus("No other sample would be left. Cancel the order instead.");
        await rejectSample(change, sample, TAKEN_OFF);
        return settledSample(change, sample.id, services.links);
      }),
  }),
];
