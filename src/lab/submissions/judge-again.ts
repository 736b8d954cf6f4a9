import { isDeepStrictEqual } from "node:util";
import type { Db } from "../../platform/database/database.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { LabRow } from "../../platform/writer/tables.ts";
import { catalogAsJudged } from "../../rules/results/assays.ts";
import { adoptBatches } from "../../rules/results/figures/batches.ts";
import type { FigureSet } from "../../rules/results/figures/figure-set.ts";
import { judgeStored } from "../../rules/results/figures/judge-figures.ts";
import { dropRanges } from "../../rules/results/figures/ranges.ts";
import type { Results, Warning } from "../../rules/results/lab-data.ts";
import { getLimitSetVersion } from "../methods/limit-sets/versions.ts";
import { joinedBatches } from "../quality/stamps.ts";
import { readCatalog } from "../reference/live-catalog.ts";
import { readFigures } from "../samples/figures.ts";
import { lastPublishedRevision, standingRevision } from "../samples/publications.ts";
import { resultsIn, revisionText } from "../samples/revision-text.ts";
import { getRevision } from "../samples/revisions.ts";
import type { JudgedBy, SampleRow, VerdictInputs } from "../samples/tables.ts";
import { JUDGING_EDITION, verdictInputs } from "../samples/verdict-inputs.ts";
import { isStale, judgedToday, todaysContext } from "./context.ts";
import { refusalOf } from "./refuse-faults.ts";
import type { NewRevision } from "./store-revision.ts";

/**
 * `as_judged` keeps the versions of limit sets and report formats, the sums and the settings, and takes only the
 * sample as it is now. `as_issued` also keeps the sets of packages that the sample no longer has.
 */
export type Rules = "as_judged" | "as_issued" | "todays";

export interface Rejudgment extends NewRevision {
  /** The submitted revision that the figures came from. */
  origin: number;
  set: FigureSet;
  earlier: Results;
  results: Results;
  /** Whether the results differ at all from the earlier ones. */
  differs: boolean;
}

export interface Supposing {
  /** By default the latest. */
  revision?: number;
  /** Changes the figures before they are judged. */
  amend?(set: FigureSet): FigureSet;
  /** Judges them as if the sample had these, in place of its own. */
  asIf?: Partial<VerdictInputs>;
}

/** Judges a revision again. It stores nothing. */
export async function judgeAgain(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
  rules: Rules,
  { revision = sample.revision_count, amend = (set) => set, asIf }: Supposing = {},
): Promise<Rejudgment> {
  const row = await getRevision(db, sample, revision, [
    "results",
    "warnings",
    "origin",
    "skip_coa",
    "judged_by",
  ]);
  const earlier = fromJson(row.results);
  const inputs = { ...verdictInputs(sample), ...asIf };
  const test_packages = toJson(inputs.packages);
  const today = await todaysContext(db, await readCatalog(db, lab.id), lab, { ...sample, test_packages });
  // The sample's copy also knows of the judgments that changed nothing.
  const recorded = revision === sample.revision_count ? sample.judged_by : row.judged_by;
  const then = fromJson(recorded ?? judgedToday(lab, sample));
  const keepsSets =
    rules === "as_issued" ||
    (rules === "as_judged" && isDeepStrictEqual(then.inputs.packages, inputs.packages));
  const context = { ...today, ...asIf };
  if (rules !== "todays") {
    const cited = earlier.limit_sets ?? [];
    // Other packages bring their own sets. A set that stays keeps its version.
    const sets = keepsSets
      ? cited
      : today.limitSets.map((set) => cited.find(({ id }) => id === set.id) ?? set);
    context.limitSets = await Promise.all(sets.map((set) => getLimitSetVersion(db, sample.lab_id, set)));
    context.settings = then.settings;
    context.catalog = catalogAsJudged(today.catalog, earlier);
    if (keepsSets) context.formats = earlier.report_formats;
  }

  const batches = await joinedBatches(db, sample, today.today);
  const stored = amend(await readFigures(db, sample, revision));
  const set = adoptBatches(
    keepsSets ? stored : dropRanges(stored),
    batches,
    await lastPublishedRevision(db, sample),
  );
  const judged = judgeStored(set, row.skip_coa === 1, batches, context);
  if (!judged.ok) {
    const cause = `The results of ${sample.id} do not fit its details.`;
    throw refusalOf(
      judged.faults.map((fault) => ({ ...fault, error_message: `${cause} ${fault.error_message}` })),
    );
  }
  const written = revisionText(judged);
  return {
    origin: row.origin ?? revision,
    set: judged.set,
    earlier,
    results: judged.results,
    // A check may rest on a warning alone.
    differs:
      !isDeepStrictEqual(resultsIn(written), earlier) ||
      warnsOfThc(judged.warnings) !== warnsOfThc(fromJson(row.warnings)),
    status: judged.results.status,
    ...written,
    warnings: [...judged.warnings, ...fromJson(row.warnings).filter(outlivesJudging)],
    judgedBy:
      rules === "todays"
        ? judgedToday(lab, sample)
        : toJson<JudgedBy>({ ...then, inputs, edition: JUDGING_EDITION }),
  };
}

/** The results that publishing would now issue, judged again if the sample has changed. Null if it has none. */
export async function resultsToIssue(
  db: Db,
  lab: LabRow,
  sample: SampleRow,
): Promise<Pick<Rejudgment, "results" | "warnings" | "differs"> | null> {
  const revision = await standingRevision(db, sample);
  if (revision === null) return null;
  if (isStale(sample)) return judgeAgain(db, lab, sample, "as_judged");
  const { results, warnings } = await getRevision(db, sample, revision, ["results", "warnings"]);
  return { results: fromJson(results), warnings: fromJson(warnings), differs: false };
}

/**
 * Warnings about the submission itself, which must be kept because judging its stored form would not repeat
 * them.
 */
function outlivesJudging({ code }: Warning): boolean {
  return ["assumed_units", "unprintable_character", "withdrawn_results"].includes(code);
}

export function warnsOfThc(warnings: readonly Warning[]): string | undefined {
  return warnings.find(({ code }) => code === "other_thc")?.message;
}
