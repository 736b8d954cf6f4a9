import { z } from "zod";
import { integerIn } from "../../../platform/forms/scalars.ts";
import { shortText } from "../../../platform/forms/text.ts";
import { ASSAY_CATEGORIES } from "../../../rules/catalog/category-names.ts";
import { BASES } from "../../../rules/catalog/info-fields.ts";
import { metrcBlockerSchema } from "../../../rules/checks/checks.ts";
import { manifestPackageSchema } from "../../../rules/states/metrc/manifest.ts";
import { FILING_UNITS } from "../../../rules/states/metrc/mapping.ts";
import { BELOW_LOQ_CHOICES } from "../../../rules/states/metrc/quantity.ts";

export const optionsSchema = z.object({
  nd_note: shortText.describe("The note beside the 0 of an ND"),
  below_loq_note: shortText.describe("The note beside a <LOQ"),
  below_loq_as: z.enum(BELOW_LOQ_CHOICES).describe("The number that is filed for a <LOQ"),
  deadline_hours: integerIn(1, 24 * 90).describe("How long the lab has to file"),
  deadline_from: z
    .enum(["published", "tested"])
    .describe("The deadline counts from publishing, or from the end of the last day of testing"),
});

export type MetrcOptions = z.output<typeof optionsSchema>;

export const settingsSchema = z
  .object({
    base_url: z.string().nullable(),
    connected: z.boolean().describe("The address and both keys are stored"),
    license_number: z
      .string()
      .nullable()
      .describe("The connection's own, or else the one in the lab's profile"),
    auto_file: z.boolean(),
    ...optionsSchema.shape,
    date_polled: z.string().nullable().describe("Manifests have been read up to this time"),
    poll_error: z.string().nullable(),
  })
  .meta({ id: "MetrcSettings" });

export const rehearsalSchema = z.object({
  ok: z.boolean().describe("No read failed"),
  message: z.string(),
  checks: z
    .array(
      z.object({
        name: z.string(),
        outcome: z
          .enum(["ok", "failed", "untried"])
          .describe("`untried` for want of a manifest or an accepted package"),
        message: z.string().nullable(),
      }),
    )
    .describe("Each read that Assay needs. Empty if the address, keys or license are at fault"),
});

export const suggestionSchema = z
  .object({
    name: z.string(),
    category: z.enum(ASSAY_CATEGORIES).nullable(),
    compound: z.string().nullable().describe("Null in doubt"),
    units: z.enum(FILING_UNITS).nullable(),
  })
  .meta({ id: "MetrcSuggestion" });

export const mappingSchema = z
  .object({
    test_package_id: z.int(),
    batch: z.string().nullable().describe("The required test batch that orders this package"),
    etag: z.string().describe("For `If-Match`"),
    date_confirmed: z.string(),
    confirmed_by: z.string(),
    tests: z.array(
      z.object({
        name: z.string(),
        category: z.enum(ASSAY_CATEGORIES),
        compound: z.string().nullable().describe("Null files the whole assay's verdict"),
        units: z.enum(FILING_UNITS).nullable(),
        basis: z.enum(BASES).optional().describe("Absent where it follows the sample's report format"),
        required: z.boolean(),
      }),
    ),
  })
  .meta({ id: "MetrcMapping" });

export const manifestSchema = z
  .object({
    id: z.int(),
    manifest_number: z.string(),
    shipper_name: z.string(),
    shipper_license: z.string(),
    last_modified: z.string().describe("In Metrc"),
    voided: z.boolean(),
    changed: z.boolean().describe("It differs from what was ordered from it"),
    changes: z.array(z.string()),
    problem: z.string().nullable().describe("Why its packages could not be read"),
    order_id: z.string().nullable(),
    order_canceled: z.boolean().describe("Another order can then be made from it"),
    packages: z.array(manifestPackageSchema),
  })
  .meta({ id: "Manifest" });

const FILING_STATES = ["not_filed", "queued", "filed", "refused", "needs_person"] as const;
export type FilingState = (typeof FILING_STATES)[number];

const filingShape = {
  sample_id: z.string(),
  sample_name: z.string(),
  regulator_sample_id: z.string().nullable(),
  version: z.int().nullable().describe("The published version"),
  state: z.enum(FILING_STATES),
  message: z.string().nullable().describe("Why it is not filed, where `blockers` does not say"),
  blockers: z.array(metrcBlockerSchema),
  date_published: z
    .string()
    .nullable()
    .describe("When that version was really published, which decides its day's CSV"),
  date_due: z.string().nullable().describe("The lab's deadline for the published version"),
  csv_downloaded: z.boolean(),
  csv_version: z.int().nullable().describe("The last version whose CSV was downloaded"),
  base_url: z.string().nullable().describe("The address that Assay sent it to"),
  sandbox: z.boolean().describe("That address is a sandbox, so the state does not have it"),
  warnings: z.array(z.string()).describe("What Metrc said when the results were sent"),
  etag: z.string().describe("For `If-Match`. It stands for the version, its rows and its state"),
};

export const listedFilingSchema = z.object(filingShape).meta({ id: "FilingSummary" });

export const filingSchema = z
  .object({
    ...filingShape,
    result_date: z.string().nullable(),
    rows: z
      .array(
        z.object({
          LabTestTypeName: z.string(),
          Quantity: z.number(),
          Passed: z.boolean(),
          Notes: z.string(),
        }),
      )
      .describe("As they go out, or went out. A name that has a blocker has no row"),
    quantities: z
      .array(z.object({ name: z.string(), quantity: z.string().nullable() }))
      .describe("The names whose number a person must give, with the number if one has"),
    date_filed: z.string().nullable(),
    note: z.string().nullable().describe("From the person who marked it as filed another way"),
  })
  .meta({ id: "Filing" });

export type Filing = z.output<typeof filingSchema>;
