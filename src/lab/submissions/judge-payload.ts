import { LRUCache } from "lru-cache";
import { fromJson, type Json } from "../../platform/database/json.ts";
import type { Catalog, Compound } from "../../rules/catalog/compound.ts";
import type { EvaluationContext, PackageRules } from "../../rules/results/context.ts";
import type { Fault } from "../../rules/results/fault.ts";
import type { Arrival } from "../../rules/results/figures/batches.ts";
import { withdrawnAdopted } from "../../rules/results/figures/batches.ts";
import type { FigureSet } from "../../rules/results/figures/figure-set.ts";
import { figuresIn, isResult, mapFigures, NO_FIGURES } from "../../rules/results/figures/figure-set.ts";
import { judgeMerge, judgeReplacement } from "../../rules/results/figures/judge-figures.ts";
import type { Payload } from "../../rules/results/figures/payload.ts";
import { hasKeptRanges, keepRanges } from "../../rules/results/figures/ranges.ts";
import type { Replaced } from "../../rules/results/figures/replaced-schema.ts";
import { SIGNATORY_FIELDS, withSubmitters } from "../../rules/results/figures/submitters.ts";
import { withdrawFigures } from "../../rules/results/figures/withdrawn.ts";
import type { Results, Status, Warning } from "../../rules/results/lab-data.ts";
import { parsePayload } from "../../rules/results/reading/parse-payload.ts";
import { testedIn } from "../../rules/samples/test-progress.ts";
import { catalogOf } from "../reference/catalog-of.ts";
import type { PackedFigures } from "../samples/revision-text.ts";
import { type RevisionText, revisionText, unpackFigures } from "../samples/revision-text.ts";

/** All that judging a submission needs, as plain data that can be sent to another thread. */
export interface JudgingJob {
  submission: Pick<Submission, "text" | "merge" | "remove" | "keepWithdrawn">;
  arrival: Arrival;
  /** The figures that it follows, and what has become of them. */
  earlier: (PackedFigures & { state: "standing" | "withdrawn" | "logged_again" }) | null;
  /** Their results, if a merge must keep the LODs in them since the limit sets may have changed. */
  judgedAs: Json<Results> | null;
  inputs: Omit<EvaluationContext, "catalog" | keyof PackageRules>;
  rules: Json<PackageRules>;
  addedCompounds: Json<readonly Compound[]>;
}

export interface Submission {
  /** The `test_results` JSON. */
  text: string;
  /** Lay it over the latest revision, instead of replacing that. */
  merge?: boolean;
  /** For a merge: the assays, and compounds as `metals.lead`, to take out. */
  remove?: readonly string[] | undefined;
  /** For a merge: bring back the figures that were withdrawn. */
  keepWithdrawn?: boolean | undefined;
  /** The analytical batch that the results are from; by default the one that the sample joined last. */
  batchId?: number | undefined;
  origins?: Arrival["origins"];
  datePublished?: string | undefined;
}

export interface JudgedPayload extends RevisionText {
  status: Status;
  /** The test types that the submission brought results for, and all that the revision holds. */
  tested: { sent: number[]; held: number[] };
  replaced: Replaced[];
  /** Some figures have the LODs of earlier limit sets. */
  keepsRanges: boolean;
  warnings: Warning[];
}

export type JudgingOutcome = ({ ok: true } & JudgedPayload) | { ok: false; faults: Fault[] };

// Keyed by the whole text, so an entry cannot go stale.
const rules = new LRUCache<JudgingJob["rules"], PackageRules>({
  maxSize: 2_000_000,
  sizeCalculation: (_rules, text) => text.length,
  memoMethod: fromJson,
});

/** The costly part of a submission: parsing, merging, judging and writing the revision. It does no I/O. */
export function judgePayload(job: JudgingJob): JudgingOutcome {
  const { text, merge, remove = [], keepWithdrawn } = job.submission;
  const parsed = parsePayload(text);
  if (!parsed.ok) return parsed;
  const { payload } = parsed;
  const catalog = catalogOf(job.addedCompounds);
  const context: EvaluationContext = { catalog, ...job.inputs, ...rules.memo(job.rules) };
  const earlier = earlierFigures(job, catalog);
  const judged = merge
    ? judgeMerge(earlier, { payload, remove, keepWithdrawn }, job.arrival, context)
    : judgeReplacement(earlier, { payload, text }, job.arrival, context);
  if (!judged.ok) return judged;
  const { results, warnings, replaced = [] } = judged;
  const set = withSubmitters(earlier, judged.set, {
    replaces: !merge,
    ...job.arrival,
    names: (category) =>
      SIGNATORY_FIELDS.some((field) => (payload as Payload).categories[category]?.info_fields[field]),
  });
  const meetsWithdrawn =
    merge &&
    figuresIn(earlier.withdrawn).some(isResult) &&
    (keepWithdrawn || job.earlier?.state === "withdrawn");
  return {
    ok: true,
    status: results.status,
    ...revisionText({ ...judged, set }),
    tested: { sent: testedIn(payload), held: testedIn(results) },
    replaced,
    keepsRanges: hasKeptRanges(set.assays),
    warnings: meetsWithdrawn ? [withdrawnWarning(keepWithdrawn), ...warnings] : warnings,
  };
}

function earlierFigures({ earlier, judgedAs, arrival }: JudgingJob, catalog: Catalog): FigureSet {
  if (!earlier) return NO_FIGURES;
  const stored = unpackFigures(earlier, catalog);
  const set = judgedAs ? keepRanges(stored, fromJson(judgedAs)) : stored;
  if (earlier.state === "standing") return set;
  const aside = withdrawFigures(set, Number.POSITIVE_INFINITY);
  if (earlier.state === "withdrawn") return aside;
  // The old record's revision numbers mean nothing in the new one.
  const { revision, batches } = arrival;
  const withdrawn = mapFigures(aside.withdrawn, (figure) => ({
    ...figure,
    origin: { ...figure.origin, revision, source: revision },
  }));
  return withdrawnAdopted({ ...aside, withdrawn }, batches);
}

function withdrawnWarning(isKept = false): Warning {
  const message = isKept
    ? "The withdrawn results that these do not replace have come back into the draft. Check that they are right."
    : "The sample was withdrawn, so its draft has only these results. To bring the others back, keep the withdrawn results.";
  return { code: "withdrawn_results", message, error_category: null, error_field: "keep_withdrawn" };
}
