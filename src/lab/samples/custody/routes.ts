import { z } from "zod";
import { invalidFields } from "../../../platform/api-error.ts";
import { commaSeparated, quantity, timestamp } from "../../../platform/forms/scalars.ts";
import { clearable, recordId, shortText, textUpTo } from "../../../platform/forms/text.ts";
import { type Route, route } from "../../../platform/http/route.ts";
import { RECORDED_EVENTS, SHARED_EVENTS } from "../../../rules/samples/custody.ts";
import { forEachSample, severalAnswer } from "../desk/several.ts";
import { awaitsReceipt, getSampleRow } from "../sample-rows.ts";
import { custodyEntrySchema, readCustody, recordCustody, whyGone } from "./record.ts";

const common = {
  path: "/v0/labs/sample/{sample_id}/custody",
  tag: "Front desk",
  params: { sample_id: recordId },
  answer: { custody: z.array(custodyEntrySchema).describe("Oldest first") },
} as const;

const shared = {
  location: clearable(shortText.trim()).optional(),
  date_occurred: clearable(timestamp).describe("When it happened. Now by default").optional(),
  note: clearable(textUpTo(1000)).optional(),
};

export const custodyRoutes: Route[] = [
  route({
    ...common,
    name: "getCustody",
    method: "GET",
    summary: "Read a sample's chain of custody",
    permission: "read",
    async handle({ db, caller, params }) {
      const { id } = await getSampleRow(db, caller, params.sample_id);
      return { custody: await readCustody(db, caller.labId, id) };
    },
  }),
  route({
    ...common,
    name: "recordCustody",
    method: "POST",
    summary: "Add to a sample's chain of custody",
    description:
      "An entry can never be changed or removed. To correct a weight, record `moved` with the right one. Once all of it has been returned or disposed of, only `collected` and `recovered` are taken.",
    permission: "orders.write",
    form: {
      event: z.enum(RECORDED_EVENTS, `Use one of ${RECORDED_EVENTS.join(", ")}.`),
      ...shared,
      weight: clearable(quantity)
        .describe(
          "Grams. Taken by `aliquot`, `returned` or `disposed` (the last two: all, by default); else as weighed",
        )
        .optional(),
    },
    handle: ({ write, params, form: { date_occurred: occurred_at = null, ...facts } }) =>
      write(async (change) => {
        const sample = await getSampleRow(change.db, change, params.sample_id);
        await recordCustody(change, sample, { ...facts, occurred_at });
        return { custody: await readCustody(change.db, change.labId, sample.id) };
      }),
  }),
  route({
    name: "recordCustodyOfSamples",
    method: "POST",
    path: "/v0/labs/samples/custody",
    tag: "Front desk",
    summary: "Move, return or dispose of several samples",
    description: "Up to 100 samples, each as a whole. One that is not in the lab is skipped, with a warning.",
    permission: "orders.write",
    form: {
      sample_ids: commaSeparated(recordId),
      event: z.enum(SHARED_EVENTS, `Use one of ${SHARED_EVENTS.join(", ")}.`),
      ...shared,
    },
    answer: severalAnswer,
    handle: ({ write, form: { sample_ids, date_occurred: occurred_at = null, ...facts } }) =>
      write(async (change) => {
        if (facts.event === "moved" && !facts.location)
          throw invalidFields({ location: ["Say where they were moved to."] });
        return forEachSample(change, sample_ids, {
          whyNot: (sample) =>
            awaitsReceipt(sample) ? `Sample ${sample.id} has not been received.` : whyGone(change.db, sample),
          work: (sample) => recordCustody(change, sample, { ...facts, occurred_at }).then(() => []),
        });
      }),
  }),
];
