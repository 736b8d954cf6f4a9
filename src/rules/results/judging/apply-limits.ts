import type { AssayCategory } from "../../catalog/category-names.ts";
import type { DecisionRule } from "../../catalog/info-fields.ts";
import type { Unit } from "../../catalog/units.ts";
import type { MethodRange } from "../batch-stamp.ts";
import { BOUND_KEYS, type DecimalKey, PORTIONS, RANGE_KEYS } from "../compound-keys.ts";
import { convert, isPortion } from "../convert.ts";
import { compare, decimal, type Fraction, isZero, multiply, ONE, smaller } from "../fraction.ts";
import type { LimitEntry, LimitSet } from "../limits/limit-set.ts";
import type { Entry, RelativeUncertainty } from "../reading/read-entry.ts";
import { type Scale, whyNotConverted } from "../reading/scale.ts";
import type { Remarks } from "../remarks.ts";
import { toEcho } from "../rounding.ts";
import { inPercent } from "./uncertainty.ts";
import { failsOnLimit } from "./verdict.ts";

/** For each limit, the side on which another figure is stricter. */
const STRICTER = {
  limit: -1,
  limitrangelow: 1,
  limitrangehigh: -1,
  limit_per_serving: -1,
  limit_per_container: -1,
} as const;
type LimitKey = keyof typeof STRICTER;

const LIMIT_KEYS = Object.keys(STRICTER) as LimitKey[];
const LIMIT_WORDS: Record<LimitKey, string> = {
  limit: "limit",
  limitrangelow: "lower bound",
  limitrangehigh: "upper bound",
  limit_per_serving: "limit per serving",
  limit_per_container: "limit per container",
};
const PORTION_OF = new Map(PORTIONS.map(({ limit, units }) => [limit as LimitKey | null, units]));

export function hasLimit(entry: LimitEntry): boolean {
  return entry.limit_text !== undefined || LIMIT_KEYS.some((key) => entry[key] !== undefined);
}

/** What the sets say of one category, by compound. */
export function limitsFor(category: AssayCategory, sets: readonly LimitSet[]): Map<string, LimitEntry[]> {
  const limits = new Map<string, LimitEntry[]>();
  for (const set of sets) {
    for (const entry of set.limits) {
      if (entry.category === category) limits.set(entry.name, [...(limits.get(entry.name) ?? []), entry]);
    }
  }
  return limits;
}

/** A set's figure as the submission would have written it. */
interface Written {
  figure: Fraction;
  text: string;
}

/** Gives a function that fills in what an entry leaves out. Where sets differ, the strictest limit holds. */
export function limitFiller(
  scale: Scale,
  remarks: Remarks,
): (entry: Entry, limits: readonly LimitEntry[], kept?: MethodRange) => void {
  const inInputUnits = figureWriter(scale);
  const fillRange = rangeFiller(scale);

  function strictestOf(key: LimitKey, limits: readonly LimitEntry[]) {
    const portion = PORTION_OF.get(key);
    let strictest: (Written & { from: LimitEntry }) | undefined;
    let unusable: Unit | undefined;
    for (const from of limits) {
      const text = from[key];
      if (text === undefined) continue;
      const written = portion
        ? scale.portions.has(portion) && { figure: decimal(text), text }
        : inInputUnits(text, from.units);
      if (!written) {
        unusable = portion ?? from.units;
        continue;
      }
      const side = strictest ? compare(written.figure, strictest.figure) : STRICTER[key];
      if (side === STRICTER[key] || (side === 0 && from.option_limit_greater_than_or_equal)) {
        strictest = { figure: written.figure, text: written.text, from };
      }
    }
    return { strictest, unusable };
  }

  return (entry, limits, kept) => {
    const { compound, figures } = entry;
    const hasOwnLimit = figures.limit !== undefined;
    const bounded = limits.filter((from) => BOUND_KEYS.some((key) => from[key] !== undefined));
    if (bounded.length > 0) {
      const isAlsoSent = BOUND_KEYS.some((key) => figures[key]) && !isPortion(scale.input);
      entry.limitsPortion = !isAlsoSent && bounded.every(({ units }) => isPortion(units));
    }
    let leading: LimitEntry | undefined;
    for (const key of LIMIT_KEYS) {
      if (limits.every((from) => from[key] === undefined)) continue;
      const { strictest, unusable } = strictestOf(key, limits);
      const submitted = figures[key];
      if (strictest && key === "limit" && isZero(strictest.figure) && failsAnyDetection(entry))
        entry.allowsNone = true;
      else if (strictest && isMoreLenient(entry, key, strictest)) {
        entry.overridden = { ...entry.overridden, [key]: strictest.text };
        const message = `${compound.displayName} was held to the submitted ${LIMIT_WORDS[key]}, which is more lenient than its limit set's.`;
        remarks.aboutCompound(compound.name).warn("limit_overridden", key, message);
      }
      if (submitted) continue;
      if (unusable) entry.unusableLimit = `its limit is in ${unusable}, ${whyNotConverted(unusable, scale)}`;
      if (!strictest) continue;
      fillFigure(entry, key, strictest);
      leading ??= strictest.from;
    }
    for (const { max_loq, units, no_limit } of limits) {
      const most = max_loq === undefined ? undefined : inInputUnits(max_loq, units)?.figure;
      if (most) entry.maxLoq = smaller(most, entry.maxLoq ?? most);
      if (!leading) fill(entry, "no_limit", no_limit);
    }
    if (!hasOwnLimit) {
      // The set's limit comes with the set's rule.
      if (leading?.option_limit_greater_than_or_equal) delete entry.sent.option_limit_greater_than_or_equal;
      fill(entry, "option_limit_greater_than_or_equal", leading?.option_limit_greater_than_or_equal);
      fill(entry, "limit_text", (leading ?? limits.find(hasLimit))?.limit_text);
    }

    entry.decisionRule = decisionRuleOf(limits);
    entry.relativeUncertainty ??= smallestUncertaintyOf(limits);

    if (kept) fillRange(entry, kept, (key, text) => fill(entry, key, text), ONE);
    // An LOD belongs with the limit that it was written beside: "any detection fails" sets the two equal.
    for (const from of leading && limits.length > 1 ? [leading, ...limits] : limits) {
      fillRange(entry, from, (key, text) => fill(entry, key, text));
    }
  };
}

function smallestUncertaintyOf(limits: readonly LimitEntry[]): RelativeUncertainty | undefined {
  let smallest: RelativeUncertainty | undefined;
  for (const { uncertainty_percent } of limits) {
    const own = uncertainty_percent && inPercent(uncertainty_percent);
    if (own && (!smallest || compare(own.share, smallest.share) < 0)) smallest = own;
  }
  return smallest;
}

/** An allowance that one set makes must not loosen another's limit. */
function decisionRuleOf(limits: readonly LimitEntry[]): DecisionRule | undefined {
  if (limits.every(({ decision_rule }) => !decision_rule)) return undefined;
  const rules = limits.flatMap((entry) => entry.decision_rule ?? (hasLimit(entry) ? "simple" : []));
  return rules.includes("simple") ? "simple" : "subtract_uncertainty";
}

/** "At or above the LOD" is how many labs write a limit of zero. */
function failsAnyDetection({ figures: { limit, lod, value }, sent }: Entry): boolean {
  if (!limit || !lod || compare(limit, lod) > 0) return false;
  return failsOnLimit(sent) || !value || compare(value, limit) !== 0;
}

/** A limit that equals the set's is more lenient too, if the set fails a result on it and the submission does not. */
function isMoreLenient(
  { figures, sent }: Entry,
  key: LimitKey,
  set: Written & { from: LimitEntry },
): boolean {
  const submitted = figures[key];
  if (!submitted) return false;
  const side = compare(set.figure, submitted);
  if (side !== 0) return side === STRICTER[key];
  return key === "limit" && failsOnLimit(set.from) && !failsOnLimit(sent);
}

/** Gives a function that fills in the LOD, LOQ and ULOQ that an entry leaves out, scaled by its dilution. */
export function rangeFiller(
  scale: Scale,
): (
  entry: Entry,
  range: MethodRange,
  note: (key: string, text: string) => void,
  dilution?: Fraction,
) => void {
  const inInputUnits = figureWriter(scale);
  return ({ figures }, range, note, dilution = figures.extra_dilution ?? scale.dilution) => {
    const ownLoq = figures.loq;
    for (const key of RANGE_KEYS) {
      const text = range[key];
      const nominal = text !== undefined && !figures[key] && inInputUnits(text, range.units);
      if (!nominal) continue;
      const figure = multiply(nominal.figure, dilution);
      // An LOD above the submitted LOQ belongs to another method, and would print a quantified result as ND.
      // One that only dilution lifts above it is kept, or ND would pass with no LOD at all.
      if (key === "lod" && ownLoq && [figure, nominal.figure].every((lod) => compare(lod, ownLoq) > 0))
        continue;
      figures[key] = figure;
      note(key, compare(dilution, ONE) === 0 ? nominal.text : toEcho(figure));
    }
  };
}

function fill(entry: Entry, key: string, value: string | boolean | undefined): void {
  if (value === undefined || key in entry.sent) return;
  entry.sent[key] = value;
  entry.filled = [...(entry.filled ?? []), key];
}

function fillFigure(entry: Entry, key: DecimalKey, { figure, text }: Written): void {
  entry.figures[key] = figure;
  fill(entry, key, text);
}

/**
 * Null where the unit cannot be converted, though zero is zero in any unit. An assay's entries mostly repeat a few
 * figures, so each is parsed, converted and later printed once.
 */
function figureWriter({ input, factors }: Scale): (text: string, units: Unit) => Written | null {
  const known: Partial<Record<Unit, Map<string, Written | null>>> = {};
  function write(text: string, units: Unit): Written | null {
    const given = decimal(text);
    if (units === input || isZero(given)) return { figure: given, text };
    const figure = convert(given, units, input, factors);
    return figure && { figure, text: toEcho(figure) };
  }
  return (text, units) => {
    known[units] ??= new Map();
    const written = known[units].get(text) ?? write(text, units);
    known[units].set(text, written);
    return written;
  };
}
