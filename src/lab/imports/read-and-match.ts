import { setImmediate } from "node:timers/promises";
import type { Scope } from "../../platform/actor.ts";
import { tooLarge } from "../../platform/api-error.ts";
import type { Db } from "../../platform/database/database.ts";
import { categoryOfTest } from "../../rules/qc/method.ts";
import type { ReadOptions } from "../../rules/spreadsheets/options.ts";
import type { FileSample } from "../../rules/spreadsheets/read-results.ts";
import { batchesOf } from "../quality/batch-rows.ts";
import type { BatchRow } from "../quality/tables.ts";
import type { SampleRow } from "../samples/tables.ts";
import { type Match, matchSample } from "./match-sample.ts";
import type { ReaderAnswer } from "./reader-process.ts";

export type ReadFile = (
  options: Pick<ReadOptions, "controls" | "knownSamples">,
) => Promise<ReaderAnswer<"results">>;

export interface MatchedFile extends ReaderAnswer<"results"> {
  /** One for each of `items`. */
  matches: (Match | { problem: string })[];
  /** All of the lab's samples that the file names, whether or not they were read. Empty where no batch is concerned. */
  named: SampleRow[];
}

/**
 * Reads a file and finds its samples. Its controls are read too if any of its figures go into a batch. That shows
 * only once the samples are known, so without `batch` it takes a second reading.
 */
export async function readAndMatch(
  db: Db,
  scope: Scope,
  read: ReadFile,
  { batch, deadline }: { batch?: BatchRow | undefined; deadline: number },
): Promise<MatchedFile> {
  const found = new Map<string, MatchedFile["matches"][number]>();
  const known = new Map<string, SampleRow>();
  async function match(ids: readonly string[]) {
    await letOthersRun(deadline);
    const key = JSON.stringify(ids);
    const outcome = found.get(key) ?? (await matchSample(db, scope, ids));
    found.set(key, outcome);
    if ("sample" in outcome) known.set(ids[0] ?? "", outcome.sample);
    return outcome;
  }

  let file = await read({ controls: batch !== undefined });
  let isOfBatch = batch !== undefined;
  const matches: MatchedFile["matches"] = [];
  for (const item of file.items) {
    const { ids, payload }: FileSample = JSON.parse(item);
    const outcome = await match(ids);
    matches.push(outcome);
    if (isOfBatch || !("sample" in outcome)) continue;
    const batches = await batchesOf(db, outcome.sample);
    isOfBatch = batches.some(({ test_type_id }) => categoryOfTest(test_type_id) in payload.categories);
  }
  if (!isOfBatch) return { ...file, matches, named: [] };

  for (const name of file.otherSamples) await match([name]);
  if (!batch) {
    file = await read({ controls: true, knownSamples: new Set(known.keys()) });
    matches.length = 0;
    for (const item of file.items) matches.push(await match((JSON.parse(item) as FileSample).ids));
  }
  return { ...file, matches, named: [...known.values()] };
}

export async function letOthersRun(deadline: number): Promise<void> {
  if (Date.now() > deadline)
    throw tooLarge("The file has too many samples to preview in time. Split it into smaller files.");
  await setImmediate();
}
