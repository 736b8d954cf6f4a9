import type { AssayCategory, CategoryName } from "../../catalog/category-names.ts";
import type { BatchStamp } from "../batch-stamp.ts";
import type { EvaluationContext } from "../context.ts";
import type { Info } from "../reading/read-info.ts";
import type { Assays, Figure, FigureSet, Origin } from "./figure-set.ts";
import { byName, isResult, listAssays, mapFigures, union } from "./figure-set.ts";
import { hasKeptRanges } from "./ranges.ts";

/** One of a sample's batches. A list of them is in the order of joining. */
export interface Joined {
  stamp: BatchStamp;
  category: AssayCategory;
}

/** Who sends a submission, and from where. */
export interface Arrival extends Pick<Origin, "revision" | "authors"> {
  batches: readonly Joined[];
  /** The batch that an import was made for. */
  batchId?: number | undefined;
  /** What is known already of the origins of some figures, each named as `metals.lead`. */
  origins?: Record<string, Partial<Origin>> | undefined;
}

/** Gives the origin of each figure that arrives in an assay: the batch that it names, or else the one joined last. */
export function originsIn(
  category: CategoryName,
  info: Info,
  arrival: Arrival,
): (compound: string) => Origin {
  const { revision, authors, batchId } = arrival;
  const own = batchesFor(category, arrival.batches);
  const named = own.filter(({ id, name }) =>
    batchId === undefined ? name === String(info.analytical_batch_id) : id === batchId,
  );
  const date_tested = info.date_tested === undefined ? null : String(info.date_tested);
  const loose: Origin = { revision, batch_id: null, date_tested, source: revision, authors };
  const origins = new Map(own.map((batch) => [batch, { ...loose, batch_id: batch.id }]));
  return (compound) => {
    const batch = latestFor(compound, named.length > 0 ? named : own);
    const origin = (batch && origins.get(batch)) ?? loose;
    const known = arrival.origins?.[`${category}.${compound}`];
    return known ? { ...origin, ...known, authors: union(known.authors ?? [], authors) } : origin;
  };
}

/** A result that has no batch and has never been published takes the one that its sample joins. */
export function adoptBatches(set: FigureSet, batches: readonly Joined[], lastPublished: number): FigureSet {
  const assays = mapFigures(set.assays, (figure, category) => {
    const batch = awaitsBatch(figure, lastPublished) && latestFor(figure.name, batchesFor(category, batches));
    return batch ? { ...figure, origin: { ...figure.origin, batch_id: batch.id } } : figure;
  });
  return { ...set, assays };
}

/** So does one that this submission corrects, though the figure that it corrects was published without a batch. */
export function correctionsAdopted(set: FigureSet, { batches, revision }: Arrival): FigureSet {
  return batches.length > 0 ? adoptBatches(set, batches, revision - 1) : set;
}

/** So does one that was set aside, when it is submitted again. */
export function withdrawnAdopted(set: FigureSet, batches: readonly Joined[]): FigureSet {
  return { ...set, withdrawn: adoptBatches({ ...set, assays: set.withdrawn }, batches, 0).assays };
}

/** Tells judging what each figure brings with it. */
export function withOrigins(
  context: EvaluationContext,
  assays: Assays,
  batches: readonly Joined[],
): EvaluationContext {
  if (batches.length === 0 && !hasKeptRanges(assays)) return context;
  const figures = new Map(listAssays(assays).map(([category, assay]) => [category, byName(assay)]));
  const stamps = new Map<number | null, BatchStamp>(batches.map(({ stamp }) => [stamp.id, stamp]));
  return {
    ...context,
    batchOf: (category, name) => stamps.get(figures.get(category)?.get(name)?.origin.batch_id ?? null),
    rangeOf: (category, name) => figures.get(category)?.get(name)?.range,
  };
}

export function awaitsBatch(figure: Figure, lastPublished: number): boolean {
  return isResult(figure) && figure.origin.batch_id === null && figure.origin.revision > lastPublished;
}

export function batchesFor(category: CategoryName, batches: readonly Joined[]): BatchStamp[] {
  return batches.flatMap((batch) => (batch.category === category ? batch.stamp : []));
}

/** The compounds that a batch's method lists. */
interface Listing {
  ranges: Pick<ReadonlySet<string>, "size" | "has">;
}

/** A method that lists its compounds is for those alone, so one assay can run in two batches side by side. */
export function measures({ ranges }: Listing, compound: string): boolean {
  return ranges.size === 0 || ranges.has(compound);
}

export function latestFor<Batch extends Listing>(
  compound: string,
  batches: readonly Batch[],
): Batch | undefined {
  return batches.findLast((batch) => measures(batch, compound)) ?? batches.at(-1);
}
