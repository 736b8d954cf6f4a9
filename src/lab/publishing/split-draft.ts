import { isDeepStrictEqual } from "node:util";
import { invalidFields } from "../../platform/api-error.ts";
import { fromJson, toJson } from "../../platform/database/json.ts";
import type { Change } from "../../platform/writer/change.ts";
import { CATEGORIES } from "../../rules/catalog/categories.ts";
import type { AssayCategory } from "../../rules/catalog/category-names.ts";
import { assaysIn, verdictOf } from "../../rules/results/assays.ts";
import { NO_FIGURES } from "../../rules/results/figures/figure-set.ts";
import { partOf, restOf } from "../../rules/results/figures/split.ts";
import type { Results } from "../../rules/results/lab-data.ts";
import { listed } from "../../rules/results/remarks.ts";
import { COMPLETED, PASSED } from "../../rules/results/statuses.ts";
import { readFigures } from "../samples/figures.ts";
import { publishedRevision } from "../samples/publications.ts";
import { resultsIn } from "../samples/revision-text.ts";
import { readResults } from "../samples/revisions.ts";
import { uploadedCoa } from "../samples/sample-rows.ts";
import type { SampleRow } from "../samples/tables.ts";
import { approvalsOf } from "../submissions/approvals.ts";
import { judgeAgain } from "../submissions/judge-again.ts";
import { appendRevision } from "../submissions/store-revision.ts";

export interface Split {
  /** The sample as it would be with only the part in its draft. It is never saved, so batches see the whole. */
  part: SampleRow;
  /** Makes the whole the draft again, once the part is issued. Gives the columns to save. */
  keepRest(): Promise<Partial<SampleRow>>;
}

const action = "sample.results_rejudged";

/** Stores these assays of the draft, with those published before, as a revision of their own. */
export async function splitDraft(
  change: Change,
  sample: SampleRow,
  categories: readonly AssayCategory[],
): Promise<Split | "all of it" | "nothing new"> {
  const { db, lab } = change;
  const published = await publishedRevision(db, sample);
  const revision = sample.draft_revision ?? published;
  const whole = revision === null ? null : await readResults(db, sample, revision);
  const absent = categories.filter((category) => !whole?.categories[category]);
  if (!whole || absent.length > 0) throw refusal(`The sample has no results for ${listed(absent)}.`);
  if (sample.draft_revision === null) return "all of it";

  const earlier = published === null ? NO_FIGURES : await readFigures(db, sample, published);
  const part = await judgeAgain(db, lab, sample, "as_judged", {
    amend: (set) => partOf(set, earlier, categories),
  });
  const results = resultsIn(part);
  const standing = published === null ? null : await readResults(db, sample, published);
  if (standing) requireSameVerdicts(standing, results, categories);
  if (isDeepStrictEqual(results, whole)) return "all of it";
  if (!sample.needs_reissue && isDeepStrictEqual(results, standing)) return "nothing new";
  if (uploadedCoa(sample))
    throw refusal("An uploaded certificate cannot go out in part. Publish everything, or remove it.");
  requireNoFalsePass(results, whole, categories);

  const revisions = { published: published ?? 0, next: sample.revision_count + 2 };
  const rest = await judgeAgain(db, lab, sample, "as_judged", {
    amend: (set) => restOf(set, categories, revisions),
  });
  const asPart = {
    ...sample,
    ...(await appendRevision(change, sample, part, { action, details: { categories }, origin: part.origin })),
    approvals: toJson(approvalsOf(sample, results)),
    // An addition may have results of any assay.
    files: toJson(fromJson(sample.files).filter((file) => !file.draft)),
  };
  return {
    part: asPart,
    async keepRest() {
      const { editors, lifts, removed_tests, files } = sample;
      const occasion = { action, details: { rest_of: sample.revision_count }, origin: rest.origin } as const;
      return {
        ...(await appendRevision(change, asPart, rest, occasion)),
        editors,
        lifts,
        removed_tests,
        files,
      };
    },
  };
}

/** An ordered test that stays behind is pending, which rules a Pass out. Nothing does so for one that was not ordered. */
function requireNoFalsePass(part: Results, whole: Results, categories: readonly AssayCategory[]): void {
  const why = whole.status_reasons?.join(" ") ?? "";
  if (part.status === PASSED && whole.status !== PASSED)
    throw refusal(
      `These would pass the sample, and its whole draft does not. ${why} Publish everything. Or, if that test was not ordered, add it to the sample, so that it is listed as pending.`,
    );
  const passes = ({ categories: assays }: Results, name: AssayCategory) =>
    assays[name] && verdictOf(assays[name]) === PASSED;
  // Its dry weight may rest on a moisture result that the draft corrects.
  const lifted = categories.find((name) => passes(part, name) && !passes(whole, name));
  if (lifted)
    throw refusal(
      `${CATEGORIES[lifted].title} would pass only without the rest of the draft. ${why} Publish them together.`,
    );
}

/** A new moisture can turn the verdict of an assay that nobody chose to publish. */
function requireSameVerdicts(standing: Results, part: Results, categories: readonly AssayCategory[]): void {
  for (const [name, before] of assaysIn(standing)) {
    const after = part.categories[name];
    if (categories.includes(name) || verdictOf(before) === COMPLETED || !after) continue;
    if (verdictOf(after) !== verdictOf(before))
      throw refusal(
        `These would change the published verdict of ${CATEGORIES[name].title}. Publish it with them.`,
      );
  }
}

const refusal = (message: string) => invalidFields({ categories: [message] });
