// What each kind of change does to the model, once the service has accepted it.

import { PACKAGES } from "./menu.ts";
import {
  type Assay,
  type AssayResults,
  assaysIn,
  type Batch,
  counts,
  type Details,
  droppedReplicates,
  type Figure,
  figuresIn,
  isLive,
  lastBatch,
  type Model,
  type Order,
  type Result,
  type Results,
  replicatesOf,
  type Sample,
  todaysPackages,
} from "./model.ts";
import { bars, doubts, isPlainPass, isSound, underAll } from "./verdict.ts";

/** One assay of a submission or of a file. */
export interface Run extends Omit<AssayResults, "figures"> {
  assay: Assay;
  results: Result[];
  dilution?: number;
  /** The batch that it names as its own. */
  batch?: Batch;
  /** Who typed the weight that its results were worked out with. */
  weighedBy?: string;
}

export function newModel(): Model {
  return {
    samples: [],
    batches: [],
    packageHistory: [PACKAGES],
    settings: new Set(),
    payFirst: [],
    overdue: ["instrument", "lot"],
    lenientMethods: [],
  };
}

export function addSample(model: Model, id: string, order: Order, details: Details): Sample {
  const blank = { batches: [], results: {}, former: {}, lifts: [], removedTests: [], approved: {} };
  const sample = {
    id,
    order,
    details,
    enteredUnder: details,
    judgedSince: 0,
    weights: {},
    typed: {},
    compared: new Map(),
    ...blank,
  };
  model.samples.push(sample);
  return sample;
}

/** A POST. A result that it repeats is the same measurement, unless it names a rerun's batch. */
export function replaceResults(model: Model, sample: Sample, runs: Run[], author: string): void {
  const known = figuresIn(overlay(adopted(sample), sample.results));
  const entries = runs.map((run) => {
    const { figures, ...facts } = entered(sample, run, author);
    const traced = figures.map((figure) => {
      const same = (...keys: (keyof Figure)[]) =>
        known.find((old) => keys.every((key) => old[key] === figure[key]));
      const twin = same("name", "value", "finding");
      if (!twin || (run.batch && run.batch !== twin.origin.batch)) return figure;
      if (same("name", "value", "finding", "lod", "loq", "dilution"))
        return { ...figure, origin: twin.origin };
      return { ...figure, origin: corrected(twin, author) };
    });
    return [run.assay, { ...facts, figures: traced }];
  });
  store(model, sample, Object.fromEntries(entries));
}

/** A PATCH or an import. Only a limit, a weight, a count and the lab's Fail pass on to a new figure. */
export function mergeResults(model: Model, sample: Sample, run: Run, author: string): void {
  const earlier = sample.results[run.assay];
  const patch = entered(sample, run, author);
  const parts = ["d9_thc", "thca", ...(model.settings.has("total_thc_includes_d8") ? ["d8_thc"] : [])];
  const renewsTotal = run.results.some(({ name }) => parts.includes(name));
  const staying = (earlier?.figures ?? []).filter(({ name }) => !(renewsTotal && name === "total_thc"));
  const figures = patch.figures.map((figure) => ({
    limit: staying.find(({ name }) => name === figure.name)?.limit,
    ...figure,
  }));
  const status = figures.length === 0 || earlier?.status === 2 ? earlier?.status : undefined;
  // Whether a status that comes with some figures may speak for the others is more than the model follows.
  if (run.status && status === 2 && figures.length > 0) sample.isUnsure = true;
  const before = { ...sample.results, [run.assay]: { ...earlier, status, figures: staying } };
  store(model, sample, overlay(before, { [run.assay]: { ...patch, figures } }));
}

/** A corrected weight changes every figure that was worked out with it, and brings back those that were withdrawn. */
export function reweigh(model: Model, sample: Sample, batch: Batch, factor: number, author: string): void {
  const figures = (overlay(sample.former, sample.results).metals?.figures ?? [])
    .filter(({ origin }) => origin.isWeighed && origin.batch === batch)
    .map((figure) => ({
      ...figure,
      value: figure.value && Number((figure.value * factor).toFixed(6)),
      origin: corrected(figure, author),
    }));
  if (figures.length === 0) return;
  const status = (sample.results.metals ?? sample.former.metals)?.status === 2 ? 2 : undefined;
  store(model, sample, overlay(sample.results, { metals: { status, figures } }));
}

export function restoreWithdrawn(sample: Sample): void {
  sample.results = overlay(sample.former, sample.results);
  sample.former = {};
}

export function removeResults(model: Model, sample: Sample, assay: Assay, compound?: string): void {
  const { [assay]: own, ...others } = sample.results;
  const figures = own?.figures.filter(({ name }) => name !== compound) ?? [];
  store(model, sample, compound ? { ...others, [assay]: { ...own, figures } } : others);
}

export function judgeByTodaysLimits(model: Model, sample: Sample): void {
  sample.judgedSince = model.packageHistory.length - 1;
}

export function editDetails(model: Model, sample: Sample, edit: Partial<Details>, byClient = false): void {
  const { results, details: before, enteredUnder } = sample;
  const after = { ...before, ...edit };
  sample.details = after;
  if (!sample.certificate && assaysIn(results).length === 0) {
    // It may have lifted figures that were withdrawn.
    sample.isUnsure ||= figuresIn(sample.former).length > 0;
    return;
  }

  const limits = model.packageHistory.slice(sample.judgedSince);
  const fails = (details: Details) => underAll(limits, results, details).length > 0;
  const passes = (details: Details) => limits.every((packages) => isPlainPass(packages, results, details));
  if (!passes(before)) sample.isUnsure = true;
  // It is no lift for the lab to fill in what was empty, or to put back what passed.
  const changed = Object.entries(before).filter(
    ([key, value]) => String(value) !== String(after[key]) && (byClient || String(value ?? "") !== ""),
  );
  const isLift = changed.length > 0 && fails(before) && passes(after) && (byClient || fails(enteredUnder));
  // Published figures are no draft, so the lab still fills in what their certificate left empty.
  const isFilledIn =
    !byClient &&
    figuresIn(results).every(({ origin }) => origin.wasPublished) &&
    changed.every(([key]) => String(enteredUnder[key] ?? "") === "");
  if (isLift && !isFilledIn) sample.lifts.push(before);

  const [had, has] = [before, after].map(({ packages }) => packages.map((name) => limits[0][name].assay));
  const removed = [...sample.removedTests, ...had.filter((assay) => results[assay]?.figures.length)];
  sample.removedTests = removed.filter((assay) => !has.includes(assay));
}

/** After each step, since many kinds of step can make a field replicate cease to count. */
export function noteReplicates(model: Model): void {
  for (const sample of model.samples)
    for (const other of replicatesOf(model, sample).filter(counts)) sample.compared.set(other, other.results);
}

export function notePublishedReplicates(model: Model): void {
  for (const sample of model.samples)
    for (const other of replicatesOf(model, sample).filter(
      ({ certificate }) => certificate?.results.cannabinoids,
    ))
      sample.certificate?.beside.set(other, other.certificate.results);
}

export function joinBatch(sample: Sample, batch: Batch): void {
  sample.batches.push(batch);
  adoptBatches(sample);
}

export function isSoundDraft(model: Model, sample: Sample): boolean {
  const limits = model.packageHistory.slice(sample.judgedSince);
  return (
    isSound(model, sample, sample.results, limits, sample.details) &&
    bars(model, sample, "").length + doubts(model, sample).length === 0 &&
    !model.settings.has("require_approval") &&
    assaysIn(sample.former).length === 0 &&
    assaysIn(sample.results).every(([assay, { figures }]) => {
      const last = lastBatch(sample, assay);
      return !last || figures.some(({ origin }) => origin.batch === last);
    }) &&
    // Withdrawn figures count as new ones there.
    !(
      model.settings.has("require_batches") &&
      !sample.certificate &&
      figuresIn(sample.results).some(({ origin }) => !origin.batch)
    ) &&
    !(model.settings.has("total_thc_includes_d8") && sample.results.cannabinoids)
  );
}

/** What stays in the draft is as unpublished as it was, and as much in doubt. */
export function issue(...args: Parameters<typeof issueAll>) {
  const [, sample] = args;
  const { part, results, certificate, lifts, compared, removedTests } = sample;
  if (!part) return issueAll(...args);
  const chosen = assaysIn(results).filter(([assay]) => part.includes(assay));
  const standing = figuresIn(certificate?.results ?? {}).map(({ origin }) => origin);
  for (const { origin } of figuresIn(results)) origin.wasPublished = standing.includes(origin);
  sample.results = { ...certificate?.results, ...Object.fromEntries(chosen) };
  issueAll(...args);
  Object.assign(sample, { part: undefined, results, lifts, compared, removedTests });
}

function issueAll(model: Model, sample: Sample, version: number, publisher: string, isOverridden: boolean) {
  const compared = replicatesOf(model, sample).filter(
    (other) => isLive(other) && hasThc(other) && hasThc(sample),
  );
  sample.certificate = {
    version,
    results: sample.results,
    packages: sample.details.packages,
    limits: model.packageHistory.slice(sample.judgedSince),
    restsOn: compared.flatMap(({ results }) =>
      thcFigures(results).flatMap(({ origin }) => origin.batch ?? []),
    ),
    beside: new Map(),
    leftOut: droppedReplicates(model, sample),
    objections: [...bars(model, sample, publisher), ...(isOverridden ? [] : doubts(model, sample))],
    wasSound: isSoundDraft(model, sample),
  };
  for (const { origin } of figuresIn(sample.results)) origin.wasPublished = true;
  sample.lifts = [];
  sample.compared = new Map();
  sample.removedTests = [];
}

/** The published figures leave the draft, unless they are asked for. */
export function withdraw(sample: Sample, keepsDraft: boolean): void {
  sample.certificate = undefined;
  if (keepsDraft) return;
  const only = (wasPublished: boolean): Results =>
    Object.fromEntries(
      assaysIn(sample.results).flatMap(([assay, own]) => {
        const figures = own.figures.filter(({ origin }) => Boolean(origin.wasPublished) === wasPublished);
        return figures.length > 0 ? [[assay, { ...own, figures }]] : [];
      }),
    );
  sample.former = overlay(sample.former, only(true));
  sample.results = only(false);
}

/** The new record is the same material, so it sheds no batch and no field replicate. */
export function logAgain(model: Model, old: Sample, id: string): void {
  const sample = addSample(model, id, old.order, old.details);
  old.isRejected = true;
  const { replicateOf, removedTests, isUnsure } = old;
  Object.assign(sample, { replicateOf, removedTests, isUnsure, batches: [...old.batches] });
  Object.assign(sample, { lifts: [...old.lifts], compared: new Map(old.compared) });
  Object.assign(sample, { weights: { ...old.weights }, typed: { ...old.typed } });
  for (const [assay, own] of assaysIn(overlay(old.former, old.results))) {
    const figures = own.figures.map((figure) => ({
      ...figure,
      origin: { ...figure.origin, wasPublished: false },
    }));
    sample.former[assay] = { ...own, figures };
  }
  for (const other of model.samples) if (other.replicateOf === old) other.replicateOf = sample;
  for (const place of model.batches.flatMap(({ unbracketed }) => unbracketed))
    if (place.sample === old) place.sample = sample;
  for (const { duplicate } of model.batches) if (duplicate?.parent === old) duplicate.parent = sample;
}

export function changePackage(model: Model, name: string, change: object): void {
  const today = todaysPackages(model);
  model.packageHistory.push({ ...today, [name]: { ...today[name], ...change } });
}

function corrected({ origin }: Figure, author: string): Figure["origin"] {
  return { ...origin, wasPublished: false, authors: [...origin.authors, author] };
}

function entered(
  sample: Sample,
  { assay, results, dilution = 1, batch, weighedBy, ...facts }: Run,
  author: string,
) {
  const authors = weighedBy ? [author, weighedBy] : [author];
  const origin = () => ({
    batch: batch ?? lastBatch(sample, assay),
    authors,
    isWeighed: weighedBy !== undefined,
  });
  return { ...facts, figures: results.map((result): Figure => ({ ...result, dilution, origin: origin() })) };
}

function store(model: Model, sample: Sample, results: Results): void {
  const isReplaced = (figure: Figure) => figuresIn(results).some(({ name }) => name === figure.name);
  const former = assaysIn(sample.former)
    .map(
      ([assay, own]) => [assay, { ...own, figures: own.figures.filter((old) => !isReplaced(old)) }] as const,
    )
    .filter(([, { figures }]) => figures.length > 0);
  Object.assign(sample, { results, former: Object.fromEntries(former), enteredUnder: sample.details });
  judgeByTodaysLimits(model, sample);
  adoptBatches(sample);
}

/** An unpublished figure with no batch takes the one that its sample has joined. */
function adoptBatches(sample: Sample): void {
  for (const [assay, { figures }] of assaysIn(sample.results))
    for (const { origin } of figures) if (!origin.wasPublished) origin.batch ??= lastBatch(sample, assay);
}

/** So does a withdrawn one, although it was published, when it is submitted again. */
function adopted(sample: Sample): Results {
  const assays = assaysIn(sample.former).map(([assay, own]) => {
    const batch = lastBatch(sample, assay);
    const figures = own.figures.map((figure) =>
      batch && !figure.origin.batch ? { ...figure, origin: { ...figure.origin, batch } } : figure,
    );
    return [assay, { ...own, figures }];
  });
  return Object.fromEntries(assays);
}

function overlay(lower: Results, upper: Results): Results {
  const joined = assaysIn(upper).map(([assay, own]) => {
    const all = [...(lower[assay]?.figures ?? []), ...own.figures];
    const figures = [...new Map(all.map((figure) => [figure.name, figure])).values()];
    return [assay, { ...lower[assay], ...own, figures }];
  });
  return { ...lower, ...Object.fromEntries(joined) };
}

const thcFigures = ({ cannabinoids }: Results) =>
  cannabinoids?.figures.filter(({ name }) => name === "d9_thc" || name === "thca") ?? [];

const hasThc = ({ results }: Sample) => thcFigures(results).length > 0;
