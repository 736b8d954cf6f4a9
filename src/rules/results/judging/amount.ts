import { compare, type Fraction, isZero, larger, multiply, ONE, ZERO } from "../fraction.ts";
import type { Finding } from "../lab-data.ts";
import type { Entry } from "../reading/read-entry.ts";
import { FINDING_WORDS } from "../words.ts";

/** `unknown` is a total that cannot be worked out. */
export type State = Finding | "quantified" | "unknown";

/** What is known of how much there is, in input units. */
export interface Amount {
  /** Decides what is printed. A number can be there and still print as ND, <LOQ or >ULOQ. */
  state: State;
  value: Fraction | null;
  /** There is at least this much. Null is beyond a range whose top was not given. */
  least: Fraction | null;
  /** There is at most this much. Null where there could be any amount. */
  most: Fraction | null;
  /** A clause that explains why `least` and `most` differ. */
  doubt: string;
  /** How hard it was looked for. Of a sum, the worst of its parts. */
  sensitivity?: { dilution: Fraction; loq: Fraction | undefined } | undefined;
}

export const WORDS: Record<Exclude<State, "quantified">, string> = {
  ...FINDING_WORDS,
  unknown: "Not determined",
};

export function unknownAmount(doubt: string, least: Fraction | null = ZERO): Amount {
  return { state: "unknown", value: null, least, most: null, doubt };
}

/** `dilution` is the assay's. */
export function amountOf({ figures, finding }: Entry, dilution = ONE): Amount {
  const { value = null, lod, loq, max } = figures;
  const state = value ? stateOf(value, lod, loq, max) : (finding ?? "unknown");
  if (state === "not_detected" || value?.n === 0n) {
    // No method detects everything, so an LOD of zero was left out or rounded away.
    const bound = lod && !isZero(lod) ? lod : undefined;
    const sensitivity = { dilution: figures.extra_dilution ?? dilution, loq: loq && larger(loq, lod ?? loq) };
    const doubt = bound ? "its LOD is above the limit" : "it has no LOD, and its LOQ is above the limit";
    return { state, value, least: ZERO, most: bound ?? loq ?? ZERO, doubt, sensitivity };
  }
  if (value) return { state, value, least: value, most: value, doubt: "" };
  switch (state) {
    case "below_loq": {
      const doubt = loq ? "its LOQ is above the limit" : "it is below an LOQ that was not given";
      return { state, value, least: lod ?? ZERO, most: loq ?? null, doubt };
    }
    case "detected":
      return { state, value, least: lod ?? ZERO, most: null, doubt: "it was detected but not quantified" };
    case "above_uloq":
    case "too_numerous":
      return { state, value, least: max ?? null, most: null, doubt: "it is above the range of the method" };
    default:
      return { state, value, least: ZERO, most: null, doubt: "it has no number" };
  }
}

/** Whether the number counts in a total. One above the method's range does: it is the best that is known. */
export function isQuantified(amount: Amount): amount is Amount & { value: Fraction } {
  return amount.value !== null && amount.state !== "not_detected" && amount.state !== "below_loq";
}

export function scaled(amount: Amount, ratio: Fraction): Amount {
  const times = (figure: Fraction | null) => figure && multiply(figure, ratio);
  return { ...amount, value: times(amount.value), least: times(amount.least), most: times(amount.most) };
}

function stateOf(value: Fraction, lod?: Fraction, loq?: Fraction, max?: Fraction): State {
  if (isZero(value) ? lod || loq : lod && compare(value, lod) < 0) return "not_detected";
  if (loq && compare(value, loq) < 0) return "below_loq";
  return max && compare(value, max) > 0 ? "above_uloq" : "quantified";
}
