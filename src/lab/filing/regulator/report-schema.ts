import { z } from "zod";
import { CATEGORY_NAMES } from "../../../rules/catalog/category-names.ts";
import { reportBlockerSchema } from "../../../rules/checks/checks.ts";
import { statusSchema, totalResultSchema } from "../../../rules/results/lab-data.ts";
import { FINDINGS } from "../../../rules/results/statuses.ts";

export const SAMPLE_IDS = [
  "regulator_sample_id",
  "regulator_batch_id",
  "regulator_lot_id",
  "harvest_id",
  "manifest_id",
  "pre_transfer_batch_id",
  "pre_transfer_lot_id",
] as const;

const text = z.string().nullable();
const category = z.enum(CATEGORY_NAMES);
const licensee = z.object({ name: z.string(), license_number: text });
const verdict = z.enum(["pass", "fail", "undecided", "no_limit"]);

const reportedResultSchema = z
  .object({
    category,
    kind: z.enum(["compound", "total"]),
    name: z.string(),
    display_name: z.string(),
    units: z.string(),
    basis: z.literal("dry").optional().describe("Where the report format has the figures in dry weight"),
    value: text.describe("The rounded number, as printed if it is printed; null for a finding"),
    text: z.string().describe("What the certificate prints"),
    finding: z.enum(FINDINGS).nullable(),
    lod: text,
    loq: text,
    limit: text,
    limitrangelow: text,
    limitrangehigh: text,
    ...totalResultSchema.pick({ per_serving: true, per_container: true }).shape,
    status: statusSchema,
    verdict,
    regulatornotes: text,
  })
  .meta({ id: "ReportedResult" });

const trackerTestSchema = z
  .object({
    test: z
      .string()
      .describe("The middle of the fields' names: `total_thc` for `tracker_or_total_thc_status`"),
    category,
    status: statusSchema.nullable(),
    value: text,
    bool: z.boolean().nullable(),
    regulatornotes: text,
    fields: z.array(z.string()).describe("The `tracker_*` fields that were submitted for this test"),
  })
  .meta({ id: "TrackerTest" });

export const regulatorReportSchema = z
  .object({
    source: z.enum(["published", "draft"]),
    regulator: text,
    lab: licensee.describe("As it is now"),
    client: licensee.describe("As it was at publication, as is `sample`"),
    sample: z.object({
      id: z.string(),
      order_id: z.string(),
      name: z.string(),
      ...(Object.fromEntries(SAMPLE_IDS.map((id) => [id, text])) as Record<SampleId, typeof text>),
    }),
    revision: z.int().nullable(),
    version: z.int().nullable(),
    date_published: text,
    status: statusSchema.nullable(),
    status_reasons: z.array(z.string()),
    categories: z.array(z.object({ category, status: statusSchema, date_tested: text })),
    results: z.array(reportedResultSchema).describe("Each compound and total once, in report units"),
    tests: z.array(trackerTestSchema).describe("The `tracker_*` fields of the lab's own state"),
    blockers: z.array(reportBlockerSchema).describe("What would stop a filing. Empty when nothing would"),
  })
  .meta({ id: "RegulatorReport" });

export type SampleId = (typeof SAMPLE_IDS)[number];
export type ReportedResult = z.infer<typeof reportedResultSchema>;
export type TrackerTest = z.infer<typeof trackerTestSchema>;
export type RegulatorReport = z.infer<typeof regulatorReportSchema>;
