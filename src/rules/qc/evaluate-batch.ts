import type { Catalog } from "../catalog/compound.ts";
import type { Unit } from "../catalog/units.ts";
import { membersInUse } from "../results/totals/formulas.ts";
import { type Injection, placedIn, type Unbracketed, unbracketedIn } from "./brackets.ts";
import { judgeReading, type Outcome, type RunOutcome } from "./judge-reading.ts";
import { type BatchStatus, type ControlKind, KINDS } from "./kinds.ts";
import { intervalOf, type QcRule, requiredControls, ruleFor } from "./method.ts";
import type { QcReading, SampleReading } from "./reading.ts";

/** One run of a control. */
interface ControlRun {
  id: number;
  kind: ControlKind;
  /** The parent of a spike or duplicate. */
  sample_id: string | null;
  /** The first run of the same control. A rerun takes its place for the compounds that it has. */
  rerun_of: number | null;
  label: string | null;
  units: Unit;
  results: readonly QcReading[];
}

interface BatchFinding {
  control_id: number;
  kind: ControlKind;
  compound: string;
  figure: string | null;
  message: string;
}

/** What a reviewer accepted. A finding that comes later, or whose figure changes, is not accepted. */
export interface Accepted {
  findings: BatchFinding[];
  /** Compounds that a required control lacks. */
  uncovered: string[];
  unbracketed?: Unbracketed[];
}

interface BatchInput {
  rules: readonly QcRule[];
  sampleCount: number;
  /** Oldest first. */
  runs: readonly ControlRun[];
  /** The results that each parent has in this batch, by sample id. */
  parents: ReadonlyMap<string, readonly SampleReading[]>;
  /** The parents that will get no result, since they were rejected or canceled. */
  lostParents: readonly string[];
  /** The order of each run that a file gave, oldest first. */
  sequences: readonly (readonly Injection[])[];
  /** Where there are sequences, the samples with results that are in none. */
  unplaced: readonly string[];
  accepted: Accepted | null;
}

export interface BatchEvaluation {
  status: Exclude<BatchStatus, "invalidated">;
  /** What an open batch waits for, as phrases. */
  missing: string[];
  findings: BatchFinding[];
  /** For each required kind, the compounds that it has a verdict on. */
  covered: Coverage;
  /** The compounds whose results carry the reason for accepting the batch. */
  qualified: string[];
  /** Each is held by itself, until it is run again or accepted. */
  unbracketed?: (Unbracketed & { accepted: boolean })[];
}

type Coverage = Partial<Record<ControlKind, string[]>>;

const LOST_PARENT: Partial<Outcome> = {
  found: "no result to compare with, as its parent was rejected or canceled",
  allowed: "made from another sample",
};

/** Judges every control of a batch. `outcomes` has a list for each run, in the order of `runs` and their results. */
export function evaluateBatch(
  input: BatchInput,
  catalog: Catalog,
): BatchEvaluation & { outcomes: RunOutcome[][] } {
  const { rules, runs, sequences, accepted } = input;
  const outcomes = runs.map((run, index) => judgeRun(run, runs.slice(index + 1), input));
  const all = runs.map((run, index) => ({ ...run, outcomes: outcomes[index] ?? [] }));
  const standing = all.flatMap((run) =>
    run.outcomes.filter(({ stands }) => stands).map((outcome) => ({ run, outcome })),
  );
  const repeats = repeatsAmong(runs, placedIn(sequences));
  const distinct = all.filter(({ id }) => !repeats.has(id));
  const findings = standing
    .filter(({ outcome }) => outcome.status === "failed")
    .map(({ run, outcome }) => findingOf(run, outcome, catalog));

  const missing = missingControls(rules, input.sampleCount, distinct);
  if (repeats.size > 0 && missing.some((phrase) => phrase.startsWith(KINDS.ccv.title)))
    missing.push("a label or figures of its own for each CCV, as one that is recorded twice counts once");
  const covered: Coverage = {};
  for (const [kind, needed] of requiredControls(rules, input.sampleCount)) {
    const { title } = KINDS[kind];
    const judged = standing.filter(
      ({ run, outcome }) => run.kind === kind && outcome.status !== "waiting" && !repeats.has(run.id),
    );
    for (const { id, sample_id } of usableControls(kind, distinct, input)) {
      if (judged.some(({ run }) => (run.rerun_of ?? run.id) === id)) continue;
      missing.push(`${title} (the ${kind === "spike_duplicate" ? "spike" : "result"} of ${sample_id})`);
    }
    const counts = new Map<string, number>();
    for (const { outcome } of judged) counts.set(outcome.name, (counts.get(outcome.name) ?? 0) + 1);
    covered[kind] = [...counts].flatMap(([name, count]) => (count >= needed ? name : []));
  }

  const every = intervalOf(rules, "ccv");
  const ccvs = distinct.filter(({ kind }) => kind === "ccv");
  const excused = new Set(accepted?.unbracketed?.map((sample) => JSON.stringify(sample)));
  const unbracketed = (
    Number.isFinite(every) ? unbracketedIn(sequences, ccvs, every, input.unplaced) : []
  ).map((sample) => ({
    ...sample,
    accepted: excused.has(JSON.stringify(sample)),
  }));
  const held = unbracketed.filter((sample) => !sample.accepted).length;

  const hasFailed = !areAccepted(findings, accepted) || (held > 0 && held === input.sampleCount);
  const stillUncovered = uncoveredAmong(accepted?.uncovered ?? [], rules, covered, catalog).keys();
  const doubted = [...new Set([...findings.map(({ compound }) => compound), ...stillUncovered])];
  const isQualified = doubted.length > 0 || held < unbracketed.length;
  const status = missing.length > 0 ? "open" : hasFailed ? "failed" : isQualified ? "accepted" : "passed";
  const qualified = status === "accepted" ? doubted : [];
  return { status, missing, findings, covered, qualified, unbracketed, outcomes };
}

/** The CCVs that say just what another does, with no label or place in a sequence to tell them from it. */
function repeatsAmong(runs: readonly ControlRun[], placed: readonly number[]): Set<number> {
  const ccvs = runs
    .filter(({ kind }) => kind === "ccv")
    .map((run) => {
      const figures = run.results.map(({ name, value, finding }) => `${name} ${value ?? finding}`);
      return { ...run, figures: `${run.units} ${figures.sort()}` };
    });
  const repeats = ccvs.filter(
    ({ id, rerun_of, label, figures }) =>
      rerun_of === null &&
      !placed.includes(id) &&
      !ccvs.some((other) => other.rerun_of === id) &&
      ccvs.some(
        (old) =>
          (old.id < id || placed.includes(old.id)) &&
          old.figures === figures &&
          (!label || label === old.label),
      ),
  );
  return new Set(repeats.map(({ id }) => id));
}

/** The first runs of a kind, less those whose parent is lost. */
function usableControls(
  kind: ControlKind,
  runs: readonly ControlRun[],
  { lostParents }: BatchInput,
): ControlRun[] {
  return runs.filter(
    (run) => run.kind === kind && run.rerun_of === null && !lostParents.includes(run.sample_id ?? ""),
  );
}

export function areAccepted(findings: readonly BatchFinding[], accepted: Accepted | null): boolean {
  const keys = new Set(accepted?.findings.map(keyOf));
  return findings.every((finding) => keys.has(keyOf(finding)));
}

/** The required controls that have not been run, as phrases: "CCV (1 of 2)". */
export function missingControls(
  rules: readonly QcRule[],
  sampleCount: number,
  runs: readonly ControlRun[],
): string[] {
  return [...requiredControls(rules, sampleCount)].flatMap(([kind, needed]) => {
    const count = runs.filter((run) => run.kind === kind && run.rerun_of === null).length;
    if (count >= needed) return [];
    return needed > 1 ? `${KINDS[kind].title} (${count} of ${needed})` : KINDS[kind].title;
  });
}

/** Those of a sample's compounds that a required control lacks, each with the kinds that lack it. */
export function uncoveredAmong(
  reported: readonly string[],
  rules: readonly QcRule[],
  covered: Coverage,
  catalog: Catalog,
): Map<string, ControlKind[]> {
  const uncovered = new Map<string, ControlKind[]>();
  const measured = new Set(reported.filter((name) => !catalog.find(name)?.total));
  for (const [kind, names] of Object.entries(covered) as [ControlKind, string[]][]) {
    const inControl = new Map(names.map((name) => [name, true]));
    const isCovered = (name: string): boolean => {
      const compound = catalog.find(name);
      if (inControl.has(name) || !compound) return inControl.has(name);
      // A total or group is covered if its parts are, and those are checked separately if they are reported.
      if (compound.total) return measured.size > 0;
      if (compound.members?.some((member) => measured.has(member))) return true;
      return membersInUse(compound, inControl)?.every(isCovered) ?? false;
    };
    for (const name of reported) {
      if (!isCovered(name) && ruleFor(rules, kind, name))
        uncovered.set(name, [...(uncovered.get(name) ?? []), kind]);
    }
  }
  return uncovered;
}

function judgeRun(run: ControlRun, later: readonly ControlRun[], input: BatchInput): RunOutcome[] {
  const reruns = later.filter(({ rerun_of }) => rerun_of === (run.rerun_of ?? run.id));
  const runAgain = new Set(reruns.flatMap(({ results }) => results.map(({ name }) => name)));
  const partners = new Map(partnersOf(run, input).map((reading) => [reading.name, reading]));
  return run.results.map((reading) => {
    const { name } = reading;
    const outcome = judgeReading(
      reading,
      run.units,
      ruleFor(input.rules, run.kind, name),
      partners.get(name),
    );
    const isLost = outcome.status === "waiting" && input.lostParents.includes(run.sample_id ?? "");
    return { ...outcome, ...(isLost && withoutParent(run, input)), name, stands: !runAgain.has(name) };
  });
}

/** Such a control fails, until enough others of its kind take its place. */
function withoutParent({ kind }: ControlRun, input: BatchInput): Partial<Outcome> {
  const needed = requiredControls(input.rules, input.sampleCount).get(kind) ?? 0;
  const isReplaced = usableControls(kind, input.runs, input).length >= needed;
  return { ...LOST_PARENT, status: isReplaced ? "waiting" : "failed" };
}

/** What a run is compared with. Of two readings of one compound, the later counts. */
function partnersOf(
  { kind, sample_id }: ControlRun,
  { runs, parents }: BatchInput,
): readonly SampleReading[] {
  if (sample_id === null) return [];
  if (kind !== "spike_duplicate") return parents.get(sample_id) ?? [];
  return runs
    .filter((run) => run.kind === "spike" && run.sample_id === sample_id)
    .flatMap(({ results, units }) => results.map((reading) => ({ ...reading, units })));
}

function findingOf({ id, kind }: ControlRun, outcome: RunOutcome, catalog: Catalog): BatchFinding {
  const { name, figure, found, allowed } = outcome;
  const message = `${KINDS[kind].title}, ${catalog.find(name)?.displayName ?? name}: ${found} (must be ${allowed}).`;
  return { control_id: id, kind, compound: name, figure, message };
}

function keyOf({ control_id, compound, figure }: BatchFinding): string {
  return `${control_id} ${compound} ${figure}`;
}
