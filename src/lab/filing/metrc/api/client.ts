import type { HeldRow } from "../../../../rules/states/metrc/compare.ts";
import type { Outgoing } from "../tables.ts";
import * as answers from "./answers.ts";
import { type MetrcConnection, MetrcError, quoted, read, readAll, write } from "./transport.ts";

/** A facility lists all its settings, and a test batch all its tests and item categories. */
const LONG_ANSWER_BYTES = 4 * 1024 * 1024;
const MAX_WARNINGS = 200;

export type Metrc = ReturnType<typeof createMetrc>;

/** The calls that Assay makes to Metrc's API, version 2. Each rejects with a `MetrcError`. */
export function createMetrc(connection: MetrcConnection, licenseNumber: string) {
  const licensed = { licenseNumber };

  async function packageIdOf(tag: string): Promise<string> {
    try {
      const path = `/packages/v2/${encodeURIComponent(tag)}`;
      return (await read(connection, { path, query: licensed }, answers.heldPackage)).Id;
    } catch (error) {
      if (!(error instanceof MetrcError) || error.kind !== "denied") throw error;
      const hint = `Check that the tag ${tag} is right, and that its transfer has been accepted in Metrc.`;
      throw new MetrcError(
        "denied",
        `Metrc does not show the package as the lab's. ${hint} If so, the connection is at fault. ${error.message}`,
      );
    }
  }

  function resultsOf(packageId: string) {
    const request = { path: "/labtests/v2/results", query: { ...licensed, packageId }, maxRows: 10_000 };
    return readAll(connection, request, answers.result);
  }

  return {
    baseUrl: connection.baseUrl,
    licenseNumber,
    facilities: () =>
      read(connection, { path: "/facilities/v2/", maxBytes: LONG_ANSWER_BYTES }, answers.facilities),
    testBatches: () =>
      readAll(
        connection,
        { path: "/labtests/v2/batches", maxBytes: LONG_ANSWER_BYTES, maxRows: 2000 },
        answers.testBatch,
      ),
    /** The window spans at most 24 hours. */
    incoming(startMs: number, endMs: number) {
      const query = {
        ...licensed,
        lastModifiedStart: new Date(startMs).toISOString(),
        lastModifiedEnd: new Date(endMs).toISOString(),
      };
      return readAll(
        connection,
        { path: "/transfers/v2/incoming", query, maxRows: 10_000 },
        answers.transfer,
      );
    },
    packagesOf(deliveryId: string) {
      const path = `/transfers/v2/deliveries/${encodeURIComponent(deliveryId)}/packages`;
      return readAll(connection, { path, maxRows: 1000 }, answers.deliveredPackage);
    },
    requiredBatches(packageId: string) {
      const path = `/transfers/v2/deliveries/package/${encodeURIComponent(packageId)}/requiredlabtestbatches`;
      return readAll(connection, { path, maxRows: 100, maxBytes: 16 * 1024 }, answers.requiredBatch);
    },
    packageIdOf,
    /** With those that are revoked, and those that it inherits from the package that it was made from. */
    resultsOf,

    /** The results that were recorded on this very package, and have not been revoked. */
    async results(tag: string): Promise<HeldRow[]> {
      return (await resultsOf(await packageIdOf(tag)))
        .filter((row) => isSameId(row.SourcePackageLabel ?? tag, tag))
        .filter((row) => !isDate(row.RevokedDate) && !isDate(row.LabTestDetailRevokedDate))
        .map((row) => ({
          resultId: row.LabTestResultId,
          name: row.TestTypeName,
          quantity: row.TestResultLevel ?? null,
          passed: row.TestPassed,
          isOwn: isSameId(row.LabFacilityLicenseNumber ?? licenseNumber, licenseNumber),
          hasDocument: Boolean(row.LabTestResultDocumentFileId),
          released: row.ResultReleased === true,
        }));
    },
    /** Not idempotent, and cannot be undone. Gives Metrc's warnings. */
    async record({ tag, result_date, rows }: Outgoing): Promise<string[]> {
      const sent = { Label: tag, ResultDate: result_date, Results: rows };
      const answer = await write(connection, "POST", { path: "/labtests/v2/record", query: licensed }, sent);
      const warnings = answers.recordWarnings.safeParse(answer).data ?? [];
      return warnings
        .filter(Boolean)
        .slice(0, MAX_WARNINGS)
        .map((warning) => quoted(warning, connection));
    },
    attach: (resultId: number, filename: string, pdf: Buffer) =>
      write(
        connection,
        "PUT",
        { path: "/labtests/v2/labtestdocument", query: licensed },
        {
          LabTestResultId: resultId,
          DocumentFileName: filename,
          DocumentFileBase64: pdf.toString("base64"),
        },
      ),
    release: (tag: string) =>
      write(
        connection,
        "PUT",
        { path: "/labtests/v2/results/release", query: licensed },
        { PackageLabel: tag },
      ),
  };
}

/** For licenses and tags, which a person may have typed. */
export function isSameId(one: string | null, other: string): boolean {
  return one?.trim().toUpperCase() === other.trim().toUpperCase();
}

/** Metrc writes the year 1 for no date. */
function isDate(text: string | null): boolean {
  return text !== null && !text.startsWith("0001-");
}
