import { isNegative, ZERO } from "../../results/fraction.ts";
import { textOf } from "../files/sheet.ts";
import { quote, Unreadable } from "../report.ts";
import { type Amount, type Figure, readAmount } from "./amount.ts";
import type { Notation } from "./number.ts";
import { findingOf, isUntested } from "./result.ts";
import type { Measure } from "./unit.ts";

export const BOUND_NAMES = [
  "lod",
  "loq",
  "limit",
  "limitrangelow",
  "limitrangehigh",
  "max",
  "uncertainty",
] as const;

export type BoundName = (typeof BOUND_NAMES)[number];

/** A limit is always the product's, whereas the other bounds may be the vial's. */
export const isLimit = (name: string): boolean => name.startsWith("limit");

/** What one or more cells say of a result's bounds, under the keys that a submission has for them. */
export interface Bounds {
  amounts: Partial<Record<BoundName, Amount>>;
  words: { limit_text?: string; option_limit_greater_than_or_equal?: true };
}

const NONE = /^(?:[-–—]*|none)$/i;
/** Not "none", which can mean that none is allowed, nor a dash or "N/A", which can mean that it is not known. */
const EXEMPT =
  /^(?:exempt(?:ed|ion)?|n[./]?l\.?|no (?:action |regulatory )?(?:limits?|level)|unlimited|not (?:limited|regulated)|(?:report|monitor)(?:ing)?[ -]only|report)\.?$/i;
const ANY_DETECTION = /^(?:any(?: amt\.?| amount| detection)?|(?:[>≥]|>=) ?lod)$/i;
/** A count of "<1" means that no organism was found. */
const BELOW_ONE = /^(?:<|less than) ?1 ?(?:cfu|mpn) ?(?:in|per|\/) ?\d+ ?(?:g|grams?|ml)$/i;
const COUNT_PER_PORTION = /^[<>≤≥]? ?\d+(?: [a-z]+)? (?:per|in) \d/i;
const AT_MOST = /^(?:NMT|not more than) ?/i;
/** The dash in 5E-01 belongs to the number. */
const RANGE = /^([\d.,]+(?:e[+-]?\d+|(?!e-\d)) ?[%a-zµμ/]*?) ?(?:-|–|to) ?([\d.,]+.*)$/i;

/** Whether a limit's cell says that the rule sets none. */
export function saysExempt(text: string): boolean {
  return EXEMPT.test(text);
}

/** Reads a row's bounds, in `measure` where they state none. Undefined if `attempt` caught a refusal. */
export function readBounds(
  figures: Partial<Record<BoundName, Figure>>,
  measure: Measure | undefined,
  notation: Notation,
  attempt: (figure: Figure, read: () => Bounds) => Bounds | undefined,
): Bounds | undefined {
  const bounds: Bounds = { amounts: {}, words: {} };
  for (const name of BOUND_NAMES) {
    const figure = figures[name];
    if (!figure) continue;
    const read = attempt(figure, () => readBound(name, figure, notation));
    if (!read) return undefined;
    Object.assign(bounds.words, read.words);
    for (const key of BOUND_NAMES) {
      const amount = read.amounts[key];
      if (amount)
        bounds.amounts[key] = { value: amount.value, text: amount.text, measure: amount.measure ?? measure };
    }
  }
  return bounds;
}

function readBound(name: BoundName, figure: Figure, notation: Notation): Bounds {
  const text = textOf(figure.cell);
  if (NONE.test(text) || saysExempt(text) || isUntested(text)) return { amounts: {}, words: {} };
  const bounds = name === "limit" ? readLimit(figure, notation) : readPlainBound(name, figure, notation);
  if (bounds) return bounds;
  throw new Unreadable(
    `${quote(text)} is not a number of zero or more. Correct it, or leave the cell empty.`,
  );
}

function readPlainBound(name: BoundName, figure: Figure, notation: Notation): Bounds | null {
  const cell = typeof figure.cell === "string" ? figure.cell.replace(/^(?:±|\+\/-) ?/, "") : figure.cell;
  const amount = readAmount({ ...figure, cell }, notation);
  if (!amount || isNegative(amount.value)) return null;
  const isFloor = amount.comparator === "<" && (name === "lod" || name === "loq");
  return amount.comparator && !isFloor ? null : { amounts: { [name]: amount }, words: {} };
}

function readLimit(figure: Figure, notation: Notation): Bounds | null {
  const text = textOf(figure.cell);
  if (ANY_DETECTION.test(text) || BELOW_ONE.test(text) || findingOf(text) === "not_detected") {
    return {
      amounts: { limit: { value: ZERO, text: "0", measure: undefined } },
      words: { limit_text: text },
    };
  }
  if (COUNT_PER_PORTION.test(text)) return { amounts: {}, words: { limit_text: text } };
  const [, from, to] = RANGE.exec(text) ?? [];
  if (from && to) {
    const [low, high] = [from, to].map((cell) => readAmount({ ...figure, cell }, notation));
    if (!low || !high) return null;
    return {
      amounts: {
        limitrangelow: { ...low, measure: low.measure ?? high.measure },
        limitrangehigh: { ...high, measure: high.measure ?? low.measure },
      },
      words: {},
    };
  }
  const cell = AT_MOST.test(text) ? text.replace(AT_MOST, "") : figure.cell;
  const limit = readAmount({ ...figure, cell }, notation);
  if (!limit || isNegative(limit.value)) return null;
  if (limit.comparator === ">" || limit.comparator === "≥") {
    throw new Unreadable(
      `${quote(text)} could be what passes or what fails. Give the highest passing number.`,
    );
  }
  return {
    amounts: { limit },
    words: limit.comparator === "<" ? { option_limit_greater_than_or_equal: true } : {},
  };
}
