// A sample needs a good CCV before it and another after it, with no more samples between them than the rule allows.

import type { RunOutcome } from "./judge-reading.ts";

/** One place in a sequence. A sample with no compounds gave the batch no result there, and only takes up room. */
export type Injection<Check = { control_id: number }> = Check | { sample_id: string; compounds: string[] };

/** One run of a CCV. */
interface Ccv {
  id: number;
  rerun_of: number | null;
  outcomes: readonly Pick<RunOutcome, "name" | "status">[];
}

export interface Unbracketed {
  sample_id: string;
  /** The newest CCV of its sequence, which tells one run of the sample from another. */
  control_id: number | null;
  compounds: string[];
  /** What it lacks, to follow "has": "no good CCV after it". */
  fault: string;
}

export function placedIn(sequences: readonly (readonly Injection[])[]): number[] {
  return sequences.flat().flatMap((entry) => ("control_id" in entry ? entry.control_id : []));
}

export function hasPlace(sequences: readonly (readonly Injection[])[], sampleId: string): boolean {
  return sequences
    .flat()
    .some((entry) => "sample_id" in entry && entry.sample_id === sampleId && entry.compounds.length > 0);
}

/**
 * The samples whose latest place in a sequence is not bracketed. Both lists are oldest first. A sequence's CCVs vouch
 * for it alone, so the samples that have results and no place, `unplaced`, need enough others.
 */
export function unbracketedIn(
  sequences: readonly (readonly Injection[])[],
  ccvs: readonly Ccv[],
  every: number,
  unplaced: readonly string[] = [],
): Unbracketed[] {
  const checks = checksOf(ccvs, new Set(placedIn(sequences)));
  const seen = new Set<string>();
  const found = new Map<string, Unbracketed>();
  for (const sequence of sequences.toReversed()) {
    const own = placedIn([sequence]);
    const [first, control_id] = [Math.min(...own), Math.max(...own)];
    const loose = (applies: (id: number) => boolean) =>
      checks.loose.filter(applies).map((id) => ({ control_id: id }));
    const run = [...loose((id) => id < first), ...sequence, ...loose((id) => id > control_id)];
    const samples = sequence.filter((entry) => "sample_id" in entry);

    for (const compound of new Set(samples.flatMap(({ compounds }) => compounds))) {
      const faults = faultsIn(run, (id) => checks.isGood(id, compound), every);
      const entries = samples.filter(
        ({ sample_id, compounds }) => compounds.includes(compound) && !seen.has(`${sample_id} ${compound}`),
      );
      for (const entry of entries) {
        const [{ sample_id }, fault] = [entry, faults.get(entry)];
        seen.add(`${sample_id} ${compound}`);
        if (!fault) continue;
        const sample = found.get(sample_id) ?? { sample_id, control_id, compounds: [], fault };
        found.set(sample_id, sample);
        if (!sample.compounds.includes(compound)) sample.compounds.push(compound);
      }
    }
  }
  if (checks.loose.length < Math.ceil(unplaced.length / every)) {
    const compounds = [...new Set(ccvs.flatMap(({ outcomes }) => outcomes.map(({ name }) => name)))];
    for (const sample_id of unplaced)
      found.set(sample_id, { sample_id, control_id: null, compounds, fault: "no CCV in its own run" });
  }
  return [...found.values()].sort((a, b) => a.sample_id.localeCompare(b.sample_id));
}

function checksOf(ccvs: readonly Ccv[], placed: ReadonlySet<number>) {
  const statuses = new Map(
    ccvs.map(({ id, outcomes }) => [id, new Map(outcomes.map(({ name, status }) => [name, status]))]),
  );
  const rerunsOf = new Map(
    ccvs.map(({ id, rerun_of }) => [
      id,
      ccvs.filter((other) => other.id > id && other.rerun_of === (rerun_of ?? id)),
    ]),
  );
  return {
    /** Those that were typed, or came in a file with no samples. Each stands where it was recorded. */
    loose: ccvs.flatMap(({ id, rerun_of }) => (rerun_of === null && !placed.has(id) ? id : [])),
    /**
     * Undefined where the CCV does not judge the compound. A failure is the batch's finding, and a rerun takes its
     * place, unless that has a place of its own in a sequence: the samples beside the failure then have no good CCV.
     */
    isGood(id: number, compound: string): boolean | undefined {
      const status = statuses.get(id)?.get(compound);
      if (status !== "failed") return status === "passed" ? true : undefined;
      return !rerunsOf
        .get(id)
        ?.some((rerun) => placed.has(rerun.id) && statuses.get(rerun.id)?.has(compound));
    },
  };
}

/** CCVs in a row are one check, which is good if any is. A compound that none has is left to the batch's coverage. */
function faultsIn(
  run: readonly Injection[],
  isGood: (controlId: number) => boolean | undefined,
  every: number,
): Map<Injection, string> {
  const stretches: { isOpened: boolean; samples: Extract<Injection, { sample_id: string }>[] }[] = [];
  let current: (typeof stretches)[number] = { isOpened: false, samples: [] };
  stretches.push(current);
  let isChecked = false;
  for (const entry of run) {
    if ("sample_id" in entry) {
      current.samples.push(entry);
      continue;
    }
    const good = isGood(entry.control_id);
    if (good === undefined) continue;
    isChecked = true;
    if (current.samples.length > 0) {
      current = { isOpened: false, samples: [] };
      stretches.push(current);
    }
    current.isOpened ||= good;
  }

  const faults = new Map<Injection, string>();
  for (const [at, { isOpened, samples }] of (isChecked ? stretches : []).entries()) {
    const count = new Set(samples.map(({ sample_id }) => sample_id)).size;
    const fault =
      (!isOpened && "no good CCV before it") ||
      (!stretches[at + 1]?.isOpened && "no good CCV after it") ||
      (count > every && `${count} samples between its CCVs, where the method allows ${every}`);
    if (fault) for (const sample of samples) faults.set(sample, fault);
  }
  return faults;
}
