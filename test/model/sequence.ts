// Draws a sequence of operations from a seed, plays it, and shortens one that fails.

import { newModel, noteReplicates } from "./changes.ts";
import { diceFor, NothingToPick } from "./dice.ts";
import { type Fields, type Lab, openLab, requestFor } from "./lab.ts";
import { OPERATIONS } from "./operations/index.ts";
import type { Operation, Step } from "./operations/operation.ts";
import { type Count, watch } from "./watcher.ts";

/** Each gets a sequence quickly to where something can go wrong. */
const OPENINGS = [
  "createOrder submitTestResults",
  "createOrder submitTestResults publishSample",
  "createOwnOrder submitTestResults",
  "createOrder submitTestResults uploadCoa mergeTestResults mergeTestResults publishSample",
  "createOrder holdOrder submitTestResults publishSample",
  "createOrder submitTestResults publishSample holdOrder publishSample",
  "editClient editLab createOrder submitTestResults publishSample",
  "createOrder createBatch recordControl submitTestResults",
  "createOrder createBatch recordControl submitTestResults publishSample",
  "createOrder createBatch submitTestResults recordControl acceptBatch",
  "createOrder createBatch recordControl editWorksheet importResults editWorksheet",
  "createOrder createBatch recordControl importResults",
  "createOrder addSamples submitTestResults submitTestResults",
  "createOrder addSamples createBatch recordControl submitTestResults submitTestResults publishSample",
  "createOrder submitTestResults publishSample createOrder submitTestResults mergeTestResults rejectSample",
].map((opening) => opening.split(" "));

interface Sequence {
  seed: number;
  steps: { route: string; number: number }[];
}

export interface Options {
  from: number;
  sequences: number;
  /** Ends the run early. */
  isEnough?(counts: Map<string, number>, played: number): boolean;
  /** Every so many sequences have their PDFs rendered by Typst. */
  typstEvery?: number;
  databaseUrl?: string;
  /** Gets the shortened sequence as text. The run goes on unless it throws. */
  onFailure(report: string): void;
}

/** Plays the sequences with these seeds, and counts what they met. */
export async function explore({ from, sequences, isEnough, typstEvery, databaseUrl, onFailure }: Options) {
  const counts = new Map<string, number>();
  const count: Count = (what) => void counts.set(what, (counts.get(what) ?? 0) + 1);
  const lab = await openLab(databaseUrl);
  try {
    for (let seed = from; seed < from + sequences && !isEnough?.(counts, seed - from); seed++) {
      lab.service.printing.withTypst = typstEvery !== undefined && seed % typstEvery === 0;
      const sequence = draw(seed);
      const failure = await play(lab, sequence, count);
      if (!failure) continue;
      const heading = `Seed ${seed} fails. To run it alone: npm run model -- --from ${seed} --sequences 1`;
      onFailure(`${heading}\n\n${await shorten(lab, sequence, failure)}`);
    }
  } finally {
    await lab.close();
  }
  return counts;
}

function draw(seed: number): Sequence {
  const { pick } = diceFor(`${seed}`);
  // Each sequence leaves some operations out and dwells on others, so that it repeats and combines a few.
  const routes = Object.entries(OPERATIONS).flatMap(([route, { weight }]) =>
    Array<string>(weight * pick([0, 1, 1, 4])).fill(route),
  );
  const middle = Array.from({ length: pick([3, 4, 6, 8, 12]) }, () => pick(routes));
  const steps = [...pick(OPENINGS), ...middle, "publishSample"].map((route, number) => ({ route, number }));
  return { seed, steps };
}

/** Gives the requests and what went wrong, if anything did. */
async function play(
  lab: Lab,
  { seed, steps }: Sequence,
  count: Count = () => {},
): Promise<string | undefined> {
  const model = newModel();
  const watcher = watch(lab, model, count, seed % 10 === 0);
  const sent: { who: string; route: string; fields: Fields; outcome?: string }[] = [];
  const toPutBack: [string, Fields][] = [];

  async function send(route: string, who: string, fields: Fields) {
    const request: (typeof sent)[number] = { who, route, fields };
    sent.push(request);
    const reply = await lab.call(who, route, fields);
    request.outcome = reply.ok ? "200" : `${reply.status} ${reply.body.error_message}`;
    count(`${route} ${reply.ok ? "accepted" : "refused"}`);
    return reply;
  }

  try {
    for (const { route, number } of steps) {
      const before = sent.length;
      await attempt(OPERATIONS[route], {
        // A step has dice of its own, so it draws much the same when others are dropped.
        ...diceFor(`${seed} ${number}`),
        lab,
        model,
        number,
        send: (who, fields) => send(route, who, fields),
        putBack: (fields) => void toPutBack.push([route, fields]),
      });
      const request = sent[before];
      if (request)
        await watcher.afterStep(request.who, String(request.fields.override_reason ?? "").trim() !== "");
      noteReplicates(model);
    }
    await watcher.atEnd();
  } catch (error) {
    const lines = await Promise.all(sent.map(describe));
    await skipOutbox(lab);
    const { name, message, stack } = error as Error;
    return [...lines, "", name === "Error" ? message : stack].join("\n");
  } finally {
    lab.metrc.transfers.length = 0;
    for (const [route, fields] of toPutBack) await lab.must(route, fields);
    // Putting a setting back releases what it held.
    if (toPutBack.length > 0) await skipOutbox(lab);
  }
}

async function attempt(operation: Operation, step: Step): Promise<void> {
  try {
    await operation.run(step);
  } catch (error) {
    if (!(error instanceof NothingToPick)) throw error;
  }
}

/** Drops one step at a time, for as long as the rest still fail. */
async function shorten(lab: Lab, sequence: Sequence, failure: string): Promise<string> {
  for (const step of sequence.steps.toReversed()) {
    const shorter = { ...sequence, steps: sequence.steps.filter((other) => other !== step) };
    const again = await play(lab, shorter);
    if (again) return shorten(lab, shorter, again);
  }
  return failure;
}

/** What a sequence leaves queued must not reach the next. */
async function skipOutbox(lab: Lab): Promise<void> {
  await lab.service.sendFilings();
  lab.metrc.recordings.length = 0;
  lab.lastMessage = (await lab.service.messagesAfter(lab.lastMessage)).at(-1)?.id ?? lab.lastMessage;
}

async function describe({ who, route, fields, outcome = "no answer" }): Promise<string> {
  const { method, path, form } = requestFor(route, fields);
  const shown = form.map(async ([key, value]) => {
    if (!(value instanceof File)) return `${key}=${value.trim() === value ? value : JSON.stringify(value)}`;
    return `${key}=${value.name.endsWith(".csv") ? JSON.stringify(await value.text()) : value.name}`;
  });
  return `${who}: ${method} ${path} ${(await Promise.all(shown)).join(" ")}\n    ${outcome}`;
}
