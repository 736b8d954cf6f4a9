import { compare, HUNDRED } from "../fraction.ts";
import { amountOf, isQuantified } from "../judging/amount.ts";
import type { SubmittedCategory } from "../reading/read-submission.ts";
import { toEcho } from "../rounding.ts";

/** The results of a moisture assay that can dry a total, the preferred one first. */
export const MOISTURE_COMPOUNDS = ["percent_moisture", "loss_on_drying"];

/** What the moisture assay found, in percent, if it has a number to dry a total by. */
export function measuredMoisture(categories: readonly SubmittedCategory[]): string | undefined {
  const entries = categories.find(({ name }) => name === "moisture")?.entries ?? [];
  const amounts = MOISTURE_COMPOUNDS.flatMap((name) =>
    entries.filter(({ compound }) => compound.name === name).map((entry) => amountOf(entry)),
  );
  const found = amounts.filter(isQuantified).find(({ value }) => compare(value, HUNDRED) < 0);
  return found && toEcho(found.value);
}
