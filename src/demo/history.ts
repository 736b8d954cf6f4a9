import { hash } from "node:crypto";
import { clients } from "../lab/accounts/clients.ts";
import type { Links } from "../lab/attachments/links.ts";
import { contacts } from "../lab/mail/contacts.ts";
import { testPackages } from "../lab/methods/test-packages/test-packages.ts";
import { completeOrder } from "../lab/publishing/complete-order.ts";
import { publishSample } from "../lab/publishing/publish.ts";
import { createOrder } from "../lab/samples/orders/create-order.ts";
import { samplesOfOrder } from "../lab/samples/sample-rows.ts";
import { commitSubmission, prepareSubmission } from "../lab/submissions/submit.ts";
import type { Change } from "../platform/writer/change.ts";
import { BUILT_IN_CATALOG } from "../rules/catalog/catalog.ts";
import { testTypeIdsOf } from "../rules/samples/test-progress.ts";
import { fillOven } from "./drying-oven.ts";
import { type Bench, failBatch, runBatch, setUpBench } from "./history-qc.ts";
import type { Assay } from "./made-up-rows.ts";
import { daysAgo, type Step } from "./order-steps.ts";
import { AMENDMENT_REASONS, REGULARS, ROUTINE_TESTS, type RoutineTest } from "./routine-tests.ts";

/** Closer together toward today: the lab is growing, and the last month has the most to show. */
const ORDERS = 56;
const FIRST_DAYS_AGO = 178;

const catalog = { current: async () => BUILT_IN_CATALOG };

interface Routine {
  routine: RoutineTest;
  client: { id: number; failing: number };
  packageId: number;
  bench: Bench;
}

/** Adds clients, packages and a method for six months of routine orders, and gives those orders' steps. */
export async function planHistory(change: Change, links: Links): Promise<Step[]> {
  const bench = await setUpBench(change);
  const regulars: Routine["client"][] = [];
  for (const { name, failing } of REGULARS) {
    const { id } = await clients.create(change, { name });
    await contacts.create(change, {
      client_id: id,
      name: "Demo Contact",
      email: `results@client-${id}.example`,
    });
    regulars.push({ id, failing });
  }

  const steps: Step[] = [];
  for (const [first, routine] of ROUTINE_TESTS.entries()) {
    const { name, category, price, promised } = routine;
    const fields = { name, price, turnaround_days: promised, test_type_ids: testTypeIdsOf([category]) };
    const packageId = (await testPackages.create(change, fields)).id;
    for (let number = first; number < ORDERS; number += ROUTINE_TESTS.length) {
      const client = inTurn(regulars, number);
      if (client) steps.push(...stepsOf(number, { routine, client, packageId, bench }, links));
    }
    const [client] = regulars;
    if (client && category === "metals") steps.push(todaysMetals({ routine, client, packageId, bench }));
  }
  const [first] = regulars;
  if (first) steps.push({ at: daysAgo(0), work: (change) => fillOven(change, first.id) });
  return steps;
}

function stepsOf(number: number, { routine, client, packageId, bench }: Routine, links: Links): Step[] {
  const received = FIRST_DAYS_AGO * (1 - number / ORDERS) ** 1.6;
  const published = received - routine.takes - Math.floor(6 * chance("delay", number) ** 1.5);
  const round = Math.floor(number / ROUTINE_TESTS.length);
  let made = { orderId: "", sampleIds: [] as string[] };

  async function receive(change: Change): Promise<void> {
    const samples = Array.from({ length: 1 + Math.floor(4 * chance("size", number)) }, (_, place) => ({
      name: `Routine lot ${100 + number}-${place + 1}`,
      type_id: 1,
      test_package_ids: [packageId],
    }));
    const order = await createOrder(change, { client_id: client.id, status_id: 3, samples });
    made = { orderId: order.id, sampleIds: (await samplesOfOrder(change.db, order)).map(({ id }) => id) };
  }

  async function finish(change: Change): Promise<void> {
    if (routine.category === "metals") await runBatch(change, bench, made.sampleIds, round);
    // Now and then a date is mistyped, which opens a check that the reviewer overrides.
    const misdated = number % 9 === 4;
    for (const [place, id] of made.sampleIds.entries()) {
      const fails = chance("failure", 10 * number + place) < client.failing;
      const results = routine.results(fails ? inTurn(routine.failures, round) : undefined, number + place);
      if (misdated && place === 0)
        results.info_fields.date_tested = daysAgo(received + 3)
          .toISOString()
          .slice(0, 10);
      await submit(change, id, routine, results);
    }
    const reasons = misdated ? { override_reason: "The instrument's clock was wrong; see its log." } : {};
    await completeOrder(change, links, made.orderId, null, reasons);
  }

  async function amend(change: Change): Promise<void> {
    const { sample } = await submit(
      change,
      made.sampleIds[0] ?? "",
      routine,
      routine.results(undefined, number + ORDERS),
    );
    await publishSample(change, links, sample.id, {
      reason: inTurn(AMENDMENT_REASONS, Math.floor(round / 2)),
    });
  }

  const isAmended = routine.category === "cannabinoids" && (round % 3 === 0 || round > 9);
  return [
    { at: daysAgo(received), work: receive },
    { at: daysAgo(published), work: finish },
    ...(isAmended ? [{ at: daysAgo(published - 2), work: amend }] : []),
  ].filter(({ at }) => at < new Date());
}

/** Two samples whose batch has failed, and three that wait for the next. */
function todaysMetals({ routine, client, packageId, bench }: Routine): Step {
  async function work(change: Change): Promise<void> {
    const samples = [1, 2, 3, 4, 5].map((place) => ({
      name: `Routine lot 200-${place}`,
      type_id: 1,
      test_package_ids: [packageId],
    }));
    const order = await createOrder(change, { client_id: client.id, status_id: 3, samples });
    const ids = (await samplesOfOrder(change.db, order)).slice(0, 2).map(({ id }) => id);
    await failBatch(change, bench, ids);
    for (const id of ids) await submit(change, id, routine, routine.results(undefined, 0));
  }
  return { at: daysAgo(0), work };
}

/** Without a certificate, which the server would spend minutes rendering after every first start. */
async function submit(change: Change, sampleId: string, { category }: RoutineTest, results: Assay) {
  const general = { info_fields: { footnote: "These results are made up." } };
  const text = JSON.stringify({ categories: { [category]: results, general }, skip_coa: true });
  return commitSubmission(change, await prepareSubmission(change.db, catalog, change, sampleId, { text }));
}

/** A deterministic pseudo-random number from 0 up to 1. */
function chance(purpose: string, number: number): number {
  return hash("sha256", `${purpose} ${number}`, "buffer").readUInt16BE() / 2 ** 16;
}

function inTurn<T>(choices: readonly T[], number: number): T | undefined {
  return choices[number % choices.length];
}
