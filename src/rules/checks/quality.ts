import { CATEGORIES } from "../catalog/categories.ts";
import { KINDS, releases } from "../qc/kinds.ts";
import { listed } from "../results/remarks.ts";
import type { BatchStanding, Problem, QualityFacts } from "./facts.ts";

export function qcNotPassed({ batches }: Pick<QualityFacts, "batches">): Problem[] {
  return batches.flatMap((batch) => {
    const obstacle = obstacleIn(batch);
    if (!obstacle) return [];
    const { category, name, hasResults } = batch;
    const { title } = CATEGORIES[category];
    const subject = hasResults
      ? `${title} has results from`
      : `An uploaded file may hold ${title} results from`;
    return { category, message: `${subject} batch ${name}, ${obstacle}.` };
  });
}

function obstacleIn({ status, missing, uncovered, unbracketed }: BatchStanding): string | null {
  if (status === "open")
    return `which still waits for its QC${missing.length > 0 ? `: ${listed(missing)}` : ""}`;
  if (status === "invalidated") return "which was invalidated, so the sample must be rerun in another";
  const wayOn = "so the batch must be accepted or the sample rerun in another";
  if (unbracketed) return `where the sample has ${unbracketed}, so it must be rerun or the batch accepted`;
  if (!releases(status)) return `whose QC failed, ${wayOn}`;
  if (uncovered.length === 0) return null;
  const controls = [...new Set(uncovered.flatMap(({ kinds }) => kinds))].map((kind) => KINDS[kind].title);
  return `whose QC (${listed(controls)}) does not cover ${listed(uncovered.map(({ compound }) => compound))}, ${wayOn}`;
}

export function noBatch({ unbatched }: QualityFacts): Problem[] {
  return unbatched.map((category) => ({
    category,
    message: `${category ? CATEGORIES[category].title : "The sample"} was run in no batch, and this lab requires one.`,
  }));
}

export function outOfDate({ batches }: QualityFacts): Problem[] {
  return batches.flatMap(({ category, name, outOfDate }) =>
    outOfDate.map((sentence) => ({ category, message: `Batch ${name} was run too late. ${sentence}` })),
  );
}

export function analystNotAuthorized({ batches }: QualityFacts): Problem[] {
  return batches.flatMap(({ category, name, unauthorized }) =>
    unauthorized ? { category, message: `Batch ${name}: ${unauthorized}` } : [],
  );
}

export function dilutionDisagrees({ unscaled }: QualityFacts): Problem[] {
  return unscaled.map(({ category, batch, fold, compounds }) => ({
    category,
    message: `Batch ${batch} diluted the sample ${fold} times more than usual, and the limits of detection of ${listed(compounds)} do not allow for that.`,
  }));
}

export function rerunPending({ awaitedBatches }: QualityFacts): Problem[] {
  return awaitedBatches.map(({ category, name }) => ({
    category,
    message: `${CATEGORIES[category].title} still awaits this sample's results from batch ${name}. Merge or import them, even if they are the same.`,
  }));
}

export function replicateMissing({ awaitedReplicates }: QualityFacts): Problem[] {
  return awaitedReplicates.map((id) => ({
    category: null,
    message: `The field replicate ${id} has no results that can be released, so the lot's agreement is not known.`,
  }));
}
