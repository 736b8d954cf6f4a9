import type { Db } from "../../../platform/database/database.ts";
import { fromJson } from "../../../platform/database/json.ts";
import { TEST_TYPES } from "../../../rules/catalog/test-types.ts";
import { formatsInUse } from "../../../rules/results/report-format.ts";
import { citedFormatSchema, type ReportFormat } from "../../../rules/results/report-format-schema.ts";
import type { TestPackageRow } from "../tables.ts";
import { reportFormats } from "./report-formats.ts";

/** The formats that a sample with these packages is reported in. */
export async function formatsOf(
  db: Db,
  labId: number,
  packages: readonly TestPackageRow[],
): Promise<ReportFormat[]> {
  const rows = await reportFormats.all(
    db,
    labId,
    packages.flatMap((row) => row.report_format_id ?? []),
  );
  const formats = rows.map((row) => citedFormatSchema.parse(reportFormats.view(row)));
  return formatsInUse(
    packages
      .toSorted((a, b) => a.id - b.id)
      .map(({ test_type_ids, report_format_id }) => ({
        ordered: TEST_TYPES.filter((type) => fromJson(test_type_ids).includes(type.id)).map(
          (type) => type.category,
        ),
        format: formats.find((format) => format.id === report_format_id),
      })),
  );
}
