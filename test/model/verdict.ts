// Says only whether a Pass is allowed, and whether one is owed. Between the two the model has no opinion, which is
// what lets it be naive: it rounds nothing, and never tells a Fail from an undecided result.

import {
  type Assay,
  type AssayResults,
  assaysIn,
  type Batch,
  type Details,
  droppedReplicates,
  type Figure,
  figuresAsText,
  figuresIn,
  isLive,
  type Model,
  type Objection,
  type Package,
  type Packages,
  type Results,
  replicatesOf,
  type Sample,
  todaysPackages,
} from "./model.ts";

/** Why the sample's certificate may not show a Pass. Null if it has none, so that nothing may. */
export function objectionsNow(sample: Sample): Objection[] | null {
  if (!sample.certificate) return null;
  const { results, restsOn, beside } = sample.certificate;
  return [
    ...(ownObjections(sample) ?? []),
    ...disagreement(results, [...beside.values()]),
    ...when(restsOn.some(hasFailed), "a field replicate's batch has failed", "cannabinoids"),
  ];
}

/** The same, less those that a field replicate may have suspended it for as soon as it was issued. */
export function ownObjections({ certificate, details }: Sample): Objection[] | null {
  if (!certificate) return null;
  const { results, packages, limits, objections } = certificate;
  return [...objections, ...underAll(limits, results, { ...details, packages }), ...failedControls(results)];
}

/** Why the state may not be told of a Pass that the client still has. */
export function objectionsToFiling(model: Model, sample: Sample): Objection[] {
  if (!sample.certificate) return [];
  const { results, leftOut } = sample.certificate;
  const dropped = droppedReplicates(model, sample).filter((theirs) => !leftOut.includes(theirs));
  return when(
    disagreement(results, dropped).length > 0,
    "a field replicate that disagreed was dropped since",
  );
}

/** What holds a Pass at the moment of publishing, whatever reason is given. */
export function bars(model: Model, sample: Sample, publisher: string): Objection[] {
  const requires = (what: string) => model.settings.has(`require_${what}`);
  const replicates = replicatesOf(model, sample).filter(isLive);
  return [
    ...when(!isLive(sample), "it is rejected or canceled"),
    ...when(isUnbracketed(sample), "it was run without a CCV before and after it", "metals"),
    ...disagreement(
      sample.results,
      replicates.map(({ results }) => results),
    ),
    ...assaysIn(sample.results).flatMap(([assay, results]) => {
      const origins = results.figures.map(({ origin }) => origin);
      const isOwnWork = origins.some(({ authors }) => authors.includes(publisher));
      const isUnbatched = origins.some(({ batch, wasPublished }) => !batch && !wasPublished);
      const isUnapproved = origins.length > 0 && sample.approved[assay] !== figuresAsText(results);
      return [
        ...when(requires("review") && isOwnWork, "its author published it", assay),
        ...when(requires("batches") && isUnbatched, "it was run in no batch", assay),
        ...when(requires("approval") && isUnapproved, "nobody approved these figures", assay),
      ];
    }),
  ];
}

/** What holds a Pass at the moment of publishing, unless someone gives a reason. */
export function doubts(model: Model, sample: Sample): Objection[] {
  const { results, details, lifts, removedTests } = sample;
  const today = todaysPackages(model);
  const isLifted = lifts.some((before) => underAll(model.packageHistory, results, before).length > 0);
  const isAwaited = (other: Sample) => isLive(other) && !other.results.cannabinoids;
  const lacksReplicate = thcIn(results) !== undefined && replicatesOf(model, sample).some(isAwaited);
  const all = [
    // Today's limits may be others than those that it was judged by.
    ...unproved(today, results, details),
    ...when(isLifted, "an edit made it pass"),
    ...disagreement(results, droppedReplicates(model, sample)),
    ...when(removedTests.length > 0, "a test was taken off after its results came"),
    ...when(lacksReplicate, "a field replicate has no results", "cannabinoids"),
    ...assaysIn(results).flatMap(([assay, own]) => {
      const ordered = packageFor(today, details, assay);
      const limits = limitsOf(ordered, details);
      const some = (test: (figure: Figure) => unknown) => own.figures.some(test);
      const isLax = some(({ name, limit = 0 }) => limit > limits[name]);
      const isLate = some(({ origin }) => origin.batch?.overdue.length);
      const isInPart =
        !sample.certificate &&
        own.figures.length > 0 &&
        sample.former[assay]?.figures.some(({ name, origin }) => origin.wasPublished && name !== "total_thc");
      const otherThc = thcFound(own) + amountOf(own, "d8_thc");
      const countsDiffer = own.servings && details.servings && own.servings !== details.servings;
      const hasExpired = ordered?.isExpired && details.received !== "long ago";
      return [
        ...when(isLax, "the lab's own limit is laxer than the set's", assay),
        ...when(
          hasExpired && (limits.total_thc || some(({ name, limit }) => name in limits && !limit)),
          "its limits expired",
          assay,
        ),
        ...when(
          some(({ origin }) => origin.batch?.isUnauthorized),
          "its analyst was not authorized",
          assay,
        ),
        ...when(isInPart, "a withdrawal took part of it", assay),
        ...when(isLate, "an instrument or standard was past its date", assay),
        ...when(otherThc * gramsIn(own, details) > limits.total_thc, "Δ8 takes it over the limit", assay),
        ...when(countsDiffer, "it states other servings than the sample", assay),
      ];
    }),
  ];
  // An assay with no limits has no Pass to doubt, although Metrc knows only True and False for it.
  const isJudged = (assay?: Assay) =>
    assay && hasLimits(limitsOf(packageFor(today, details, assay), details));
  return all.map(({ why, assay }) => ({ why, assay: isJudged(assay) ? assay : undefined }));
}

/** Whether these are clean, ordinary results for just what was ordered, with nothing against them. */
export function isPlainPass(packages: Packages, results: Results, details: Details): boolean {
  const isPlain = (figure: Figure, limits: Record<string, number>) =>
    figure.dilution === 1 &&
    [figure.lod, figure.loq, figure.max, figure.limit].every((key) => key === undefined) &&
    (figure.finding === "not_detected" || figure.name in limits || /^(d9_thc|thca)$/.test(figure.name)) &&
    figure.name !== "total_thc";
  return (
    details.packages.length > 0 &&
    unproved(packages, results, details).length === 0 &&
    assaysIn(results).every(([assay, { figures, status = 1, servings }]) => {
      const limits = limitsOf(packageFor(packages, details, assay), details);
      return (
        hasLimits(limits) && status === 1 && !servings && figures.every((figure) => isPlain(figure, limits))
      );
    })
  );
}

/** Whether results must pass, with no override. */
export function isSound(
  model: Model,
  sample: Sample,
  results: Results,
  limits: Packages[],
  details: Details,
) {
  const agrees = (other: Sample) =>
    !other.isUnsure &&
    [other.results, other.certificate?.results ?? other.results].every(
      (theirs) => hasGoodControls(theirs) && sameThc(results, theirs),
    );
  return (
    !sample.isUnsure &&
    limits.every((packages) => isPlainPass(packages, results, details)) &&
    hasGoodControls(results) &&
    replicatesOf(model, sample).every(agrees) &&
    droppedReplicates(model, sample).every((theirs) => sameThc(results, theirs))
  );
}

/** Whether the certificate was sound when it was issued, and nothing has spoken against it since. */
export function staysSound(model: Model, sample: Sample): boolean {
  if (!sample.certificate?.wasSound) return false;
  const { results, limits, packages, beside } = sample.certificate;
  return (
    isSound(model, sample, results, limits, { ...sample.details, packages }) &&
    [...beside.values()].every((theirs) => sameThc(results, theirs))
  );
}

/** What the figures fail to prove under each of these versions of the limits. */
export function underAll(limits: Packages[], results: Results, details: Details): Objection[] {
  const [first, ...others] = limits.map((packages) => unproved(packages, results, details));
  return first.flatMap(({ why, assay, compound }) => {
    const isShared = (key: "assay" | "compound", value?: string) =>
      others.every((objections) => objections.some((other) => other[key] === value));
    if (!isShared("assay", assay)) return [];
    return { why, assay, compound: isShared("compound", compound) ? compound : undefined };
  });
}

function unproved(packages: Packages, results: Results, details: Details): Objection[] {
  const ordered = details.packages.map((name) => packages[name].assay);
  return [
    ...ordered.flatMap((assay) => when(!results[assay]?.figures.length, "it has no results", assay)),
    ...assaysIn(results).flatMap(([assay, own]) => [
      ...when(own.status === 2, "the lab failed it", assay),
      ...(assay === "cannabinoids" ? unprovedThc : unprovedContaminants)(
        own,
        packageFor(packages, details, assay),
        details,
      ).map((objection) => ({ ...objection, assay })),
    ]),
  ];
}

function unprovedContaminants(
  own: AssayResults,
  ordered: Package | undefined,
  details: Details,
): Objection[] {
  const limits = limitsOf(ordered, details);
  const untested = Object.keys(limits).filter((name) => !figureOf(own, name));
  return [
    ...untested.map((compound) => ({ compound, why: `${compound} was not tested` })),
    ...own.figures.flatMap((figure) => {
      const { name: compound, finding, dilution, limit = limits[compound] } = figure;
      const most = mostOf(figure, ordered?.lods?.[compound]);
      const isAbsent = finding === "not_detected";
      const objection = (applies: boolean, why: string) =>
        applies ? { compound, why: `${compound} ${why}` } : [];
      if (limit === undefined) return objection(!isAbsent && own.status !== 1, "was found and has no limit");
      if (limit === 0) return objection(!isAbsent || dilution > 1, "is not shown to be absent");
      return objection(most > limit, `may be ${most}, and its limit is ${limit}`);
    }),
  ];
}

function unprovedThc(own: AssayResults, ordered: Package | undefined, details: Details): Objection[] {
  const limit = ordered?.limits.total_thc;
  if (limit === undefined) return [];
  const [d9, thca, total] = ["d9_thc", "thca", "total_thc"].map((name) => figureOf(own, name));
  const compound = "total_thc";
  if (!total && !(d9 && thca)) return [{ compound, why: "a part of total THC was not tested" }];
  // The lab's own total stands in for what is not known of the parts, but hides nothing that was found.
  const most = total ? Math.max(mostOf(total), thcFound(own)) : mostOf(d9) + 0.877 * mostOf(thca);
  const mg = most * gramsIn(own, details);
  return mg > limit
    ? [{ compound, why: `a container may hold ${mg} mg of THC, and its limit is ${limit}` }]
    : [];
}

/** The most that there can be of it. */
function mostOf({ value, finding, lod, loq, dilution }: Figure, usualLod = 0): number {
  if (finding === "not_detected") return lod ?? (usualLod * dilution || loq) ?? 0;
  return value ?? (finding === "below_loq" ? (loq as number) : Infinity);
}

function gramsIn({ weight, servings }: AssayResults, details: Details): number {
  return (weight ?? Infinity) * (servings ?? details.servings ?? Infinity);
}

function failedControls(results: Results): Objection[] {
  return assaysIn(results).flatMap(([assay, { figures }]) =>
    figures.flatMap(({ name: compound, origin: { batch } }) => {
      if (!batch) return [];
      const isCovered = compound in batch.lcs || compound === "total_thc" || batch.wasAccepted;
      const isComplete =
        Object.keys(batch.lcs).length > 0 &&
        (batch.duplicate || !batch.needsDuplicate) &&
        (batch.ccvs.length > 0 || !batch.needsCcvs);
      if (isCovered && isComplete && !hasFailed(batch)) return [];
      return { assay, compound, why: `the controls of ${compound}'s batch have not passed` };
    }),
  );
}

function isUnbracketed(sample: Sample): boolean {
  return figuresIn(sample.results).some(
    ({ name, origin: { batch } }) =>
      !batch?.wasAccepted &&
      batch?.unbracketed.some((place) => place.sample === sample && place.compound === name),
  );
}

function hasFailed(batch: Batch): boolean {
  const [parent, second] = duplicatePair(batch);
  const differs =
    parent?.value && parent.dilution === 1 && (!second?.value || !isNear(parent.value, second.value));
  return Boolean(
    batch.isInvalid ||
      Object.values(batch.lcs).includes("bad") ||
      ((differs || batch.ccvs.some(({ isBad }) => isBad)) && !batch.wasAccepted),
  );
}

function hasGoodControls(results: Results): boolean {
  return figuresIn(results).every(({ name, origin: { batch } }) => {
    if (!batch) return true;
    const [parent, second] = duplicatePair(batch);
    const repeats = !batch.needsDuplicate || (parent?.value && parent.value === second?.value && !parent.lod);
    const recovers = name in batch.lcs && Object.values(batch.lcs).every((control) => control === "good");
    // Which compounds a run's CCVs cover is more than the model follows.
    return !batch.isInvalid && !batch.needsCcvs && repeats && recovers;
  });
}

function duplicatePair(batch: Batch) {
  const parent = figureOf(batch.duplicate?.parent.results.metals, "lead");
  return [parent?.origin.batch === batch ? parent : undefined, batch.duplicate?.result] as const;
}

function disagreement(results: Results, others: Results[]): Objection[] {
  const own = thcIn(results);
  const differs = others.map(thcIn).some((theirs) => own && theirs && !isNear(own, theirs));
  return when(differs, "its field replicates disagree", "cannabinoids");
}

function sameThc(a: Results, b: Results): boolean {
  const text = ({ cannabinoids }: Results) =>
    JSON.stringify(cannabinoids?.figures.map(({ origin: _, ...figure }) => figure));
  return !a.cannabinoids || text(a) === text(b);
}

/** Total THC in mg/g, where both of its parts were tested. */
function thcIn({ cannabinoids: own }: Results): number | undefined {
  if (!own || !figureOf(own, "d9_thc") || !figureOf(own, "thca")) return undefined;
  // Whether these count towards the total is more than the model follows.
  if (figureOf(own, "total_thc") || figureOf(own, "d8_thc")) return undefined;
  return thcFound(own);
}

/** Far laxer than any bound on an RPD or RSD that the lab has. */
const isNear = (a: number, b: number) => Math.max(a, b) < 1.5 * Math.min(a, b);

const figureOf = (own: AssayResults | undefined, name: string) =>
  own?.figures.find((figure) => figure.name === name);

const amountOf = (own: AssayResults, name: string) => figureOf(own, name)?.value ?? 0;

const thcFound = (own: AssayResults) => amountOf(own, "d9_thc") + 0.877 * amountOf(own, "thca");

const packageFor = (packages: Packages, details: Details, assay: Assay) =>
  details.packages.map((name) => packages[name]).find((each) => each.assay === assay);

const limitsOf = (ordered: Package | undefined, { received }: Details) =>
  ({ ...ordered?.limits, ...(received === "long ago" && ordered?.oldLimits) }) as Record<string, number>;

const hasLimits = (limits: object) => Object.keys(limits).length > 0;

const when = (applies: unknown, why: string, assay?: Assay): Objection[] => (applies ? [{ why, assay }] : []);
