import { createHash } from "node:crypto";
import type { Caller } from "../../platform/actor.ts";
import { ApiError, invalidRequest } from "../../platform/api-error.ts";
import { rawObject } from "../../platform/http/raw-json.ts";
import type { Services } from "../../platform/services.ts";
import type { Fault } from "../../rules/results/fault.ts";
import { groupProblems } from "../../rules/spreadsheets/group-problems.ts";
import { noteFaults } from "../../rules/spreadsheets/note-faults.ts";
import type { FileSample } from "../../rules/spreadsheets/read-results.ts";
import { addNote, quote } from "../../rules/spreadsheets/report.ts";
import { type BatchOptions, type PlannedBatch, planBatches } from "./plan-batches.ts";
import {
  type ImportedSample,
  mustBeStored,
  type PlannedSample,
  planSample,
  type SampleOptions,
} from "./plan-sample.ts";
import { letOthersRun, type MatchedFile, type ReadFile, readAndMatch } from "./read-and-match.ts";
import { sharedRecords } from "./shared-records.ts";

/** One request's submissions are one transaction, which holds the lab's lock. */
const MAX_SUBMITTED = 2000;

export interface ImportPlan extends Pick<MatchedFile, "report" | "layouts" | "choices"> {
  samples: PlannedSample[];
  batches: PlannedBatch[];
  /** Why controls were run again. */
  reason: string | undefined;
  prepared: PlanOptions["prepared"];
  /** A hash of the samples, with their versions, and of the controls. */
  digest: string;
}

interface PlanOptions extends SampleOptions, BatchOptions {
  /** The time by which the caller must have an answer. */
  deadline: number;
}

/** Matches a file's samples with the lab's, judges each merge and finds the controls' batches, storing nothing. */
export async function planImport(
  services: Services,
  caller: Caller,
  read: ReadFile,
  options: PlanOptions,
): Promise<ImportPlan> {
  const db = services.database.read;
  const file = await readAndMatch(db, caller, read, options);
  const { report, layouts, choices } = file;
  // Matching is fast and judging is slow, so a file with too many samples is refused before judging.
  const stored = file.matches.filter((match) => "sample" in match && mustBeStored(match.sample, options));
  if (stored.length > MAX_SUBMITTED) {
    throw invalidRequest(
      `An import takes at most ${MAX_SUBMITTED} samples, and this one has ${file.items.length}. Split it into smaller files.`,
    );
  }
  const finish = groupProblems(report);
  const judged = await planSamples(services, caller, file, options);
  const { samples, batches } = await planBatches(db, await services.catalog.current(), file, judged, options);
  finish();

  const hash = createHash("sha256").update(JSON.stringify(batches));
  for (const { view, notes } of samples)
    hash.update(rawObject<ImportedSample>(view).text).update(JSON.stringify(notes));
  const { reason, prepared } = options;
  return { samples, batches, reason, prepared, report, layouts, choices, digest: hash.digest("hex") };
}

async function planSamples(
  services: Services,
  caller: Caller,
  { items, matches, controls, report }: MatchedFile,
  options: PlanOptions,
): Promise<PlannedSample[]> {
  const planned = new Map<string, PlannedSample>();
  const namedAs = new Map<string, string>();
  const shared = sharedRecords(services);
  for (const [at, match] of matches.entries()) {
    await letOthersRun(options.deadline);
    const inFile: FileSample = JSON.parse(items[at] as string);
    const [named = ""] = inFile.ids;
    const refuse = (cause: string) => addNote(report, "problems", inFile.place, cause, named);
    if ("problem" in match) {
      refuse(match.problem);
      continue;
    }
    const { id } = match.sample;
    const twin = namedAs.get(id);
    if (twin !== undefined) {
      planned.delete(id);
      refuse(`${quote(named)} and ${quote(twin)} are both the sample ${id}. Give it one name, or skip one.`);
      continue;
    }
    namedAs.set(id, named);
    try {
      const judged = await planSample(services, caller, match, inFile, {
        ...options,
        shared,
        hasControls: controls.length > 0,
      });
      if (typeof judged === "string") refuse(judged);
      else planned.set(id, judged);
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 400) throw error;
      if (error.details.errors) noteFaults(inFile, error.details.errors as Fault[], report);
      else refuse(error.message);
    }
  }
  return [...planned.values()];
}
