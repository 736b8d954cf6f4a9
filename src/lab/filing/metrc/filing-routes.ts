import { z } from "zod";
import { jsonField } from "../../../platform/forms/json.ts";
import { pageAnswer, pageFields } from "../../../platform/forms/paging.ts";
import { quantity } from "../../../platform/forms/scalars.ts";
import { clearable, filled, longText, recordId, shortText } from "../../../platform/forms/text.ts";
import { ETAG } from "../../../platform/http/envelope.ts";
import { requireMatch } from "../../../platform/http/if-match.ts";
import { type Answer, type Call, downloadRoute, type Route, route } from "../../../platform/http/route.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { getLab } from "../../accounts/labs.ts";
import { today } from "../../samples/details/dates.ts";
import { requireLive } from "../../samples/orders/status-guards.ts";
import { getSampleRow } from "../../samples/sample-rows.ts";
import { dayOfPublishing } from "../regulator/routes.ts";
import { filingView, giveQuantities, markFiled, queueFiling, reopenFiling } from "./filings.ts";
import { type Plan, planFiling } from "./plan.ts";
import { listUnfiled } from "./queue.ts";
import { filingSchema, listedFilingSchema } from "./schemas.ts";
import { dayCsv, dayZip, sampleCsv } from "./upload-csv.ts";

const tag = "Metrc";
const path = "/v0/labs/sample/{sample_id}/filing";
const params = { sample_id: recordId };
const answer = { filing: filingSchema };
const writing = { tag, permission: "results.publish", params, answer, conditional: true } as const;
const CSV = "text/csv; charset=utf-8";

const filedNumber = quantity.refine(
  (text) => /^\d{0,11}(\.\d{0,4})?$/.test(text),
  "Give a plain number with at most 11 digits and 4 decimals.",
);
const quantities = jsonField(
  z.record(shortText, clearable(filedNumber)),
  "The numbers that a person gives, as a JSON object by Metrc's test name",
);

type Step = (change: Change, plan: Plan) => Promise<void>;

function answerOf(plan: Plan): Answer<typeof answer> {
  const filing = filingView(plan);
  return { filing, [ETAG]: filing.etag };
}

/** Runs each step on the filing as the step before left it, all in one change. */
async function changeFiling(
  { write, params, ifMatch, services }: Call<{ sample_id: string }, unknown, unknown, Answer<typeof answer>>,
  ...steps: Step[]
): Promise<Answer<typeof answer>> {
  const catalog = await services.catalog.current();
  return write(async (change) => {
    const sample = await getSampleRow(change.db, change, params.sample_id);
    let plan = await planFiling(change, sample, catalog);
    requireMatch(filingView(plan).etag, ifMatch, "filing");
    for (const step of steps) {
      await step(change, plan);
      plan = await planFiling(change, sample, catalog);
    }
    return answerOf(plan);
  });
}

export const filingRoutes: Route[] = [
  route({
    name: "listFilings",
    method: "GET",
    path: "/v0/labs/filings",
    tag,
    summary: "List what is not yet filed, oldest first",
    permission: "read",
    query: pageFields,
    answer: { filings: z.array(listedFilingSchema), ...pageAnswer },
    async handle({ db, caller, query, services }) {
      const { items, paging } = await listUnfiled(
        db,
        await getLab(db, caller),
        await services.catalog.current(),
        query,
      );
      return { filings: items, ...paging };
    },
  }),
  route({
    name: "getFiling",
    method: "GET",
    path,
    tag,
    summary: "Read a sample's filing",
    permission: "read",
    params,
    answer,
    async handle({ db, caller, params, services }) {
      const [lab, sample] = [await getLab(db, caller), await getSampleRow(db, caller, params.sample_id)];
      return answerOf(await planFiling({ db, lab }, sample, await services.catalog.current()));
    },
  }),
  route({
    ...writing,
    name: "fileSample",
    method: "POST",
    path,
    summary: "File a sample's published results in Metrc",
    description:
      "Queues the filing. With a blocker the answer is 409 `filing_blocked`. One that is queued or filed stays as it is.",
    form: { quantities: quantities.optional() },
    handle: (call) =>
      changeFiling(
        call,
        (change, plan) => {
          requireLive(plan.sample);
          return giveQuantities(change, plan, call.form.quantities ?? {});
        },
        queueFiling,
      ),
  }),
  route({
    ...writing,
    name: "giveFilingQuantities",
    method: "PATCH",
    path,
    summary: "Give the numbers that a filing asks a person for",
    form: { quantities },
    handle: (call) =>
      changeFiling(call, (change, plan) => giveQuantities(change, plan, call.form.quantities)),
  }),
  route({
    ...writing,
    name: "markFiled",
    method: "POST",
    path: `${path}/mark`,
    summary: "Say that a sample was filed another way",
    form: { note: filled(longText).describe("How it was filed") },
    handle: (call) =>
      changeFiling(call, (change, plan) => {
        if (plan.filing.sent_version === null) requireLive(plan.sample);
        return markFiled(change, plan, call.form.note);
      }),
  }),
  route({
    ...writing,
    name: "reopenFiling",
    method: "POST",
    path: `${path}/reopen`,
    summary: "Say that Metrc holds no results of a sample",
    description: "For a mistaken mark, or once Metrc's support has revoked the results.",
    form: { note: filled(longText) },
    handle: (call) => changeFiling(call, (change, plan) => reopenFiling(change, plan, call.form.note)),
  }),
  downloadRoute({
    name: "exportFiling",
    method: "GET",
    path: `${path}.csv`,
    tag,
    summary: "Download a sample's filing in Metrc's upload format",
    description:
      "With a blocker the answer is 409 `filing_blocked`. Once someone who may publish has downloaded it, `auto_file` skips the sample.",
    permission: "read",
    params,
    download: CSV,
    handle: async ({ caller, params, services }) => ({
      body: await sampleCsv(services, caller, params.sample_id),
      filename: `metrc-${params.sample_id}.csv`,
    }),
  }),
  downloadRoute({
    name: "exportFilings",
    method: "GET",
    path: "/v0/labs/filings.csv",
    tag,
    summary: "Download a day's filings in Metrc's upload format",
    description:
      "Leaves out what is queued, filed or blocked, or needs a person. Past 500 rows the answer is 409 `too_many_rows`.",
    permission: "read",
    query: { date: dayOfPublishing },
    download: CSV,
    async handle({ db, caller, query, services }) {
      const lab = await getLab(db, caller);
      const day = query.date ?? today({ lab });
      return { filename: `metrc-${day}.csv`, body: await dayCsv(services, caller, lab, day) };
    },
  }),
  downloadRoute({
    name: "exportFilingsZip",
    method: "GET",
    path: "/v0/labs/filings.zip",
    tag,
    summary: "Download a day's filings as several files for Metrc",
    description: "The day's CSV in files of at most 500 rows. No sample is split between two.",
    permission: "read",
    query: { date: dayOfPublishing },
    download: "application/zip",
    async handle({ db, caller, query, services }) {
      const lab = await getLab(db, caller);
      const day = query.date ?? today({ lab });
      return { filename: `metrc-${day}.zip`, body: await dayZip(services, caller, lab, day) };
    },
  }),
];
