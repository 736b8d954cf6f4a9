import { z } from "zod";
import { invalidFields, invalidRequest } from "../../../platform/api-error.ts";
import type { Db } from "../../../platform/database/database.ts";
import type { Change } from "../../../platform/writer/change.ts";
import { dayIn } from "../../../rules/dates.ts";
import { compare, decimal, type Fraction } from "../../../rules/results/fraction.ts";
import { toEcho } from "../../../rules/results/rounding.ts";
import { CUSTODY_EVENTS, TAKING_EVENTS, weightAfter, whereabouts } from "../../../rules/samples/custody.ts";
import { labProfile } from "../../accounts/profile.ts";
import { dateReceived } from "../details/dates.ts";
import { invalidSampleStatus, requireNotHistoric } from "../orders/status-guards.ts";
import type { CustodyRow, SampleRow } from "../tables.ts";
import { appendCustody, type CustodyFacts, custodyRows, noteWhereabouts } from "./entries.ts";

const MAX_ENTRIES = 200;

const text = z.string().nullable();

export const custodyEntrySchema = z
  .object({
    event: z.enum(CUSTODY_EVENTS),
    date: z.string().describe("When it was recorded"),
    date_occurred: z.string().describe("When it happened: a time or, for a receipt on another day, that day"),
    actor: z.object({ type: z.string(), name: z.string() }),
    location: text,
    weight: text.describe("Grams"),
    weight_left: text.describe("Grams; null until the sample has been weighed"),
    temperature: text.describe("°C"),
    condition: text,
    note: text,
  })
  .meta({ id: "CustodyEntry" });

export type CustodyEntry = z.output<typeof custodyEntrySchema>;

/** Oldest first. */
export async function readCustody(db: Db, labId: number, sampleId: string): Promise<CustodyEntry[]> {
  let left: Fraction | null = null;
  return (await custodyRows(db, labId, sampleId)).map((row) => {
    const { event, location, weight, temperature, condition, note } = row;
    left = weightAfter(left, row);
    const actor = { type: row.actor_type, name: row.actor_name };
    return {
      event,
      date: row.at,
      date_occurred: row.occurred_at ?? row.at,
      actor,
      location,
      weight,
      weight_left: left && toEcho(left),
      temperature,
      condition,
      note,
    };
  });
}

/** Why nothing more can happen to the sample, if so. */
export async function whyGone(db: Db, { lab_id, id, gone, former_id }: SampleRow): Promise<string | null> {
  if (former_id !== null) return `Sample ${id} is historic, and has no custody here.`;
  const rows = await custodyRows(db, lab_id, id);
  if (!whereabouts(rows).gone) return gone ? `Sample ${id} was logged again. Use the new record.` : null;
  const isReturned =
    rows.findLast(({ event }) => event === "returned" || event === "disposed")?.event === "returned";
  return `Sample ${id} was ${isReturned ? "returned" : "disposed of"}. If the lab has it, record that it is back first.`;
}

export async function recordCustody(change: Change, sample: SampleRow, facts: CustodyFacts): Promise<void> {
  const rows = await custodyRows(change.db, change.labId, sample.id);
  if (rows.length >= MAX_ENTRIES)
    throw invalidRequest(`The custody of ${sample.id} has ${MAX_ENTRIES} entries, which is the limit.`);
  await requirePossible(change, sample, rows, facts);
  requireInTime(change, sample, facts);
  requireEnoughLeft(rows, facts);
  await appendCustody(change, [sample], facts);
  if (facts.event !== "collected") await noteWhereabouts(change, sample.id);
  const { note, ...details } = facts;
  change.audit({ action: "sample.custody_recorded", id: sample.id, reason: note, details });
}

async function requirePossible(
  { db }: Change,
  sample: SampleRow,
  rows: readonly CustodyRow[],
  { event, note }: CustodyFacts,
): Promise<void> {
  requireNotHistoric(sample);
  if (event === "recovered") {
    if (!whereabouts(rows).gone) throw invalidSampleStatus(`Sample ${sample.id} has not left the lab.`);
    if (!note) throw invalidFields({ note: ["Say how it came back, or which entry was wrong."] });
  } else if (event !== "collected") {
    const refusal = await whyGone(db, sample);
    if (refusal) throw invalidSampleStatus(refusal);
  }
}

function requireInTime({ lab, now }: Change, sample: SampleRow, { event, occurred_at }: CustodyFacts): void {
  if (!occurred_at) return;
  const refuse = (message: string) => invalidFields({ date_occurred: [message] });
  if (occurred_at > now) throw refuse("This is in the future. Leave it empty for now.");
  const received = event === "collected" ? null : dateReceived(sample);
  if (received && dayIn(labProfile(lab).time_zone, occurred_at) < received)
    throw refuse(`The lab did not have ${sample.id} until ${received}.`);
}

function requireEnoughLeft(rows: readonly CustodyRow[], { event, weight }: CustodyFacts): void {
  if (event === "aliquot" && !weight) throw invalidFields({ weight: ["Give the grams that were taken."] });
  const left = rows.reduce<Fraction | null>(weightAfter, null);
  if (left && weight && TAKING_EVENTS.includes(event) && compare(decimal(weight), left) > 0)
    throw invalidFields({ weight: [`Only ${toEcho(left)} g of the sample is left.`] });
}
