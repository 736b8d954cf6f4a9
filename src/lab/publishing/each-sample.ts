import { z } from "zod";
import { commaSeparated } from "../../platform/forms/scalars.ts";
import { recordId } from "../../platform/forms/text.ts";
import { etagField } from "../../platform/http/if-match.ts";
import { readAttempt } from "../../platform/http/repeatable-write.ts";
import type { Answer, Call } from "../../platform/http/route.ts";
import { unlessRuledOut } from "../../platform/http/ruled-out.ts";
import { asRefusal } from "../../platform/http/send-error.ts";
import { isOutage } from "../../platform/outage.ts";
import type { Change, Work } from "../../platform/writer/change.ts";
import { findAnswer, keepAnswer } from "../../platform/writer/idempotency.ts";
import { type Check, checkSchema } from "../../rules/checks/checks.ts";
import { statusSchema } from "../../rules/results/lab-data.ts";
import { etagOf, requireUnchanged } from "../samples/etag.ts";
import { getSampleRow, settledRow } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { PublicationHeld } from "./hold.ts";

export const sampleIds = commaSeparated(recordId).describe("Up to 100, taken in this order");

export const EACH_ALONE =
  "Each sample is done or refused by itself, so read each one's `success`. To act on exactly the drafts that you saw, list all their ETags in `If-Match`, with commas between.";

const outcomeSchema = z
  .object({
    sample_id: z.string(),
    success: z.boolean(),
    error_code: z.string().optional().describe("As the route for one sample would have answered"),
    error_message: z.string().optional(),
    etag: etagField.optional(),
    version: z.int().nullable().optional().describe("The published version"),
    status: statusSchema.nullable().optional().describe("Its verdict"),
    checks: z.array(checkSchema).optional().describe("When publishing: the checks that were open"),
  })
  .meta({ id: "SampleOutcome" });

export const outcomesAnswer = { samples: z.array(outcomeSchema) };

type Outcome = z.output<typeof outcomeSchema>;
type Outcomes = Answer<typeof outcomesAnswer>;
type SeveralCall = Call<object, object, { sample_ids: string[] }, Outcomes>;
type Act = (change: Change, sample: SampleRow) => Promise<{ sample: SampleRow; checks?: Check[] }>;

/** Writes that are queued together share a commit. The lab's other writes get their turn after this many. */
const AT_ONCE = 10;

/** Gives each sample a write of its own, so that a refusal undoes no other. */
export async function actOnEach(call: SeveralCall, act: Act): Promise<Outcomes> {
  const samples: Outcome[] = [];
  const waiting = [...call.form.sample_ids];
  while (waiting.length > 0)
    samples.push(...(await Promise.all(waiting.splice(0, AT_ONCE).map((id) => outcomeOf(call, id, act)))));
  // As on any route, a refusal is not kept for a retry.
  return samples.every(({ success }) => success) ? call.write(async () => ({ samples })) : { samples };
}

/** It queues the write before it awaits anything, which keeps the samples in order. */
async function outcomeOf(call: SeveralCall, sample_id: string, act: Act): Promise<Outcome> {
  const work = unlessRuledOut(call.request, (change) => actOn(change, call, sample_id, act));
  try {
    return await call.services.writer.write(call.caller, onlyOnce(call, sample_id, work));
  } catch (error) {
    // Any other fault may be this sample's alone, and must not hide what was done or stop the rest.
    if (isOutage(error)) throw error;
    const { code, message } = asRefusal(error, call.request);
    const refusal = { sample_id, success: false, error_code: code, error_message: message };
    return { ...refusal, ...(error instanceof PublicationHeld && { checks: [...error.checks] }) };
  }
}

async function actOn(change: Change, call: SeveralCall, sample_id: string, act: Act): Promise<Outcome> {
  const before = await getSampleRow(change.db, change, sample_id);
  requireUnchanged(before, call.ifMatch);
  const { sample, checks } = await act(change, before);
  const after = await settledRow(change, sample);
  const { published_version: version, published_status: status } = after;
  return { sample_id, success: true, etag: etagOf(after, "lab"), version, status, checks };
}

/** Each outcome is kept with its write. A retry of a request that was cut off must not take its work for a colleague's. */
function onlyOnce(
  { services, request, form }: SeveralCall,
  sampleId: string,
  work: Work<Outcome>,
): Work<Outcome> {
  const key = request.headers["idempotency-key"];
  if (typeof key !== "string") return work;
  const fields = Object.entries(form).map(([name, value]) => [name, JSON.stringify(value)] as const);
  const sent = { method: request.method, path: String(request.routeOptions.url), fields, uploads: [] };
  // No caller's own key has a line break.
  const attempt = { ...readAttempt(services, key, sent), key: `${key}\n${sampleId}` };
  return async (change) => {
    const kept = await findAnswer(change.db, services.vault, change, attempt);
    if (kept) return JSON.parse(kept.body);
    const outcome = await work(change);
    await keepAnswer(change, services.vault, attempt, { body: JSON.stringify(outcome) });
    return outcome;
  };
}
