import { z } from "zod";

// The fields that Assay reads from Metrc's answers. Metrc sends many more, and null or "" for none.

const id = z.union([z.number(), z.string()]).transform(String);
/** PostgreSQL cannot store NUL. */
const text = z.string().transform((value) => value.replaceAll("\0", "").trim());
const optionalText = z
  .union([text, id])
  .nullish()
  .transform((value) => value || null);
const amount = z.number().nullish();

export const PAGE_SIZE = 20;

/** Stops at the first fault, where `z.array` would describe every one of a million. */
function listOf<T>(entry: z.ZodType<T>, most: number): z.ZodType<T[]> {
  return z.unknown().transform((sent, context) => {
    if (Array.isArray(sent) && sent.length <= most) {
      const entries: T[] = [];
      for (const each of sent) {
        const parsed = entry.safeParse(each);
        if (!parsed.success) break;
        entries.push(parsed.data);
      }
      if (entries.length === sent.length) return entries;
    }
    context.addIssue("Not the list that was asked for.");
    return z.NEVER;
  });
}

export function pageOf<T>(row: z.ZodType<T>) {
  return z.object({ Data: listOf(row, PAGE_SIZE), TotalPages: z.number() });
}

export const facilities = listOf(
  z.object({
    Name: optionalText,
    License: z.object({ Number: optionalText }),
    FacilityType: z.object({ CanTestPackages: z.boolean().nullish() }).nullish(),
  }),
  1000,
);

export const transfer = z.object({
  DeliveryId: id,
  ManifestNumber: optionalText,
  ShipperFacilityLicenseNumber: optionalText,
  ShipperFacilityName: optionalText,
  IsVoided: z.boolean().nullish(),
  LastModified: text,
});

export const deliveredPackage = z.object({
  PackageId: id,
  PackageLabel: text,
  ItemName: optionalText,
  ItemCategoryName: optionalText,
  ItemStrainName: optionalText,
  ItemUnitWeight: amount,
  ItemUnitWeightUnitOfMeasureName: optionalText,
  ProductionBatchNumber: optionalText,
  SourceProductionBatchNumbers: optionalText,
  SourcePackageLabels: optionalText,
  SourceHarvestNames: optionalText,
  ShipmentPackageState: optionalText,
  ShippedQuantity: amount,
  ShippedUnitOfMeasureName: optionalText,
  ReceivedQuantity: amount,
  ReceivedUnitOfMeasureName: optionalText,
});

export const requiredBatch = z.object({ LabTestBatchName: text });

export const testBatch = z.object({
  Name: z.string(),
  LabTestTypes: listOf(z.object({ Name: z.string() }), 2000).nullish(),
});

export const heldPackage = z.object({ Id: id });

export const result = z.object({
  LabTestResultId: z.number(),
  LabFacilityLicenseNumber: optionalText,
  SourcePackageLabel: optionalText,
  TestTypeName: z.string(),
  TestResultLevel: amount,
  TestPassed: z.boolean(),
  LabTestResultDocumentFileId: amount,
  ResultReleased: z.boolean().nullish(),
  RevokedDate: optionalText,
  LabTestDetailRevokedDate: optionalText,
});

const MAX_MESSAGES = 2000;

/** The shape of `Warnings` is not documented, so whatever is not text is kept as JSON. */
const warning = z.union([
  text,
  z.object({ Message: text }).transform(({ Message }) => Message),
  z.object({ message: text }).transform(({ message }) => message),
  z.unknown().transform((value) => JSON.stringify(value)),
]);

export const recordWarnings = z
  .object({ Warnings: z.unknown() })
  .transform(({ Warnings }): unknown[] => [Warnings ?? []].flat().slice(0, MAX_MESSAGES))
  .pipe(z.array(warning));

/** A write that Metrc refused, row by row. */
export const rowRefusals = listOf(
  z.object({ message: text }).transform(({ message }) => message),
  MAX_MESSAGES,
).refine((messages) => messages.length > 0);

/** Any other error, unless it is a proxy's page. */
export const errorMessages = z.union([
  z.object({ Message: text }).transform(({ Message }) => [Message]),
  listOf(text, MAX_MESSAGES),
  text.transform((plain) => (plain.startsWith("<") ? [] : [plain])),
]);

export type Transfer = z.output<typeof transfer>;
export type DeliveredPackage = z.output<typeof deliveredPackage>;
