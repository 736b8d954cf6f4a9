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

export function pageOf<T>(row: z.ZodType<T>) {
  return z.object({ Data: z.array(row), TotalPages: z.number() });
}

export const facilities = z.array(
  z.object({
    Name: optionalText,
    License: z.object({ Number: optionalText }),
    FacilityType: z.object({ CanTestPackages: z.boolean().nullish() }).nullish(),
  }),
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
  LabTestTypes: z.array(z.object({ Name: z.string() })).nullish(),
});

export const heldPackage = z.object({ Id: id });

export const result = z.object({
  LabTestResultId: z.number(),
  LabFacilityLicenseNumber: optionalText,
  TestTypeName: z.string(),
  TestResultLevel: amount,
  TestPassed: z.boolean(),
  LabTestResultDocumentFileId: amount,
  ResultReleased: z.boolean().nullish(),
  RevokedDate: optionalText,
  LabTestDetailRevokedDate: optionalText,
});

/** A write that Metrc refused, row by row. */
export const rowRefusals = z.array(z.object({ message: text })).min(1);

/** Any other error that comes as JSON. */
export const errorMessages = z.union([
  z.object({ Message: text }).transform(({ Message }) => [Message]),
  z.array(text),
]);

export type Transfer = z.output<typeof transfer>;
export type DeliveredPackage = z.output<typeof deliveredPackage>;
