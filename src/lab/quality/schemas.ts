import { z } from "zod";
import { quantity } from "../../platform/forms/scalars.ts";
import { filled, shortText, textUpTo } from "../../platform/forms/text.ts";
import { BATCH_STATUSES } from "../../rules/qc/kinds.ts";
import { statusSchema } from "../../rules/results/lab-data.ts";
import { FINDINGS } from "../../rules/results/statuses.ts";
import { aboveZero, controlKind, definitionShape, unitName } from "../methods/analytical/schemas.ts";
import { equipmentFields } from "../methods/equipment/equipment.ts";
import { CONTROL_STATUSES } from "./tables.ts";

/** Short, since an acceptance's is printed beside each result that it qualifies. */
export const batchReason = filled(textUpTo(500));

const readingShape = {
  name: shortText,
  value: quantity.optional(),
  finding: z
    .enum(FINDINGS, `Use one of: ${FINDINGS.join(", ")}.`)
    .describe("In place of a value")
    .optional(),
  expected: aboveZero.describe("The known amount; for a spike, the amount added").optional(),
  loq: quantity.describe("By default the method's").optional(),
  max: quantity.describe("The top of the range, for a result above it. By default the method's").optional(),
};

export const readingSchema = z.strictObject(readingShape).meta({ id: "ControlReading" });

export const decisionSchema = z
  .object({ reason: z.string(), by: z.string(), date: z.string() })
  .meta({ id: "BatchDecision" });

const controlShape = {
  id: z.int(),
  kind: controlKind,
  status: z
    .enum(CONTROL_STATUSES)
    .describe("`waiting` is for its parent's result; `rerun` has given way to a later run"),
  label: z.string().nullable().describe("What the instrument's file calls it"),
  sample_id: z.string().nullable().describe("The parent"),
  rerun_of: z.int().nullable().describe("The first run of the same control"),
  reason: z.string().nullable(),
  exclusion: decisionSchema.nullable().describe("Why it is left out of the charts"),
  units: unitName,
  recorded_by: z.string(),
  date_created: z.string(),
};

const controlResultSchema = z
  .object({
    ...readingShape,
    status: z.enum(["passed", "failed", "waiting", "not_judged"]),
    figure: z.string().nullable().describe("The recovery or RPD in percent, or a blank's amount"),
    found: z.string().describe("The figure in words"),
    allowed: z.string().describe("The rule in words"),
    stands: z.boolean().describe("False once a rerun has the same compound"),
  })
  .meta({ id: "ControlResult" });

const findingSchema = z
  .object({
    control_id: z.int(),
    kind: controlKind,
    compound: z.string(),
    figure: z.string().nullable(),
    message: z.string(),
  })
  .meta({ id: "BatchFinding" });

const usedSchema = z.object({ id: z.int(), ...equipmentFields }).meta({ id: "UsedEquipment" });

export const batchSummarySchema = z
  .object({
    id: z.int(),
    name: z.string().describe("Its id, unless the lab names it"),
    status: z.enum(BATCH_STATUSES),
    started: z
      .boolean()
      .describe("It has QC or results, so no sample leaves it and its method's version is fixed"),
    test_type_id: z.int(),
    method_id: z.int(),
    method_name: z.string(),
    method_version: z.int(),
    sample_ids: z.array(z.string()),
    analyst: z.string(),
    instrument: usedSchema.nullable(),
    balance: usedSchema.nullable(),
    lots: z.array(usedSchema),
    date_prepared: z.string(),
    date_tested: z.string().nullable(),
    notes: z.string().nullable(),
    date_created: z.string(),
    last_modified: z.string(),
    qc: z.array(z.object(controlShape).meta({ id: "ControlSummary" })),
    findings: z.array(findingSchema),
    acceptance: decisionSchema.nullable().describe("Null unless the status is `accepted`"),
    invalidation: decisionSchema.nullable(),
  })
  .meta({ id: "BatchSummary" });

export const batchSchema = z
  .object({
    ...batchSummarySchema.shape,
    qc: z.array(z.object({ ...controlShape, results: z.array(controlResultSchema) }).meta({ id: "Control" })),
    etag: z.string().describe("For `If-Match`"),
    method: z.object(definitionShape).describe("The version that the batch is run by"),
    missing: z.array(z.string()).describe("What an open batch waits for"),
    uncovered: z
      .array(
        z.object({
          compound: z.string(),
          kinds: z.array(controlKind),
          sample_ids: z.array(z.string()),
          accepted: z.boolean(),
        }),
      )
      .describe("Compounds that samples report and required controls lack"),
    unbracketed: z
      .array(z.object({ sample_id: z.string(), message: z.string(), accepted: z.boolean() }))
      .describe("Samples that lack a good CCV before and after them, within the interval"),
    out_of_date: z.array(z.string()),
    analyst_not_authorized: z.string().nullable(),
    samples: z.array(
      z
        .object({
          id: z.string(),
          name: z.string().nullable(),
          results: z.int().describe("How many compounds it has from this batch"),
          rerun_in: z.int().nullable().describe("A batch of the same method that it joined later"),
          published: z.boolean().describe("Its published version rests on this batch"),
          draft_status: statusSchema.nullable(),
          approved: z.boolean(),
        })
        .meta({ id: "BatchSample" }),
    ),
  })
  .meta({ id: "Batch" });

export type BatchSummary = z.output<typeof batchSummarySchema>;
export type BatchView = z.output<typeof batchSchema>;
