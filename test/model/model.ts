// What the model knows: the true figures, limits and controls, as the operations told it. It imports nothing, and
// keeps to plain numbers and objects. `verdict.ts` says what may pass.

export type Assay = "metals" | "pesticides" | "microbials" | "cannabinoids";

/** One measurement. Cannabinoids are in mg/g, microbes in cfu/g and the rest in ppm. */
export interface Result {
  name: string;
  value?: number;
  finding?: "not_detected" | "below_loq" | "detected" | "above_uloq";
  lod?: number;
  loq?: number;
  max?: number;
  /** The lab's own, in place of the limit set's. */
  limit?: number;
}

export interface Figure extends Result {
  dilution: number;
  /** Shared by every copy of one measurement. */
  origin: { batch?: Batch; authors: string[]; wasPublished?: boolean; isWeighed?: boolean };
}

export interface AssayResults {
  figures: Figure[];
  /** The lab's own verdict: 1 is Pass and 2 is Fail. */
  status?: number;
  /** Of one unit of the product, in grams. */
  weight?: number;
  /** Sent with the results, in place of the sample's. */
  servings?: number;
}

export type Results = Partial<Record<Assay, AssayResults>>;

/** A test package with its limit set. */
export interface Package {
  assay: Assay;
  /** Total THC's is in mg a container. */
  limits: Record<string, number>;
  /** For a sample that was received long ago. */
  oldLimits?: Record<string, number>;
  lods?: Record<string, number>;
  isExpired?: boolean;
}

export type Packages = Record<string, Package>;

/** What someone can edit that bears on a verdict. */
export interface Details {
  packages: string[];
  servings: number | null;
  /** Null unless the lab has given the day. */
  received: "long ago" | "today" | null;
}

type Control = "good" | "bad" | "excused";

export interface Batch {
  name: string;
  id: number;
  assay: Assay;
  /** The latest run of the control sample, by compound. */
  lcs: Record<string, Control>;
  needsDuplicate: boolean;
  /** The lead that a second portion of `parent` held. */
  duplicate?: { parent: Sample; result: Result };
  /** Its method asks for a CCV around each sample. */
  needsCcvs: boolean;
  ccvs: { id: number; isBad: boolean }[];
  /** Of each sample, the compounds whose latest run lacked a CCV before or after it. */
  unbracketed: { sample: Sample; compound: string }[];
  isUnauthorized?: boolean;
  /** The instrument or lot that it was run with. */
  used?: string;
  /** Its method takes any recovery. */
  isLenient?: boolean;
  wasAccepted?: boolean;
  isInvalid?: boolean;
  /** Its instrument and standard, as far as they were past their dates. */
  overdue: string[];
}

export interface Order {
  id: string;
  client: string;
  isCanceled?: boolean;
  isHeld?: boolean;
  isPaid?: boolean;
  wasReleasedUnpaid?: boolean;
  /** As far as the model has noticed. It only guides the choice of steps. */
  isPlaced?: boolean;
}

export interface Sample {
  id: string;
  order: Order;
  details: Details;
  isRejected?: boolean;
  /** The primary sample, if this is a field replicate. */
  replicateOf?: Sample;
  /** In the order of joining. */
  batches: Batch[];
  /** Its mass in each batch's worksheet, by the batch's id. */
  weights: Record<number, { grams: number; by: string }>;
  /** The results in its rows of worksheets, by the batch's id and the compound. */
  typed: Record<string, string>;
  /** The draft, or else what is published. */
  results: Results;
  /** Figures that were withdrawn, or entered before the sample was logged again. */
  former: Results;
  /** The first of `Model.packageHistory` that the results may have been judged by. */
  judgedSince: number;
  enteredUnder: Details;
  /** The details as they were before each edit that made a Pass. */
  lifts: Details[];
  /** The results of each field replicate when it last counted, since the last publication. */
  compared: Map<Sample, Results>;
  removedTests: Assay[];
  /** The figures that a reviewer approved, as text. */
  approved: Partial<Record<Assay, string>>;
  certificate?: Certificate;
  /** The last certificate that went to the client. */
  released?: Certificate;
  /** The assays that the step just played has published, where others stay in the draft. */
  part?: Assay[];
  hasUploads?: boolean;
  /** Something has happened after which the model no longer insists on a Pass. */
  isUnsure?: boolean;
}

export interface Objection {
  why: string;
  /** Beside the sample itself, this assay and this compound may not pass. */
  assay?: Assay;
  compound?: string;
}

interface Certificate {
  version: number;
  results: Results;
  packages: string[];
  /** The versions of the limits that it may have been issued under. */
  limits: Packages[];
  /** The batches of the field replicates that it was compared with. */
  restsOn: Batch[];
  /** What each field replicate last published while this was current, even if it has left since. */
  beside: Map<Sample, Results>;
  /** The results of the field replicates that had been dropped before it was issued. */
  leftOut: Results[];
  /** What should have held it. */
  objections: Objection[];
  wasSound: boolean;
  isFiled?: boolean;
  /** A reviewer let it go before the state had it. */
  goesAhead?: boolean;
}

export interface Model {
  samples: Sample[];
  batches: Batch[];
  /** Today's packages are the last. */
  packageHistory: Packages[];
  /** The lab's settings that are on. */
  settings: Set<string>;
  /** The clients who must pay first. */
  payFirst: string[];
  /** The instruments and standards that are past their dates. */
  overdue: string[];
  /** The assays whose method takes any recovery. */
  lenientMethods: Assay[];
}

export const assaysIn = (results: Results) => Object.entries(results) as [Assay, AssayResults][];

export const figuresIn = (results: Results) => Object.values(results).flatMap(({ figures }) => figures);

export const todaysPackages = (model: Model) => model.packageHistory.at(-1) as Packages;

export const lastBatch = (sample: Sample, assay: Assay) =>
  sample.batches.findLast((batch) => batch.assay === assay);

export const isLive = (sample: Sample) => !sample.isRejected && !sample.order.isCanceled;

/** The other samples of its lot. */
export function replicatesOf(model: Model, sample: Sample): Sample[] {
  const primary = (each: Sample) => each.replicateOf ?? each;
  return model.samples.filter((other) => other !== sample && primary(other) === primary(sample));
}

/** Whether the others of its lot are compared with it. */
export const counts = (sample: Sample) => isLive(sample) && sample.results.cannabinoids !== undefined;

/** The last results of the field replicates that have ceased to count. */
export function droppedReplicates(model: Model, sample: Sample): Results[] {
  const counting = replicatesOf(model, sample).filter(counts);
  return [...sample.compared].flatMap(([other, results]) => (counting.includes(other) ? [] : results));
}

export function figuresAsText({ figures }: AssayResults): string {
  return String(figures.map(({ name, value, finding }) => `${name} ${value ?? finding}`).sort());
}
