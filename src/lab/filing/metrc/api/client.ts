import type { HeldRow } from "../../../../rules/states/metrc/compare.ts";
import type { Outgoing } from "../tables.ts";
import * as answers from "./answers.ts";
import { call, type MetrcConnection, MetrcError, read, readAll } from "./transport.ts";

export type Metrc = ReturnType<typeof createMetrc>;

/** The calls that Assay makes to Metrc's API, version 2. Each rejects with a `MetrcError`. */
export function createMetrc(connection: MetrcConnection, licenseNumber: string) {
  const licensed = { licenseNumber };

  async function packageIdOf(tag: string): Promise<string> {
    try {
      return (
        await read(connection, `/packages/v2/${encodeURIComponent(tag)}`, licensed, answers.heldPackage)
      ).Id;
    } catch (error) {
      if (!(error instanceof MetrcError) || error.kind !== "denied") throw error;
      const hint = `Check that the tag ${tag} is right, and that its transfer has been accepted in Metrc.`;
      throw new MetrcError(
        "denied",
        `Metrc does not show the package as the lab's. ${hint} If so, the connection is at fault. ${error.message}`,
      );
    }
  }

  return {
    baseUrl: connection.baseUrl,
    licenseNumber,
    facilities: () => read(connection, "/facilities/v2/", {}, answers.facilities),
    testBatches: () => readAll(connection, "/labtests/v2/batches", {}, answers.testBatch),
    /** The window spans at most 24 hours. */
    incoming: (lastModifiedStart: string, lastModifiedEnd: string) =>
      readAll(
        connection,
        "/transfers/v2/incoming",
        { ...licensed, lastModifiedStart, lastModifiedEnd },
        answers.transfer,
      ),
    packagesOf: (deliveryId: string) =>
      readAll(
        connection,
        `/transfers/v2/deliveries/${encodeURIComponent(deliveryId)}/packages`,
        {},
        answers.deliveredPackage,
      ),
    requiredBatches: (packageId: string) =>
      readAll(
        connection,
        `/transfers/v2/deliveries/package/${encodeURIComponent(packageId)}/requiredlabtestbatches`,
        {},
        answers.requiredBatch,
      ),

    /** The package's results that have not been revoked. */
    async results(tag: string): Promise<HeldRow[]> {
      const query = { ...licensed, packageId: await packageIdOf(tag) };
      const rows = await readAll(connection, "/labtests/v2/results", query, answers.result);
      return rows
        .filter((row) => !isDate(row.RevokedDate) && !isDate(row.LabTestDetailRevokedDate))
        .map((row) => ({
          resultId: row.LabTestResultId,
          name: row.TestTypeName,
          quantity: row.TestResultLevel ?? null,
          passed: row.TestPassed,
          isOwn: isSameLicense(row.LabFacilityLicenseNumber ?? licenseNumber, licenseNumber),
          hasDocument: Boolean(row.LabTestResultDocumentFileId),
          released: row.ResultReleased === true,
        }));
    },
    /** Not idempotent, and cannot be undone. */
    record: ({ tag, result_date, rows }: Outgoing) =>
      call(connection, "POST", "/labtests/v2/record", licensed, {
        Label: tag,
        ResultDate: result_date,
        Results: rows,
      }),
    attach: (resultId: number, filename: string, pdf: Buffer) =>
      call(connection, "PUT", "/labtests/v2/labtestdocument", licensed, {
        LabTestResultId: resultId,
        DocumentFileName: filename,
        DocumentFileBase64: pdf.toString("base64"),
      }),
    release: (tag: string) =>
      call(connection, "PUT", "/labtests/v2/results/release", licensed, { PackageLabel: tag }),
  };
}

export function isSameLicense(one: string | null, other: string): boolean {
  return one?.trim().toUpperCase() === other.trim().toUpperCase();
}

/** Metrc writes the year 1 for no date. */
function isDate(text: string | null): boolean {
  return text !== null && !text.startsWith("0001-");
}
