import { z } from "zod";
import { checkSchema } from "../../../rules/checks/checks.ts";
import { labDataSchema, statusSchema } from "../../../rules/results/lab-data.ts";
import { TEST_STATES } from "../../../rules/samples/test-progress.ts";
import { attachmentSchema, fileSchema } from "../../attachments/attachments.ts";
import { testTypeSchema } from "../../reference/test-type-schema.ts";
import { clientFieldShape, labOnlyFieldShape } from "../details/field-schemas.ts";
import { releaseSchema } from "../holds.ts";
import { approvalSchema, reissueCauseSchema } from "../review-schemas.ts";
import { labDataSummarySchema } from "../summary.ts";

const price = z.string().nullable();

const clientShape = {
  id: z.string(),
  order_id: z.string(),
  client_id: z.int(),
  order_status_id: z.int(),
  order_status_name: z.string(),
  regulator_sample_id: z.string().nullable(),
  historic: z.boolean().describe("A former system published it. It stays as it was issued"),
  former_id: z.string().nullable().describe("A historic sample's id in that system"),
  ...clientFieldShape,
  industry_id: z.int(),
  industry_name: z.string(),
  category_id: z.int(),
  category_name: z.string(),
  type_name: z.string(),
  production_method_name: z.string().nullable(),
  classification_name: z.string().nullable(),
  rejection: z.object({ reason: z.string(), date: z.string() }).nullable(),
  test_packages: z.array(z.object({ id: z.int(), name: z.string() })),
  test_types: z.array(testTypeSchema),
  priority_id: z.int().nullable(),
  priority_name: z.string().nullable(),
  price: price.optional().describe("As it was ordered, with any surcharge. Only where the lab shows prices"),
  requested_due_date: z.string().nullable().describe("The client's wish, until the lab sets `due_date`"),
  stated_date_received: z
    .string()
    .nullable()
    .describe("The client's word, until the lab sets `date_received`"),
  date_created: z.string(),
  last_modified: z.string(),
  status: statusSchema.nullable().describe("The published verdict"),
  departures: z.array(checkSchema).describe("The doubts in spite of which the lab issued this Pass"),
  suspended: z
    .boolean()
    .describe(
      "The published certificate no longer stands. Do not rely on it. A client gets no results or files",
    ),
  preliminary: z.boolean().describe("The published version was issued while ordered tests were pending"),
  awaiting_release: z.boolean().describe("The lab has issued results, and not yet released them"),
  hold_message: z.string().nullable().describe("What the lab says of that to the client"),
  date_published: z.string().nullable(),
  withdrawn: z.boolean().describe("What was published has been withdrawn, and nothing stands in its place"),
  public_url: z.string().nullable().describe("The public page of the published version"),
  coa: fileSchema.nullable(),
  coa_additions: z.array(attachmentSchema),
  images: z.array(attachmentSchema),
};

const progressShape = {
  expected_date: z
    .string()
    .nullable()
    .describe("When the last pending test is due. Null unless each has a date"),
  tests: z.array(
    z.object({
      test_type_id: z.int(),
      state: z.enum(["pending", "out", "no_results"]).describe("`out` if your current results have it"),
      expected_date: z.string().nullable(),
    }),
  ),
};

export const testShape = {
  test_type_id: z.int(),
  state: z.enum(TEST_STATES),
  due_date: z
    .string()
    .nullable()
    .describe("The sample's own, or else by its package's or priority's turnaround"),
};

const labShape = {
  ...clientShape,
  ...labOnlyFieldShape,
  queue: z.enum(["to_receive", "in_progress", "awaiting_review"]).nullable(),
  location: z.string().nullable().describe("Where it is kept, by its custody"),
  price: price.describe("The client's prices of its packages when they were ordered, with any surcharge"),
  tests: z.array(z.object(testShape)),
  release: releaseSchema.nullable().describe("Null while nothing is published"),
  needs_reissue: z.boolean().describe("The published certificate no longer matches the sample"),
  reissue_causes: z.array(reissueCauseSchema),
  approvals: z.array(approvalSchema).describe("Of the draft's assays, or else of the published ones"),
  draft_status: statusSchema.nullable().describe("The draft's verdict"),
  coa_draft: fileSchema.nullable(),
  coa_additions_draft: z.array(attachmentSchema),
  coa_problems: z.array(z.string()).describe("What went wrong in rendering the published certificate"),
};

const published = { lab_data: labDataSchema.nullable() };
const summarized = { lab_data: labDataSummarySchema.nullable() };

export const labSampleSchema = z
  .object({ ...labShape, ...published, lab_data_draft: labDataSchema.nullable() })
  .meta({ id: "Sample" });
export const labSummarySchema = z.object({ ...labShape, ...summarized }).meta({ id: "SampleSummary" });
export const clientSampleSchema = z
  .object({ ...clientShape, ...progressShape, ...published })
  .meta({ id: "OwnSample" });
export const clientSummarySchema = z
  .object({ ...clientShape, ...progressShape, ...summarized })
  .meta({ id: "OwnSampleSummary" });

export type ClientFacts = z.output<z.ZodObject<typeof clientShape>>;
export type ClientProgress = z.output<z.ZodObject<typeof progressShape>>;
export type LabFacts = z.output<z.ZodObject<typeof labShape>>;
