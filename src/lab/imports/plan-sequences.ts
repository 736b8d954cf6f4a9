import { wholeLab } from "../../platform/actor.ts";
import type { Db } from "../../platform/database/database.ts";
import type { FileInjection } from "../../rules/spreadsheets/runs/run-sequences.ts";
import type { NewSequence, PlacedControl } from "../quality/controls/sequences.ts";
import type { BatchRow } from "../quality/tables.ts";
import { matchSample } from "./match-sample.ts";
import type { PlannedSample } from "./plan-sample.ts";

/**
 * The file's sequences that have both a CCV and a result for this batch. Any other sample of the lab's that was
 * injected counts toward the interval, even if it is skipped.
 */
export async function planSequences(
  db: Db,
  batch: BatchRow,
  sequences: readonly (readonly FileInjection[])[],
  ccvs: ReadonlyMap<number, PlacedControl>,
  samples: readonly PlannedSample[],
): Promise<NewSequence[]> {
  const byName = new Map(samples.map((sample) => [sample.named.toLowerCase(), sample]));

  async function sampleIn({ ids, read }: Extract<FileInjection, { ids: unknown }>) {
    const sample = byName.get(ids[0]?.toLowerCase() ?? "");
    if (!sample) {
      const match = ids.length > 0 && (await matchSample(db, wholeLab(batch.lab_id), ids));
      return match && "sample" in match ? { sample_id: match.sample.id, compounds: [] } : undefined;
    }
    const figures = sample.figures.filter(
      ({ batch_id, place }) =>
        read && batch_id === batch.id && place?.file === read.file && place.sheet === read.sheet,
    );
    return { sample_id: sample.id, compounds: figures.map(({ name }) => name) };
  }

  const planned: NewSequence[] = [];
  for (const sequence of sequences) {
    if (!sequence.some((entry) => "injection" in entry && ccvs.has(entry.injection))) continue;
    const injections: NewSequence = [];
    for (const entry of sequence) {
      const injection = "injection" in entry ? ccvs.get(entry.injection) : await sampleIn(entry);
      if (injection) injections.push(injection);
    }
    if (injections.some((entry) => "compounds" in entry && entry.compounds.length > 0))
      planned.push(injections);
  }
  return planned;
}
