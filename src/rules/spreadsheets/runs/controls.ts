import type { SampleLabel } from "../layouts/reading.ts";
import { quote } from "../report.ts";

export type ControlKind = "blank" | "lcs" | "spike" | "duplicate" | "ccv" | "positive" | "negative";

/** A row that holds no sample of a client's. */
export interface Control {
  readonly cause: string;
  /** Absent for rows that a batch does not use: a calibration standard, a rinse, a row of statistics. */
  readonly kind?: ControlKind | undefined;
  /** The name of the sample that was spiked or prepared twice. */
  readonly parent?: string | undefined;
}

const CONTROL_TYPE =
  /^(?:standard|std|cal(?:ibrat\w+)?|cc|qc\d*|qa\/?qc|control|spiked?|dup(?:licate)?|lcs|ccv|icv|solvent|ntc|nrt|(?:pos|neg)\w* ?(?:control|ctrl)|blk ?vrfy|drift ?chk|check standard|tune ?check|response ?check|resp ?check|matrix ?spike(?: ?dup)?|.*(?:blank|blk|calstd))(?:$|[ (-])|^unknown ?\(qa\/qc\)/i;

const NUMBERING = String.raw`(?:[ _#.-]*(?:\d[\d.]*(?![\d.])|level|lvl|l|low|mid|high|check|curves?|pp[mb]|[nuµ]g/ml))*$`;

/** `Standard` and `Cal` count only with a level after them, since products have such names: Cal Kush. */
const NAMES: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:(?:method|solvent|matrix|reagent|prep|double|cal|meoh)[ _-]?)?(?:blank|blk|ccb|icb)(?![a-z])/i,
    "a blank",
  ],
  [new RegExp(`^(?:cal[ _-]?std|standard|std|cal|calibration|calibrator)${NUMBERING}`, "i"), "a standard"],
  [
    /^(?:qc|lcsd?|ccv|icv|ntc|(?:pos(?:itive)?|neg(?:ative)?)[ _-]?(?:control|ctrl))(?![a-z])/i,
    "a quality control",
  ],
];

/** In a run's list of injections, such a word anywhere in a name is enough. */
const NAMES_IN_RUN: typeof NAMES = [
  ...NAMES,
  [/(?<![a-z])(?:blank|blk|lrb)(?![a-z])|^(?:rinse|wash|mb)[ _#\d-]*$/i, "a blank"],
  [/[ _](?:cal|std)$/i, "a standard"],
  [/[ _](?:qc|lcsd?|ccv|icv)(?![a-z])|^lfb(?![a-z])/i, "a quality control"],
];

const OF_PARENT = /^(.+?)(?:[ _+-]+| ?\+[a-z ]+ )(?:(spk|spiked?|msd?)|dup(?:licate)?)$/i;

/** Tried on the name, then on the type. The first that fits decides. */
const KINDS: readonly (readonly [RegExp, ControlKind | undefined])[] = [
  [/\b(?:ntc|nrt|neg(?:ative)? ?(?:control|ctrl))\b/, "negative"],
  [/\bpos(?:itive)? ?(?:control|ctrl)\b/, "positive"],
  [/\b(?:lcsd?|lfb)\b|\bblank\b.*\b(?:spike|spk)/, "lcs"],
  [/\b(?:ccv|icv|cc|drift ?chk|check standard)\b/, "ccv"],
  // These pass through no preparation, so they cannot stand for a batch's blank.
  [
    /\b(?:cal ?bl|ccb|icb|solvent|meoh|double ?bl|rinse|wash|blk ?vrfy|(?:std|standard) blank|blank cal)/,
    undefined,
  ],
  [/blank|blk|\b(?:lrb|mb)\b/, "blank"],
  [/spike/, "spike"],
  [/\bdup/, "duplicate"],
  [/\b(?:qc|control)\b/, "lcs"],
];

const STATISTIC =
  /^(?:average|avg|mean|median|min(?:imum)?|max(?:imum)?|(?:rel\.? ?)?std\.? ?dev\.?|sd|% ?rsd|rsd|totals?|sum):?$/i;

export function isStatistic(name: string): boolean {
  return STATISTIC.test(name);
}

/** What makes a row a control, or null where it is a sample's. `run` knows the names in a list of injections. */
export function controlOf(
  { ids: [name = ""], type }: SampleLabel,
  run?: ReadonlySet<string>,
): Control | null {
  const [, parent = "", spike] = name.length <= 255 ? (OF_PARENT.exec(name) ?? []) : [];
  const ofParent = run?.has(parent.toLowerCase()) && !NAMES_IN_RUN.some(([pattern]) => pattern.test(parent));
  const control = (cause: string): Control =>
    ofParent
      ? { cause, kind: spike ? "spike" : "duplicate", parent }
      : { cause, kind: kindOf(name, type), parent: parent || undefined };

  if (CONTROL_TYPE.test(type)) return control(`${quote(name)} has the sample type ${quote(type)}.`);
  if (isStatistic(name)) return { cause: `${quote(name)} is a row of statistics.` };
  const like = ofParent
    ? `a ${spike ? "spike" : "duplicate"} of ${quote(parent)}`
    : (run ? NAMES_IN_RUN : NAMES).find(([pattern]) => pattern.test(name))?.[1];
  return like
    ? control(
        `${quote(name)} is named like ${like}. To read it all the same, name it with the "sample" option.`,
      )
    : null;
}

function kindOf(name: string, type: string): ControlKind | undefined {
  const fitting = (text: string) =>
    KINDS.find(([pattern]) => pattern.test(text.toLowerCase().replace(/[\d_-]+/g, " ")));
  const [byName, byType] = [fitting(name), fitting(type)];
  // A calibration blank is never a batch's method blank, whatever its name.
  if (byType && !byType[1])
    return byName?.[1] === "blank" && !/method|prep|mb/i.test(name) ? undefined : byName?.[1];
  return (byName ?? byType)?.[1];
}
