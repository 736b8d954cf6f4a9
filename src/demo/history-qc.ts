import { methods } from "../lab/methods/analytical/methods.ts";
import { equipment } from "../lab/methods/equipment/equipment.ts";
import { createBatch } from "../lab/quality/batches.ts";
import type { NewControl } from "../lab/quality/controls/check-control.ts";
import { recordControls } from "../lab/quality/controls/record-controls.ts";
import { acceptBatch } from "../lab/quality/decisions.ts";
import type { BatchRow } from "../lab/quality/tables.ts";
import type { Change } from "../platform/writer/change.ts";
import { ASSAYS } from "../rules/catalog/assays.ts";
import { BUILT_IN_CATALOG } from "../rules/catalog/catalog.ts";
import { daysAgo } from "./order-steps.ts";

/** What each of the demo's batches is run with. */
export interface Bench {
  method_id: number;
  instrument_id: number;
  lot_ids: number[];
}

const ELEMENTS = ["arsenic", "cadmium", "lead", "mercury"];
const ANALYST = "Demo Analyst";
const [LOQ, ADDED] = ["0.03", "0.5"];
/** From this batch on, arsenic's recovery climbs: within the method's bounds, but plain on its chart. */
const DRIFT_BEGINS = 7;
const LATEST_BATCH = 14;

export async function setUpBench(change: Change): Promise<Bench> {
  const valid_until = daysAgo(-180).toISOString().slice(0, 10);
  const method = await methods.create(
    change,
    {
      name: "Routine Metals Screen",
      test_type_id: ASSAYS.metals.testType.id,
      rules: [{ kind: "blank" }, { kind: "lcs", low: "70", high: "130", expected: ADDED }],
      units: "ppm",
      analytes: ELEMENTS.map((name) => ({ name, lod: "0.01", loq: LOQ })),
      preparation: { mass_g: "0.5", volume_ml: "50", dilution: "1" },
      authorized_analysts: [{ name: ANALYST, valid_until }],
      chart_limits: [{ compound: "arsenic", kind: "lcs", mean: "98", sd: "4" }],
    },
    BUILT_IN_CATALOG,
  );
  const instrument = await equipment.instrument.create(change, {
    name: "ICP-MS 1",
    number: "DEMO-7",
    valid_until,
  });
  const lot = await equipment.lot.create(change, {
    name: "Four-element standard",
    number: "DEMO-41",
    valid_until,
  });
  return { method_id: method.id, instrument_id: instrument.id, lot_ids: [lot.id] };
}

/** Runs a batch to the point where its samples can be published. Every third has a low control on the way. */
export async function runBatch(
  change: Change,
  bench: Bench,
  sampleIds: string[],
  number: number,
): Promise<void> {
  const batch = await startRun(change, bench, sampleIds, lcs(number, number % 3 === 0 ? "0.338" : undefined));
  if (batch.status === "passed") return;
  if (number % 9 === 0)
    await acceptBatch(change, batch, "Lead recovery was 68 %; reported with a qualifier.");
  else await recordControls(change, batch, [lcs(number)], { reason: "The standard was made up afresh." });
}

/** A batch that waits for someone to decide what to do about it. */
export async function failBatch(change: Change, bench: Bench, sampleIds: string[]): Promise<void> {
  await startRun(change, bench, sampleIds, lcs(LATEST_BATCH, "0.305"));
}

async function startRun(
  change: Change,
  bench: Bench,
  sample_ids: string[],
  check: NewControl,
): Promise<BatchRow> {
  const batch = await createBatch(change, { ...bench, sample_ids, analyst: ANALYST });
  const results = ELEMENTS.map((name, at) => ({ name, value: `0.00${(batch.id * (at + 3)) % 7}`, loq: LOQ }));
  return recordControls(change, batch, [{ ...check, kind: "blank", results }, check], {});
}

function lcs(number: number, lead?: string): NewControl {
  const results = ELEMENTS.map((name, at) => {
    const drift = name === "arsenic" ? 0.012 * Math.max(0, number - DRIFT_BEGINS) : 0;
    const usual = (0.49 + 0.02 * Math.sin(number * 2.3 + at) + drift).toFixed(3);
    return { name, value: (name === "lead" && lead) || usual, expected: ADDED };
  });
  return { kind: "lcs", units: "ppm", results, sample_id: null, label: null };
}
