import { z } from "zod";
import { ASSAY_CATEGORIES, CATEGORY_NAMES } from "../catalog/category-names.ts";
import { DECISION_RULES } from "../catalog/info-fields.ts";
import { citedFormatSchema } from "./report-format-schema.ts";
import { COMPLETED, FAILED, FINDINGS, PASSED } from "./statuses.ts";

export const statusSchema = z
  .literal([PASSED, FAILED, COMPLETED])
  .meta({ id: "ResultStatus", description: "1 passed, 2 failed, 3 completed (neither passed nor failed)" });

const decimal = z.string().optional();
const flag = z.union([z.boolean(), z.number(), z.string()]).optional();

const boundsShape = {
  lod: decimal,
  loq: decimal,
  limit: decimal,
  limitrangelow: decimal,
  limitrangehigh: decimal,
  max: decimal,
  uncertainty: decimal,
};

const figureShape = {
  units: z.string(),
  value: z.string().nullable().describe("The rounded number; null for a finding"),
  text: z.string().describe("What the certificate prints"),
};

const reportSchema = z
  .object({ ...figureShape, ...boundsShape })
  .meta({ id: "Report", description: "A result and its bounds in one unit" });

const portionSchema = z
  .object({ ...figureShape, limit: decimal, uncertainty: decimal, status: statusSchema })
  .meta({ id: "Portion", description: "An amount per unit, serving or container" });

/** What a compound and a total have in common. */
const rowShape = {
  name: z.string(),
  display_name: z.string(),
  value: decimal,
  finding: z.enum(FINDINGS).optional(),
  ...boundsShape,
  option_limit_greater_than_or_equal: flag,
  limit_text: z.string().optional(),
  limit_per_serving: decimal,
  limit_per_container: decimal,
  no_limit: flag,
  label_claim: decimal,
  label_tolerance: decimal,
  extra_dilution: decimal,
  stdev: decimal,
  rsd: decimal,
  rpd: decimal,
  spike: decimal,
  purity_percent: decimal,
  qualifiers: z.string().optional(),
  regulatornotes: z.string().optional(),
  accredited: flag,
  batch_id: z.int().optional().describe("The analytical batch that it came from. Not shown to clients"),
  status: statusSchema,
  undecided: z.string().optional().describe("Why the result can be neither passed nor failed"),
  from_limit_set: z.array(z.string()).optional().describe("The keys that a limit set filled in"),
  overridden_limits: z
    .record(z.string(), z.string())
    .optional()
    .describe("The limit set's figure for each submitted limit that is more lenient"),
  uncertainty_percent: decimal.describe("The relative uncertainty that its method or limit set gives it"),
  uncertainty_from: z
    .array(z.string())
    .optional()
    .describe("On a total: the parts whose uncertainties make up its own, as the root sum of squares"),
  decision_rule: z.enum(DECISION_RULES).optional().describe("Its limit set's, in place of the assay's"),
  moisture_percent: decimal.describe("On a dry total: the moisture assay's result, where that was used"),
  report: reportSchema,
  secondary_report: reportSchema.optional(),
  dry_report: reportSchema
    .optional()
    .describe("On a dry basis: `report` in dry weight. It then has the limits"),
  dry_secondary_report: reportSchema.optional(),
  per_unit: portionSchema.optional(),
  per_serving: portionSchema.optional(),
  per_container: portionSchema.optional(),
  label: z
    .object({
      variance: z.string().nullable().describe("Signed distance from the claim, in percent of the claim"),
      status: statusSchema,
      claim: z
        .object({ value: z.string(), units: z.string() })
        .optional()
        .describe("As the sample's `label_claims` has it, where that is not in report units"),
    })
    .optional(),
};

const compoundResultSchema = z.object(rowShape).meta({ id: "CompoundResult" });
export const totalResultSchema = z
  .object({
    ...rowShape,
    formula: z.string(),
    parts: z
      .array(z.object({ name: z.string(), factor: z.string() }))
      .optional()
      .describe("Of a lab's own sum: what it was worked out from"),
    untested: z
      .array(z.string())
      .optional()
      .describe("Of a lab's own sum: the parts that were not tested, so that it may be higher"),
  })
  .meta({ id: "TotalResult" });

const categoryResultSchema = z
  .object({
    status: statusSchema,
    verdict: statusSchema
      .optional()
      .describe("What its figures prove, where that is worse than the `status` that the lab sent"),
    info_fields: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
    dry_basis: z
      .object({ moisture_percent: z.string().nullable() })
      .optional()
      .describe("Where the report format asks for dry weight: the moisture, if there is one"),
    left_out: z
      .string()
      .optional()
      .describe("The THCs that the format's total leaves out, if they would fail it"),
    compounds: z.array(compoundResultSchema),
    totals: z.array(totalResultSchema),
  })
  .meta({ id: "CategoryResult" });

const replicateSchema = z
  .object({
    category: z.enum(["cannabinoids", "solvents"]),
    name: z.string(),
    display_name: z.string(),
    statistic: z.enum(["rpd", "rsd"]),
    value: z.string().describe("In percent"),
    bound: z.string().nullable().describe("Null where the product holds too little to be judged"),
    status: statusSchema,
    sample_ids: z.array(z.string()).describe("The other samples that it was compared with"),
  })
  .meta({ id: "ReplicateResult" });

const citedLimitSetSchema = z.object({
  id: z.int(),
  name: z.string(),
  version: z.int(),
  in_force_on: z
    .string()
    .optional()
    .describe("For a set with dates: the day of receipt, whose entries were used"),
  valid_from: z.string().optional().describe("When the newest of those entries began"),
  citations: z.array(z.string()).optional(),
  expired: z
    .array(z.object({ category: z.enum(ASSAY_CATEGORIES), valid_until: z.string() }))
    .optional()
    .describe("The assays whose entries had ended by that day"),
});

/** Checked, converted and judged results: everything that a submission decides. */
export const resultsSchema = z.object({
  status: statusSchema,
  status_reasons: z.array(z.string()).optional().describe("Why the sample is not a pass, as sentences"),
  limit_sets: z.array(citedLimitSetSchema).optional(),
  report_formats: z.array(citedFormatSchema).optional(),
  sample_counts: z
    .object({ units_per_serving: z.string().nullable(), servings_per_container: z.string().nullable() })
    .optional()
    .describe("The sample's counts when the results were submitted, if it had any"),
  replicates: z
    .array(replicateSchema)
    .optional()
    .describe("How the lot's field replicates agree. Not shown to clients"),
  categories: z.partialRecord(z.enum(CATEGORY_NAMES), categoryResultSchema),
});

export const labDataSchema = z
  .object({
    revision: z.int().optional().describe("Not shown to clients"),
    version: z.int().nullable(),
    date_created: z.string(),
    date_published: z.string().nullable(),
    ...resultsSchema.shape,
  })
  .meta({ id: "LabData" });

export const warningSchema = z
  .object({
    code: z.string(),
    message: z.string(),
    error_category: z.string().nullable(),
    error_field: z.string().nullable(),
    error_compound: z.string().optional(),
  })
  .meta({ id: "Warning" });

export type Status = z.infer<typeof statusSchema>;
export type Finding = (typeof FINDINGS)[number];
export type Report = z.infer<typeof reportSchema>;
export type Portion = z.infer<typeof portionSchema>;
export type CompoundResult = z.infer<typeof compoundResultSchema>;
export type TotalResult = z.infer<typeof totalResultSchema>;
export type CategoryResult = z.infer<typeof categoryResultSchema>;
export type ReplicateResult = z.infer<typeof replicateSchema>;
export type CitedLimitSet = z.infer<typeof citedLimitSetSchema>;
export type Results = z.infer<typeof resultsSchema>;
export type LabData = z.infer<typeof labDataSchema>;
export type Warning = z.infer<typeof warningSchema>;
