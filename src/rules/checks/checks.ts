import { z } from "zod";
import type { CategoryName } from "../catalog/category-names.ts";
import { CATEGORY_NAMES } from "../catalog/category-names.ts";
import { showsPass } from "../results/assays.ts";
import type { Results } from "../results/lab-data.ts";
import { PASSED } from "../results/statuses.ts";
import type { CheckFacts } from "./facts.ts";
import { codesAt, RULES, rulesAt } from "./table.ts";

const CHECKS = rulesAt("publishing");

export const checkSchema = z
  .object({
    code: z.enum(codesAt("publishing")),
    message: z.string(),
    category: z.enum(CATEGORY_NAMES).nullable().describe("Null for the sample as a whole"),
  })
  .meta({ id: "Check" });

export const reportBlockerSchema = z
  .object({ code: z.enum(codesAt("report")), message: z.string() })
  .meta({ id: "FilingBlocker" });

export const metrcBlockerSchema = z
  .object({
    code: z.enum(codesAt("metrc")),
    message: z.string(),
    name: z.string().optional().describe("Metrc's test name, where the blocker is about one"),
  })
  .meta({ id: "MetrcBlocker" });

export type Check = z.output<typeof checkSchema>;
export type MetrcBlocker = z.output<typeof metrcBlockerSchema>;

export function openChecks(facts: CheckFacts): Check[] {
  return CHECKS.flatMap(({ code, find }) =>
    find(facts).map(({ category, message }) => ({ code, category, message })),
  );
}

export function isBinding({ code }: Pick<Check, "code">): boolean {
  return RULES[code].publishing === "always";
}

/** The open checks that doubt a Pass of the sample, or of an assay that they concern. */
function doubtsOfPass(checks: readonly Check[], results: Results | null): Check[] {
  const passes = (category: CategoryName) => showsPass(results?.categories[category]);
  return checks.filter(({ code, category }) => {
    const { publishing, concerns = category ? [category] : [] } = RULES[code];
    return publishing === "a Pass" && (results?.status === PASSED || concerns.some(passes));
  });
}

/** What a certificate states where it is issued in spite of these checks. */
export function departuresOf(checks: readonly Check[], results: Results | null): Check[] {
  return doubtsOfPass(checks, results).filter(({ code }) => !RULES[code].isPrivate);
}

/** The checks that stop a publication which carries no `override_reason`, the binding ones first. */
export function holdingChecks(
  checks: readonly Check[],
  results: Results | null,
  holdOnChecks: boolean,
): Check[] {
  return [
    ...new Set([
      ...checks.filter(isBinding),
      ...doubtsOfPass(checks, results),
      ...(holdOnChecks ? checks : []),
    ]),
  ];
}
