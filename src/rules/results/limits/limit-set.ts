import { z } from "zod";
import { ASSAY_CATEGORIES } from "../../catalog/category-names.ts";
import { DECISION_RULES } from "../../catalog/info-fields.ts";
import { UNIT_NAMES } from "../../catalog/units.ts";
import { COMPOUND_KEYS } from "../compound-keys.ts";

export const MAX_LIMITS = 2000;

const text = (key: string) =>
  z
    .string()
    .optional()
    .meta({ description: COMPOUND_KEYS.get(key)?.description });

const day = (description: string) => z.string().optional().meta({ description, format: "date" });

export const limitEntrySchema = z
  .strictObject({
    category: z.enum(ASSAY_CATEGORIES),
    name: z.string().describe("A compound, group or total of the category"),
    units: z.enum(UNIT_NAMES).describe("The unit of this entry's figures; one that the category allows"),
    lod: text("lod"),
    loq: text("loq"),
    max: text("max"),
    limit: text("limit"),
    option_limit_greater_than_or_equal: z.boolean().optional().describe("A result on the limit fails too"),
    limitrangelow: text("limitrangelow"),
    limitrangehigh: text("limitrangehigh"),
    limit_text: text("limit_text"),
    limit_per_serving: text("limit_per_serving"),
    limit_per_container: text("limit_per_container"),
    no_limit: z.boolean().optional().describe("The rule exempts it, so finding it does not stop a pass"),
    max_loq: z
      .string()
      .optional()
      .describe("For a limit of zero: the highest LOQ, after dilution, at which ND passes"),
    uncertainty_percent: z.string().optional().describe("Expanded uncertainty, in percent of the result"),
    decision_rule: z
      .enum(DECISION_RULES)
      .optional()
      .describe("Whether the uncertainty is subtracted before the result is held against its limit"),
    required: z
      .boolean()
      .optional()
      .describe(
        "Whether a sample needs this result to pass. By default: if it has a limit and its assay is run",
      ),
    valid_from: day("The first day of receipt to which it applies; it replaces the compound's earlier entry"),
    valid_until: day(
      "Its known end. A sample received later is still judged by it, and gets `limits_expired`",
    ),
    citation: z.string().optional().describe("The rule that sets it, which the certificate prints"),
  })
  .meta({ id: "LimitEntry" });

export type LimitEntry = z.infer<typeof limitEntrySchema>;

export interface LimitSet {
  id: number;
  name: string;
  version: number;
  limits: LimitEntry[];
}
