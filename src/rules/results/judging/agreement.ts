// How closely measurements of one thing agree: a duplicate with its parent, or the field replicates of a lot.

import type { Fraction } from "../fraction.ts";
import { compare, isZero, larger, smaller, ZERO } from "../fraction.ts";
import type { Finding } from "../lab-data.ts";
import { mean, rpd, square, squaredRsd } from "../statistics.ts";
import type { Verdict } from "./verdict.ts";

/** A number, or the bound that a result is known only to be below or above. */
export interface Level {
  relation: "=" | "<" | ">";
  amount: Fraction;
}

export interface Agreement {
  /** The RPD of two or the RSD of more, in percent. It is squared, since an RSD has no exact form. */
  squared: Fraction;
  /** A result is above the range, so the difference is at least this, and could be any more. */
  isLeast: boolean;
}

interface Measured {
  value?: Fraction | undefined;
  finding?: Finding | undefined;
  lod?: Fraction | undefined;
  loq?: Fraction | undefined;
  max?: Fraction | undefined;
}

/** The findings that put the amount below the LOQ. For a microbe, `pass` means absent. */
const TOO_LITTLE: readonly (Finding | undefined)[] = ["not_detected", "below_loq", "pass"];

export function levelOf({ value, finding, lod, loq = lod, max }: Measured): Level {
  if (!value) {
    return TOO_LITTLE.includes(finding)
      ? { relation: "<", amount: loq ?? ZERO }
      : { relation: ">", amount: max ?? ZERO };
  }
  if (loq && compare(value, loq) < 0) return { relation: "<", amount: loq };
  return { relation: isZero(value) ? "<" : "=", amount: value };
}

/**
 * A result that has only a bound is put as near to the others as its bound allows. So results that are all below
 * their LOQs agree, however those differ.
 */
export function agreementOf(levels: readonly Level[]): Agreement {
  const amounts = (relation: Level["relation"]) =>
    levels.flatMap((level) => (level.relation === relation ? level.amount : []));
  const [numbers, floors] = [amounts("="), amounts(">")];
  const center = numbers.length > 0 ? mean(numbers) : floors.reduce(larger, ZERO);
  const values = levels.map(({ relation, amount }) =>
    relation === "=" ? amount : (relation === "<" ? smaller : larger)(amount, center),
  );
  const [first = ZERO, second = ZERO, third] = values;
  return { squared: third ? squaredRsd(values) : square(rpd(first, second)), isLeast: floors.length > 0 };
}

/** With `strict`, a difference on the bound fails. */
export function judgeAgreement({ squared, isLeast }: Agreement, bound: Fraction, strict = false): Verdict {
  const side = compare(squared, square(bound));
  if (side > 0 || (side === 0 && strict)) return "fail";
  return isLeast ? "undecided" : "pass";
}
