import { CATEGORIES } from "../catalog/categories.ts";
import type { CheckFacts, Problem } from "./facts.ts";

/** If the lab has since confirmed its limits or entered the next ones, only `limits_changed` has anything to say. */
export function limitsExpired({ results, byTodaysRules }: CheckFacts): Problem[] {
  return ((byTodaysRules?.results ?? results)?.limit_sets ?? []).flatMap(
    ({ name, in_force_on, expired = [] }) =>
      expired.map(({ category, valid_until }) => ({
        category,
        message: `The ${CATEGORIES[category].title} limits of ${name} ended on ${valid_until}, and the sample was received on ${in_force_on}.`,
      })),
  );
}
