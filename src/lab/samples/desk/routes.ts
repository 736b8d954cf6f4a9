import { z } from "zod";
import { jsonField } from "../../../platform/forms/json.ts";
import { commaSeparated, date, integer, quantity } from "../../../platform/forms/scalars.ts";
import { clearable, filled, longText, recordId, shortText } from "../../../platform/forms/text.ts";
import { type Answer, type Call, type Route, route } from "../../../platform/http/route.ts";
import { forBoth } from "../../../platform/http/sides.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { compare, decimal, parseDecimal } from "../../../rules/results/fraction.ts";
import type { Warning } from "../../../rules/results/lab-data.ts";
import { optionalId } from "../details/field-schemas.ts";
import { requireUnchanged } from "../etag.ts";
import { correctOrder } from "../orders/correct-order.ts";
import { extendOrder } from "../orders/extend-order.ts";
import { labSamplesSchema } from "../orders/order-schema.ts";
import { ORDER_SCHEMAS, settledOrder } from "../orders/order-view.ts";
import { getSampleRow } from "../sample-rows.ts";
import type { SampleRow } from "../tables.ts";
import { labSampleSchema } from "../views/sample-schemas.ts";
import { settledSample } from "../views/sample-view.ts";
import { correctSample } from "./correct-sample.ts";
import { receiveSample, whyNotReceivable } from "./receive.ts";
import { rejectSample, restoreSample } from "./reject.ts";
import { forEachSample, severalAnswer } from "./several.ts";
import { liveWithTags, sampleWarnings, warningsAnswer, warningsOfList } from "./warnings.ts";

const common = { method: "POST", tag: "Front desk", permission: "orders.write" } as const;
export const onSample = {
  ...common,
  params: { sample_id: recordId },
  conditional: true,
  answer: { sample: labSampleSchema, ...warningsAnswer },
};

const reason = filled(longText);

const temperature = z
  .string()
  .trim()
  .refine((text) => {
    const degrees = parseDecimal(text);
    return degrees !== null && compare(degrees, decimal("-273.15")) >= 0;
  }, "Give degrees Celsius as a number, such as 4 or -18.5.")
  .meta({ format: "decimal" });

const sharedReceipt = {
  date_received: clearable(date)
    .describe("Today by default. A date that the lab has set already stays")
    .optional(),
  temperature: clearable(temperature).describe("°C").optional(),
  condition: clearable(shortText).optional(),
  location: clearable(shortText.trim()).optional(),
};

type Outcome = Answer<typeof onSample.answer>;

/** Runs `work` on the sample in the path, and answers with that sample or with the one that `work` names. */
export function changeSample(
  { write, params, ifMatch, services }: Call<{ sample_id: string }, unknown, unknown, Outcome>,
  work: (change: Change, sample: SampleRow) => Promise<{ id?: string; warnings: Warning[] }>,
): Promise<Outcome> {
  return write(async (change) => {
    const sample = await getSampleRow(change.db, change, params.sample_id);
    requireUnchanged(sample, ifMatch);
    const { id = sample.id, warnings } = await work(change, sample);
    return { ...(await settledSample(change, id, services.links)), warnings };
  });
}

export async function checked(
  change: Change,
  sample: SampleRow,
): Promise<{ id: string; warnings: Warning[] }> {
  return { id: sample.id, warnings: await sampleWarnings(change, sample) };
}

export const deskRoutes: Route[] = [
  ...forBoth(({ root, own, tagFor }) => [
    route({
      name: `find${own}Tags`,
      method: "GET",
      path: `${root}/samples/tags`,
      tag: tagFor(common.tag),
      summary: "See which regulator's ids are in use",
      description: "Rejected samples and canceled orders are left out.",
      permission: "read",
      query: { tags: commaSeparated(shortText).describe("Up to 100, in any letter case") },
      answer: { in_use: z.array(z.object({ id: z.string(), regulator_sample_id: z.string().nullable() })) },
      handle: async ({ db, caller, query }) => ({
        in_use: await liveWithTags({ ...caller, db }, query.tags),
      }),
    }),
  ]),
  route({
    ...common,
    name: "addSamples",
    path: "/v0/labs/order/{id}/samples",
    summary: "Add samples to an order",
    description: "The order must be Placed or In Progress. The new samples wait to be received.",
    params: { id: recordId },
    form: { samples: jsonField(labSamplesSchema, "The samples, as in an order") },
    answer: { order: ORDER_SCHEMAS.lab.whole, ...warningsAnswer },
    handle: ({ write, params, form, services }) =>
      write(async (change) => {
        const { order, added } = await extendOrder(change, params.id, form.samples);
        const warnings = await warningsOfList(change, added);
        return { order: await settledOrder(change, order, services.links), warnings };
      }),
  }),
  route({
    ...common,
    name: "correctOrder",
    path: "/v0/labs/order/{id}/correct",
    summary: "Move an order to another client",
    description: "Only while nothing of the order has ever been published. The old client loses sight of it.",
    params: { id: recordId },
    form: { reason, client_id: integer },
    answer: { order: ORDER_SCHEMAS.lab.whole },
    handle: ({ write, params, form, services }) =>
      write(async (change) => {
        const order = await correctOrder(change, params.id, form.client_id, form.reason);
        return { order: await settledOrder(change, order, services.links) };
      }),
  }),
  route({
    ...onSample,
    name: "receiveSample",
    path: "/v0/labs/sample/{sample_id}/receive",
    summary: "Receive one sample",
    description: "The first moves its order to In Progress. The order's other samples go on waiting.",
    form: { ...sharedReceipt, weight: clearable(quantity).describe("Grams").optional() },
    handle: (call) =>
      changeSample(call, async (change, { id }) => ({
        warnings: await receiveSample(change, id, call.form),
      })),
  }),
  route({
    ...common,
    name: "receiveSamples",
    path: "/v0/labs/samples/receive",
    summary: "Receive several samples",
    description:
      "Up to 100 samples of any orders. One that does not wait to be received is skipped, with a warning.",
    form: { sample_ids: commaSeparated(recordId), ...sharedReceipt },
    answer: severalAnswer,
    handle: ({ write, form: { sample_ids, ...receipt } }) =>
      write((change) =>
        forEachSample(change, sample_ids, {
          whyNot: (sample) => whyNotReceivable(change.db, sample),
          work: ({ id }) => receiveSample(change, id, receipt),
        }),
      ),
  }),
  route({
    ...onSample,
    name: "rejectSample",
    path: "/v0/labs/sample/{sample_id}/reject",
    summary: "Reject a sample",
    description:
      "It leaves the work queues and takes no results. A published sample must be withdrawn first.",
    form: { reason: reason.describe("The client sees this") },
    handle: (call) =>
      changeSample(call, async (change, sample) => {
        await rejectSample(change, sample, call.form.reason);
        return { warnings: [] };
      }),
  }),
  route({
    ...onSample,
    name: "restoreSample",
    path: "/v0/labs/sample/{sample_id}/restore",
    summary: "Take a rejection back",
    form: { reason },
    handle: (call) =>
      changeSample(call, async (change, sample) =>
        checked(change, await restoreSample(change, sample, call.form.reason)),
      ),
  }),
  route({
    ...onSample,
    name: "correctSample",
    path: "/v0/labs/sample/{sample_id}/correct",
    summary: "Correct a sample's tests, or set its regulator's id",
    description: "A draft is judged again. Removing a test that has results needs the right to publish.",
    form: {
      reason,
      test_package_ids: commaSeparated(integer).describe("All the packages that it should have").optional(),
      regulator_sample_id: optionalId.describe("Only where there is none yet").optional(),
    },
    handle: (call) =>
      changeSample(call, async (change, sample) =>
        checked(change, await correctSample(change, sample, call.form, call.form.reason)),
      ),
  }),
];
