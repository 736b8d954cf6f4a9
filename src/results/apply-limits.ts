import type { AssayCategory } from "../catalog/category-names.ts";
import { COMPOUND_KEYS, type DecimalKey, PORTIONS } from "./compound-keys.ts";
import { convert } from "./convert.ts";
import { compare, decimal, type Fraction, isZero } from "./fraction.ts";
import type { LimitEntry, LimitSet } from "./limit-set.ts";
import type { Entry } from "./read-entry.ts";
import type { Remarks } from "./remarks.ts";
import { toDecimal } from "./rounding.ts";
import type { Scale } from "./scale.ts";

/** For each limit, the side on which another figure is stricter. */
const STRICTER = {
  limit: -1,
  limitrangelow: 1,
  limitrangehigh: -1,
  limit_per_serving: -1,
  limit_per_container: -1,
} as const;
const LIMIT_KEYS = Object.keys(STRICTER) as (keyof typeof STRICTER)[];
const METHOD_KEYS = ["lod", "loq", "max"] as const;

/** Only the echo in input units is rounded. Verdicts use the exact fraction. */
const FIGURES_OF_AN_ECHO = 10;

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

/** Fills in what the submission left out. Where sets differ, the strictest limit holds. */
export function applyLimits(
  own: Entry,
  limits: readonly LimitEntry[],
  scale: Scale,
  remarks: Remarks,
): Entry {
  const entry = { ...own, sent: { ...own.sent }, figures: { ...own.figures } };
  const filled: string[] = [];
  const fill = (key: string, value: string | boolean | undefined) => {
    if (value === undefined || key in entry.sent) return;
    entry.sent[key] = value;
    filled.push(key);
  };
  const fillFigure = (key: DecimalKey, figure: Fraction) => {
    entry.figures[key] = figure;
    fill(key, toDecimal(figure, FIGURES_OF_AN_ECHO));
  };

  let leading: LimitEntry | undefined;
  for (const key of LIMIT_KEYS) {
    const { strictest, unusable } = strictestOf(key, limits, scale);
    const submitted = own.figures[key];
    if (submitted) {
      if (strictest && compare(strictest.figure, submitted) === STRICTER[key]) {
        const message = `${own.compound.displayName} was held to the submitted ${key}, which is more lenient than its limit set's.`;
        remarks.aboutCompound(own.compound.name).warn("limit_overridden", key, message);
      }
      continue;
    }
    if (unusable)
      entry.unusableLimit = `its limit is in ${unusable}, which ${scale.input} cannot be converted to here`;
    if (!strictest) continue;
    fillFigure(key, strictest.figure);
    leading ??= strictest.from;
  }
  fill("option_limit_greater_than_or_equal", leading?.option_limit_greater_than_or_equal);
  if (!own.figures.limit) fill("limit_text", (leading ?? limits.find(hasLimit))?.limit_text);

  // An LOD belongs with the limit that it was written beside: "any detection fails" sets the two equal.
  for (const from of leading ? [leading, ...limits] : limits) {
    for (const key of METHOD_KEYS) {
      const figure = !entry.figures[key] && figureOf(key, from, scale);
      if (figure) fillFigure(key, figure);
    }
  }
  return filled.length > 0 ? { ...entry, filled } : entry;
}

function strictestOf(key: keyof typeof STRICTER, limits: readonly LimitEntry[], scale: Scale) {
  const portion = PORTIONS.find(({ limit }) => limit === key)?.units;
  let strictest: { figure: Fraction; from: LimitEntry } | undefined;
  let unusable: string | undefined;
  for (const from of limits) {
    if (from[key] === undefined) continue;
    const figure = (!portion || scale.portions.has(portion)) && figureOf(key, from, scale);
    if (!figure) {
      unusable = portion ?? from.units;
      continue;
    }
    const side = strictest ? compare(figure, strictest.figure) : STRICTER[key];
    if (side === STRICTER[key] || (side === 0 && from.option_limit_greater_than_or_equal)) {
      strictest = { figure, from };
    }
  }
  return { strictest, unusable };
}

/** A set's figure as the submission would have written it. Zero is zero in any unit. */
function figureOf(key: DecimalKey & keyof LimitEntry, from: LimitEntry, scale: Scale): Fraction | null {
  const text = from[key];
  if (text === undefined) return null;
  const figure = decimal(text);
  const asItIs = from.units === scale.input || isZero(figure) || !COMPOUND_KEYS.get(key)?.inInputUnits;
  return asItIs ? figure : convert(figure, from.units, scale.input, scale.factors);
}
