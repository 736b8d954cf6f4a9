// Works an instrument's figures out again, from what it found in the vial and a corrected preparation.

import { extraDilution, mlPerGram, timesNominal } from "../qc/dilution.ts";
import type { Figure, Keys, Readings } from "../results/figures/figure-set.ts";
import { numberOf } from "../results/figures/keys.ts";
import { decimal, divide, isZero, larger, multiply } from "../results/fraction.ts";
import { toQuotient } from "../results/rounding.ts";
import { isSameCell } from "./cells.ts";
import { asPreparation, type Values } from "./kinds.ts";

/**
 * A figure's preparation after its row went from `before` to `after`, or undefined if it stays. A figure from
 * another dilution of the same extract shares the row's mass, and keeps its own dilution.
 */
export function correctedPreparation(own: Values, before: Values, after: Values): Values | undefined {
  const corrected = Object.entries(after).filter(
    ([name, text]) => !isSameCell(text, before[name]) && isSameCell(own[name], before[name]),
  );
  return corrected.length > 0 ? { ...own, ...Object.fromEntries(corrected) } : undefined;
}

/** Those of the keys that came from the vial, under another preparation. */
export function reworkedKeys(
  keys: Readonly<Record<string, unknown>>,
  vial: Keys,
  from: Values,
  to: Values,
): Keys {
  const reworked: Keys = {};
  for (const [key, text] of Object.entries(vial)) {
    const found = decimal(String(text));
    if (keys[key] === undefined || isZero(found)) continue;
    const inProduct = (values: Values) => multiply(found, mlPerGram(asPreparation(values)));
    // One, unless the figure has been put in another unit since. Dividing by what was stored undoes its rounding.
    const converted = divide(numberOf(String(keys[key])), decimal(toQuotient(inProduct(from))));
    reworked[key] = toQuotient(multiply(inProduct(to), converted));
  }
  return reworked;
}

/**
 * The dilution that scales the figure's LOD and LOQ. Where it is not the method's arithmetic, it changes in
 * proportion: with the whole preparation, or with the fold where the method has none.
 */
export function reworkedDilution({ dilution }: Figure, { values, nominal }: Readings, to: Values): string {
  const [then, now] = [values, to].map((each) =>
    nominal ? extraDilution(asPreparation(each), asPreparation(nominal)) : asPreparation(each).dilution,
  ) as [string, string];
  if (isSameCell(then, now)) return dilution;
  const scaled = multiply(decimal(dilution), decimal(now));
  // Nothing but the method's own preparation can show that a sample was less dilute than usual.
  return timesNominal(nominal ? scaled : larger(scaled, decimal(then)), decimal(then));
}
